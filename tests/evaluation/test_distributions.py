from math import comb, pi, tan

import pytest

from minipnn.evaluation.distributions import compute_beta_cdf, compute_t_95


@pytest.mark.parametrize(
    ("degrees_of_freedom", "expected"),
    [(1, tan(0.475 * pi)), (2, 4.3027), (4, 2.7764), (30, 2.0423), (1e7, 1.96)],
)
def test_compute_t_95_matches_the_published_table(degrees_of_freedom, expected):
    assert compute_t_95(degrees_of_freedom) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("heads", "tosses"), [(1, 1), (2, 9), (7, 9), (60, 100), (1050, 2000)])
def test_compute_beta_cdf_equals_the_binomial_tail(heads, tosses):
    expected = sum(comb(tosses, count) for count in range(heads, tosses + 1)) / 2**tosses
    assert compute_beta_cdf(0.5, heads, tosses - heads + 1) == pytest.approx(expected)
