"""Classify the rows of a delimited file as titles, header, comments, totals or data."""

import re
from collections.abc import Callable, Container

from minipnn.formatting import format_truncated_list
from minipnn.tables.cells import LINE_SAMPLE_SIZE, RowsByLine, split_rows
from minipnn.tables.numbers import is_number, is_text
from minipnn.tables.raw_column import MIN_INFERENCE_ROWS, normalize_category
from minipnn.tables.raw_table import RawTable, count_columns

# Given the source and its non-blank rows: the index of the first row that is not a title, whether
# that row is a header, and the number of columns.
type HeaderFinder = Callable[[str, RowsByLine], tuple[int, bool, int]]

DATA_SAMPLE_SIZE = 40  # data rows that a possible title or header is compared with
TOTAL_ROW_KEYWORDS = ("total", "totals", "grand total", "sum", "mean", "average")


def parse_delimited_text(
    source: str,
    text: str,
    delimiter: str | None,
    find_header: HeaderFinder,
    category_keys: Container[str] = (),
) -> RawTable:
    """Return the table in `text`, without titles, comments, repeated headers or totals.

    `category_keys` are a model's normalized categories, such as "average", which mark no total.
    """
    all_rows, delimiter = split_rows(source, text, delimiter)
    rows_by_line = {line_number: row for line_number, row in all_rows.items() if any(row)}
    if not rows_by_line:
        raise ValueError(f"{source} has no rows: it is empty.")
    start, has_header, column_count = find_header(source, rows_by_line)
    line_numbers = list(rows_by_line)
    first_line, *later_lines = line_numbers[start:]
    first_row, *later_rows = list(rows_by_line.values())[start:]
    if column_count == 1:  # A blank line is then a row with a missing value.
        rows_by_line = {
            line_number: row
            for line_number, row in all_rows.items()
            if line_number >= first_line or not has_header
        }

    skipped_lines = line_numbers[:start]
    if "#" in text or "```" in text or first_row in later_rows:
        skipped_lines += [
            line_number
            for line_number, row in zip(later_lines, later_rows)
            if is_comment(row, column_count) or (has_header and row == first_row)
        ]
    if later_rows and has_total_row(later_rows, category_keys):
        skipped_lines.append(later_lines[-1])
    for line_number in skipped_lines:
        rows_by_line.pop(line_number, None)
    header_line = first_line if has_header else None
    table = RawTable(source, rows_by_line, header_line, column_count, delimiter)
    if skipped_lines:
        table.notes.append(
            f"Skipped as titles, comments or totals: line {format_truncated_list(skipped_lines)}."
        )
    return table


def find_training_header(
    has_header: bool | None, source: str, rows_by_line: RowsByLine
) -> tuple[int, bool, int]:
    """Return the result of a `HeaderFinder`, from the cells alone. Infer `has_header` if None."""
    line_numbers = list(rows_by_line)
    rows = list(rows_by_line.values())
    column_count = count_columns(rows)
    data_rows = rows[len(rows) // 2 :][:DATA_SAMPLE_SIZE]  # below any titles
    if column_count == 1 or {len(row) for row in data_rows if row[0][:1] != "#"} == {1}:
        raise ValueError(
            f"{source} has one column, and needs at least two. Give --delimiter or, if it has each "
            "whole line in quotes, remove them."
        )

    start = 0
    while start < min(len(rows) - 1, LINE_SAMPLE_SIZE) and is_title(
        rows[start : start + LINE_SAMPLE_SIZE],
        column_count,
        precedes_blank_line=line_numbers[start] + 1 not in rows_by_line,
    ):
        start += 1
    sample = rows[start : start + LINE_SAMPLE_SIZE]
    if has_header is None:
        has_header = is_header(sample, column_count)
    if has_header and len(sample) > 3 and is_header(sample[1:], column_count, follows_header=True):
        raise ValueError(
            f"{source}, lines {line_numbers[start]} and {line_numbers[start + 1]} both look like "
            "headers. Remove any rows of units or types and any second header, so that one line "
            "is left."
        )
    return start, has_header, column_count


def is_title(rows: list[list[str]], column_count: int, precedes_blank_line: bool) -> bool:
    """Return whether `rows[0]` is a title or a comment, rather than the header or data."""
    row, *later_rows = rows
    filled_cells = list(filter(None, row))
    complete_rows = [later_row for later_row in later_rows if len(later_row) >= column_count]
    starts_with_number = is_number(filled_cells[0])
    if len(row) >= column_count and (
        starts_with_number or count_recurring_text(row, complete_rows)
    ):
        return False
    max_filled_count = max(
        sum(map(bool, later_row[:column_count])) for later_row in later_rows[:DATA_SAMPLE_SIZE]
    )
    if 2 * len(filled_cells) <= max_filled_count and not starts_with_number:
        return True
    has_comment_prefix = filled_cells[0].startswith("#")
    has_wrong_length = len(row) < column_count or any(row[column_count:])
    if has_comment_prefix and has_wrong_length:
        return True
    may_be_title = has_comment_prefix or has_wrong_length or (precedes_blank_line and not row[-1])
    return may_be_title and bool(complete_rows) and is_header(complete_rows, column_count)


def is_comment(row: list[str], column_count: int) -> bool:
    """Return whether `row` is a comment or a Markdown code fence, rather than data such as #N/A."""
    if row[0][:2] in ("#", "# ") and len(row) != column_count:
        return True
    prefixes = ("#" if column_count > 1 else "# ", "```")
    return row[0].startswith(prefixes) and is_text(row[0]) and not any(row[1:])


def has_total_row(rows: list[list[str]], category_keys: Container[str]) -> bool:
    """Return whether the last of `rows` is an aggregate of the others."""
    first_cell = next(filter(None, rows[-1]))
    key = normalize_category(first_cell.rstrip(":"))
    is_keyword = key in TOTAL_ROW_KEYWORDS and key not in category_keys
    return is_keyword and sum(first_cell in row for row in rows) == 1


def count_recurring_text(row: list[str], later_rows: list[list[str]]) -> int:
    """Return how many text cells of `row` recur in their columns, which indicates a data row."""
    other_rows = [other for other in later_rows if other != row]  # a header may be repeated
    columns = zip(*other_rows or later_rows)
    return sum(cell in column and is_text(cell) for cell, column in zip(row, columns))


def is_header(rows: list[list[str]], column_count: int, follows_header: bool = False) -> bool:
    """Return whether `rows[0]` is a header: it has text above numbers, or no text that recurs.

    `follows_header` requires stronger evidence, because a second header is an error.
    """
    row = rows[0]
    later_rows = [later_row for later_row in rows[1:] if len(later_row) >= column_count]
    if len(row) < column_count:
        return not follows_header and all(map(is_text, row))
    cells_above_numbers = [
        cell
        for cell, column in zip(row[:column_count], zip(*later_rows[:DATA_SAMPLE_SIZE]))
        if is_mostly_numeric(column)
    ]
    if cells_above_numbers and not any(map(is_text, cells_above_numbers)):
        return False
    if recurring_count := count_recurring_text(row, later_rows):
        # A column named "smoker" may contain "smoker", if the other columns outweigh it. Text above
        # numbers is evidence of a header. So is a word that is new to a column of categories or
        # numbers, unless it has a digit, as a mistyped number does.
        new_word_count = sum(
            cell not in column
            and is_text(cell)
            and not re.search(r"\d", cell)
            and (cell in cells_above_numbers or 2 * len(set(column)) <= len(column))
            for cell, column in zip(row, zip(*later_rows))
        )
        return (
            not follows_header
            and all(map(is_text, cells_above_numbers))
            and (
                len(cells_above_numbers) > 1
                or len(cells_above_numbers) + new_word_count > recurring_count
            )
        )
    if follows_header and cells_above_numbers:
        return not any(map(is_number, cells_above_numbers))
    return any(map(is_text, row)) and (not follows_header or len(later_rows) >= MIN_INFERENCE_ROWS)


def is_mostly_numeric(cells: tuple[str, ...]) -> bool:
    """Return whether more of `cells` are numbers than text."""
    return sum(map(is_number, cells)) > sum(map(is_text, cells))
