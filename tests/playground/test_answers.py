import json
from math import exp, pi, sqrt

import pytest

from minipnn import read_table
from minipnn.playground.answers import SCENE_ENDPOINTS, handle_request, sample_kernel_profiles
from minipnn.playground.datasets import load_built_in_tables, sample_rows
from tests.playground.support import RECTANGLE_SCENE, make_noise_table, make_random_walk_csv


def call_endpoint(endpoint, query_points=(), options=None, **scene_overrides):
    """Return the response as the page receives it, after a JSON round trip."""
    scene = RECTANGLE_SCENE | scene_overrides
    request = {"scene": scene, "spots": query_points, "options": options or {}}
    return json.loads(json.dumps(handle_request(endpoint, request, {}), allow_nan=False))


def test_classify_points_returns_predicted_class_and_its_probability():
    # At (0, 10), the patterns of a are 1 σ away and those of b √5 σ, so the odds are e² to 1.
    response = call_endpoint("verdicts", [[0, 10]])
    ((class_index, probability, is_in_support, _),) = response["verdicts"]
    assert (class_index, probability, is_in_support) == (0, round(1 / (1 + exp(-2)), 3), True)


def test_classify_points_flags_point_outside_kernel_support():
    response = call_endpoint("verdicts", [[9, 0]], kernel="uniform")
    ((class_index, _, is_in_support, weighted_log_posteriors),) = response["verdicts"]
    assert (class_index, is_in_support, weighted_log_posteriors) == (1, False, [None, 0])


@pytest.mark.parametrize("model", ["pnn", "naive-bayes", "blend"])
def test_classify_points_weights_posteriors_by_loss(model):
    # The classes are mirror images about x = 0. Each feature has more than two distinct values,
    # so naive Bayes treats it as numeric.
    X = [[-2, 0], [-1, 1], [-3, 3], [2, 0], [1, 1], [3, 3]]
    scene = {"X": X, "y": list("aaabbb"), "losses": {"b": 3}, "model": model}
    response = call_endpoint("verdicts", [[0, 1]], **scene)
    ((class_index, _, _, (log_score_a, log_score_b)),) = response["verdicts"]
    assert class_index == 1
    assert exp(log_score_b - log_score_a) == pytest.approx(3, rel=1e-3)


def test_explain_point_returns_densities_posteriors_and_kernel_values():
    response = call_endpoint("explain", [[0, 10]], priors={"a": 1, "b": 3}, losses={"b": 5})
    densities = [exp(-1 / 2) / (2 * pi * 10), exp(-5 / 2) / (2 * pi * 10)]
    assert list(map(exp, response["log_densities"])) == pytest.approx(densities)
    assert response["posteriors"][0] == pytest.approx(1 / (1 + 3 * exp(-2)))
    assert response["label"] == "b"
    neurons = response["neurons"]
    assert [neuron["at"] for neuron in neurons] == RECTANGLE_SCENE["X"]
    assert [neuron["vote"] for neuron in neurons] == pytest.approx([1, 1, exp(-2), exp(-2)])


def test_explain_point_returns_bandwidth_in_data_units():
    response = call_endpoint("explain", [[0.3, 7]], sigma=0.4)
    assert response["window"] == pytest.approx([0.4, 4])


def test_describe_neurons_returns_positions_of_condensed_patterns():
    X = [[x + offset, 50 + 7 * x + offset] for x in (0, 10) for offset in (-0.1, 0, 0.1)]
    response = call_endpoint("explain", [[0, 50]], X=X, y=list("aaabbb"), neurons=2, sigma=0.1)
    coordinates = [value for neuron in response["neurons"] for value in neuron["at"]]
    assert coordinates == pytest.approx([0, 50, 10, 120], abs=0.2)


def test_estimate_feature_densities_returns_parzen_and_gaussian_densities():
    X = [[-1, 0], [1, 0], [9, 0], [11, 0]]
    response = call_endpoint("one_feature", [[0]], {"axis": 0}, X=X)
    sigma = sqrt(26)  # the feature's standard deviation
    [[parzen_log_density, _]], _ = response["windows"]
    [[gaussian_log_density, _]], _ = response["normals"]
    assert exp(parzen_log_density) == pytest.approx(exp(-0.5 / sigma**2) / sigma / sqrt(2 * pi))
    assert exp(gaussian_log_density) == pytest.approx(1 / sqrt(2 * pi * 2))


def test_estimate_feature_densities_applies_variance_floor_of_naive_bayes():
    X = [[0, 0], [0, 0], [9, 0], [11, 0]]  # the variances are 0 and 2, and the pooled one is 1
    response = call_endpoint("one_feature", [[0]], {"axis": 0}, X=X)
    [[log_density, _]], _ = response["normals"]
    assert exp(log_density) == pytest.approx(1 / sqrt(2 * pi * 0.03))
    assert not response["is_categorical"]


def test_estimate_feature_densities_treats_two_values_as_categories():
    response = call_endpoint("one_feature", [[0]], {"axis": 0})
    [log_likelihoods], _ = response["normals"]
    assert list(map(exp, log_likelihoods)) == pytest.approx([3 / 4, 1 / 4])  # Laplace smoothing
    assert response["is_categorical"]


@pytest.mark.parametrize(("norm", "expected_odds"), [("1", exp(2)), ("inf", exp(1))])
def test_classify_points_measures_distance_in_scene_norm(norm, expected_odds):
    # From (0, 10), the patterns of a differ by (0, 1) σ and those of b by (2, 1) σ.
    response = call_endpoint("verdicts", [[0, 10]], kernel="laplacian", norm=norm)
    ((*_, (log_score_a, log_score_b)),) = response["verdicts"]
    assert exp(log_score_a - log_score_b) == pytest.approx(expected_odds, rel=1e-3)


def test_scene_positions_change_folds_but_not_fitted_model(write_file):
    table = read_table(write_file(make_random_walk_csv()))
    sample = sample_rows(table, table.features)
    shuffled = {"X": table.X, "y": table.y, "model": "blend", "sigma": 0.1}
    blocked = shuffled | {"groups": sample["groups"], "positions": sample["positions"]}
    expected_predictions = call_endpoint("verdicts", table.X[:], **shuffled)
    assert call_endpoint("verdicts", table.X[:], **blocked) == expected_predictions
    shuffled_accuracy = call_endpoint("accuracy", **shuffled)["left_out"]
    assert call_endpoint("accuracy", **blocked)["left_out"] < shuffled_accuracy


def test_compute_accuracies_shows_small_sigma_overfitting_noise():
    X, y = make_noise_table(100)
    accuracies = call_endpoint("accuracy", X=X, y=y, sigma=0.002)
    assert accuracies["training"] == 1
    assert accuracies["left_out"] < 0.65


def test_compute_accuracies_shows_small_sigma_overfitting_spirals():
    spirals = load_built_in_tables()["Spirals"]
    overfitted = call_endpoint("accuracy", X=spirals.X, y=spirals.y, sigma=0.02)
    tuned = call_endpoint("accuracy", X=spirals.X, y=spirals.y, sigma=0.2)
    assert overfitted["training"] > 0.97
    assert overfitted["left_out"] < tuned["left_out"] - 0.07


def test_compute_accuracies_holds_out_each_group_together():
    subject_rows, subject_labels = make_noise_table(60)
    X = [[x1 + visit / 1e4, x2] for visit in range(4) for x1, x2 in subject_rows]
    scene = {"X": X, "y": subject_labels * 4, "sigma": 0.02}
    assert call_endpoint("accuracy", **scene)["left_out"] > 0.95
    assert call_endpoint("accuracy", **scene, groups=[*range(60)] * 4)["left_out"] < 0.7


def test_compute_accuracies_weights_recall_by_prior_times_loss():
    X = [[i % 5, i // 5] for i in range(20)]
    # With this σ the densities are nearly equal, so prior × loss decides every prediction.
    scene = {"X": X, "y": list("aaab" * 5), "sigma": 100}
    assert call_endpoint("accuracy", **scene)["weighted"] == pytest.approx(0.75)
    accuracies = call_endpoint("accuracy", **scene, priors={"a": 1, "b": 2}, losses={"b": 2})
    assert (accuracies["left_out"], accuracies["weighted"]) == pytest.approx((0.25, 4 / 5))


@pytest.mark.parametrize("model", ["pnn", "naive-bayes", "blend"])
@pytest.mark.parametrize("X", [[[0, 0], [1, 1]], [[0, 5], [1, 5]], [[5, 0], [5, 1]]])
def test_handle_request_accepts_two_points_even_with_constant_feature(X, model):
    scene = {"X": X, "y": ["a", "b"], "model": model}
    predictions = call_endpoint("verdicts", X, **scene)["verdicts"]
    assert [class_index for class_index, *_ in predictions] == [0, 1]
    assert call_endpoint("explain", X[1:], **scene)["label"] == "b"


@pytest.mark.parametrize("endpoint", SCENE_ENDPOINTS)
@pytest.mark.parametrize(
    ("overrides", "expected_message"),
    [
        ({"X": [], "y": []}, "at least two classes"),
        ({"y": ["a"] * 4}, "at least two classes"),
        ({"X": [[0, 0]] * 502, "y": ["a", "b"] * 251}, "500 points"),
        ({"X": [[0, 0]] * 9, "y": list("abcdefghi")}, "8 classes"),
        ({"query_points": [[0, 0]] * 501}, "500 query points"),
    ],
)
def test_handle_request_rejects_counts_outside_limits(endpoint, overrides, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        call_endpoint(endpoint, **overrides)


def test_sample_kernel_profiles_returns_kernel_values():
    profile = sample_kernel_profiles()["triangular"]  # 20 samples per σ
    assert [profile[i] for i in (0, 10, 20, 60)] == pytest.approx([1, 0.5, 0, 0])
