from math import exp, inf, log
from random import Random
from statistics import fmean

import pytest

from minipnn.tuning import gradient
from minipnn.tuning.gradient import (
    compute_activation_gradient,
    compute_error_gradient,
    find_nearest_neighbors,
    refine_sigma,
)
from minipnn.tuning.objectives import BrierScore
from tests.samples import make_mixed_table, make_xor_table
from tests.tuning import reference


@pytest.mark.parametrize(
    ("is_regression", "compute_error"),
    [(False, reference.compute_brier_score), (True, reference.compute_squared_error)],
)
def test_compute_error_gradient_matches_finite_differences(
    monkeypatch, make_loo, is_regression, compute_error
):
    monkeypatch.setattr(gradient, "NEIGHBOR_COUNT", 30)
    X, y = (values[6:] for values in make_mixed_table(36))
    sigma, loo = [0.7, 1.3, 1.0], make_loo(X, y, is_regression)
    loo.points[0][0] = None  # row 0 has a missing value when it is held out, but not as a pattern
    X_missing = [[None, *X[0][1:]], *X[1:]]

    def compute_mean_error(feature, step):
        perturbed_sigma = [s * exp(step * (j == feature)) for j, s in enumerate(sigma)]
        return fmean(compute_error(X if i else X_missing, y, perturbed_sigma, i) for i in range(30))

    expected = [
        (compute_mean_error(feature, 1e-5) - compute_mean_error(feature, -1e-5)) / 2e-5
        for feature in range(3)
    ]
    actual = compute_error_gradient(loo, sigma, range(30))
    assert actual == pytest.approx(expected, rel=0.3, abs=0.01)
    monkeypatch.setattr(gradient, "PAIR_SAMPLE_SIZE", 50_000)  # makes the sampling error negligible
    assert compute_error_gradient(loo, sigma, range(30)) == pytest.approx(expected, rel=5e-3)


def test_refine_sigma_regularizes_the_ratios_but_not_the_scale(monkeypatch, make_loo):
    def evaluate_gradient_once(compute_gradient, initial_parameters, indices, learning_rate):
        return compute_gradient([1, 3], indices[:1])

    monkeypatch.setattr(gradient, "minimize_with_adam", evaluate_gradient_once)
    monkeypatch.setattr(gradient, "compute_error_gradient", lambda *_: [0.03, 0.01])
    monkeypatch.setattr(gradient, "REGULARIZATION", 200)  # over 200 rows, a penalty of 1
    sigma = refine_sigma(make_loo(*make_xor_table(200)), [1, 1], list(range(200)), Random(0))
    # The changes in log σ, 1 and 3, differ from their mean by -1 and 1.
    assert [log(s) for s in sigma] == pytest.approx([0.03 - 1, 0.01 + 1])


def test_find_nearest_neighbors_includes_ties_and_omits_infinite_distances(monkeypatch):
    monkeypatch.setattr(gradient, "NEIGHBOR_COUNT", 2)
    assert find_nearest_neighbors([inf, 3, 0.3, 0.1 + 0.2, 0.2]) == [2, 3, 4]
    assert find_nearest_neighbors([inf, 1]) == [1]


def test_compute_activation_gradient_accepts_no_neighbors():
    assert compute_activation_gradient([], [], 0, BrierScore([0, 1])) == []


def test_compute_activation_gradient_does_not_underflow():
    objective = BrierScore([0, 1])
    expected = compute_activation_gradient([0, -1], [0, 1], 0, objective)
    assert compute_activation_gradient([-5000, -5001], [0, 1], 0, objective) == pytest.approx(
        expected
    )
