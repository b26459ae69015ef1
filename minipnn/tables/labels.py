"""Select the label column, and decide between classification and regression.

`read_labels` makes that decision, and later steps read it from `NamedLabels.is_regression`.
"""

from collections import Counter

from minipnn.data import NamedLabels
from minipnn.formatting import format_count, format_truncated_list, quote_argument
from minipnn.tables.leakage import SERIAL_NUMBER_REASON, is_named_as_id
from minipnn.tables.numbers import BIT_BY_BOOLEAN_TOKEN, is_fractional
from minipnn.tables.raw_column import MIN_INFERENCE_ROWS, RawColumn, normalize_category
from minipnn.tables.raw_table import RawTable, normalize_column_name
from minipnn.tables.values import convert_columns

LABEL_NAMES = ("target", "label", "survived", "outcome", "species", "class")  # by priority
MAX_INTEGER_CLASSES = 30  # a column with more distinct integers is not chosen for its values
MAX_RATING_LEVELS = 10  # a numeric scale with this many levels or fewer may be classes
MAX_CLASS_CODES = 100  # between MAX_RATING_LEVELS and this, integers may be classes or measurements
MIN_CLASS_SIZE = 5  # rows; a rarer value suggests a measurement
MAX_CARDINALITY_RATIO = 4  # of another numeric candidate's distinct values to the last column's


def select_label_column(table: RawTable, quantity: bool | None) -> RawColumn:
    """Return the label column, chosen by declaration, name or values, or record an ambiguity."""
    unassigned = [column for name, column in table.columns.items() if name not in table.roles]
    if declared := [
        column for column in unassigned if column.name in (table.declared_labels or ())
    ]:
        return declared[0] if len(declared) == 1 else add_label_ambiguity(table, declared)
    if table.declared_labels == [] and table.names[-1] not in table.roles:
        table.notes.append(
            f"Selected {table.names[-1]} as the label, because it is the last attribute. Choose "
            "another with --label."
        )
        return unassigned[-1]
    non_empty = [column for column in unassigned if column.filled_cells]
    candidates = [
        column
        for column in non_empty
        if column.name not in table.exclusion_reasons
        or (column is non_empty[-1] and can_be_trailing_label(table, column))
    ]
    class_candidates = [
        column
        for column in candidates
        if is_class_like(column) and (column.is_numeric or not quantity)
    ]
    named_label = find_label_by_name(unassigned, candidates, class_candidates)
    label = named_label or find_label_by_values(table, candidates, class_candidates)
    if not label:
        serial_number_columns = [
            column
            for column in non_empty[:-1]
            if table.exclusion_reasons.get(column.name) == SERIAL_NUMBER_REASON
        ]
        return add_label_ambiguity(
            table,
            serial_number_columns
            + [column for column in candidates if column.is_numeric or column in class_candidates],
        )
    alternatives = [column for column in class_candidates if column is not label]
    if alternatives and not (named_label and label in candidates[-1:]):
        table.notes.append(
            f"Selected {label.name} as the label. "
            f"An alternative is --label {quote_argument(alternatives[-1].name)}."
        )
    return label


def can_be_trailing_label(table: RawTable, last_column: RawColumn) -> bool:
    """Return whether `last_column`, which is excluded as a feature, may still be the label.

    That holds for a name such as class_id, a single class, and a sorted regression target.
    """
    return (
        (is_named_as_id(last_column) and is_class_like(last_column))
        or last_column.distinct_count == 1
        or table.exclusion_reasons[last_column.name] == SERIAL_NUMBER_REASON
    )


def is_class_like(column: RawColumn) -> bool:
    """Return whether `column` is at least half filled, with repeated text or a few integers."""
    filled_count = len(column.filled_cells)
    max_class_count = (
        min(MAX_INTEGER_CLASSES, max(2, filled_count / 2))
        if column.is_numeric
        else filled_count - 1
    )
    return (
        2 * filled_count >= len(column.cells)
        and column.has_distinct_count_up_to(max_class_count)
        and column.distinct_count > 1
        and not (column.is_numeric and any(map(is_fractional, column.distinct_cells)))
    )


def find_label_by_name(
    columns: list[RawColumn], candidates: list[RawColumn], class_candidates: list[RawColumn]
) -> RawColumn | None:
    """Return the column with a name in LABEL_NAMES, or a first or last candidate named y."""
    matches = [
        column
        for name in LABEL_NAMES
        for column in columns
        if normalize_column_name(column.name) == name
    ]
    names = [normalize_column_name(column.name) for column in candidates]
    is_y_coordinate = (
        "x" in names and class_candidates and candidates[-1] is not class_candidates[-1]
    )
    if names[-1:] == ["y"] and not is_y_coordinate:
        matches.append(candidates[-1])
    if names[:1] == ["y"] and "x" not in names and class_candidates in ([], candidates[:1]):
        matches.append(candidates[0])
    if not matches:
        return None
    match = matches[0]
    # An interior column named "class" is often a feature, such as a ticket class.
    is_interior = match not in candidates[:1] + candidates[-1:]
    if normalize_column_name(match.name) == "class" and is_interior and class_candidates != [match]:
        return None
    return match


def find_label_by_values(
    table: RawTable, candidates: list[RawColumn], class_candidates: list[RawColumn]
) -> RawColumn | None:
    """Return the last candidate if it is class-like, and likelier than every other that is."""
    check_not_one_hot(table, candidates)
    if candidates and candidates[-1].distinct_count == 1 and len(class_candidates) < 2:
        return candidates[-1]  # `read_labels` rejects it for having a single class
    names = {normalize_column_name(column.name) for column in candidates}
    # Without a column x, a column y is not a coordinate, so it may be the label.
    if not class_candidates or names & {"x", "y"} == {"y"}:
        return None
    *alternatives, column = class_candidates
    is_likeliest = column is candidates[-1] and all(
        is_likelier_label(table, column, alternative) for alternative in alternatives
    )
    return column if is_likeliest else None


def is_likelier_label(table: RawTable, last_column: RawColumn, alternative: RawColumn) -> bool:
    """Return whether `last_column` is unambiguously a likelier label than `alternative`."""
    # A numeric column with many more values is a count or a scale. In a table with a header, it
    # may still be a rating to predict.
    if alternative.is_numeric and alternative.distinct_count > max(
        MAX_CARDINALITY_RATIO * last_column.distinct_count, MAX_RATING_LEVELS * table.has_header
    ):
        return True
    if last_column.is_numeric:
        return False
    classes = set(map(normalize_category, last_column.distinct_cells))
    alternative_classes = set(map(normalize_category, alternative.distinct_cells))
    if len(last_column.cells) >= MIN_INFERENCE_ROWS:
        return alternative_classes == {"0", "1"} and not table.has_header  # a binary feature
    # A small teaching table has its label last by convention. Require two of three indicators.
    indicators = [
        classes == {"yes", "no"},
        len(classes) < len(alternative_classes),
        alternative.name != table.names[0],
    ]
    return sum(indicators) >= 2


def add_label_ambiguity(table: RawTable, candidates: list[RawColumn]) -> RawColumn:
    """Record that any of `candidates` may be the label, and return the last as the assumed one.

    The message lists that column first, then the others by their number of distinct values.
    """
    if not candidates:
        raise ValueError(
            f"{table.source}: give --label, one of {format_truncated_list(table.names, 20)}."
        )
    ranked = [candidates[-1], *sorted(candidates[:-1], key=lambda column: column.distinct_count)]
    descriptions = [
        quote_argument(column.name)
        + (
            " (regression target)"
            if is_likely_regression(column)
            else f" ({column.distinct_count} classes)"
        )
        for column in ranked
    ]
    table.add_ambiguity(
        f"Which column is the label? It could be {format_truncated_list(descriptions, 20)}.",
        *(["--label", column.name] for column in ranked),
    )
    return ranked[0]


def check_not_one_hot(table: RawTable, columns: list[RawColumn]) -> None:
    """Raise ValueError if the last three or more `columns` are a one-hot encoding of the label."""
    one_count_by_row = Counter[int]()
    for column_count, column in enumerate(reversed(columns), start=1):
        if not all(normalize_category(cell) in BIT_BY_BOOLEAN_TOKEN for cell in set(column.cells)):
            return
        true_cells = {
            cell
            for cell in column.distinct_cells
            if BIT_BY_BOOLEAN_TOKEN[normalize_category(cell)] == "1"
        }
        one_count_by_row.update(
            index for index, cell in enumerate(column.cells) if cell in true_cells
        )
        one_hot_row_count = list(one_count_by_row.values()).count(1)
        if column_count >= 3 and one_hot_row_count >= 0.95 * len(column.cells):
            raise ValueError(
                f"{table.source}: the last {column_count} columns look like a one-hot label. "
                "Replace them with one column of class names or, if they are features, give "
                "--label."
            )


def is_likely_regression(column: RawColumn) -> bool:
    """Return whether `column` is declared numeric or has too many numbers to be classes."""
    if not column.is_numeric or column.distinct_count <= 2:
        return False
    return is_certain_regression(column) or (
        column.distinct_count > MAX_RATING_LEVELS
        and min(Counter(column.filled_cells).values()) < MIN_CLASS_SIZE
    )


def is_certain_regression(column: RawColumn) -> bool:
    """Return whether `column` is declared numeric, or has too few rows per value to be classes."""
    return bool(column.declared_type) or column.distinct_count > max(
        4, len(column.filled_cells) / 2
    )


def infer_regression(table: RawTable, column: RawColumn) -> bool:
    """Return whether the label `column` is a regression target. Integers may be an ambiguity."""
    is_regression = is_likely_regression(column)
    if (
        column.is_numeric
        and not is_certain_regression(column)
        and column.distinct_count > MAX_RATING_LEVELS
        and (column.distinct_count <= MAX_CLASS_CODES or not is_regression)
        and not any(map(is_fractional, column.distinct_cells))
    ):
        answers = [["--model", "grnn"], ["--text", column.name]]
        table.add_ambiguity(
            f"The label {column.name} has {column.distinct_count:,} distinct integers, which could "
            "be a regression target or class codes (in Python, quantity=True or quantity=False).",
            *(answers if is_regression else reversed(answers)),
        )
    return is_regression


def read_labels(table: RawTable, column: RawColumn, quantity: bool | None) -> NamedLabels:
    """Return the classes or regression targets in `column`. If `quantity` is None, infer which.

    A row is removed from `table` if it has no label, or if no row with its label has another value.
    """
    is_regression = infer_regression(table, column) if quantity is None else quantity
    column.declared_type = "number" if is_regression else "category"
    column.is_numeric = is_regression
    (labels,) = convert_columns(table, [column])
    other_columns = [other for other in table.columns.values() if other is not column]
    if any(len(other.filled_cells) == len(labels) for other in other_columns):
        valid_labels = set(labels)
    else:
        rows = zip(*[other.cells for other in other_columns])
        valid_labels = {
            label for label, row in zip(labels, rows) if set(row) - column.missing_tokens
        }
    valid_labels.discard(None)
    if excluded_lines := [
        line_number
        for line_number, label in zip(table.line_numbers, labels)
        if label not in valid_labels
    ]:
        table.notes.append(
            f"Excluded {format_count(len(excluded_lines), 'row')} with no label, or only a label: "
            f"line {format_truncated_list(excluded_lines)}."
        )
        table.keep_rows([index for index, label in enumerate(labels) if label in valid_labels])
    y = [label for label in labels if label in valid_labels]

    prefix = f"{table.source}: the label {column.name}"
    if len(valid_labels) < 2:
        description = "has the constant value" if is_regression else "has a single class,"
        reason = f'{description} "{y[0]}"' if y else "has no values in rows that have features"
        raise ValueError(f"{prefix} {reason}. If another column is the label, give --label.")
    if not is_regression and len(valid_labels) > max(10, len(y) / 2):
        raise ValueError(
            f"{prefix} has {len(valid_labels):,} distinct values in {len(y):,} rows, so it is a "
            "measurement or a name, not a class. Choose another column with --label."
        )
    return NamedLabels(y if is_regression else map(str, y), column.name, is_regression)
