"""Prevent target leakage: select the feature columns and the column that groups the rows.

Rows are often collected one class at a time. A column that records their order, such as a serial
number or a date, then predicts the label in this table but not in new data. So does a subject ID.
"""

import re
from collections import Counter
from operator import gt, lt

from minipnn.core.types import Label
from minipnn.data import NamedLabels
from minipnn.formatting import format_truncated_list
from minipnn.tables.raw_column import MIN_INFERENCE_ROWS, RawColumn, normalize_category
from minipnn.tables.raw_table import UNNAMED_PREFIX, RawTable

# An exclusion reason completes the sentence "Column <name> ...".
ROW_COUNTER_REASON = "is a row counter"
LABEL_ALIAS_REASON = "is a recoding of the label"
SERIAL_NUMBER_REASON = "could hold record numbers"
SEQUENCE_REASON = "could hold row numbers"
SHORT_DATE_REASON = "could hold dates"
# These need --drop or --keep.
AMBIGUOUS_REASONS = (SERIAL_NUMBER_REASON, SEQUENCE_REASON, SHORT_DATE_REASON)
REASON_BY_ROLE = {"drop": "is in --drop", "group": "is the group"}

MIN_MATCH_FRACTION = 0.9  # of the rows, for a pattern to hold; allows for data-entry errors
MIN_DISTINCT_IDS = 10  # with fewer values, a column named type_id or subject may be categorical
MIN_AUTOMATIC_GROUPS = 5  # one per default fold; a column with fewer values needs --group

# These patterns are matched against `RawColumn.tokenized_name`.
SUBJECT_NAME_PATTERN = r"subj|subject|patient|participant|person|respondent"
ID_NAME_PATTERN = (
    rf"(.* )?(id|uuid)|id .*|unnamed 0|rownames|#|({SUBJECT_NAME_PATTERN})( no| nr| number| #)?"
)
SERIAL_NAME_PATTERN = r"(.* )?(no|nr|num|number|#|code|key|ref|record|serial)|index|account"
# The names that denote nothing but a row's position. A table without a header has numerals.
COUNTER_NAME_PATTERN = r"((row|s|sl|sr) )?(no|nr|num|number|index|idx)|row|obs|case|record|\d+"
DATE_NAME_PATTERN = r"(?<!to )\b(date|datum|fecha|timestamp|dob)\b|ed (at|on)$"

# These patterns are matched against cells.
MONTH_PATTERN = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
DAY_PATTERN = r"(0?[1-9]|[12]\d|3[01])"
TEXT_DATE_PATTERN = (
    r"(?i)(\w{3,9},? )?"  # an optional weekday
    rf"([12]\d{{3}}([-/.]{DAY_PATTERN}){{2}}"  # 2024-03-01
    rf"|({DAY_PATTERN}[-/.]){{2}}(\d\d){{1,2}}"  # 1/3/24
    r"|(19|20)\d\d[-/][01]\d"  # 2024-03
    rf"|({DAY_PATTERN}\.?[- /]?)?{MONTH_PATTERN}[- /]?({DAY_PATTERN},? )?\d{{2,4}})"  # 6-Aug-09
    r"([T, ]++\d\d?:.*)?"  # an optional time
)
COMPACT_DATE_PATTERN = r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d"  # 20240131
VERSION_PATTERN = r"(\d\d?[-.]){2}\d\d"  # 1.2.10, which is also a valid date


def find_exclusion_reason(column: RawColumn) -> str | None:
    """Return why `column` should not be a feature for any label, or None if it can be one."""
    filled_count = len(column.filled_cells)
    if not filled_count:
        return "is empty"
    if column.has_distinct_count_up_to(1):
        hint = "; fill its empty cells if they denote a value"
        return "has only one value" + (hint if filled_count < len(column.cells) else "")
    if column.name.startswith(UNNAMED_PREFIX):
        return "has no name"
    if is_named_as_id(column) and column.distinct_count >= min(MIN_DISTINCT_IDS, len(column.cells)):
        return "is an identifier"
    if is_date(column):
        may_be_version = not column.declared_type and all(
            re.fullmatch(VERSION_PATTERN, cell) for cell in column.filled_cells[:MIN_INFERENCE_ROWS]
        )
        return SHORT_DATE_REASON if may_be_version else "is a date"
    if column.is_numeric:
        return detect_row_numbering(column)
    max_category_count = (
        filled_count / 2 if filled_count >= MIN_INFERENCE_ROWS else max(2, filled_count - 1)
    )
    return (
        "is text with mostly unique values" if column.distinct_count > max_category_count else None
    )


def is_named_as_id(column: RawColumn) -> bool:
    """Return whether `column` has an identifier's name, has no fractions and is not in --text."""
    return (
        bool(re.fullmatch(ID_NAME_PATTERN, column.tokenized_name))
        and column.declared_type != "category"
        and all(map(float.is_integer, column.plain_numbers))
    )


def is_date(column: RawColumn) -> bool:
    """Return whether `column` holds dates: declared, as text, or as numbers such as 20240131."""
    if column.declared_type not in (None, "number"):
        return column.declared_type == "date"
    sample = column.filled_cells[:MIN_INFERENCE_ROWS]
    if not column.is_numeric:
        date_count = sum(bool(re.fullmatch(TEXT_DATE_PATTERN, cell)) for cell in sample)
        return date_count >= MIN_MATCH_FRACTION * len(sample)
    # With a date's name, five or more digits are a spreadsheet's day number or a Unix timestamp.
    has_date_name = re.search(DATE_NAME_PATTERN, column.tokenized_name)
    pattern = r"\d{5}.*" if has_date_name else COMPACT_DATE_PATTERN
    return len(sample[0]) >= 5 and all(re.fullmatch(pattern, cell) for cell in sample)


def detect_row_numbering(column: RawColumn) -> str | None:
    """Return an exclusion reason if `column` holds integers that may record the row order.

    Integers from 0 or 1 in steps of 1 are a row counter, unless their name may denote a feature,
    such as week. Serial numbers are mostly unique, and are either monotonic or have a name such as
    case_no. Those of five or more digits may repeat, as day numbers do. In the first column of a
    table without a header, they need only a trend.
    """
    numbers = column.plain_numbers or (
        [] if column.non_plain_cells else list(map(float, column.filled_cells))
    )
    if not numbers or not all(map(float.is_integer, numbers)):
        return None
    row_count = len(column.cells)
    is_large = max(numbers) >= 10_000
    is_mostly_unique = column.distinct_count >= MIN_MATCH_FRACTION * row_count
    if not (column.distinct_count >= MIN_DISTINCT_IDS if is_large else is_mostly_unique):
        return None
    if row_count > 2 and numbers in (list(range(row_count)), list(range(1, row_count + 1))):
        is_counter = re.fullmatch(COUNTER_NAME_PATTERN, column.tokenized_name)
        return ROW_COUNTER_REASON if is_counter else SEQUENCE_REASON
    increase_count = sum(map(lt, numbers, numbers[1:]))
    decrease_count = sum(map(gt, numbers, numbers[1:]))
    # Allow a few reversals, for typos and for the boundaries between batches.
    is_monotonic = min(increase_count, decrease_count) <= 2 + row_count / 100
    # In random order, the difference of the counts has a standard deviation of √(row_count / 3).
    has_trend = is_large and (increase_count - decrease_count) ** 2 > 4 * row_count
    has_serial_name = re.fullmatch(SERIAL_NAME_PATTERN, column.tokenized_name)
    is_suspect = has_serial_name or (has_trend and column.name == "1")
    may_be_serial = is_monotonic or (is_mostly_unique and is_suspect)
    return SERIAL_NUMBER_REASON if may_be_serial and row_count >= 2 * MIN_DISTINCT_IDS else None


def map_cells_to_labels(column: RawColumn, y: NamedLabels) -> dict[str, Label]:
    """Return the label of each distinct cell, or {} if some cell occurs with two labels."""
    label_by_cell: dict[str, Label] = {}
    for cell, label in zip(column.cells, y):
        if cell not in column.missing_tokens and label_by_cell.setdefault(cell, label) != label:
            return {}
    return label_by_cell


def is_label_alias(column: RawColumn, y: NamedLabels, class_count: int) -> bool:
    """Return whether the categories of `column` correspond one-to-one to the classes in `y`."""
    return (
        len(column.filled_cells) >= max(MIN_INFERENCE_ROWS, MIN_MATCH_FRACTION * len(y))
        and column.has_distinct_count_up_to(3 * class_count)  # allows three spellings of each class
        and len(set(map(normalize_category, map_cells_to_labels(column, y)))) == class_count
    )


def select_features(table: RawTable, y: NamedLabels) -> tuple[list[str], dict[str, str]]:
    """Return the feature names, and the exclusion reason of each other column but the label."""
    requested_names = table.get_names_with_role("features")
    class_count = len(set(y))
    reasons = {}
    for name, column in table.columns.items():
        if name in table.roles:
            reasons[name] = REASON_BY_ROLE.get(table.roles[name], "")
        elif requested_names:
            reasons[name] = "is not in --features"
        elif name in table.exclusion_reasons:
            reasons[name] = table.exclusion_reasons[name]
        elif not y.is_regression and is_label_alias(column, y, class_count):
            reasons[name] = LABEL_ALIAS_REASON
    feature_names = requested_names + [
        name
        for name in table.names
        if not reasons.get(name) and table.roles.get(name) in (None, "keep")
    ]
    if not feature_names:
        # With no other feature, such a column is probably the predictor that the user intends.
        fallback_reasons = [LABEL_ALIAS_REASON]
        if len(table.names) == 2:
            fallback_reasons += [ROW_COUNTER_REASON, *AMBIGUOUS_REASONS]
        feature_names = [name for name in reasons if reasons[name] in fallback_reasons]
    dropped = {
        name: reason for name, reason in reasons.items() if reason and name not in feature_names
    }
    for name, reason in dropped.items():
        if reason in AMBIGUOUS_REASONS:
            table.add_ambiguity(
                f"Column {name} {reason}, which would leak the order of the rows.",
                ["--drop", name],
                ["--keep", name],
            )
    if not feature_names:
        details = format_truncated_list([f"{name} {reason}" for name, reason in dropped.items()])
        raise ValueError(f"{table.source} has no feature left to learn from: {details}.")
    return feature_names, dropped


def select_group_column(
    table: RawTable, dropped: dict[str, str], y: NamedLabels
) -> RawColumn | None:
    """Return the column in `dropped` that identifies subjects, or None if there is none.

    A feature that may identify subjects is recorded as an ambiguity.
    """

    def get_sort_key(column: RawColumn) -> tuple[int, ...]:
        """Return the criteria in order of priority. Lower is better."""
        return (
            is_mostly_singletons(column),
            not is_named_as_id(column),
            not map_cells_to_labels(column, y),
            not re.match(SUBJECT_NAME_PATTERN, column.tokenized_name),
            count_groups(column),  # the coarsest grouping may contain the others
        )

    candidates = [
        column
        for column in table.columns.values()
        if column.name != y.name
        and (has_subject_names(column, y) or is_repeated_id(column))
        # One value per class is a recoding of the label, not a subject.
        and (y.is_regression or len(map_cells_to_labels(column, y)) != len(set(y)))
    ]
    candidates.sort(key=get_sort_key)
    eligible_columns = (
        column
        for column in candidates
        if column.name in dropped and column.distinct_count >= MIN_AUTOMATIC_GROUPS
    )
    group_column = next(eligible_columns, None)
    ambiguous_columns = [
        column for column in candidates if column.name not in dropped | table.roles
    ]
    if group_column and not is_mostly_singletons(group_column):
        ambiguous_columns = [
            column
            for column in ambiguous_columns
            if column.distinct_count < group_column.distinct_count and has_subject_names(column, y)
        ]
    if names := [column.name for column in ambiguous_columns]:
        table.add_ambiguity(
            f"Column {' or '.join(names)} could identify subjects, whose rows must be held out "
            "together, or hold categories that also occur in new rows.",
            ["--group", names[0]],
            ["--keep", ",".join(names)],
        )
    return group_column


def has_subject_names(column: RawColumn, y: NamedLabels) -> bool:
    """Return whether `column` has many repeated text values that each occur with one label."""
    if column.is_numeric or not (label_by_cell := map_cells_to_labels(column, y)):
        return False
    labels = [
        label_by_cell[cell] for cell, count in Counter(column.filled_cells).items() if count > 1
    ]
    return len(labels) >= MIN_DISTINCT_IDS and len(set(labels)) > 1


def is_repeated_id(column: RawColumn) -> bool:
    """Return whether `column` is an identifier that repeats, with no ID in over half the rows."""
    return (
        is_named_as_id(column)
        and 2 < column.distinct_count < len(column.filled_cells)
        and max(Counter(column.filled_cells).values()) <= len(column.cells) / 2
    )


def count_groups(column: RawColumn) -> int:
    """Return the number of groups that `column` defines. Each missing cell is its own group."""
    return column.distinct_count + len(column.cells) - len(column.filled_cells)


def is_mostly_singletons(column: RawColumn) -> bool:
    """Return whether grouping by `column` would leave most rows in a group of one."""
    return count_groups(column) > MIN_MATCH_FRACTION * len(column.cells)
