"""Conformal prediction intervals for a GRNN: prediction ± q · (local deviation + offset).

The local deviation is the kernel-weighted standard deviation of the targets around the row. The
offset is the median held-out residual, and keeps the width above 0 where one neighbor has all the
weight. q is the smallest factor whose intervals cover enough held-out training rows.

Reference: Lei et al., "Distribution-free predictive inference for regression", JASA 113 (2018).
"""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from math import ceil, sqrt, sumprod
from random import Random
from typing import Any, NamedTuple

from minipnn.core import Firing, PatternLayer
from minipnn.core.normal import mean
from minipnn.core.types import Row
from minipnn.data import checks
from minipnn.data.imputation import impute_missing_values
from minipnn.uncertainty.calibration import (
    SAMPLE_SIZE,
    cache_per_network,
    iterate_held_out_distances,
    sample_indices,
)

DEFAULT_LEVEL = 0.9
MIN_TAIL_ROWS = 10  # expected beyond the quantile, so a level near 1 needs a larger sample
LEVEL_TOLERANCE = 1e-9  # so that rounding in level · (n + 1) cannot demand one more row


class InsufficientDataError(ValueError):
    """The model has too few independent training rows for an interval at the requested level."""


class LocalEstimate(NamedTuple):
    """The kernel-weighted mean and standard deviation of the training targets at one row."""

    prediction: float
    deviation: float


class IntervalCalibration(NamedTuple):
    """The two constants of a model's intervals at one level."""

    factor: float
    offset: float

    def __call__(self, prediction: float, deviation: float) -> tuple[float, float]:
        half_width = self.factor * (deviation + self.offset)
        return prediction - half_width, prediction + half_width


def compute_intervals(model: Any, rows: Sequence[Row], level: float) -> list[tuple[float, float]]:
    """Return (lower, upper) for each validated row."""
    make_interval, network = calibrate_intervals(model, validate_level(level)), model.network_
    firings = (network.patterns(network.inputs(row)) for row in rows)
    return [make_interval(*compute_local_estimate(model, firing)) for firing in firings]


def validate_level(level: object) -> float:
    """Return `level`, which must be a probability other than 0 and 1."""
    probability = checks.validate_number(level, "level")
    if not 0 < probability < 1:
        raise ValueError(f"level must be between 0 and 1, such as 0.9; got {level!r}.")
    return probability


def compute_local_estimate(model: Any, firing: Firing) -> LocalEstimate:
    """Return the prediction, and the deviation √(Σ w·(y - c)² / Σ w - (prediction - c)²)."""
    summation = model.network_.summation
    weights = summation.compute_weights(firing)
    _, total_weight = sums = summation.compute_sums(weights)
    prediction, (center, squares) = model.network_.output(sums), compute_squared_deviations(model)
    variance = sumprod(squares, weights) / total_weight - (prediction - center) ** 2
    return LocalEstimate(prediction, sqrt(max(variance, 0.0)))


@cache_per_network
def compute_squared_deviations(model: Any) -> tuple[float, list[float]]:
    """Return the targets' mean c and each (y - c)². Centering keeps the variance accurate."""
    targets = model.network_.summation.targets
    center = mean(targets)
    return center, [(target - center) ** 2 for target in targets]


@cache_per_network
def calibrate_intervals(
    model: Any, level: float, sample_size: int = SAMPLE_SIZE
) -> IntervalCalibration:
    """Return the constants with which the intervals cover a fraction `level` of new rows.

    Of n held-out rows, level · (n + 1) must be covered. With groups, n counts the groups, and the
    rows of each group have a total weight of 1.
    """
    inputs, patterns, summation, _ = model.get_layers("predict_interval")
    model.check_pattern_per_row("predict_interval")
    rows = model.training_rows_.original
    groups = model.training_rows_.compute_group_ids(summation.targets)
    indices = sample_indices(len(rows), max(sample_size, ceil(MIN_TAIL_ROWS / (1 - level))))
    group_sizes = Counter(groups[index] for index in indices)
    required_count = max(ceil(level / (1 - level) - LEVEL_TOLERANCE), 2)
    if len(group_sizes) < required_count:
        raise InsufficientDataError(
            f"An interval at level {level:g} needs at least {required_count:,} independent "
            f"training rows or groups; got {len(group_sizes):,}. Lower the level, or add data."
        )
    if any(None in row for row in rows):  # imputed by target, they would leak it to held-out rows
        imputed_rows = impute_missing_values(rows, [0] * len(rows), Random(0))
        patterns = PatternLayer(inputs.patterns(imputed_rows), patterns.kernel, patterns.sigma)
    points = {index: inputs(rows[index]) for index in indices}
    estimates = [
        compute_local_estimate(model, Firing(distances, patterns.kernel(distances)))
        for distances in iterate_held_out_distances(patterns, groups, points)
    ]
    residuals = [
        abs(summation.targets[index] - estimate.prediction)
        for index, estimate in zip(indices, estimates)
    ]
    offset = sorted(residuals)[len(residuals) // 2] or mean(residuals) or 1.0
    factors_and_weights = sorted(
        (residual / (estimate.deviation + offset), 1 / group_sizes[groups[index]])
        for index, estimate, residual in zip(indices, estimates, residuals)
    )
    factors, weights = zip(*factors_and_weights)
    required_weight = level * (len(group_sizes) + 1) - LEVEL_TOLERANCE
    rank = sum(weight < required_weight for weight in accumulate(weights[:-1]))
    return IntervalCalibration(factors[rank], offset)
