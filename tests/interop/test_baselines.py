"""scikit-learn's models on minipnn's folds."""

from math import isnan

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC

from minipnn import PNN, compare, cross_validate


def test_cross_validate_matches_sklearn_for_classifier(iris):
    X, y = np.array(iris[0][::5]), np.array(iris[1][::5])
    model = LogisticRegression()
    probabilities = cross_val_predict(model, X, y, cv=LeaveOneOut(), method="predict_proba")
    scores = cross_validate(model, X, y, folds=30)
    assert scores.log_loss == pytest.approx(metrics.log_loss(y, probabilities))
    assert scores.accuracy == np.mean(np.unique(y)[probabilities.argmax(axis=1)] == y)


def test_cross_validate_matches_sklearn_for_regressor_with_integer_targets(iris):
    X, y = np.array(iris[0][::5]), np.repeat([1, 2, 3], 10)
    y_pred = cross_val_predict(LinearRegression(), X, y, cv=LeaveOneOut())
    expected = [
        metrics.r2_score(y, y_pred),
        metrics.root_mean_squared_error(y, y_pred),
        metrics.mean_absolute_error(y, y_pred),
    ]
    assert cross_validate(LinearRegression(), X, y, folds=30) == pytest.approx(expected)


def test_cross_validate_accepts_read_table_rows_for_classifier_without_probabilities(iris):
    scores = cross_validate(SVC(), *iris, jobs=2)
    assert scores.accuracy > 0.9
    assert isnan(scores.log_loss)
    assert repr(scores).splitlines()[1].split()[-2:] == ["?", "?"]


def test_cross_validate_discards_fitted_state():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(100, 3)), np.arange(100) % 2
    forest = RandomForestClassifier(10, warm_start=True, random_state=0).fit(X, y)
    assert cross_validate(forest, X, y).accuracy < 0.7


def test_cross_validate_passes_column_names_to_pipeline():
    X = pd.DataFrame({"town": list("xy") * 20, "size": range(40)}, index=range(100, 140))
    model = make_pipeline(
        make_column_transformer((OneHotEncoder(), ["town"])), LogisticRegression()
    )
    assert cross_validate(model, X, X.town.str.upper(), groups=X["size"] // 4).accuracy == 1


@pytest.mark.parametrize("container", [list, np.array, pd.DataFrame])
def test_cross_validate_preserves_container_type_for_subclass(iris, container):
    received_types = set()

    class RecordingPNN(PNN):
        def fit(self, X, y):
            received_types.add(type(X))
            return super().fit(X, y)

        def predict(self, X):
            received_types.add(type(X))
            return super().predict(X)

    X, y = container(list(iris[0])), iris[1]
    scores = cross_validate(RecordingPNN("uniform", 0.3), X, y)
    assert received_types == {type(X)}
    assert scores == cross_validate(PNN("uniform", 0.3), X, y)


def test_compare_accepts_sklearn_classifiers_with_and_without_probabilities(iris):
    comparison = compare({"dummy": DummyClassifier(), "pnn": PNN(), "svc": SVC()}, *iris)
    assert comparison.within_noise == ["pnn", "svc"]
