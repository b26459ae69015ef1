"""The features of a training table, and the validation of new rows against them.

A validated row holds floats, strings, and None for a missing value.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from minipnn.core.types import Row, Value
from minipnn.data import checks
from minipnn.data.checks import MAX_MAGNITUDE, NUMBER_PATTERN, is_missing
from minipnn.data.containers import Category, convert_to_rows
from minipnn.data.table_rows import FileFormat

BUILT_IN_NUMBER_TYPES = (float, int, bool)


class Column(NamedTuple):
    """One feature of the training table.

    Attributes:
        name: Its name, or its position from 1.
        kind: "number", "text", or "empty" if all its values were missing.
        categories: The distinct values of a text column.
        span: The minimum and the maximum of a numeric column.
        missing: The sentinels that `read_table` read as missing values, such as -999.
    """

    name: str
    kind: Literal["number", "text", "empty"]
    categories: frozenset[str] = frozenset()
    span: tuple[float, ...] = ()
    missing: tuple[float, ...] = ()


class Schema(NamedTuple):
    """The features of a training table.

    Attributes:
        columns: Each feature's name, kind and values.
        layout: The names of all the table's columns, or None if it had no names.
        label: The name of the target column, if it had one.
        arrays: Whether the table was an array or a data frame.
        file_format: How the table's file was read. It is empty if there was no file.
    """

    columns: list[Column]
    layout: list[str] | None = None
    label: str | None = None
    arrays: bool = False
    file_format: FileFormat = FileFormat({})

    def validate_rows(self, X: object) -> list[Row]:
        """Return the rows of X, matched to the columns by any names. A sentinel becomes None."""
        names = [column.name for column in self.columns] if self.layout else None
        rows = validate_rows(convert_to_rows(X, names), self.columns)
        if not any(column.missing for column in self.columns):
            return rows
        return [
            [None if value in column.missing else value for value, column in zip(row, self.columns)]
            for row in rows
        ]

    def validate_row(self, row: object) -> Row:
        """Return one row, from a list, a dictionary, a series or a data frame of one row."""
        rows = self.validate_rows(row if checks.is_frame(row) else [row])
        if len(rows) != 1:
            raise ValueError(f"explain takes one row; got a table of {len(rows)}.")
        return rows[0]

    def extend_columns(self, rows: Sequence[Row]) -> Schema:
        """Return a schema whose categories and spans also cover the validated `rows`."""
        columns = []
        for index, column in enumerate(self.columns):
            values = [row[index] for row in rows if row[index] is not None]
            if column.kind == "number":
                span = checks.validate_range([*column.span, *values], f"Column {column.name}")
                column = column._replace(span=span)
            elif column.kind == "text":
                column = column._replace(categories=column.categories.union(values))
            columns.append(column)
        return self._replace(columns=columns)


def infer_column(name: str, values: Sequence[Value]) -> Column:
    """Return the column's kind. Any number makes it numeric, so a string among them is an error."""
    if any(not isinstance(value, str) and not is_missing(value) for value in values):
        return Column(name, "number")
    strings = [value for value in values if isinstance(value, str)]
    numerals = [
        text
        for text in strings
        if not isinstance(text, Category) and NUMBER_PATTERN.fullmatch(text)
    ]
    has_many_numerals = len(set(numerals)) > checks.MAX_NUMERIC_CATEGORIES
    has_decimals = any("." in numeral for numeral in numerals)
    if (has_many_numerals or has_decimals) and len(numerals) > len(strings) / 2:
        raise TypeError(
            f"Column {name} holds numbers as text, such as {numerals[0]!r}. Convert them with "
            "float(), or wrap them in minipnn.Category if they are categories."
        )
    return Column(name, "text" if strings else "empty")


def check_row_lengths(rows: Sequence[Row], column_count: int) -> None:
    """Reject a row that does not have one value for each column."""
    for index, row in enumerate(rows):
        if len(row) != column_count:
            raise ValueError(f"X[{index}] must have {column_count} values; got {len(row)}.")


def validate_rows(rows: Sequence[Row], columns: Sequence[Column]) -> list[Row]:
    """Return the rows, each with one validated value per column."""
    check_row_lengths(rows, len(columns))
    numeric_mask = [column.kind == "number" for column in columns]
    return [
        [
            float(value)
            if is_numeric and type(value) in BUILT_IN_NUMBER_TYPES and abs(value) <= MAX_MAGNITUDE
            else validate_value(value, column, row_index)
            for value, is_numeric, column in zip(row, numeric_mask, columns)
        ]
        for row_index, row in enumerate(rows)
    ]


def validate_value(value: Value, column: Column, row_index: int) -> float | str | None:
    """Return one value of X, which must be missing or of its column's kind."""
    if isinstance(value, str) and column.kind != "number":
        return value
    if is_missing(value):
        return None
    location = f"X[{row_index}], column {column.name}"
    if column.kind != "text":
        return checks.validate_number(value, location)
    if str(value) in column.categories:  # such as 10, for the category "10"
        return str(value)
    if not all(map(NUMBER_PATTERN.fullmatch, column.categories)):
        raise TypeError(f"{location} must be text, like the rest of its column; got {value!r:.60}.")
    number = checks.validate_number(value, location)  # such as 10.0, or an unseen category
    matches = [category for category in column.categories if float(category) == number]
    return min(matches, default=str(value))
