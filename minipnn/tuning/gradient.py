"""Gradient descent on each feature's σ, to minimize the leave-one-out error."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate, repeat
from math import dist, exp, log, sumprod
from random import Random

from minipnn.core.layers import DISTANCE_TIE_RATIO, PatternLayer, compute_distances
from minipnn.core.normal import mean
from minipnn.core.types import Pattern
from minipnn.kernels.base import MAX_DISTANCE
from minipnn.tuning.descent import GRADIENT_EPSILON, minimize_with_adam
from minipnn.tuning.leave_one_out import LeaveOneOut
from minipnn.tuning.objectives import BrierScore

SAMPLE_FRACTION = 0.25  # of the patterns, resampled at each step
MIN_SAMPLE_SIZE, MAX_SAMPLE_SIZE = 96, 256  # a smaller sample misses interactions between features
NEIGHBOR_COUNT = 24  # the nearest patterns of the sample, which predict a row
LEARNING_RATE = 0.2  # in log σ per step
REGULARIZATION = 2.0  # ÷ the row count = the L2 penalty on changing the ratios between σ values
PAIR_SAMPLE_SIZE = 96  # (row, pattern) pairs, sampled once for each sign of the derivative
# Norm ∞ is differentiated as this finite norm. Its exact gradient is 0 for all features but one,
# which is too noisy: on 64 features it cost 10 points of accuracy.
MAX_NORM_ORDER = 6


def refine_sigma(
    loo: LeaveOneOut, sigma: list[float], validation_indices: list[int], random: Random
) -> list[float]:
    """Return `sigma` after gradient descent on log σ, regularized toward its initial ratios.

    In effect, a feature's σ shrinks if a row's wrong-class neighbors are far from it in that
    feature.
    """
    initial_log_sigma = [log(s) for s in sigma]
    active_features = sorted(set(loo.inputs.feature_indices))
    penalty = REGULARIZATION / len(loo.points)
    sample_size = min(max(int(SAMPLE_FRACTION * len(loo.points)), MIN_SAMPLE_SIZE), MAX_SAMPLE_SIZE)

    def compute_gradient(log_sigma: list[float], batch: list[int]) -> list[float]:
        sample = loo.sample_rows(sample_size - len(batch), random, first_indices=batch)
        gradient = compute_error_gradient(sample, list(map(exp, log_sigma)), range(len(batch)))
        changes = [current - initial for current, initial in zip(log_sigma, initial_log_sigma)]
        mean_change = mean([changes[feature] for feature in active_features] or [0.0])
        return [
            derivative + penalty * (change - mean_change)
            for derivative, change in zip(gradient, changes)
        ]

    log_sigma = minimize_with_adam(
        compute_gradient, initial_log_sigma, validation_indices, LEARNING_RATE
    )
    return list(map(exp, log_sigma))


def compute_error_gradient(
    loo: LeaveOneOut, sigma: list[float], batch: Sequence[int]
) -> list[float]:
    """Return ∂ error / ∂ log σ for each feature, averaged over the rows in `batch`.

    With the Gaussian, log K = -u²/2, where u = ‖z‖ and z = (x - pattern) / σ. In norm 2,
    ∂ log K / ∂ log σ = z², and `compute_sigma_derivatives` gives it for the other norms. The chain
    rule multiplies that by ∂ error / ∂ log K, and sums over the (row, pattern) pairs.
    """
    layer, derivatives = loo.make_pattern_layer(sigma), []
    pairs: list[tuple[int, int]] = []
    for i in batch:
        distances = loo.compute_distances(layer, loo.points[i], loo.groups[i])
        neighbors = find_nearest_neighbors(distances)
        log_activations = layer.kernel([distances[k] for k in neighbors])
        classes = [loo.classes[k] for k in neighbors]
        derivatives += compute_activation_gradient(
            log_activations, classes, loo.classes[i], loo.objective
        )
        pairs += zip(repeat(i), neighbors)
    # Sampling needs non-negative weights, so the two signs are summed separately.
    positive_sums = sum_sigma_derivatives(
        loo, layer, pairs, [d if d > 0 else 0.0 for d in derivatives]
    )
    negative_sums = sum_sigma_derivatives(
        loo, layer, pairs, [-d if d < 0 else 0.0 for d in derivatives]
    )
    gradient = [0.0] * len(sigma)
    for feature, positive, negative in zip(
        loo.inputs.feature_indices, positive_sums, negative_sums
    ):
        gradient[feature] += (positive - negative) / len(batch)
    return gradient


def sum_sigma_derivatives(
    loo: LeaveOneOut, layer: PatternLayer, pairs: list[tuple[int, int]], weights: list[float]
) -> list[float]:
    """Return an estimate of Σ weight · ∂ log K / ∂ log σ for each axis, or [] if no weight is > 0.

    Systematic sampling in proportion to weight gives `pairs` of equal weight. In norm 2 their sum
    is then a squared distance, which `dist` computes quickly.
    """
    if sum(weights) < GRADIENT_EPSILON:
        return []
    cumulative_weights = list(accumulate(weights))
    interval = cumulative_weights[-1] / PAIR_SAMPLE_SIZE
    points, patterns = [], []
    for draw in range(PAIR_SAMPLE_SIZE):
        i, k = pairs[bisect(cumulative_weights, (draw + 0.5) * interval)]
        point, pattern = layer.scaled_patterns[i], layer.scaled_patterns[k]
        if loo.points[i] is not loo.patterns[i]:  # z is 0 where the row's value is missing
            point = tuple(
                [p if value is None else x for value, x, p in zip(loo.points[i], point, pattern)]
            )
        points.append(point)
        patterns.append(pattern)
    if layer.kernel.norm == 2:
        return [interval * dist(xs, ps) ** 2 for xs, ps in zip(zip(*points), zip(*patterns))]
    terms = map(compute_sigma_derivatives, points, patterns, repeat(layer.kernel.norm))
    return [interval * sum(axis_terms) for axis_terms in zip(*terms)]


def compute_sigma_derivatives(point: Pattern, pattern: Pattern, norm: float) -> list[float]:
    """Return ∂ log K / ∂ log σ = u² · |z|^p / Σ|z|^p for each coordinate, in norm p.

    >>> [round(x) for x in compute_sigma_derivatives((3.0, -4.0), (0.0, 0.0), norm=1)]
    [21, 28]
    """
    (u,), exponent = compute_distances(point, [pattern], norm), min(norm, MAX_NORM_ORDER)
    powers = [u and (abs(x - p) / u) ** exponent for x, p in zip(point, pattern)]
    factor = u and u * u / sum(powers)
    return [factor * power for power in powers]


def find_nearest_neighbors(distances: list[float]) -> list[int]:
    """Return the indices of the NEIGHBOR_COUNT smallest finite `distances`, and of any ties."""
    cutoff = min(sorted(distances)[:NEIGHBOR_COUNT][-1] * DISTANCE_TIE_RATIO, MAX_DISTANCE)
    return [k for k, u in enumerate(distances) if u <= cutoff]


def compute_activation_gradient(
    log_activations: list[float], classes: list[int], true_class: int, objective: BrierScore
) -> list[float]:
    """Return ∂ error / ∂ log K for each pattern.

    For a pattern of class c that is K / ΣK · (g(c) - Σ P · g), where g(c) = ∂ error / ∂P(c).
    """
    log_max = max(log_activations, default=0.0)
    activations = [exp(log_activation - log_max) for log_activation in log_activations]
    total = sum(activations)
    posterior = [0.0] * objective.class_count
    for c, activation in zip(classes, activations):
        posterior[c] += activation / total
    class_gradient = objective.compute_gradient(posterior, true_class)
    mean_derivative = sumprod(posterior, class_gradient)
    return [
        activation / total * (class_gradient[c] - mean_derivative)
        for c, activation in zip(classes, activations)
    ]
