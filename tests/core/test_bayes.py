from math import exp, inf, log

import pytest

from minipnn.core.bayes import argmax, log_posterior, log_sum_exp


@pytest.mark.parametrize(
    ("log_likelihoods", "priors"),
    [([-1e20, -1e20], [0.9, 0.1]), ([0, -1e20, -1e20], [0, 0.9, 0.1])],
)
def test_log_posterior_does_not_round_priors_away_at_tiny_likelihoods(log_likelihoods, priors):
    assert list(map(exp, log_posterior(log_likelihoods, priors))) == pytest.approx(priors)


def test_log_posterior_returns_priors_when_every_likelihood_is_zero():
    assert log_posterior([-inf, -inf], [0.9, 0.1]) == [log(0.9), log(0.1)]


def test_log_sum_exp_returns_negative_infinity_when_every_term_is_zero():
    assert log_sum_exp([-inf, -inf]) == -inf


def test_argmax_treats_only_rounding_error_as_tie():
    assert argmax([0.3, 0.1 + 0.2]) == 0
    assert argmax([0.3, 0.3 + 1e-9]) == 1
