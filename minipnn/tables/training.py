"""Read a training file into features, labels and groups."""

from collections.abc import Sequence
from functools import partial
from itertools import repeat
from typing import Any, Literal, NamedTuple

from minipnn.data import NamedLabels, NamedRows
from minipnn.data.blocks import assign_blocks, has_serial_correlation
from minipnn.data.groups import assign_group_ids
from minipnn.data.table_rows import FileFormat, GroupedRow
from minipnn.files import FilePath
from minipnn.formatting import format_count, format_truncated_list, quote_argument
from minipnn.tables import cells, labels, leakage, values
from minipnn.tables.arff import parse_arff
from minipnn.tables.headers import find_training_header, parse_delimited_text
from minipnn.tables.numbers import Codes, is_number
from minipnn.tables.raw_column import RawColumn, normalize_category
from minipnn.tables.raw_table import Names, RawTable, SourceCells


class TableRows(NamedRows):
    """The feature rows of a file. A subset of them keeps the attributes of the whole file."""

    group: str | None = None
    groups: list[Any] | None = None
    runs = False
    source_cells: SourceCells


class Table(NamedTuple):
    """A table that is ready for `fit`.

    Attributes:
        X: Rows of floats, strings and None. It also holds the column names and the groups.
        y: The class labels as strings, or the regression targets as floats.
        features: The names of the columns of X.
        label: The name of the column that y came from.
        dropped: The reason for each excluded column, by name.
        notes: Everything else that was skipped, corrected or assumed.
    """

    X: TableRows
    y: NamedLabels
    features: list[str]
    label: str
    dropped: dict[str, str]
    notes: list[str]

    @property
    def group(self) -> str | None:
        """The name of the column that determines which rows are held out together, or None."""
        return self.X.group

    @property
    def groups(self) -> list[str | None] | None:
        """Each row's contiguous block, or its cell in the group column (None if missing)."""
        return self.X.groups

    @property
    def runs(self) -> bool:
        """Whether the groups are contiguous blocks of rows."""
        return self.X.runs

    @property
    def quantity(self) -> bool:
        """Whether y is a regression target, for a `GRNN`, rather than class labels."""
        return self.y.is_regression

    def __repr__(self) -> str:
        grouping = f" grouped by {self.group}" if self.group else ""
        return (
            f"<Table of {format_count(len(self.y), 'row')}{grouping}: "
            f"{self.label} from {format_truncated_list(self.features)}>"
        )


def read_table(
    path: FilePath,
    *,
    label: str | int | None = None,
    features: Names | None = None,
    drop: Names = (),
    keep: Names = (),
    text: Names = (),
    missing: Codes | None = None,
    quantity: bool | None = None,
    group: str | int | Literal[False] | None = None,
    shuffle: bool = True,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8",
) -> Table:
    """Read a delimited text or ARFF file, or raise a `ValueError` that says what to change.

    The keywords are the command line's table options. A column is a name or a position from 1.

    Args:
        path: The file. "-" is standard input, and "iris.csv" is the bundled copy when no such
            file exists.
        label: The column to predict. By default it is inferred from names and values.
        features: Exactly the columns to use. By default, all that would not leak the label.
        drop: Additional columns to exclude.
        keep: Columns to use although they would be excluded.
        text: Columns to read as categories, even if they hold numbers.
        missing: The missing-value sentinels. By default, an outlying -999 is one. "none" also
            keeps NA as a category.
        quantity: Whether the label is a regression target. By default it is inferred, except for
            integers that could be class codes.
        group: The column whose equal values are held out together. By default it is inferred.
            False disables all grouping: by column, by contiguous blocks and by duplicates.
        shuffle: False holds out contiguous blocks, even if the rows show no serial correlation.
        header: Whether the first line names the columns. By default it is inferred.
        delimiter: One character, "tab" or "space". By default it is inferred.
        decimal: "point" or "comma", for numbers that are valid with either decimal mark.
        encoding: The file's text encoding.

    Returns:
        The rows and labels, with a record of everything that was excluded or assumed.

    >>> iris = read_table("iris.csv")
    >>> iris
    <Table of 150 rows: species from sepal_length, sepal_width, petal_length, petal_width>
    >>> iris.X[0], iris.y[0]
    ([5.1, 3.5, 1.4, 0.2], 'setosa')
    """
    if group is False and not shuffle:
        raise ValueError(
            "--no-shuffle groups the rows into contiguous blocks, so it cannot be combined with "
            "--no-group."
        )
    table = read_raw_table(path, header, delimiter, encoding)
    all_line_numbers = table.line_numbers
    with table.collect_ambiguities():
        named_group = None if group is False else group
        table.assign_roles(label=label, features=features, keep=keep, drop=drop, group=named_group)
        for name in table.resolve_names(text, "--text"):
            table.replace_column(name, declared_type="category")
        table.apply_format_options(decimal, missing)
        for name, column in table.columns.items():
            if name not in table.roles and (reason := leakage.find_exclusion_reason(column)):
                table.exclusion_reasons.setdefault(name, reason)

        (label_name,) = table.get_names_with_role("label") or [
            labels.select_label_column(table, quantity).name
        ]
        table.roles[label_name] = "label"
        if header is None and table.declared_labels is None:
            check_header_unambiguous(table, table.columns[label_name])
        y = labels.read_labels(table, table.columns[label_name], quantity)

        feature_names, dropped = leakage.select_features(table, y)
        group_column = table.columns[table.get_names_with_role("group")[0]] if group else None
        if group is None and len(table.names) > 2:
            group_column = leakage.select_group_column(table, dropped, y)
        X = read_feature_rows(table, feature_names)
        values.add_sentinel_ambiguity(table)

    X.file_format = make_file_format(table, all_line_numbers)

    row_indices = range(len(y))
    groups: Sequence[object] | None = row_indices if group is False else None
    if group_column:
        dropped[group_column.name] = leakage.REASON_BY_ROLE["group"]
        X.group = group_column.name
        groups = X.groups = [
            None if cell in group_column.missing_tokens else cell for cell in group_column.cells
        ]
        table.notes.append(
            f"Grouped by {X.group}, which has {group_column.distinct_count:,} values: rows that "
            "share one are held out together. Undo that with --no-group, choose with --group, or "
            f"make it a feature with --keep {quote_argument(X.group)}."
        )
    can_infer_blocks = group is None and (
        not group_column or leakage.is_mostly_singletons(group_column)
    )
    if not shuffle or (can_infer_blocks and has_serial_correlation(X, y, y.is_regression)):
        blocks = assign_blocks(y, row_indices, assign_group_ids(X, groups, y), y.is_regression)
        X.group, X.groups, X.runs = None, list(map(str, blocks)), True
        groups = groups if shuffle else blocks  # inferred blocks must not affect the model
        table.notes.append(
            "Rows are held out in contiguous blocks, because adjacent rows may share a subject or "
            "a time. Without --no-shuffle, that affects only the scores and not the model. Name "
            "the subjects with --group, or shuffle with --no-group."
        )
    if not features and (
        names := [name for name in dropped if name not in (*table.roles, X.group)]
    ):
        table.notes.append(
            f"To use an excluded column, give --keep {quote_argument(','.join(names[:20]))}."
        )
    if groups or X.runs:
        X[:] = map(GroupedRow, X, groups or repeat(None), row_indices if X.runs else repeat(None))
    return Table(X, y, feature_names, label_name, dropped, table.notes)


def read_raw_table(
    path: FilePath, has_header: bool | None, delimiter: str | None, encoding: str
) -> RawTable:
    """Return the unconverted cells of the training file at `path`."""
    source = cells.get_source_name(path)
    text = cells.read_text(path, encoding)
    table = parse_arff(source, text) or parse_delimited_text(
        source, text, delimiter, partial(find_training_header, has_header)
    )
    if cells.resolve_path(path) is cells.IRIS_PATH:
        table.notes.append("No iris.csv is in this directory, so this is minipnn's copy.")
    return table


def check_header_unambiguous(table: RawTable, label_column: RawColumn) -> None:
    """Raise AmbiguousTableError if the first line could be either column names or data."""
    if table.has_header:
        first_row = table.names
        is_name_a_label = label_column.name in label_column.distinct_cells
        is_ambiguous = is_name_a_label and any(map(is_number, first_row))
    else:
        first_row = [column.cells[0] for column in table.columns.values()]
        first_label, *other_labels = label_column.cells
        # pandas writes 0, 1, 2, ... as the header of unnamed columns.
        is_index_row = len(first_row) > 3 and first_row == list(map(str, range(len(first_row))))
        is_singleton_class = (
            first_label in label_column.distinct_cells
            and normalize_category(first_label) not in map(normalize_category, other_labels)
            and not (is_number(first_label) and labels.is_likely_regression(label_column))
        )
        is_ambiguous = is_index_row or is_singleton_class
    if is_ambiguous:
        table.ambiguities.clear()  # they refer to column names, which depend on this answer
        raise table.add_ambiguity(
            f"The first line, {format_truncated_list(first_row)}, could be column names or a row "
            "of data.",
            ["--header"],
            ["--no-header"],
        )


def read_feature_rows(table: RawTable, feature_names: list[str]) -> TableRows:
    """Return the rows of the columns in `feature_names`, converted to numbers or categories."""
    columns = [table.columns[name] for name in feature_names]
    value_columns = values.convert_feature_columns(table, columns)
    X = TableRows(map(list, zip(*value_columns)), list(feature_names), table.names)
    X.source_cells = table.get_source_cells()
    X.missing = {
        column.name: column.sentinels
        for column in columns
        if column.is_numeric and column.sentinels
    }
    return X


def make_file_format(table: RawTable, all_line_numbers: list[int]) -> FileFormat:
    """Return the format for parsing new rows. `all_line_numbers` includes excluded rows."""
    fitted_lines = set(table.line_numbers)
    return FileFormat(
        {name: column.unit for name, column in table.columns.items() if column.unit is not None},
        table.get_decimal_mark(),
        table.declared_sentinels,
        tuple(index for index, line in enumerate(all_line_numbers) if line not in fitted_lines),
    )
