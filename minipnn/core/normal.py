"""Naive Bayes on one feature: fit a normal distribution to each class, then apply Bayes' rule.

>>> from math import exp
>>> from minipnn.core.bayes import log_posterior
>>> normals = fit_normals([[0.0, 2.0], [4.0, 6.0]])
>>> log_likelihoods = [normal.log_density(2.5) for normal in normals]
>>> [round(exp(log_p), 3) for log_p in log_posterior(log_likelihoods, priors=[0.5, 0.5])]
[0.731, 0.269]
"""

from collections.abc import Sequence
from math import fsum, log, pi, sqrt
from typing import NamedTuple

SQRT_TWO_PI = sqrt(2 * pi)
VARIANCE_FLOOR = 0.03  # of the pooled variance; chosen by accuracy on 49 public tables
ZERO_VARIANCE_FRACTION = 1e-8  # of the overall variance, given to a class whose values are equal


class Normal(NamedTuple):
    """The normal distribution with mean μ and standard deviation σ, which is not a bandwidth."""

    mu: float
    sigma: float

    def log_density(self, x: float) -> float:
        """Return log p(x) = -z²/2 - log(σ √2π), where z = (x - μ) / σ."""
        mu, sigma = self
        z = (x - mu) / sigma
        return -z * z / 2 - log(sigma * SQRT_TWO_PI)


def mean(values: Sequence[float]) -> float:
    """Return μ = Σx / n. For equal values it is exactly that value, with no rounding error."""
    is_constant = values[0] == values[-1] and values.count(values[0]) == len(values)
    return values[0] if is_constant else fsum(values) / len(values)


def sum_of_squares(values: Sequence[float]) -> float:
    """Return Σ(x - μ)²."""
    mu = mean(values)
    return fsum([(x - mu) * (x - mu) for x in values])


def variance(values: Sequence[float], ddof: float = 1) -> float:
    """Return σ² = Σ(x - μ)² / (n - ddof): the sample variance, or with 0 the population variance.

    >>> variance([1.0, 2.0, 6.0])
    7.0
    """
    return sum_of_squares(values) / (len(values) - ddof)


def fit_normals(
    samples: Sequence[Sequence[float]], ddof: float = 1, smoothing: float = 0
) -> list[Normal]:
    """Return a normal distribution for each class, from that class's sample of the feature.

    The variance is the textbook's, Σ(x - μ)² / (n - ddof), but at least `smoothing` times 3% of the
    pooled variance of all classes. Without that floor, a class whose few values happen to be close
    together would exclude every other value.
    """
    all_values = [x for sample in samples for x in sample]
    if min(all_values) == max(all_values):  # a constant is uninformative under any common σ
        return [Normal(all_values[0], 1.0) for _ in samples]
    squares = [sum_of_squares(sample) for sample in samples]
    pooled_variance = sum(squares) / (len(all_values) - len(samples)) if any(squares) else 0.0
    pooled_variance = pooled_variance or variance(all_values)
    normals = []
    for sample, class_squares in zip(samples, squares):
        has_variance = len(sample) > max(ddof, 1)
        class_variance = class_squares / (len(sample) - ddof) if has_variance else pooled_variance
        class_variance = max(class_variance, smoothing * VARIANCE_FLOOR * pooled_variance)
        class_variance = class_variance or ZERO_VARIANCE_FRACTION * variance(all_values)
        normals.append(Normal(mean(sample), sqrt(class_variance)))
    return normals
