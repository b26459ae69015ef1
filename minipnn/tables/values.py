"""Convert a column's cells to numbers or categories, with None for each missing value."""

import re
from collections import Counter
from collections.abc import Collection
from typing import Any

from minipnn.data import Category
from minipnn.data.checks import MAX_MAGNITUDE
from minipnn.formatting import format_count, format_truncated_list, format_value, quote_argument
from minipnn.tables.numbers import (
    CURRENCY_SYMBOLS,
    LOWERCASE_MISSING_TOKENS,
    parse_per_decimal_mark,
)
from minipnn.tables.raw_column import RawColumn, normalize_category, normalize_formatting
from minipnn.tables.raw_table import RawTable

type Numbers = list[float | None]

# 99, 99.9, 99.99, 999, 999.9, and so on
ALL_NINES = [10**exponent - offset for exponent in range(2, 10) for offset in (1, 0.1, 0.01)]
COMMON_SENTINELS = frozenset([*ALL_NINES, *(-value for value in ALL_NINES), -999.25])
OUTLIER_RANGE_FACTOR = 3  # an outlier lies more than this many ranges outside a column's range
NEIGHBOR_COUNT = 10  # the smallest values, whose range is the scale for the gap below them
MAX_CERTAIN_SENTINEL = -999  # one of the COMMON_SENTINELS above this could be a real value
UNIT_SYMBOLS = f"{CURRENCY_SYMBOLS}%"
REASON_BY_EXPECTED_UNIT = {
    "%": "has no % sign, unlike its column in training. Use % in all cells or in none",
    "": "has a % sign, unlike its column in training. Write the number as training did",
}
NA_NOTE = "Read NA as a missing value. To keep it as a category, give --missing none."
MAX_TYPO_RATE = 0.1  # the frequency of a misspelling, relative to the most frequent spelling


def convert_feature_columns(table: RawTable, columns: list[RawColumn]) -> list[list[Any]]:
    """Return the result of `convert_columns`, and add a note that counts the missing values."""
    value_columns = convert_columns(table, columns)
    if missing_counts := [
        f"{column.name} {missing_count:,}"
        for column, column_values in zip(columns, value_columns)
        if (column.sentinels or not column.plain_numbers)  # otherwise none can be missing
        and (missing_count := column_values.count(None))
    ]:
        table.notes.append(f"Missing values: {format_truncated_list(missing_counts)}.")
    return value_columns


def convert_columns(
    table: RawTable, columns: list[RawColumn], known_numbers: Collection[float] = ()
) -> list[list[Any]]:
    """Return the numbers or categories in each of `columns`, and set what was inferred about it.

    `known_numbers` are valid values of these columns in training, to detect sentinels against.
    """
    value_columns: list[list[Any]] = []
    descriptions = []
    for column in columns:
        if not column.is_numeric:
            value_columns.append(read_categories(column, table.notes))
            continue
        numbers = parse_numbers(table, column)
        if column.sentinels is None:
            detected = detect_sentinels([*numbers, *known_numbers])
            column.sentinels = tuple(value for value in detected if value not in known_numbers)
            table.detected_sentinels += [(value, column.name) for value in column.sentinels]
        if sentinels := [sentinel for sentinel in column.sentinels if sentinel in numbers]:
            numbers = [None if number in sentinels else number for number in numbers]
            descriptions += [f"{format_value(value)} in {column.name}" for value in sentinels]
        value_columns.append(numbers)
    if descriptions:
        table.notes.append(
            f"Read as missing-value sentinels: {format_truncated_list(descriptions, 20)}."
        )
    return value_columns


def parse_numbers(table: RawTable, column: RawColumn) -> Numbers:
    """Return the number in each cell of `column`. Other columns may determine the decimal mark."""
    infer_and_check_unit(table, column)
    if column.has_grades():
        raise table.make_cell_error(
            column, min(column.non_plain_cells), "could be a grade. Write it as a plain number"
        )
    # If the table has decimal commas, or the column has 950, then 1.200 may mean 1200.
    is_point_decimal = table.decimal_mark == "." or not (
        table.decimal_mark or "," in table.observed_decimal_marks or has_thousands_points(column)
    )
    if is_point_decimal and column.plain_numbers:
        return list(column.plain_numbers)
    observed_marks = table.observed_decimal_marks
    mark_if_comma = min(observed_marks) if len(observed_marks) == 1 else None
    mark_if_no_comma = "." if is_point_decimal else None

    number_by_cell: dict[str, float | None] = dict.fromkeys(column.missing_tokens)
    for cell in column.non_plain_cells if is_point_decimal else dict.fromkeys(column.filled_cells):
        number_by_mark = {
            mark: number
            for mark, number in parse_per_decimal_mark(cell).items()
            if abs(number) <= MAX_MAGNITUDE
        }
        expected_mark = table.decimal_mark or (mark_if_comma if "," in cell else mark_if_no_comma)
        is_mark_known = table.decimal_mark or expected_mark in number_by_mark
        candidates = {
            number
            for mark, number in number_by_mark.items()
            if mark == expected_mark or not is_mark_known
        }
        if len(candidates) > 1:
            table.add_decimal_ambiguity(column, cell)
            return parse_numbers(table, column)  # with the assumed mark
        if not candidates and (column.is_literal or cell.lower() not in LOWERCASE_MISSING_TOKENS):
            reason = "is not a number. Fix the cell, or mark it ? if unknown"
            if not column.declared_type:
                reason += (
                    ". Or give --text {0} for categories, --group {0} for subjects, or --drop {0}"
                ).format(quote_argument(column.name))
            raise table.make_cell_error(column, cell, reason)
        number_by_cell[cell] = min(candidates, default=None)
    return [
        number_by_cell[cell] if cell in number_by_cell else float(cell) for cell in column.cells
    ]


def has_thousands_points(column: RawColumn) -> bool:
    """Return whether every point may be a thousands separator: 1.200 with 950 or 1.200.000."""
    cells = column.filled_cells
    return (
        "." in column.joined_cells
        and all("," in parse_per_decimal_mark(cell) for cell in cells if "." in cell)
        and any(re.fullmatch(r"[1-9]\d\d|.*\..*\..*", cell) for cell in cells)
    )


def infer_and_check_unit(table: RawTable, column: RawColumn) -> None:
    """Set `column.unit` if it is unknown, and raise ValueError for a cell in another unit.

    A currency symbol is optional. A percent sign is not, because 12 could mean 12% or 1200%.
    """
    unit_by_cell = {
        cell: unit for cell in column.non_plain_cells for unit in UNIT_SYMBOLS if unit in cell
    }
    first_unit = next(iter(unit_by_cell.values()), "")
    column.unit = first_unit if column.unit is None else column.unit or first_unit.strip("%")
    for cell in column.filled_cells if column.unit == "%" else unit_by_cell:
        if unit_by_cell.get(cell) != column.unit and any(parse_per_decimal_mark(cell).values()):
            reason = REASON_BY_EXPECTED_UNIT.get(
                column.unit, f"is not in {column.unit}. Convert it"
            )
            raise table.make_cell_error(column, cell, reason)


def detect_sentinels(numbers: Numbers) -> list[float]:
    """Return the `numbers` that may denote a missing value, in ascending order.

    These are the COMMON_SENTINELS that are outliers or the only negative values, and a negative
    integer minimum that repeats and is isolated from the next values.

    >>> detect_sentinels([278, 1680, -999]), detect_sentinels([70, 162, 999])
    ([-999.0], [999.0])
    >>> detect_sentinels([60, 68, 99]), detect_sentinels([-200, 10, -200, 40])
    ([], [-200.0])
    """
    candidates = COMMON_SENTINELS.intersection(numbers)
    minimum = min(filter(None, numbers), default=0)
    if minimum < 0 and minimum.is_integer() and numbers.count(minimum) > 1:
        candidates |= {minimum}
    other_numbers = sorted(
        {x for x in set(numbers) - candidates if x is not None} if candidates else []
    )
    if len(other_numbers) < 2:
        return []
    low, high = other_numbers[0], other_numbers[-1]
    min_outlier_gap = OUTLIER_RANGE_FACTOR * (high - low)
    min_isolation_gap = 2 * (other_numbers[:NEIGHBOR_COUNT][-1] - low)

    def is_sentinel(x: float) -> bool:
        """The gap must also exceed abs(x) / 2, so that 99 is no outlier of 60 to 68."""
        is_common = x in COMMON_SENTINELS
        min_gap = max(min_outlier_gap if is_common else min_isolation_gap, abs(x) / 2)
        return max(low - x, x - high) > min_gap or (is_common and x < 0 <= low)

    return sorted(map(float, filter(is_sentinel, candidates)))


def add_sentinel_ambiguity(table: RawTable) -> None:
    """Record an ambiguity for the detected sentinels that could be real, as a price of 99.99 is."""
    sentinels = dict(table.detected_sentinels).keys()
    certain_sentinels = {x for x in sentinels & COMMON_SENTINELS if x <= MAX_CERTAIN_SENTINEL}
    if descriptions := [
        f"{format_value(sentinel)} in {name}"
        for sentinel, name in table.detected_sentinels
        if sentinel not in certain_sentinels
    ]:
        table.add_ambiguity(
            f"Far from the other values: {format_truncated_list(descriptions)}. "
            "A missing-value sentinel, or a real value?",
            *(
                ["--missing", ",".join(map(format_value, sorted(values))) or "none"]
                for values in (sentinels, certain_sentinels)
            ),
        )


def read_categories(column: RawColumn, notes: list[str]) -> list[str | None]:
    """Return each cell's category, with rare spellings merged into the most frequent one.

    Two frequent spellings, such as AA and Aa, show that the column is case-sensitive. Then a rare
    spelling, such as aa, is a separate category too. If `column.categories` is set, use those.
    """
    if column.categories is not None:
        return match_categories(column, column.categories)
    if "NA" in column.missing_tokens and "NA" in column.cells and NA_NOTE not in notes:
        notes.append(NA_NOTE)
    counts = Counter(column.filled_cells)
    spelling_by_key: dict[str, str] = {}
    distinct_pairs = []
    for cell, count in counts.most_common():
        key = cell if column.is_literal else normalize_category(cell)
        spelling = spelling_by_key.setdefault(key, cell)
        is_rare = count < counts[spelling] and count <= max(2, MAX_TYPO_RATE * counts[spelling])
        if not is_rare and normalize_formatting(cell) != normalize_formatting(spelling):
            distinct_pairs.append(f'"{spelling}" and "{cell}"')
    if distinct_pairs:
        notes.append(
            f"Column {column.name}: kept {format_truncated_list(distinct_pairs, 3)} as separate "
            "categories, because neither is rare."
        )
        spelling_by_key = {
            normalize_formatting(cell): cell for cell, _ in reversed(counts.most_common())
        }
    categories = match_categories(column, frozenset(map(Category, spelling_by_key.values())))
    for cell, category in dict(zip(column.cells, categories)).items():
        if category and category != cell:
            notes.append(
                f'Column {column.name}: read "{cell}" as "{category}" '
                f"({format_count(counts[cell], 'row')})."
            )
    return categories


def match_categories(column: RawColumn, categories: frozenset[str]) -> list[str | None]:
    """Return each cell in the spelling that `categories` has for it, or unchanged if it has none.

    Matching ignores case, word separators and leading zeros, unless two of `categories` differ
    only in those.
    """
    has_unique_keys = len(set(map(normalize_category, categories))) == len(categories)
    ignores_case = has_unique_keys and not column.is_literal
    normalize = normalize_category if ignores_case else normalize_formatting
    category_by_key = {normalize(category): category for category in sorted(categories)}
    category_by_cell = {
        cell: category_by_key.get(normalize(cell), cell) for cell in column.distinct_cells
    }
    category_by_cell |= {category: category for category in categories}
    return list(map(category_by_cell.get, column.cells))
