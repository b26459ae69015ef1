from math import log

import pytest

from minipnn.tuning.objectives import BrierScore, SquaredError


def test_brier_score_adds_weighted_log_loss():
    error = BrierScore([0, 1]).compute_error([0.8, 0.2], 1)
    assert error == pytest.approx(1.28 - 0.2 * log(0.2), abs=1e-5)


def test_brier_score_treats_no_posterior_as_a_confident_error():
    objective = BrierScore([0, 1])
    assert objective.compute_error(None, 1) == objective.compute_error([1, 0], 1)


def test_squared_error_is_in_units_of_the_target_variance():
    assert SquaredError([0, 1], [0, 10]).compute_error([0.75, 0.25], 1) == pytest.approx(1.5**2)


def test_squared_error_treats_no_posterior_as_a_random_guess():
    assert SquaredError([0, 1], [0, 10]).compute_error(None, 0) == 2
