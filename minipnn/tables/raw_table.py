"""Named columns of unconverted cells, with the notes and ambiguities collected while reading."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from minipnn.formatting import format_count, format_truncated_list
from minipnn.tables.ambiguity import Ambiguity, AmbiguousTableError
from minipnn.tables.cells import RowsByLine, find_modal_length
from minipnn.tables.numbers import (
    NON_WORD_MISSING_TOKENS,
    PLAIN_NUMBER_PATTERN,
    Codes,
    parse_decimal_option,
    parse_missing_option,
    parse_per_decimal_mark,
)
from minipnn.tables.raw_column import RawColumn

type Names = str | int | Sequence[str | int]  # one or more columns, by name or 1-based position

UNNAMED_PREFIX = "(column "  # starts the generated name of a column whose header cell is empty


class SourceCells(NamedTuple):
    """A file's original cells and format, so that predictions can be written in the same format."""

    names: list[str]
    joined_columns: list[str]  # the `joined_cells` of each column
    delimiter: str
    decimal: str

    def rows(self) -> Iterator[tuple[str, ...]]:
        """Return an iterator over the cells of each row that was read."""
        return zip(*[column.split("\0") for column in self.joined_columns])


class RawTable:
    """A rectangular table of strings, and the state of reading it.

    `header_line` is the key of the header in `rows_by_line`. If it is None, the columns are named
    "1", "2", and so on.
    """

    def __init__(
        self,
        source: str,
        rows_by_line: RowsByLine,
        header_line: int | None,
        column_count: int,
        delimiter: str,
    ) -> None:
        self.source = source
        self.has_header = header_line is not None
        self.delimiter = delimiter
        self.notes: list[str] = []
        self.ambiguities: list[Ambiguity] = []
        self.decimal_mark: str | None = None  # set by the file format or by --decimal
        self.declared_sentinels: tuple[float, ...] | None = None  # set by --missing
        self.detected_sentinels: list[tuple[float, str]] = []  # each with its column's name
        self.declared_labels: list[str] | None = None  # None unless the file is ARFF
        self.roles: dict[str, str] = {}  # by column name: the option that lists it, such as "drop"
        self.exclusion_reasons: dict[str, str] = {}  # by column name: why it is not a feature

        if header_line is not None:
            header = rows_by_line[header_line]
            if len(header) + 1 == column_count > 2 and has_row_names(rows_by_line):
                header.insert(0, "")
        for line_number, row in rows_by_line.items():
            if len(row) != column_count and (len(row) < column_count or any(row[column_count:])):
                raise ValueError(
                    f"{source}, line {line_number} has {format_count(len(row), 'cell')} where "
                    f"other lines have {column_count}: {format_truncated_list(row):.80}. Fix or "
                    "remove the line, quote the cell that contains the delimiter, or give "
                    "--delimiter."
                )
        if header_line is None:
            self.header = [str(index + 1) for index in range(column_count)]
        else:
            self.header = rows_by_line.pop(header_line)[:column_count]
        self.names = [
            name or f"{UNNAMED_PREFIX}{index + 1})" for index, name in enumerate(self.header)
        ]
        self.columns = {
            name: RawColumn(name, cells)
            for name, cells in zip(self.names, zip(*rows_by_line.values()))
        }
        self.line_numbers = list(rows_by_line)
        if not rows_by_line:
            raise ValueError(f"{source} has a header but no rows.")
        for name, count in Counter(self.names).items():
            if count > 1:
                raise ValueError(f'{source} has {count} columns named "{name}". Rename them.')

    def apply_format_options(self, decimal: str | None, missing: Codes | None) -> None:
        """Apply --decimal, unless the file format sets the decimal mark, and --missing."""
        self.decimal_mark = self.decimal_mark or parse_decimal_option(decimal)
        if missing is None:
            return
        self.declared_sentinels, keeps_na_as_category = parse_missing_option(missing)
        for name, column in self.columns.items():
            column.sentinels = self.declared_sentinels
            if keeps_na_as_category and not (column.is_numeric or column.is_literal):
                self.replace_column(name, missing_tokens=NON_WORD_MISSING_TOKENS)

    def replace_column(self, name: str, **changes: Any) -> RawColumn:
        """Replace the column `name` by a copy that has `changes` and no cached values."""
        self.columns[name] = replace(self.columns[name], **changes)
        return self.columns[name]

    def add_ambiguity(self, text: str, *answers: list[str]) -> AmbiguousTableError:
        """Record an ambiguity. The caller assumes `answers[0]`, or raises the returned error."""
        self.ambiguities.append(Ambiguity(text, list(answers)))
        return AmbiguousTableError(self.source, self.ambiguities)

    @contextmanager
    def collect_ambiguities(self) -> Iterator[None]:
        """Raise all recorded ambiguities in one error when the block exits.

        That error replaces any later ValueError, which a wrongly assumed answer may have caused.
        """
        try:
            yield
        except ValueError:
            if not self.ambiguities:
                raise
        if self.ambiguities:
            raise AmbiguousTableError(self.source, self.ambiguities)

    def resolve_names(self, selectors: Names, option: str) -> list[str]:
        """Return the column names that `selectors` refer to. `option` is named in any error."""
        find_indices = make_name_lookup(self.names)
        names = []
        for selector in [selectors] if isinstance(selectors, str | int) else selectors:
            text = str(selector).strip()
            indices = find_indices(text) if isinstance(selector, str) else []
            if not indices and text.isdecimal() and 1 <= int(text) <= len(self.names):
                indices = [int(text) - 1]
            if len(indices) != 1:
                raise ValueError(
                    f"{option} {text}: {self.source} has no such column. "
                    f"It has {format_truncated_list(self.names, 20)}."
                )
            names.append(self.names[indices[0]])
        return list(dict.fromkeys(names))

    def assign_roles(self, **selectors_by_role: Names | None) -> None:
        """Record each selected column's role, and raise ValueError if a column has two."""
        for role, selectors in selectors_by_role.items():
            for name in self.resolve_names(() if selectors is None else selectors, f"--{role}"):
                if (first_role := self.roles.setdefault(name, role)) != role:
                    raise ValueError(
                        f"Column {name} can be only one of --{first_role} and --{role}."
                    )

    def get_names_with_role(self, role: str) -> list[str]:
        """Return the names of the columns that have `role`, in the order of assignment."""
        return [name for name in self.roles if self.roles[name] == role]

    def keep_rows(self, row_indices: list[int]) -> None:
        """Remove every row that is not in `row_indices`."""
        self.line_numbers = [self.line_numbers[index] for index in row_indices]
        for name, column in self.columns.items():
            self.replace_column(name, cells=tuple(column.cells[index] for index in row_indices))

    def describe_cell(self, column: RawColumn, cell: str) -> str:
        """Return the location of the first occurrence of `cell`, and its text, for a message."""
        line_number = self.line_numbers[column.cells.index(cell)]
        return f'line {line_number}, column {column.name}: "{cell:.60}"'

    def make_cell_error(self, column: RawColumn, cell: str, reason: str) -> ValueError:
        """Return the error for a `cell` that cannot be converted."""
        return ValueError(f"{self.source}, {self.describe_cell(column, cell)} {reason}.")

    def add_decimal_ambiguity(self, column: RawColumn, cell: str) -> None:
        """Record that the value of `cell` depends on the decimal mark. Assume the likelier mark."""
        is_comma_likelier = self.delimiter == ";" or "," in self.observed_decimal_marks
        self.decimal_mark = "," if is_comma_likelier else "."
        mark_names = ["comma", "point"] if is_comma_likelier else ["point", "comma"]
        low, high = sorted(parse_per_decimal_mark(cell).values())
        self.add_ambiguity(
            f"On {self.describe_cell(column, cell)} could be {low:g} or {high:g}.",
            *(["--decimal", mark_name] for mark_name in mark_names),
        )

    @cached_property
    def observed_decimal_marks(self) -> set[str]:
        """The decimal marks of the unambiguous numbers that contain a comma: 5,1 or 1,234.5."""
        candidates_per_cell = (
            parse_per_decimal_mark(cell)
            for column in self.columns.values()
            if column.is_numeric
            for cell in column.non_plain_cells
            if "," in cell
        )
        return {min(candidates) for candidates in candidates_per_cell if len(candidates) == 1}

    def get_decimal_mark(self) -> str | None:
        """Return the decimal mark that is declared, or that a number with a comma shows."""
        return self.decimal_mark or max(self.observed_decimal_marks, default=None)

    def get_source_cells(self) -> SourceCells:
        """Return the cells and the format. If no number has a decimal mark, ";" implies a comma."""
        columns = self.columns.values()
        decimal_point_matches = (
            PLAIN_NUMBER_PATTERN.fullmatch(cell)
            for column in columns
            for cell in column.distinct_cells
            if "." in cell
        )
        default_mark = "," if self.delimiter == ";" and not any(decimal_point_matches) else "."
        decimal_mark = self.get_decimal_mark() or default_mark
        default_delimiter = ";" if decimal_mark == "," else ","
        delimiter = self.delimiter if len(self.names) > 1 else default_delimiter
        return SourceCells(
            self.header, [column.joined_cells for column in columns], delimiter, decimal_mark
        )


def make_name_lookup(names: Sequence[str]) -> Callable[[str], list[int]]:
    """Return a function from a name to its indices in `names`: exact matches, else normalized."""
    exact_indices = {name: [index] for index, name in enumerate(names)}
    normalized_indices: dict[str, list[int]] = {}
    for index, name in enumerate(names):
        normalized_indices.setdefault(normalize_column_name(name), []).append(index)
    return lambda name: (
        exact_indices.get(name) or normalized_indices.get(normalize_column_name(name), [])
    )


def normalize_column_name(name: str) -> str:
    """Return a key that is equal for Sepal.Length, sepal_length and "Sepal length"."""
    return " ".join(name.casefold().replace("_", " ").replace(".", " ").split())


def has_row_names(rows_by_line: RowsByLine) -> bool:
    """Return whether the first column holds R's row names, for which R writes no header cell."""
    _, *cells = (row[0] for row in rows_by_line.values())
    is_row_counter = cells == [str(index + 1) for index in range(len(cells))]
    return len(set(cells)) == len(cells) > 1 and (is_row_counter or len(cells) >= 10)


def count_columns(rows: list[list[str]]) -> int:
    """Return the modal row length, without the empty columns that trailing delimiters add."""
    column_count = find_modal_length(rows)
    while column_count > 1 and not any(any(row[column_count - 1 : column_count]) for row in rows):
        column_count -= 1
    return column_count
