"""Tuning and condensing in norms 1 and ∞."""

from math import exp, inf
from random import Random
from statistics import fmean

import pytest

from minipnn import PNN, InputLayer
from minipnn.tuning import gradient
from minipnn.tuning.condensing import compute_log_weight_gradient, run_k_means
from minipnn.tuning.leave_one_out import LeaveOneOut
from minipnn.tuning.objectives import BrierScore


def make_table(row_count, feature_count, seed=0):
    """Return two normal classes, whose means are 1.5 apart in each of the first six features."""
    random, y = Random(seed), [index % 2 for index in range(row_count)]
    return [[random.gauss(1.5 * c * (j < 6)) for j in range(feature_count)] for c in y], y


def compute_norm(zs, norm):
    return max(map(abs, zs)) if norm == inf else sum(abs(z) ** norm for z in zs) ** (1 / norm)


@pytest.mark.parametrize("norm", [1, inf])
def test_compute_error_gradient_matches_finite_differences_in_norm(monkeypatch, norm):
    monkeypatch.setattr(gradient, "MAX_NORM_ORDER", 1000)  # removes the smoothing of norm ∞
    monkeypatch.setattr(gradient, "PAIR_SAMPLE_SIZE", 20_000)
    (X, y), sigma = make_table(24, 3), [0.5, 1.3, 1.0]
    inputs = InputLayer(X, standardize=False, norm=norm)
    patterns = inputs.patterns(X)
    loo = LeaveOneOut(inputs, BrierScore(y), patterns, patterns, y, range(24))

    def compute_brier_score(i, feature, step):
        perturbed_sigma = [s * exp(step * (j == feature)) for j, s in enumerate(sigma)]
        class_sums = [0.0, 0.0]
        for row, c in zip(X[:i] + X[i + 1 :], y[:i] + y[i + 1 :]):
            zs = [(x - p) / s for x, p, s in zip(X[i], row, perturbed_sigma)]
            class_sums[c] += exp(-(compute_norm(zs, norm) ** 2) / 2)
        return 2 * (1 - class_sums[y[i]] / sum(class_sums)) ** 2

    expected = [
        fmean(compute_brier_score(i, j, 1e-6) - compute_brier_score(i, j, 0) for i in range(24))
        / 1e-6
        for j in range(3)
    ]
    actual = gradient.compute_error_gradient(loo, sigma, range(24))
    assert actual == pytest.approx(expected, abs=0.01 * max(map(abs, expected)))


def test_compute_sigma_derivatives_smooths_maximum_norm():
    # u² = 4 is divided in the ratio 1⁶ : 2⁶.
    derivatives = gradient.compute_sigma_derivatives((1.0, -2.0), (0.0, 0.0), inf)
    assert derivatives == pytest.approx([4 / 65, 4 * 64 / 65])


@pytest.mark.parametrize("norm", [1, inf])
def test_compute_sigma_derivatives_is_zero_for_duplicate_rows(norm):
    assert gradient.compute_sigma_derivatives((1.0, 2.0), (1.0, 2.0), norm) == [0, 0]


@pytest.mark.parametrize("norm", [1, inf])
@pytest.mark.parametrize("parameters", [{}, {"sigma": "shared"}, {"neurons": 10}])
def test_fit_tunes_compact_kernel_to_reach_and_classify_new_rows(norm, parameters):
    model = PNN(f"epanechnikov:norm={norm}", **parameters).fit(*make_table(120, 13))
    X, y = make_table(100, 13, seed=1)
    assert sum(not model.network_(row).reached for row in X) <= 10
    assert model.score(X, y) >= 0.85


def test_fit_scales_shared_sigma_with_length_of_diagonal():
    X, y = make_table(120, 1)
    rows = [row * 9 for row in X]  # ‖z‖ is 9|z| in norm 1, 3|z| in norm 2 and |z| in norm ∞
    sigmas = [PNN(f"gaussian:norm={norm}", "shared").fit(rows, y).sigma_[0] for norm in (1, 2, inf)]
    assert sigmas == pytest.approx([9 * sigmas[2], 3 * sigmas[2], sigmas[2]])


@pytest.mark.parametrize(("norm", "distance"), [(1, 2), (inf, 1)])
def test_compute_log_weight_gradient_uses_norm(norm, distance):
    derivatives = compute_log_weight_gradient((0, 0), [(0, 0), (1, 1)], [0, 0], [0], norm)
    assert derivatives[1] == pytest.approx(1 / (1 + exp(distance**2 / 2)))


@pytest.mark.parametrize(("norm", "expected_neighbor"), [(1, (3, 0)), (inf, (2, 2))])
def test_run_k_means_assigns_point_to_nearest_cluster_in_norm(norm, expected_neighbor):
    points = [(3, 0)] * 200 + [(2, 2)] * 200 + [(0, 0)]
    (cluster,) = [indices for indices in run_k_means(points, 2, Random(0), norm) if 400 in indices]
    assert {points[index] for index in cluster} == {expected_neighbor, (0, 0)}
