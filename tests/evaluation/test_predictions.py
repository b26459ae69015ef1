"""A subclass or a user-defined model is scored through its own methods."""

from dataclasses import replace
from functools import wraps
from math import isnan, log
from statistics import fmean
from types import MethodType

import pytest

from minipnn import (
    GRNN,
    PNN,
    Blend,
    InputLayer,
    NaiveBayes,
    Verdict,
    compare,
    cross_validate,
    sweep,
)
from minipnn.evaluation.predictions import is_builtin_method, predict_rows

CLASSIFIER_TYPES = [PNN, NaiveBayes, Blend]
LAYER_NAMES = ["inputs", "patterns", "summation", "output"]


def predict_setosa(self, X):
    return ["setosa"] * len(X)


def make_setosa_verdicts(self, X):
    return [Verdict("setosa", [log(1 / 3)] * 3)] * len(X)


def wrap_in_function(layer):
    return lambda value: layer(value)


def make_custom_layer_subclass(base, layer_names):
    """Return a subclass whose `fit` replaces each named layer with an equivalent function."""

    class CustomLayerModel(base):
        def fit(self, X, y, *, groups=None):
            network = super().fit(X, y, groups=groups).network_
            layers = {name: wrap_in_function(getattr(network, name)) for name in layer_names}
            self.network_ = replace(network, **layers)
            return self

    return CustomLayerModel


class NearestNeighbor:
    def fit(self, X, y):
        self.examples = list(zip(X, y))

    def predict(self, X):
        return [min(self.examples, key=lambda pair: abs(pair[0][0] - row[0]))[1] for row in X]


@pytest.mark.parametrize("base", CLASSIFIER_TYPES)
@pytest.mark.parametrize(
    "methods",
    [
        {"predict": predict_setosa},
        {"verdicts": make_setosa_verdicts},
        {"predict": predict_setosa, "fit": lambda *_: None},
        {"predict": wraps(PNN.predict)(lambda self, X: predict_setosa(self, X))},
    ],
    ids=["predict", "verdicts", "predict and fit", "wrapped predict"],
)
def test_cross_validate_scores_overridden_methods(iris, base, methods):
    assert cross_validate(type("Subclass", (base,), methods)(), *iris).accuracy == 1 / 3


def test_cross_validate_scores_predict_assigned_on_instance(iris):
    class ConstantPNN(PNN):
        def fit(self, X, y):
            self.predict = wraps(self.predict)(lambda X: ["setosa"] * len(X))
            return super().fit(X, y)

    assert cross_validate(ConstantPNN(sigma=0.5), *iris).accuracy == 1 / 3


def test_predict_rows_calls_predict_bound_to_another_model():
    X = [[0.0], [1.0]]
    model = PNN(sigma=0.5).fit(X, ["a", "b"])
    model.predict = PNN(sigma=0.5).fit(X, ["b", "a"]).predict
    assert [prediction.value for prediction in predict_rows(model, X, ["a", "b"])] == ["b", "a"]


@pytest.mark.parametrize("base", CLASSIFIER_TYPES)
@pytest.mark.parametrize("name", ["fit", "predict", "predict_proba"])
def test_is_builtin_method_accepts_inherited_method_but_not_wrapper(base, name):
    model = type("Subclass", (base,), {})()
    assert is_builtin_method(model, name)
    setattr(model, name, MethodType(wraps(getattr(base, name))(lambda *_: None), model))
    assert not is_builtin_method(model, name)


def test_compare_scores_overridden_predict_of_blend_subclass(iris):
    scores = compare(type("Subclass", (Blend,), {"predict": predict_setosa})(), *iris).scores
    assert scores["blend"].accuracy == 1 / 3 < 0.9 < scores["pnn"].accuracy


def test_cross_validate_scores_overridden_predict_proba(iris):
    class UniformNaiveBayes(NaiveBayes):
        def predict_proba(self, X):
            return [[1 / 3] * 3 for _ in X]

    scores = cross_validate(UniformNaiveBayes(), *iris)
    assert (scores.log_loss, scores.auc) == pytest.approx((log(3), 0.5))
    assert scores.accuracy > 0.9


def test_cross_validate_scores_layer_replaced_in_fit(iris):
    class ConstantSummationPNN(PNN):
        def fit(self, X, y):
            super().fit(X, y)
            self.network_ = replace(self.network_, summation=lambda firing: [0.0, -1.0, -1.0])

    groups = [index % 50 for index in range(150)]
    assert cross_validate(ConstantSummationPNN(sigma=1), *iris, groups=groups).recall[1] == 0


@pytest.mark.parametrize(
    "layer_names", [*([name] for name in LAYER_NAMES), ["summation", "output"], LAYER_NAMES]
)
def test_cross_validate_scores_are_unchanged_by_equivalent_custom_layers(iris, layer_names):
    X, y = iris
    X_regression, y_regression = [row[:3] for row in X], [row[3] for row in X]
    custom_pnn = make_custom_layer_subclass(PNN, layer_names)(sigma=0.5, priors="equal")
    custom_grnn = make_custom_layer_subclass(GRNN, layer_names)(sigma=0.5)
    assert cross_validate(custom_pnn, X, y) == cross_validate(PNN(sigma=0.5, priors="equal"), X, y)
    expected = cross_validate(GRNN(sigma=0.5), X_regression, y_regression)
    assert cross_validate(custom_grnn, X_regression, y_regression) == expected


def test_cross_validate_calls_predict_if_output_layer_returns_labels(iris):
    class LabelPNN(make_custom_layer_subclass(PNN, ["summation"])):
        def fit(self, X, y):
            network = super().fit(X, y).network_
            self.network_ = replace(network, output=lambda values: network.output(values).label)

        def predict(self, X):
            return list(map(self.network_, X))

    scores = cross_validate(LabelPNN(sigma=0.5, priors="equal"), *iris)
    assert scores.confusion == cross_validate(PNN(sigma=0.5, priors="equal"), *iris).confusion
    assert isnan(scores.log_loss)


@pytest.mark.parametrize(
    ("layer_name", "expected_kernels"),
    [("inputs", []), ("patterns", []), ("summation", ["gaussian"])],
)
def test_sweep_omits_sigma_for_custom_input_or_pattern_layer(iris, layer_name, expected_kernels):
    model = make_custom_layer_subclass(PNN, [layer_name])()
    cells = sweep(model, *iris, ["gaussian"], ["shared"], folds=2)
    assert cells[0].scores.accuracy > 0.9
    assert list(cells.tuned_sigma) == expected_kernels


def test_cross_validate_gives_nan_log_loss_and_auc_without_predict_proba():
    model = NearestNeighbor()
    scores = cross_validate(model, [[x] for x in range(20)], ["a"] * 10 + ["b"] * 10)
    assert scores.accuracy >= 0.9
    assert isnan(scores.log_loss)
    assert isnan(scores.auc)
    assert not hasattr(model, "examples")


def test_cross_validate_detects_regression_from_y_or_estimator_type():
    class MeanRegressor:
        def fit(self, X, y):
            self.mean = fmean(y)

        def predict(self, X):
            return [self.mean] * len(X)

    X, ratings = [[x] for x in range(40)], [1, 2] * 20
    assert cross_validate(NearestNeighbor(), X, [x / 3 for x in range(40)]).r2 > 0.95
    with pytest.raises(ValueError, match=r"must return a class of y; got 1\.5.*regressor"):
        cross_validate(MeanRegressor(), X, ratings)
    MeanRegressor._estimator_type = "regressor"
    assert cross_validate(MeanRegressor(), X, ratings).mae == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("model", "y"), [(PNN(sigma=1), ["a", "b"] * 10), (GRNN(sigma=1), list(range(20)))]
)
def test_cross_validate_predicts_each_row_once_and_assigns_groups_once(monkeypatch, model, y):
    predicted_rows, grouping_calls, call_layer = [], [], InputLayer.__call__

    def record_prediction(layer, row):
        predicted_rows.append(row)
        return call_layer(layer, row)

    def record_grouping(*arguments):
        grouping_calls.append(arguments)
        return range(20)

    monkeypatch.setattr(InputLayer, "__call__", record_prediction)
    monkeypatch.setattr("minipnn.data.datasets.assign_group_ids", record_grouping)
    cross_validate(model, [[x] for x in range(20)], y)
    assert (len(predicted_rows), len(grouping_calls)) == (20, 1)
