"""Duplicate rows, as opposed to independent observations that happen to be equal."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from math import comb

from minipnn.core.types import Label, Row, Value

MAX_MEAN_MULTIPLICITY = 5  # rows that repeat more often on average are independent observations
MAX_TARGET_MISMATCH_RATE = 0.05  # among duplicate rows; allows for label noise
MIN_DISTINCT_ROWS = 9  # with fewer, holding out a row's duplicates leaves too little to train on
MIN_EXCESS_OVER_CHANCE = 3  # the ratio of observed to expected pairs of equal rows


def assign_duplicate_ids(rows: Sequence[Row], targets: Sequence[Label] = ()) -> list[int]:
    """Return, for each row, the index of its first duplicate.

    Orders of one product, or passengers of one sex and class, are equal without being duplicates:
    they repeat many times, their targets differ, or chance explains them. Each such row is an
    independent observation. But if every row repeats equally often, the table was duplicated.

    >>> assign_duplicate_ids([[x] for x in (0.12, 1.5, 1.51, 3.4, 4.7, 5.2, 6.9, 7.3, 8.8, 1.5)])
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 1]
    >>> assign_duplicate_ids([["yes"], ["no"], ["yes"]])
    [0, 1, 2]
    """
    first_index: dict[Row, int] = {}
    duplicate_ids = [first_index.setdefault(tuple(row), index) for index, row in enumerate(rows)]
    distinct_count, multiplicities = len(first_index), Counter(duplicate_ids).values()
    is_rare = len(rows) <= MAX_MEAN_MULTIPLICITY * distinct_count or len(set(multiplicities)) == 1
    mismatch_count = sum(target != targets[first] for target, first in zip(targets, duplicate_ids))
    targets_agree = mismatch_count <= MAX_TARGET_MISMATCH_RATE * (len(rows) - distinct_count)
    is_candidate = is_rare and targets_agree and MIN_DISTINCT_ROWS <= distinct_count < len(rows)
    if is_candidate and not is_explained_by_chance(rows, multiplicities):
        return duplicate_ids
    return list(range(len(rows)))


def is_explained_by_chance(rows: Sequence[Row], multiplicities: Collection[int]) -> bool:
    """Return whether independent columns would make about as many pairs of rows equal.

    Two rows are equal by chance with probability Π P(they match in a column). A column that a
    discrete one determines, such as an item's department, is left out of that product.
    """
    required_probability = compute_match_probability(multiplicities) / MIN_EXCESS_OVER_CHANCE
    probability, discrete_columns = 1.0, list[Sequence[Value]]()
    for column in sorted(zip(*rows), key=lambda column: -len(set(column))):
        counts = Counter(column)
        if len(counts) == 1 or any(is_function_of(column, other) for other in discrete_columns):
            continue
        match_probability = compute_match_probability(counts.values())
        if 2 * len(counts) <= len(multiplicities):
            discrete_columns.append(column)
        elif gaps := [b - a for a, b in pairwise(sorted(x for x in counts if type(x) is float))]:
            # Only the duplicates themselves repeat a measurement, so use its resolution instead.
            match_probability = min(match_probability, min(gaps) / sum(gaps))
        probability *= match_probability
        if probability < required_probability:
            return False
    return True


def compute_match_probability(counts: Collection[int]) -> float:
    """Return the probability that two different rows have one value, given each value's count."""
    return sum(comb(count, 2) for count in counts) / comb(sum(counts), 2)


def is_function_of(column: Sequence[Value], other: Sequence[Value]) -> bool:
    """Return whether each value of `other` occurs with only one value of `column`."""
    return len(set(zip(column, other))) == len(set(other))
