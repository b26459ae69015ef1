"""The lists that `read_table` returns, which carry what it determined about the file."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from minipnn.core.types import Label, Row


class GroupedRow(list[Any]):
    """A row that knows which rows it is held out with, however X is sliced or reordered.

    Its own slices, copies and concatenations inherit that, so columns can be removed and added.

    Attributes:
        group: Its subject, or None.
        position: Its index in the file if folds must be contiguous blocks, and else None.
    """

    __slots__ = "group", "position"

    def __init__(self, values: Iterable[Any], group: object, position: int | None) -> None:
        super().__init__(values)
        self.group, self.position = group, position

    def __getitem__(self, key: Any) -> Any:
        item = super().__getitem__(key)
        return GroupedRow(item, self.group, self.position) if isinstance(key, slice) else item

    def __add__(self, other: list[Any]) -> GroupedRow:
        return GroupedRow(super().__add__(other), self.group, self.position)

    def __radd__(self, other: list[Any]) -> GroupedRow:
        return GroupedRow(list.__add__(other, self), self.group, self.position)

    def copy(self) -> GroupedRow:
        return self + []  # noqa: RUF005 (unpacking would give a plain list)


class FileFormat(NamedTuple):
    """What reading the training file determined, apart from each feature's `Column`.

    Attributes:
        units: For each numeric column, by name: "%", a currency symbol, or "" for neither.
        decimal_mark: "." or ",", if an option or a number with a comma determined it.
        sentinels: The numbers that --missing listed, or None if the option was not set.
        excluded_rows: The ascending indices of the file's rows that were not fitted.
    """

    units: dict[str, str]
    decimal_mark: str | None = None
    sentinels: tuple[float, ...] | None = None
    excluded_rows: tuple[int, ...] = ()


class NamedRows(list[Row]):
    """Rows with their column names, and the names of all the file's columns."""

    def __init__(self, rows: Iterable[Row], columns: list[str], layout: list[str]) -> None:
        super().__init__(rows)
        self.columns, self.layout = columns, layout
        self.missing: dict[str, tuple[float, ...]] = {}  # each column's missing-value sentinels
        self.file_format = FileFormat({})


class NamedLabels(list[Label]):
    """Targets with their column's name, and the task that `read_table` determined."""

    def __init__(self, labels: Iterable[Label], name: str, is_regression: bool) -> None:
        super().__init__(labels)
        self.name, self.is_regression = name, is_regression
