from math import isnan, log

import pytest

from minipnn.evaluation.accuracy_interval import ScoredRow
from minipnn.evaluation.predictions import Prediction
from minipnn.evaluation.scores import compute_scores


def compute_binary_scores(y_true, probabilities, class_weights=None):
    """Return the scores for the classes "a" and "b", given each row's P("b")."""
    rows = {
        index: ScoredRow(label, index, (class_weights or {}).get(label, 1))
        for index, label in enumerate(y_true)
    }
    predictions = {
        index: Prediction("b" if p > 0.5 else "a", {"a": 1 - p, "b": p})
        for index, p in enumerate(probabilities)
    }
    return compute_scores(rows, predictions, ["a", "b"], cross_validated=False)


def test_compute_scores_matches_worked_classification_example():
    scores = compute_binary_scores("aaab", [0.5, 0, 1, 1])
    assert (scores.accuracy, scores.confusion) == (0.75, [[2, 1], [0, 1]])
    assert (scores.precision, scores.recall) == ([1, 1 / 2], [2 / 3, 1])
    assert scores.f1_macro == pytest.approx((4 / 5 + 2 / 3) / 2)
    assert scores.f1_weighted == pytest.approx((3 * 4 / 5 + 2 / 3) / 4)
    assert scores.log_loss == pytest.approx((log(2) + 15 * log(10)) / 4)
    assert scores.auc == pytest.approx(2.5 / 3)  # The "b" row outranks two rows and ties with one.


def test_compute_scores_treats_weight_3_as_three_rows():
    weighted = compute_binary_scores("aaabb" * 200, [0.1, 0.3, 0.8, 0.2, 0.9] * 200, {"a": 3})
    repeated = compute_binary_scores("aaa" * 3 + "bb", [0.1, 0.3, 0.8] * 3 + [0.2, 0.9])
    for metric in "accuracy", "f1_weighted", "f1_macro", "log_loss", "precision", "recall", "auc":
        assert getattr(weighted, metric) == pytest.approx(getattr(repeated, metric))
    assert weighted.precision[1] == 1 / 4
    assert weighted.confusion == [[400, 200], [200, 200]]


def test_compute_scores_gives_zero_precision_for_class_never_predicted():
    assert compute_binary_scores("ab", [0, 0]).precision == [0.5, 0]


def test_compute_scores_gives_nan_auc_for_one_class():
    assert isnan(compute_binary_scores("aa", [0, 0]).auc)


def test_compute_scores_gives_nan_precision_if_sampling_error_is_large():
    y_true, probabilities = "a" * 1950 + "b" * 50, [0] * 1950 + [1] * 50
    assert compute_binary_scores(y_true, probabilities).precision == [1, 1]
    scores = compute_binary_scores(y_true, probabilities, {"a": 25})
    assert (scores.precision[0], scores.recall, scores.f1_weighted) == (1, [1, 1], 1)
    assert isnan(scores.precision[1])
    assert isnan(scores.f1_macro)
    assert ["b", "0", "50", "?", "100.0%"] in [line.split() for line in repr(scores).splitlines()]


def test_compute_scores_keeps_precision_if_sampled_classes_are_large():
    probabilities = ([0] * 8 + [1] * 2) * 100 + ([0] * 2 + [1] * 8) * 100
    scores = compute_binary_scores("a" * 1000 + "b" * 1000, probabilities, {"a": 25, "b": 25})
    assert [*scores.precision, scores.f1_macro] == pytest.approx([0.8] * 3)


def test_compute_scores_matches_worked_regression_example():
    rows = {0: ScoredRow(1.0, 0), 1: ScoredRow(3.0, 1), 2: ScoredRow(6.0, 2, weight=2)}
    predictions = {index: Prediction(value, {}) for index, value in enumerate([2.0, 3.0, 4.0])}
    assert compute_scores(rows, predictions, None, False) == pytest.approx((1 - 9 / 18, 1.5, 5 / 4))
    assert isnan(compute_scores({0: rows[0]}, predictions, None, False).r2)
