"""A training table, validated once. The rest of the package takes a `Dataset` or a subset."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from minipnn.core.types import Label, Row
from minipnn.data import checks
from minipnn.data.blocks import assign_blocks
from minipnn.data.containers import convert_to_rows, is_array, unpack_table
from minipnn.data.groups import assign_group_ids
from minipnn.data.schema import Schema, check_row_lengths, infer_column, validate_rows
from minipnn.data.table_rows import GroupedRow, NamedLabels, NamedRows

TARGET_BIN_COUNT = 16  # a regression target is binned, so that its bins can serve as classes
MAX_BIN_WIDTH = 0.5  # as a fraction of the range of the targets


@dataclass(repr=False)
class Dataset:
    """Validated rows, each with its target and its group."""

    rows: list[Row]
    targets: list[Label]
    schema: Schema
    user_groups: object = None
    is_regression: bool = False
    positions: list[int] | None = None  # each row's index in its file, if folds must be blocks
    tuning: Any = None  # the last tuning on these rows, whose distances a blend reuses

    @cached_property
    def groups(self) -> list[int]:
        """Each row's group ID. Tuning holds out rows with the same ID together."""
        return assign_group_ids(self.rows, self.user_groups, self.targets)

    @cached_property
    def fold_groups(self) -> list[int]:
        """What a fold holds out together: each row's contiguous block, or else its group."""
        if self.positions is None:
            return self.groups
        return assign_blocks(self.targets, self.positions, self.groups, self.is_regression)

    @cached_property
    def strata(self) -> list[int]:
        """Each row's class or, for regression, its target's bin, numbered from 0 in order."""
        return encode_labels(bin_targets(self.targets) if self.is_regression else self.targets)

    def subset(self, indices: Sequence[int]) -> Dataset:
        """Return the rows at `indices`, with the same schema."""
        rows = [self.rows[index] for index in indices]
        targets = [self.targets[index] for index in indices]
        groups = [self.groups[index] for index in indices]
        subset = Dataset(rows, targets, self.schema, groups, self.is_regression)
        subset.groups = groups
        return subset


def make_dataset(
    X: object, y: object, groups: object = None, is_regression: bool = False
) -> Dataset:
    """Validate the caller's rows, targets and groups. A `Dataset` is returned unchanged."""
    if isinstance(X, Dataset):
        return X
    uses_arrays = is_array(X) or is_array(y)
    names, X = unpack_table(X)
    rows = convert_to_rows(X, names)
    if not rows or not rows[0]:
        raise ValueError(f"X has no {'columns' if rows else 'rows'}.")
    column_count = len(rows[0])
    checks.check_cell_limit(len(rows), column_count)
    check_row_lengths(rows, column_count)
    columns = [
        infer_column(names[index] if names else str(index + 1), values)
        for index, values in enumerate(zip(*rows))
    ]
    if isinstance(y, NamedLabels) and y.is_regression and not is_regression:
        raise ValueError(f"{y.name} was read as a regression target. Use GRNN, or quantity=False.")
    validate_y = checks.validate_targets if is_regression else checks.validate_labels
    user_groups, positions = collect_row_groups(rows) if groups is None else (groups, None)
    rows, targets = validate_rows(rows, columns), validate_y(y, len(rows))
    label = getattr(y, "name", None)
    schema = Schema(columns, names, None if label is None else str(label), uses_arrays)
    if isinstance(X, NamedRows):
        columns = [column._replace(missing=X.missing.get(column.name, ())) for column in columns]
        schema = schema._replace(columns=columns, layout=X.layout, file_format=X.file_format)
    schema = schema.extend_columns(rows)
    dataset = Dataset(rows, targets, schema, user_groups, is_regression, positions)
    if groups is not None and len(set(dataset.groups)) == 1 < len(rows):
        raise ValueError("Every row is in one group, but holding rows out needs different groups.")
    return dataset


def collect_row_groups(rows: Sequence[Row]) -> tuple[list[object] | None, list[int] | None]:
    """Return the groups and the file positions that rows from `read_table` carry, if any."""
    if GroupedRow not in map(type, rows):
        return None, None
    groups = [getattr(row, "group", None) for row in rows]
    positions: list[Any] = [getattr(row, "position", index) for index, row in enumerate(rows)]
    has_groups = groups.count(None) < len(groups)
    return groups if has_groups else None, None if None in positions else positions


def encode_labels(labels: Sequence[Label]) -> list[int]:
    """Return the index of each label among the sorted classes."""
    index_by_label = {label: index for index, label in enumerate(sorted(set(labels)))}
    return [index_by_label[label] for label in labels]


def bin_targets(targets: Sequence[float]) -> list[int]:
    """Return each target's bin, from its rank among the rows and among the distinct values.

    The first separates a frequent value from its neighbors, and the second splits the infrequent
    ones. A bin that spans too much of the range is split, or rare large values would be averaged
    with ordinary ones.

    >>> bin_targets([0] * 97 + [5, 6, 7])[-4:]
    [3, 9, 11, 13]
    """
    counts, smaller_count, split_count, bin_by_target = Counter(targets), 0, 0, {}
    max_width = MAX_BIN_WIDTH * (max(counts) - min(counts))
    first_target_by_bin: dict[int, float] = {}
    for distinct_rank, target in enumerate(sorted(counts)):
        row_quantile = (smaller_count + counts[target] / 2) / len(targets)
        rank_bin = int(TARGET_BIN_COUNT * (row_quantile + distinct_rank / len(counts)) / 2)
        if target - first_target_by_bin.setdefault(rank_bin, target) > max_width:
            first_target_by_bin[rank_bin] = target
            split_count += 1
        bin_by_target[target] = rank_bin + split_count
        smaller_count += counts[target]
    return [bin_by_target[target] for target in targets]
