from math import log, log2
from statistics import fmean

import pytest

from minipnn import GRNN, get_kernel
from minipnn.tuning.leave_one_out import Neighborhood, ValidationSet
from minipnn.tuning.scale import find_best_scale, find_kernel_radius, find_separating_scale
from tests.tuning import reference


@pytest.fixture
def search_error_curve(monkeypatch, make_loo, gaussian):
    """Return a function that runs `find_best_scale` with `compute_error(scale)` as the error."""
    loo = make_loo([[i] for i in range(200)], "ab" * 100)
    validation = ValidationSet(loo, range(200), lambda _: Neighborhood([1, 64], [0, 1], [1, 1]))
    monkeypatch.setattr(ValidationSet, "compute_posterior", lambda self, i, kernel, scale: scale)

    def search_error_curve(compute_error, **options):
        monkeypatch.setattr(loo.objective, "compute_error", lambda scale, _: compute_error(scale))
        return find_best_scale(validation, gaussian, dict.fromkeys(range(200), 1 / 200), **options)

    return search_error_curve


@pytest.mark.parametrize("optimum", [2.1, 2.6, 3.3, 0.1])
def test_find_best_scale_is_within_10_percent_of_the_optimum(search_error_curve, optimum):
    best_scale = search_error_curve(lambda scale: 1 + 3 * log2(scale / optimum) ** 2)
    assert best_scale == pytest.approx(optimum, rel=0.1)


def test_find_best_scale_finds_a_minimum_between_two_halvings_above_a_plateau(search_error_curve):
    def compute_error(scale):
        return 2 if scale > 7 else 0.9 if scale > 5 else 1 + scale / 200

    assert 5 < search_error_curve(compute_error) < 7


def test_find_best_scale_breaks_ties_toward_the_largest(search_error_curve):
    assert search_error_curve(lambda scale: 2 if scale > 8.1 else 1 + scale / 10_000) == 8


def test_find_best_scale_is_bounded_on_a_constant_error_if_coarse(search_error_curve):
    assert search_error_curve(lambda scale: 1, coarse=True) == 64 / 4
    assert search_error_curve(lambda scale: 1) > 64 / 4


@pytest.mark.parametrize("unit", [1e-3, 1, 1e3])
def test_find_best_scale_is_near_the_minimum_of_the_exact_error(iris, make_loo, gaussian, unit):
    X, y = iris
    validation = make_loo(X, y).make_validation_set([unit] * 4, range(150))
    best_sigma = unit * find_best_scale(validation, gaussian, dict.fromkeys(range(150), 1 / 150))

    def compute_row_error(sigma, i):
        p_true = reference.compute_posterior(X, y, [sigma] * 4, i)[i // 50]
        return reference.compute_brier_score(X, y, [sigma] * 4, i) - 0.2 * log(p_true + 1e-6)

    error_below, error_at_best, error_above = (
        fmean(compute_row_error(sigma, i) for i in range(150))
        for sigma in (best_sigma / 1.4, best_sigma, best_sigma * 1.4)
    )
    assert error_at_best < min(error_below, error_above)


def test_find_best_scale_penalizes_rows_outside_kernel_support():
    model = GRNN("uniform").fit([[x] for x in range(20)], list(range(20)))
    assert model.sigma_[0] > 0.17  # the spacing of the rows, in standard deviations


def test_find_separating_scale_depends_on_the_nearest_other_class(make_loo, gaussian):
    # The other class is 12 away, and a Gaussian is above a quarter of its maximum at u = 1, not 2.
    assert find_separating_scale(make_loo([[0], [1], [13]], "aab"), gaussian, [1]) == 6


@pytest.mark.parametrize(
    ("kernel", "peak_fraction", "expected"),
    [("gaussian", 0.49, 1), ("triangular", 0.49, 0.5), ("gaussian", 1e-3, 2)],
)
def test_find_kernel_radius_rounds_down_to_a_power_of_2(kernel, peak_fraction, expected):
    assert find_kernel_radius(get_kernel(kernel), peak_fraction) == expected
