from random import Random

import numpy as np
import pytest
from sklearn import metrics

from minipnn import PNN, NaiveBayes, cross_validate, train_test_split
from minipnn.evaluation.accuracy_interval import ScoredRow
from minipnn.evaluation.predictions import Prediction
from minipnn.evaluation.scores import compute_scores


@pytest.mark.parametrize("class_count", [2, 4])
def test_compute_scores_matches_sklearn_with_sample_weights(class_count):
    random, classes = Random(0), list(range(class_count))
    y_true = random.choices(classes, k=8000)
    unnormalized = np.array(
        [[random.randint(1, 4) + (label == target) for label in classes] for target in y_true]
    )
    probabilities = unnormalized / unnormalized.sum(axis=1, keepdims=True)
    y_pred, weights = probabilities.argmax(axis=1), [1 + 2.5 * target for target in y_true]
    rows = {index: ScoredRow(target, index, weights[index]) for index, target in enumerate(y_true)}
    predictions = {
        index: Prediction(y_pred[index], dict(enumerate(probabilities[index]))) for index in rows
    }
    scores = compute_scores(rows, predictions, classes, cross_validated=False)

    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        y_true, y_pred, average=None, sample_weight=weights
    )
    y_score = probabilities if class_count > 2 else probabilities[:, 1]
    auc = metrics.roc_auc_score(y_true, y_score, multi_class="ovr", sample_weight=weights)
    log_loss = metrics.log_loss(y_true, probabilities, sample_weight=weights)
    assert scores.precision + scores.recall == pytest.approx([*precision, *recall])
    assert (scores.f1_macro, scores.auc) == pytest.approx((f1.mean(), auc))
    assert scores.log_loss == pytest.approx(log_loss)


def test_cross_validate_and_train_test_split_accept_numpy_integers(iris):
    options = {"seed": np.int64(3), "folds": np.int32(4), "jobs": np.int8(1)}
    expected = cross_validate(NaiveBayes(), *iris, seed=3, folds=4)
    assert cross_validate(NaiveBayes(), *iris, **options) == expected
    assert train_test_split(*iris, seed=np.int64(3)) == train_test_split(*iris, seed=3)


def test_cross_validate_accepts_groups_as_array(iris):
    groups = np.arange(150) // 5
    scores = cross_validate(PNN(sigma=1), *map(np.array, iris), groups=groups)
    assert scores == cross_validate(PNN(sigma=1), *iris, groups=groups.tolist())
