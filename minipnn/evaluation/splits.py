"""Train/test splits that keep the proportions of the strata, and never divide a group.

A stratum is a class, or a bin of a regression target, as encoded by `Dataset.strata`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from random import Random
from typing import Any

from minipnn.core.bayes import group_indices_by_label
from minipnn.core.types import Label
from minipnn.data import Dataset, checks, make_dataset, take_rows
from minipnn.data.task import is_regression_task

type Partition = list[list[int]]  # the row indices of each group or fold

STRATUM_SAMPLE_SIZE = 200  # rows that estimate a class's recall to within 7 percentage points


def shuffle_groups(strata: list[Label], groups: list[int], seed: int) -> dict[Label, Partition]:
    """Return each stratum's groups in random order.

    A group with rows in several strata is assigned to the one with the lowest group count.
    """
    indices_by_group = group_indices_by_label(groups)
    pairs = dict.fromkeys(zip(groups, strata))
    group_counts = Counter(stratum for _, stratum in pairs)
    # dict keeps the last pair of each group, and this order puts its rarest stratum last.
    stratum_by_group = dict(sorted(pairs, key=lambda pair: -group_counts[pair[1]]))
    groups_by_stratum: dict[Label, Partition] = {}
    for group in Random(seed).sample(list(indices_by_group), len(indices_by_group)):
        groups_by_stratum.setdefault(stratum_by_group[group], []).append(indices_by_group[group])
    return groups_by_stratum


def make_stratified_folds(
    strata: list[Label], groups: list[int], fold_count: int, seed: int
) -> Partition:
    """Return the test indices of `fold_count` folds, or of one fold per group if that is fewer.

    Each group, the largest first, goes to the fold with the smallest row count in its stratum.
    Ties go to the smallest fold.
    """
    folds: list[set[int]] = [set() for _ in range(min(fold_count, len(set(groups))))]
    if len(folds) < 2:
        raise ValueError("Cross-validation requires at least two rows in different groups.")
    indices_by_stratum = group_indices_by_label(strata)
    for stratum, stratum_groups in shuffle_groups(strata, groups, seed).items():
        stratum_indices = set(indices_by_stratum[stratum])
        folds.sort(key=len)
        # For each fold, its row count in this stratum and its total row count.
        sizes = [(len(fold & stratum_indices), len(fold)) for fold in folds]
        for group in sorted(stratum_groups, key=len, reverse=True):
            fold_index = sizes.index(min(sizes))
            folds[fold_index].update(group)
            stratum_size = sizes[fold_index][0] + len(stratum_indices.intersection(group))
            sizes[fold_index] = stratum_size, len(folds[fold_index])
    return list(map(sorted, folds))


def split_dataset(data: Dataset, y: object, folds: int, seed: int) -> Partition:
    """Return each fold's test indices. Both `make_folds` and `CrossValidator` call this.

    Targets that could be class labels are stratified by value even for a regressor, so that the
    folds do not depend on the model.
    """
    return make_stratified_folds(
        data.strata if is_regression_task(y) else data.targets,
        data.fold_groups,
        checks.validate_integer(folds, "folds", 2),
        checks.validate_integer(seed, "seed"),
    )


def make_folds(
    X: object, y: object, *, groups: object = None, folds: int = 5, seed: int = 0
) -> list[tuple[list[int], list[int]]]:
    """Return the folds that `cross_validate`, `compare` and `sweep` use for the same arguments.

    With no model to ask, the task is taken from `read_table`, or else inferred from y as in
    `train_test_split`. The folds can differ only if the model contradicts that: a classifier of
    fractional or very sparse numbers (pass strings), or a regressor of integers on contiguous
    blocks (read the table with `quantity=True`).

    Args:
        X: The rows.
        y: Their labels or regression targets.
        groups: Each row's group, as for `cross_validate`.
        folds: The number of folds. There is at most one per group or block.
        seed: Shuffles the rows into folds.

    Returns:
        The training indices and the test indices of each fold. scikit-learn accepts this as `cv`.

    >>> make_folds([[1], [2], [3], [4]], ["a", "b", "a", "b"], groups=[7, 7, 8, 8])
    [([0, 1], [2, 3]), ([2, 3], [0, 1])]
    """
    y = materialize_iterator(y)
    data = make_dataset(X, y, groups, is_regression_task(y))
    return [partition_indices(test, len(data.rows)) for test in split_dataset(data, y, folds, seed)]


def describe_grouping(data: Dataset) -> str:
    """Return what the folds of `data` keep together."""
    if data.positions:
        return "in contiguous blocks"
    if len(set(data.groups)) == len(data.rows):
        return "shuffled"
    return "shuffled, with duplicates grouped" if data.user_groups is None else "grouped"


def round_with_carry(quotas: Iterable[tuple[float, int, int]]) -> Iterator[int]:
    """Round each (quota, minimum, maximum) to an integer within its bounds.

    The rounding error carries over to the next quota, which preserves the total.

    >>> list(round_with_carry([(0.4, 0, 9)] * 5))
    [0, 1, 0, 1, 0]
    """
    remainder = 0.0
    for quota, minimum, maximum in quotas:
        remainder += quota
        count = min(max(round(remainder), minimum), maximum)
        remainder -= count
        yield count


def sample_stratified_rows(strata: list[Label], sample_size: int, seed: int) -> dict[int, float]:
    """Return `sample_size` row indices, each mapped to the number of rows that it represents.

    Up to half of the sample is reserved to give each stratum STRATUM_SAMPLE_SIZE rows, or all of
    its rows. The remaining rows of every stratum are sampled at the same rate.

    >>> sorted(sample_stratified_rows(["common"] * 9 + ["rare"], 4, seed=0).values())
    [1.0, 3.0, 3.0, 3.0]
    """
    random = Random(seed)
    partition = group_indices_by_label(strata).values()
    max_reserved = min(STRATUM_SAMPLE_SIZE, ceil(sample_size / 2 / len(partition)))
    reserved_counts = [min(len(indices), max_reserved) for indices in partition]
    reserved_total = sum(reserved_counts)
    rate = max(sample_size - reserved_total, 0) / max(len(strata) - reserved_total, 1)
    quotas = [
        (reserved + rate * (len(indices) - reserved), reserved, len(indices))
        for indices, reserved in zip(partition, reserved_counts)
    ]
    row_weights: dict[int, float] = {}
    for indices, count in zip(partition, round_with_carry(quotas)):
        row_weights |= dict.fromkeys(random.sample(indices, count), len(indices) / count)
    return row_weights


def train_test_split(
    X: Any,
    y: Any,
    *,
    groups: object = None,
    test_size: float = 0.2,
    seed: int = 0,
    test_rows: Sequence[int] | None = None,
) -> tuple[Any, Any, Any, Any]:
    """Hold out a fraction of each class, keeping each group or set of duplicates on one side.

    A numeric y with too many distinct values to be classes is a regression target, and is
    stratified by bins.

    Args:
        X: The rows.
        y: Their labels or regression targets.
        groups: Each row's group, as for `cross_validate`.
        test_size: The fraction of the groups to hold out. An ungrouped row counts as a group.
        seed: Selects the held-out groups.
        test_rows: Zero-based row indices to hold out instead, to reproduce a published split.

    Returns:
        X_train, X_test, y_train and y_test, in the container types of X and y.

    >>> train_test_split([[1], [2], [3]], ["a", "b", "a"], test_rows=[2])
    ([[1], [2]], [[3]], ['a', 'b'], ['a'])
    """
    X, y = materialize_iterator(X), materialize_iterator(y)
    data = make_dataset(X, y, groups, is_regression_task(y))
    if test_rows is None:
        test_rows = sample_test_indices(data, test_size, checks.validate_integer(seed, "seed"))
    train, test = partition_indices(test_rows, len(data.rows))
    return take_rows(X, train), take_rows(X, test), take_rows(y, train), take_rows(y, test)


def materialize_iterator(values: Any) -> Any:
    """Return an iterator's items as a list, and any other object unchanged."""
    return list(values) if isinstance(values, Iterator) else values


def sample_test_indices(data: Dataset, test_size: float, seed: int) -> list[int]:
    """Return the row indices of the fraction `test_size` of each stratum's groups.

    Each class keeps at least one group for training.
    """
    if not 0 < checks.validate_number(test_size, "test_size") < 1:
        raise ValueError(f"test_size must be between 0 and 1, exclusive; got {test_size!r}.")
    partitions = shuffle_groups(data.strata, data.fold_groups, seed).values()
    min_train_groups = 0 if data.is_regression else 1
    counts = round_with_carry(
        (test_size * len(groups), 0, len(groups) - min_train_groups) for groups in partitions
    )
    test_groups = [group for groups, count in zip(partitions, counts) for group in groups[:count]]
    return sorted(index for group in test_groups for index in group)


def partition_indices(test_rows: Sequence[int], row_count: int) -> tuple[list[int], list[int]]:
    """Return the training indices and the test indices of `row_count` rows."""
    test_indices = checks.convert_to_list(test_rows, "test_rows")
    train_indices = sorted(set(range(row_count)).difference(test_indices))
    if len(train_indices) + len(test_indices) != row_count:
        raise ValueError(f"test_rows must be distinct row indices from 0 to {row_count - 1}.")
    if not train_indices or not test_indices:
        raise ValueError(
            "The training and test sets must not be empty; "
            f"got {len(test_indices)} test rows out of {row_count}."
        )
    return train_indices, test_indices
