"""Student's t and the binomial distribution, both from the incomplete beta function."""

from bisect import bisect
from functools import cache
from math import exp, lgamma

from minipnn.core.bayes import safe_log

FRACTION_DEPTH = 100  # pairs of terms; enough for six digits of any p-value below 0.5


def compute_beta_cdf(x: float, a: float, b: float) -> float:
    """Return the regularized incomplete beta function I(x; a, b).

    I = xᵃ(1 - x)ᵇ / (a·B(a, b)) / (1 + d₁ / (1 + d₂ / (1 + ...))), evaluated from the last term.

    >>> round(compute_beta_cdf(0.5, 3, 1), 6)  # the probability of 3 heads in 3 tosses
    0.125
    """
    if x > (a + 1) / (a + b + 2):  # The fraction converges quickly only below this value.
        return 1 - compute_beta_cdf(1 - x, b, a)
    fraction = 1.0
    for m in range(FRACTION_DEPTH, 0, -1):
        n = a + 2 * m
        fraction = 1 + m * (b - m) * x / (n * (n - 1)) / fraction
        fraction = 1 - (a + m - 1) * (a + b + m - 1) * x / ((n - 1) * (n - 2)) / fraction
    log_beta = lgamma(a) + lgamma(b) - lgamma(a + b)
    return exp(a * safe_log(x) + b * safe_log(1 - x) - log_beta) / a / fraction


def compute_t_p_value(t: float, degrees_of_freedom: float) -> float:
    """Return P(|T| ≥ |t|) for Student's T."""
    x = degrees_of_freedom / (degrees_of_freedom + t * t)
    return compute_beta_cdf(x, degrees_of_freedom / 2, 0.5)


@cache  # every model on the same folds has the same degrees of freedom
def compute_t_95(degrees_of_freedom: float) -> float:
    """Return the t with P(|T| ≥ t) = 0.05, by bisection over the multiples of 0.00001 below 13.

    >>> round(compute_t_95(1), 2), round(compute_t_95(2), 2)
    (12.71, 4.3)
    """
    step_count = bisect(
        range(1_300_000), -0.05, key=lambda step: -compute_t_p_value(step / 1e5, degrees_of_freedom)
    )
    return step_count / 1e5
