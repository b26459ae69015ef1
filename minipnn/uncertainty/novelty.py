"""The novelty of a row: the fraction of training rows that are closer to their nearest neighbor.

Distances are the network's own, over the features that the row has. An ordinary new row is as
likely as any training row to be the most isolated one, so it scores above 0.95 in 5% of cases.

A wide σ, or many other features, can hide one outlier. So a number that is far outside the
training range counts as farther than any distance, in new rows and held-out training rows alike.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import compress
from math import inf
from typing import Any, NamedTuple

from minipnn.core import PatternLayer
from minipnn.core.layers import DISTANCE_TIE_RATIO
from minipnn.core.types import Point, Row
from minipnn.data import take_rows
from minipnn.data.categories import measure_distances
from minipnn.uncertainty.calibration import (
    SAMPLE_SIZE,
    cache_per_network,
    iterate_held_out_distances,
    sample_indices,
)

MIN_RANGE_EXCESS = 0.5  # in training ranges; ordinary rows are often a little outside the range
MIN_REFERENCE_GROUPS = 20  # the minimum that resolves a score of 0.95
SAMPLE_SIZE_PER_MASK = 100  # held-out rows, for each combination of missing features


class ReferenceSet(NamedTuple):
    """Training rows as given, the pattern layer of the imputed rows, and the group of each."""

    rows: Sequence[Row]
    layer: PatternLayer
    groups: Sequence[int]


def compute_novelty(model: Any, row: Row, distances: list[float] | None = None) -> float:
    """Return the novelty of a validated row, reusing any `distances` from its prediction."""
    present_mask = [value is not None for value in row]
    inputs, layer = model.network_.inputs, make_reference_set(model, all(present_mask)).layer
    if not distances or layer is not model.network_.patterns or None in inputs(row):
        distances = measure_distances(inputs, layer, row)
    nearest = min(compress(distances, select_comparable_rows(model, *present_mask)))
    outlier_key = measure_range_excess(model, row), nearest / DISTANCE_TIE_RATIO
    reference_keys = measure_reference_keys(model, *present_mask)
    return bisect_left(reference_keys, outlier_key) / len(reference_keys)


@cache_per_network
def make_reference_set(model: Any, is_complete: bool) -> ReferenceSet:
    """Return the training rows, or a sample of them for a row that has missing values.

    Each combination of missing features needs its own calibration, which the sample keeps cheap.
    """
    inputs, layer = model.get_layers("score_novelty", "inputs", "patterns")
    rows, imputed_rows, _ = model.training_rows_
    summation = model.network_.summation
    targets = getattr(summation, "labels", ()) or getattr(summation, "targets", ())
    groups = model.training_rows_.compute_group_ids(targets if model.has_pattern_per_row() else ())
    indices = list(range(len(rows))) if is_complete else sample_indices(len(rows))
    if (patterns := tuple(inputs.patterns(take_rows(imputed_rows, indices)))) != layer.patterns:
        layer = PatternLayer(patterns, layer.kernel, layer.sigma)
    return ReferenceSet(take_rows(rows, indices), layer, take_rows(groups, indices))


@cache_per_network
def select_comparable_rows(model: Any, *present_mask: bool) -> list[bool]:
    """Return which reference rows have a value in every feature of `present_mask`.

    An imputed value is a copy, at distance 0 from its source. But if too few rows qualify, all
    are selected: that takes many features, and then one copied value matters little.
    """
    rows, _, groups = make_reference_set(model, all(present_mask))
    row_mask = [None not in compress(row, present_mask) for row in rows]
    group_count = len(set(compress(groups, row_mask)))
    return row_mask if group_count >= MIN_REFERENCE_GROUPS else [True] * len(rows)


@cache_per_network
def measure_reference_keys(model: Any, *present_mask: bool) -> list[tuple[float, float]]:
    """Return the sorted (range excess, nearest-neighbor distance) of held-out training rows."""
    rows, layer, groups = make_reference_set(model, all(present_mask))
    row_mask = select_comparable_rows(model, *present_mask)
    if not all(row_mask) or not all(present_mask):
        mask = model.network_.inputs.per_neuron(present_mask)
        patterns = [tuple(compress(each, mask)) for each in compress(layer.patterns, row_mask)]
        layer = PatternLayer(patterns, layer.kernel, list(compress(layer.sigma, mask)))
        rows, groups = list(compress(rows, row_mask)), list(compress(groups, row_mask))
    indices = sample_indices(len(rows), SAMPLE_SIZE if all(present_mask) else SAMPLE_SIZE_PER_MASK)
    points: dict[int, Point] = {index: layer.patterns[index] for index in indices}
    excesses = [measure_range_excess(model, rows[index], present_mask) for index in points]
    return sorted(zip(excesses, map(min, iterate_held_out_distances(layer, groups, points))))


def measure_range_excess(model: Any, row: Row, held_out_mask: Sequence[bool] = ()) -> float:
    """Return by how many training ranges the row's most extreme number is outside its range.

    It is 0 up to MIN_RANGE_EXCESS. With a `held_out_mask` of the features to use, `row` is a
    training row, and is compared with the range of the other rows.
    """
    excess = 0.0
    for feature, (minimum, second_lowest, second_highest, maximum) in find_extremes(model).items():
        value = row[feature]
        if value is None or second_lowest <= value <= second_highest:
            continue
        if held_out_mask and held_out_mask[feature]:
            minimum = second_lowest if value == minimum else minimum
            maximum = second_highest if value == maximum else maximum
        if minimum < maximum:
            excess = max(excess, max(minimum - value, value - maximum) / (maximum - minimum))
    return excess if excess > MIN_RANGE_EXCESS else 0.0


@cache_per_network
def find_extremes(model: Any) -> dict[int, list[float]]:
    """Return the two lowest and the two highest training values of each enabled numeric feature."""
    network = model.network_
    sigma_by_feature = dict(zip(network.inputs.feature_indices, network.patterns.sigma))
    extremes = {}
    for feature, column in enumerate(zip(*model.training_rows_.original)):
        values = sorted(x for x in column if type(x) is float)
        if len(values) > 1 and sigma_by_feature.get(feature, inf) < inf:
            extremes[feature] = values[:2] + values[-2:]
    return extremes
