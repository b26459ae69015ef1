import pytest

from minipnn.core.normal import mean, variance


def test_mean_and_variance_are_exact_for_constant():
    assert (mean([0.1] * 3), variance([0.1] * 3)) == (0.1, 0)


def test_variance_avoids_cancellation_at_large_offset():
    assert variance([1e9 + 1, 1e9 + 2, 1e9 + 6.1]) == pytest.approx(7.303333, abs=1e-5)
