from dataclasses import replace
from math import exp, pi, sqrt
from random import Random

import pytest

from minipnn import GRNN, PNN, InputLayer, PatternLayer
from minipnn.core.inputs import Encoder
from tests.samples import make_mixed_table

SMALL_TABLE = [[0, "x"], [1, "x"], [3, "y"], [4, "y"]], ["a", "a", "a", "b"]


def split_lines(explanation):
    return [line.split() for line in str(explanation).splitlines()]


def swap_patterns(model, patterns):
    layer = model.network_.patterns
    model.network_ = replace(
        model.network_, patterns=PatternLayer(patterns, layer.kernel, layer.sigma)
    )
    return model


@pytest.mark.parametrize("kernel", ["gaussian", "uniform"])
def test_explain_classification_matches_the_prediction_methods(kernel):
    model = PNN(kernel, 0.8, standardize=False, priors={"a": 1, "b": 2}).fit(*SMALL_TABLE)
    row = [3.5, None]
    explanation = model.explain(row)
    assert [feature.scaled for feature in explanation.inputs] == [[3.5], []]
    assert [[score.probability for score in explanation.classes]] == model.predict_proba([row])
    assert [[score.log_density for score in explanation.classes]] == model.log_likelihood([row])
    assert [explanation.label] == model.predict([row])
    assert [explanation.novelty] == model.score_novelty([row])


@pytest.mark.parametrize("kernel", ["gaussian", "laplacian", "uniform"])
def test_explain_classification_excludes_an_unseen_category_from_the_densities(kernel):
    explanation = PNN(kernel, 0.8, standardize=False).fit(*SMALL_TABLE).explain([3.4, "new"])
    a, b = (score.prior * exp(score.log_density) for score in explanation.classes)
    assert a / (a + b) == pytest.approx(explanation.classes[0].probability)


def test_explain_classification_records_kernel_sums_row_counts_and_volume():
    model = PNN(sigma=2, standardize=False).fit([[x] for x in range(7)], list("aaaaabb"))
    explanation = model.explain([0])
    a, b = explanation.classes
    kernel_values = [exp(-x * x / 8) for x in range(7)]
    assert exp(a.log_kernel_sum) == pytest.approx(sum(kernel_values[:5]))
    assert exp(a.log_other_sum) == 0
    assert exp(b.log_other_sum) == pytest.approx(sum(kernel_values[5:]))
    assert (a.weight, b.weight) == (5, 2)
    assert exp(explanation.log_volume) == pytest.approx(2 * sqrt(2 * pi))


def test_explain_classification_has_no_runner_up_for_a_single_class():
    explanation = PNN(sigma=1).fit([[0], [1]], ["a", "a"]).explain([0.2])
    assert (explanation.runner_up, explanation.contrasts) == (None, [])
    assert str(explanation).endswith("Decision:  a")


def test_describe_inputs_records_mean_and_standard_deviation(iris):
    sepal_length, *_ = PNN(sigma=0.5).fit(*iris).explain([6, 3, 5, 2]).inputs
    assert (round(sepal_length.mean, 2), round(sepal_length.std, 3)) == (5.84, 0.825)


def test_describe_inputs_reports_a_rank_transform():
    random = Random(0)
    X = [[random.lognormvariate(0, 2)] for _ in range(60)]
    explanation = PNN().fit(X, [x > 1 for (x,) in X]).explain([2])
    assert (explanation.inputs[0].encoding, explanation.inputs[0].mean) == ("rank", None)
    assert "rank transform" in explanation.format_sections()[0].notes[0]


def test_describe_inputs_reports_a_custom_encoder():
    class SquareEncoder(Encoder):
        def __call__(self, value):
            return (value * value,)

    X = [[1.0], [3.0]]
    model = PNN(sigma=1).fit(X, ["a", "b"])
    inputs = InputLayer(X, encoders={0: SquareEncoder((0.0,))})
    model.network_ = replace(model.network_, inputs=inputs)
    explanation = swap_patterns(model, inputs.patterns(X)).explain([2])
    assert ["feature", "1", "2", "custom", "1", "4", "1"] in split_lines(explanation)
    assert [neighbor.feature_distances for neighbor in explanation.neighbors] == [[3], [5]]


@pytest.mark.parametrize("priors", ["equal", {"a": 0, "b": 1}])
def test_find_neighbors_ignores_the_priors(priors):
    model = PNN(sigma=1, standardize=False, priors=priors).fit([[0], [1], [3]], list("aab"))
    neighbors = model.explain([0]).neighbors
    kernel_values = [1, exp(-1 / 2), exp(-9 / 2)]
    assert [neighbor.row for neighbor in neighbors] == [0, 1, 2]
    expected = [value / sum(kernel_values) for value in kernel_values]
    assert [neighbor.share for neighbor in neighbors] == pytest.approx(expected)


def test_find_neighbors_marks_an_imputed_value():
    X = [[0, 5], [1, None], [8, 5], [9, 5]]
    explanation = PNN(sigma=1, standardize=False).fit(X, list("aabb")).explain([1, 5])
    nearest = explanation.neighbors[0]
    assert (nearest.row, nearest.values, nearest.imputed) == (1, [1, 5], [False, True])
    assert ["feature", "2", "*5", "5", "5", "5"] in split_lines(explanation)


def test_find_neighbors_decodes_the_position_of_a_condensed_neuron():
    random, y = Random(0), [0, 1] * 40
    X = [[random.gauss(c, 1), random.lognormvariate(c, 2), "xy"[c]] for c in y]
    model = PNN(neurons=4).fit(X, y)
    explanation, network = model.explain(X[0]), model.network_
    assert [feature.encoding for feature in explanation.inputs] == ["standard", "rank", "category"]
    for neighbor in explanation.neighbors:
        pattern = network.patterns.patterns[neighbor.row]
        assert network.inputs(neighbor.values)[:2] == pytest.approx(pattern[:2])
        assert neighbor.values[2] == "xy"[neighbor.label]
        assert neighbor.weight == network.summation.weights[neighbor.row]
    header = explanation.format_sections()[1].rows[0]
    assert {cell.split()[0] for cell in header[1:]} == {"neuron"}


def test_find_neighbors_shows_a_training_row_only_if_it_encodes_to_the_pattern():
    model = PNN(sigma=1).fit([[10], [30]], ["a", "b"])  # the mean is 20, and the std 10
    neighbors = swap_patterns(model, [(-1.0,), (0.5,)]).explain([10]).neighbors
    assert [neighbor.is_training_row for neighbor in neighbors] == [True, False]
    assert [neighbor.values for neighbor in neighbors] == [[10], [25]]


@pytest.mark.parametrize("norm", [1, 2, "inf"])
def test_find_contrasts_measures_each_feature_in_the_norm_of_the_kernel(norm):
    X, y = [[0, 0, "x"], [1, 3, "y"], [90, 90, "z"]], ["near", "second", "far"]
    model = PNN(f"gaussian:norm={norm}", 0.5, standardize=False).fit(X, y)
    explanation = model.explain([0.5, 1, "x"])
    assert (explanation.label, explanation.runner_up) == ("near", "second")
    assert sorted(explanation.contrasts) == [("2", 2, 4), ("3", 0, pytest.approx(2 * sqrt(2)))]


@pytest.mark.parametrize(("norm", "expected"), [(1, ["1", "2"]), (2, ["2"])])
def test_find_contrasts_ranks_features_by_their_terms_in_the_norm(norm, expected):
    # The distances grow by 1 and 0.5, and their squares by 1 and 10.25.
    model = PNN(f"laplacian:norm={norm}", 1, standardize=False).fit([[0, 10], [1, 10.5]], [0, 1])
    assert [contrast.feature for contrast in model.explain([0, 0]).contrasts] == expected


def test_explain_regression_matches_the_interval_and_the_novelty():
    model, row = GRNN(sigma=0.5).fit(*make_mixed_table()), [2.4, "blue", 7]
    explanation = model.explain(row)
    ((lower, upper),), (novelty,) = model.predict_interval([row]), model.score_novelty([row])
    assert (explanation.interval, explanation.novelty) == ((lower, upper), novelty)
    assert f"90% interval: {lower:.6g} to {upper:.6g}" in str(explanation)
    assert f"Novelty: {novelty:.3f}" in str(explanation)


def test_explain_regression_reports_too_few_rows_for_an_interval():
    explanation = GRNN(sigma=1).fit([[0], [2]], [10, 20]).explain([1])
    assert (explanation.estimate, explanation.interval) == (15, None)
    assert "too few training rows" in str(explanation)


def test_explain_regression_has_no_interval_for_replaced_patterns():
    model = GRNN(sigma=1).fit([[x] for x in range(20)], range(20))
    explanation = swap_patterns(model, [(x / 7,) for x in range(20)]).explain([12])
    assert ([explanation.estimate], explanation.interval) == (model.predict([[12]]), None)
