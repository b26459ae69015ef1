"""Contiguous blocks of rows, for a file in which adjacent rows may share a subject or a time.

Inferred blocks decide only which rows a fold holds out. With --no-shuffle, tuning uses them too.
"""

from bisect import bisect_left
from collections.abc import Sequence
from math import dist
from random import Random

from minipnn.core.bayes import group_indices_by_label
from minipnn.core.types import Label, Row

BLOCK_COUNT = 5  # the default number of folds; more and shorter blocks leak more
MAX_CORRELATED_RATIO = 0.5  # independent rows have a ratio of 1, and most tables of subjects < 0.4
MIN_TRIPLES = 30  # with fewer, chance can halve the von Neumann ratio
MAX_TRIPLES = 250  # more would add little precision


def split_by_class(targets: Sequence[Label], is_regression: bool) -> list[list[int]]:
    """Return the indices of each class's rows. For regression, all rows are one class."""
    if is_regression:
        return [list(range(len(targets)))]
    return list(group_indices_by_label(targets).values())


def has_serial_correlation(
    rows: Sequence[Row], targets: Sequence[Label], is_regression: bool
) -> bool:
    """Return whether adjacent rows of a class are much closer than rows a tenth of it apart."""
    if is_regression and sorted(targets) in (targets, targets[::-1]):
        return False  # adjacent rows are similar because the table is sorted by its target
    triples: list[tuple[int, int, int]] = []  # a row, the next of its class, and a distant one
    for indices in split_by_class(targets, is_regression):
        triples += zip(indices, indices[1:], indices[max(len(indices) // 10, 4) :])
    triples = Random(0).sample(triples, min(len(triples), MAX_TRIPLES))
    columns = zip(*[zip(rows[i], rows[j], rows[k]) for i, j, k in triples])
    ratios = sorted(ratio for ratio in map(compute_von_neumann_ratio, columns) if ratio is not None)
    medians = ratios[(len(ratios) - 1) // 2 : len(ratios) // 2 + 1]
    return len(triples) >= MIN_TRIPLES and sum(medians) < MAX_CORRELATED_RATIO * len(medians)


def compute_von_neumann_ratio(triples: Sequence[Row]) -> float | None:
    """Return Σ (difference to the next row)² / Σ (difference to a distant row)², in ranks.

    Each triple is a column's value in one row, in the next row, and in a distant row. The result
    is None for a text column, and for a column by which the rows are sorted.
    """
    numbers = [(a, b, c) for a, b, c in triples if type(a) is type(b) is type(c) is float]
    if all(a <= b <= c for a, b, c in numbers) or all(a >= b >= c for a, b, c in numbers):
        return None
    sorted_values = sorted(a for a, _, _ in numbers)
    ranks, next_ranks, distant_ranks = (
        [bisect_left(sorted_values, x) for x in values] for values in zip(*numbers)
    )
    if ranks == distant_ranks:
        return None
    return (dist(ranks, next_ranks) / dist(ranks, distant_ranks)) ** 2


def assign_blocks(
    targets: Sequence[Label],
    positions: Sequence[int],
    group_ids: Sequence[int],
    is_regression: bool,
) -> list[int]:
    """Return each row's block, when each class is cut into five in the order of `positions`.

    A group stays whole, in the block of its first row.

    >>> assign_blocks("ab" * 5 + "a" * 5, range(15), range(15), is_regression=False)
    [1, 1, 1, 2, 2, 3, 2, 4, 3, 5, 3, 4, 4, 5, 5]
    """
    block_by_index = {
        index: 1 + BLOCK_COUNT * rank // len(indices)
        for indices in split_by_class(targets, is_regression)
        for rank, index in enumerate(sorted(indices, key=positions.__getitem__))
    }
    block_by_group: dict[int, int] = {}
    for index in sorted(block_by_index, key=positions.__getitem__):
        block_by_group.setdefault(group_ids[index], block_by_index[index])
    return [block_by_group[group_id] for group_id in group_ids]
