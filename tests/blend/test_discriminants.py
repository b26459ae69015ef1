from math import log

import pytest

from minipnn.blend.discriminants import Gaussians


@pytest.fixture
def gaussians():
    # The inverse of [[4, 2], [2, 2]] is [[2, -2], [-2, 4]] / 4, and its determinant is 4.
    return Gaussians(covariance=[[4], [2, 2]], means=[[0, 0], [1, 1]])


def test_gaussians_return_multivariate_log_densities(gaussians):
    assert gaussians([3, 1]) == pytest.approx([-10 / 8 - log(2), -8 / 8 - log(2)])


def test_select_axes_returns_the_marginal_gaussians(gaussians):
    expected = [-9 / 4 - log(2) / 2, -4 / 4 - log(2) / 2]
    assert gaussians.select_axes([1])([3]) == pytest.approx(expected)
