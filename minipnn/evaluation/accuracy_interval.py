"""The sampling error of an accuracy.

The rows of a group are correlated, so the independent unit is the group.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import fsum, sqrt
from typing import NamedTuple

from minipnn.core.types import Label
from minipnn.evaluation.distributions import compute_t_95

Z_95 = 1.96  # the standard normal quantile for a two-sided 95% interval
FOLD_VARIANCE_INFLATION = 1.7  # because folds share training rows; measured on random labels


class ScoredRow(NamedTuple):
    """A row to score: its true target, its group, and the number of rows that it represents."""

    target: Label
    group: int
    weight: float = 1.0


type ScoredRows = dict[int, ScoredRow]  # by row index


def sum_by_group(rows: ScoredRows, values: Sequence[float]) -> list[float]:
    """Return Σ weight · value over the rows of each group."""
    totals: dict[int, float] = defaultdict(float)
    for row, value in zip(rows.values(), values):
        totals[row.group] += row.weight * value
    return list(totals.values())


def compute_accuracy_interval(
    rows: ScoredRows, is_correct: list[bool], cross_validated: bool
) -> tuple[float, float]:
    """Return the 95% Wilson interval for the accuracy p, on an effective sample size.

    That size is the number of independent rows with the same variance as these groups:
    p(1 - p) / Var p. If p is 0 or 1, the variance cannot be estimated, and each group counts as one
    row. Student's t widens the interval when there are few groups.
    """
    group_sizes = sum_by_group(rows, [1.0] * len(rows))
    correct_counts = sum_by_group(rows, is_correct)
    p = fsum(correct_counts) / fsum(group_sizes)
    effective_size = float(len(group_sizes))
    if 0 < p < 1 and len(group_sizes) > 1:
        # Kish's formula: the equivalent number of groups of equal size.
        effective_group_count = fsum(group_sizes) ** 2 / fsum(size * size for size in group_sizes)
        t_95 = compute_t_95(max(effective_group_count - 1, 1))
        variance = estimate_variance(correct_counts, group_sizes, len(rows), effective_group_count)
        effective_size = p * (1 - p) / variance * (Z_95 / t_95) ** 2
    if cross_validated:
        effective_size /= FOLD_VARIANCE_INFLATION
    return compute_wilson_interval(p, effective_size)


def estimate_variance(
    correct_counts: list[float],
    group_sizes: list[float],
    row_count: int,
    effective_group_count: float,
) -> float:
    """Return the leave-one-group-out jackknife variance of the accuracy p, with two lower bounds.

    The first is the variance for independent rows. The second is what the between-group variance
    implies for groups of these sizes, because the jackknife underestimates when the large groups
    have similar accuracies by chance. It is scaled by 4p(1 - p), because for an accurate model
    that similarity is expected.
    """
    total_size, group_count = fsum(group_sizes), len(group_sizes)
    p = fsum(correct_counts) / total_size
    groups = list(zip(correct_counts, group_sizes))
    deviations = [(correct - p * size) / (total_size - size) for correct, size in groups]
    jackknife_variance = (
        fsum(deviation * deviation for deviation in deviations) * (group_count - 1) / group_count
    )
    within_squares = fsum(correct * (size - correct) / size for correct, size in groups)
    within_variance = within_squares / total_size * row_count / max(row_count - group_count, 1)
    row_variance = p * (1 - p)
    return max(
        jackknife_variance,
        row_variance / row_count,
        4 * row_variance * (row_variance - within_variance) / effective_group_count,
    )


def compute_wilson_interval(p: float, n: float) -> tuple[float, float]:
    """Return the 95% Wilson score interval for a proportion `p` observed in `n` trials.

    Unlike p ± 2 standard errors, it has a nonzero width at p = 0 and p = 1.

    >>> [round(bound, 3) for bound in compute_wilson_interval(1.0, 10)]
    [0.722, 1.0]
    """
    center = p + Z_95 * Z_95 / (2 * n)
    margin = Z_95 * sqrt(p * (1 - p) / n + (Z_95 / (2 * n)) ** 2)
    denominator = 1 + Z_95 * Z_95 / n
    return max(0.0, (center - margin) / denominator), min(1.0, (center + margin) / denominator)
