"""Read new rows with the code that reads a training file. The model's schema replaces inference."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

from minipnn.core.types import Row
from minipnn.data import Column, Schema
from minipnn.files import FilePath
from minipnn.formatting import format_count, format_truncated_list
from minipnn.tables import cells, values
from minipnn.tables.arff import parse_arff
from minipnn.tables.headers import is_comment, parse_delimited_text
from minipnn.tables.numbers import (
    BIT_BY_BOOLEAN_TOKEN,
    Codes,
    is_number,
    is_text,
    parse_per_decimal_mark,
)
from minipnn.tables.raw_column import RawColumn, normalize_category
from minipnn.tables.raw_table import (
    RawTable,
    SourceCells,
    count_columns,
    make_name_lookup,
    normalize_column_name,
)

type Sentinels = tuple[float, ...] | None  # None if they are to be detected

SINGLE_COLUMN_DELIMITER = "\x1f"  # the ASCII unit separator, which does not occur in ordinary text


class PredictionInput(NamedTuple):
    """A file's original cells, its feature rows, and its true labels if it has a label column.

    A label is a string for a classifier, a float for a GRNN, and None if it is missing.
    """

    source_cells: SourceCells
    X: list[Row]
    y: list[Any] | None
    notes: list[str]


def read_prediction_input(
    path: FilePath,
    schema: Schema,
    targets: Collection[Any],
    is_regression: bool,
    *,
    missing: Codes | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8",
) -> PredictionInput:
    """Read a table whose columns include the features in `schema`.

    `targets` are those of training: floats if `is_regression`, and otherwise strings.
    """
    source = cells.get_source_name(path)
    text = cells.read_text(path, encoding)
    classes = frozenset(() if is_regression else targets)
    categories = classes.union(*(feature.categories for feature in schema.columns))
    category_keys = set(map(normalize_category, categories))
    feature_keys = set(map(normalize_column_name, get_feature_names(schema)))
    if normalize_column_name(text.lstrip().partition("\n")[0].strip('"')) in feature_keys:
        delimiter = delimiter or SINGLE_COLUMN_DELIMITER  # its cells may contain commas or spaces
    find_header = partial(
        find_known_header, header, feature_keys if has_column_names(schema) else (), category_keys
    )
    table = parse_arff(source, text) or parse_delimited_text(
        source, text, delimiter, find_header, category_keys
    )
    matches_by_name = table.has_header and has_column_names(schema)
    names = table.names if matches_by_name else infer_names_by_position(table, schema)
    if has_column_names(schema) and not matches_by_name:
        table.notes.append(
            f"Assumed that the columns of {source} are {format_truncated_list(names, 20)}."
        )
    feature_indices = find_feature_indices(source, schema, names)
    label_indices = make_name_lookup(names)(schema.label or "")
    table.apply_format_options(decimal, missing)
    label_columns = [
        table.replace_column(
            table.names[index],
            declared_type="number" if is_regression else "category",
            sentinels=merge_sentinels(schema.file_format.sentinels, table.declared_sentinels),
            unit=schema.file_format.units.get(schema.label or ""),
            categories=classes,
        )
        for index in label_indices
        if index not in feature_indices
    ]
    with table.collect_ambiguities():
        X = convert_features(table, [table.names[index] for index in feature_indices], schema)
        y = values.convert_columns(table, label_columns, targets)[-1] if label_columns else None
        values.add_sentinel_ambiguity(table)
    if classes and y and any(y) and not matches_by_name and classes.isdisjoint(y):
        raise ValueError(
            f"{source}: the column at the position of the label, {schema.label}, holds no known "
            "class. Remove any extra column, or add a header with the names."
        )
    return PredictionInput(table.get_source_cells(), X, y, table.notes)


def parse_row(
    text: str, schema: Schema, decimal: str | None = None, missing: Codes | None = None
) -> tuple[Row, list[str]]:
    """Return the feature values in `text`, delimited by commas or semicolons, and any notes."""
    delimiter = ";" if ";" in text else ","
    row = cells.parse_rows("The row", " ".join(text.splitlines()), delimiter)[1]
    names = get_feature_names(schema)
    if len(row) != len(names):
        raise ValueError(
            f"The row has {format_count(len(row), 'value')}, but needs {len(names)}: "
            f"{format_truncated_list(names, 40)}. Write ? for a missing value."
        )
    table = RawTable("The row", {0: names, 1: row}, 0, len(names), ",")
    table.apply_format_options(decimal, missing)
    with table.collect_ambiguities():
        return convert_features(table, names, schema)[0], table.notes


def get_feature_names(schema: Schema) -> list[str]:
    """Return the names of the features in `schema`."""
    return [feature.name for feature in schema.columns]


def has_column_names(schema: Schema) -> bool:
    """Return whether the training table had column names other than "1", "2", and so on."""
    return any(name != str(number) for number, name in enumerate(schema.layout or (), start=1))


def find_known_header(
    has_header: bool | None,
    feature_keys: Collection[str],
    category_keys: set[str],
    source: str,
    rows_by_line: cells.RowsByLine,
) -> tuple[int, bool, int]:
    """Return the result of a `HeaderFinder`. The header is the row with the most feature names.

    If there is none, the first row below any titles is the header if the model knows none of it.
    """

    def count_feature_names(row: list[str]) -> int:
        """Return the number of feature names in `row`, or 0 if they could all be data values."""
        names = {cell for cell in row if normalize_column_name(cell) in feature_keys}
        has_non_value = any(
            is_text(name) and normalize_category(name) not in category_keys for name in names
        )
        return len(names) if has_non_value or len(names) == len(feature_keys) else 0

    def count_unknown_words(row: list[str]) -> int:
        """Return the number of text cells in `row`, or 0 if it has a number or a known category."""
        has_value = any(
            is_number(cell) or normalize_category(cell) in category_keys for cell in row
        )
        return 0 if has_value else sum(map(is_text, row))

    def is_title(row: list[str]) -> bool:
        """Return whether `row` is one unknown text cell, alone or beside several empty cells."""
        is_incomplete = column_count > min(len(row), 2) and not any(row[1:])
        return is_comment(row, column_count) or (is_incomplete and count_unknown_words(row) > 0)

    rows = list(rows_by_line.values())
    column_count = cells.find_modal_length(row for row in rows if not is_comment(row, 0))
    name_counts = list(map(count_feature_names, rows[: cells.LINE_SAMPLE_SIZE]))
    if any(name_counts) and has_header is not False:
        start, has_header = name_counts.index(max(name_counts)), True
    else:
        start = len(list(takewhile(is_title, rows[:-1])))
    if has_header is None:
        has_header = 2 * count_unknown_words(rows[start]) > len(rows[start])
    return (
        start,
        has_header,
        count_columns(rows[start:]) if has_header and column_count > 1 else column_count,
    )


def find_feature_indices(source: str, schema: Schema, names: list[str]) -> list[int]:
    """Return the index in `names` of each feature, or raise ValueError if it is not unique."""
    find_indices = make_name_lookup(names)
    indices_by_feature = {name: find_indices(name) for name in get_feature_names(schema)}
    if missing_names := [name for name, indices in indices_by_feature.items() if not indices]:
        raise ValueError(
            f"{source} is missing {format_truncated_list(missing_names, 20)}, which the model "
            f"needs. It has {format_truncated_list(names, 20)}. If those are data, give "
            "--no-header."
        )
    matches = list(indices_by_feature.values())
    for name, indices in indices_by_feature.items():
        if len(indices) > 1 or (names[indices[0]] != name and matches.count(indices) > 1):
            raise ValueError(
                f"{source}: it is unclear which column is {name}. Spell it as in the training data."
            )
    return [index for (index,) in matches]


def infer_names_by_position(table: RawTable, schema: Schema) -> list[str]:
    """Return the training column names that match the number of columns in `table`.

    These are all the training columns, or all but the label, or only the features.
    """
    feature_names = get_feature_names(schema)
    column_count = len(table.names)
    all_names = schema.layout or feature_names
    non_label_names = [name for name in all_names if name != schema.label]
    names_by_count = {len(names): names for names in (feature_names, non_label_names, all_names)}
    full_names = names_by_count.get(column_count)
    # An empty last column is either missing values or the result of trailing delimiters.
    is_last_filled = any(table.columns[table.names[-1]].cells)
    trimmed_names = None if is_last_filled else names_by_count.get(column_count - 1)
    is_ambiguous = full_names and trimmed_names and full_names[:-1] != trimmed_names
    if (names := full_names or trimmed_names) and not is_ambiguous:
        return names
    raise ValueError(
        f"{table.source} has {format_count(column_count, 'column')} and no names to match them by. "
        f"Give it the {len(feature_names)} that the model needs, in order: "
        f"{format_truncated_list(feature_names, 40)}."
    )


def convert_features(table: RawTable, names: list[str], schema: Schema) -> list[Row]:
    """Return the rows of the columns in `names`, converted as the features of `schema` were."""
    columns = [
        table.replace_column(
            name,
            declared_type=feature.kind,
            sentinels=merge_sentinels(feature.missing, table.declared_sentinels),
            unit=schema.file_format.units.get(feature.name),
            categories=feature.categories,
        )
        for name, feature in zip(names, schema.columns)
    ]
    apply_training_decimal_mark(table, schema.file_format.decimal_mark)
    # A feature with the range 0 to 1 may be boolean, if the model was fitted in Python.
    columns = [
        convert_booleans(column) if feature.span == (0, 1) else column
        for column, feature in zip(columns, schema.columns)
    ]
    value_columns = values.convert_feature_columns(table, columns)
    for column, feature, column_values in zip(columns, schema.columns, value_columns):
        if feature.kind == "number":
            unexpected_cells = find_outliers(table, column, column_values, feature)
            reason = "what looks like another unit than training's {:g} to {:g}".format(
                *feature.span
            )
        else:
            unexpected_cells = [
                str(cell) for cell in column_values if cell and cell not in feature.categories
            ]
            reason = "a category unseen in training, taken as missing"
        if unexpected_cells:
            table.notes.append(
                f"Column {feature.name}: {format_count(len(unexpected_cells), 'row')} with "
                f"{reason}: {format_truncated_list(sorted(set(unexpected_cells)))}."
            )
    return list(zip(*value_columns))


def merge_sentinels(saved: Sentinels, declared: Sentinels) -> Sentinels:
    """Return the union of training's sentinels and those of --missing. None if both are None."""
    return declared if saved is None else tuple({*saved, *(declared or ())})


def apply_training_decimal_mark(table: RawTable, decimal_mark: str | None) -> None:
    """Use training's `decimal_mark` if `table` needs one, unless a number in it has the other."""
    validities = {
        decimal_mark in parse_per_decimal_mark(cell)
        for column in table.columns.values()
        if decimal_mark and column.declared_type == "number"
        for cell in column.distinct_cells
        if "." in cell or "," in cell
    }
    if validities == {True}:
        table.decimal_mark = table.decimal_mark or decimal_mark


def convert_booleans(column: RawColumn) -> RawColumn:
    """Return a copy of `column` with "1" for true and "0" for false."""
    return replace(
        column, cells=tuple(BIT_BY_BOOLEAN_TOKEN.get(cell.lower(), cell) for cell in column.cells)
    )


def find_outliers(
    table: RawTable, column: RawColumn, numbers: values.Numbers, feature: Column
) -> list[str]:
    """Return the cells that are so far outside the range of `feature` as to suggest another unit.

    A cell that is closer to that range with the other decimal mark is recorded as an ambiguity.
    """
    low, high = feature.span
    outliers = []

    def compute_distance(number: float) -> float:
        return max(low - number, number - high)

    for cell, number in zip(column.cells, numbers):
        if number is not None and not low <= number <= high:
            closest = min([number, *parse_per_decimal_mark(cell).values()], key=compute_distance)
            if not table.decimal_mark and closest != number:  # 85.000, where training had 80000
                table.add_decimal_ambiguity(column, cell)
            is_distant = compute_distance(number) > values.OUTLIER_RANGE_FACTOR * (high - low) > 0
            if is_distant or 0 < number < low / 10:
                outliers.append(cell)
    return outliers
