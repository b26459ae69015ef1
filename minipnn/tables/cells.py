"""Read a text file, detect its delimiter, and split it into rows of cells."""

import csv
import os
import re
from collections import Counter
from collections.abc import Iterable
from unicodedata import normalize

from minipnn.data.checks import MAX_CELLS
from minipnn.files import FilePath
from minipnn.tables.numbers import is_number

type RowsByLine = dict[int, list[str]]  # the key is the line number at which the row starts

IRIS_PATH = os.path.join(os.path.dirname(os.path.dirname(__file__)), "data", "iris.csv")
MAX_FILE_CHARACTERS = 25 * MAX_CELLS  # allows every cell to be a number in full precision
MAX_CELL_CHARACTERS = 131_072  # the csv module's field size limit
LINE_SAMPLE_SIZE = 500  # lines used to detect the delimiter and the header
CHUNK_CHARACTERS = 2_000_000  # cheap to read and split before the table's size is known
WHITESPACE_DELIMITER = " "  # matches any sequence of spaces and tabs
WORKBOOK_EXTENSIONS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
QUOTED_CELL_PATTERN = r'(?<![^\s;|,])"(?:[^"]++|"")*+"'
ZERO_WIDTH_PATTERN = "[\ufeff\u200b]"  # byte-order marks and zero-width spaces
# Re-saving is suggested first, because a wrong --encoding can corrupt the text without an error.
ENCODING_HINT = (
    "Save it as CSV UTF-8. Or, if you know its encoding, name it: --encoding utf-16 is Excel's "
    "Unicode Text, and --encoding cp1252 suits Western European languages only."
)


def resolve_path(path: FilePath) -> FilePath:
    """Return `path`, or the bundled iris table's path for "iris.csv" if no such file exists."""
    return IRIS_PATH if os.fspath(path) == "iris.csv" and not os.path.lexists(path) else path


def get_source_name(path: FilePath) -> str:
    """Return the name by which messages refer to `path`."""
    return "standard input" if os.fspath(path) == "-" else os.fspath(path)


def read_text(path: FilePath, encoding: str) -> str:
    """Return the text of `path`, or of standard input for "-", with newlines and NFC normalized."""
    source = get_source_name(path)
    if source.lower().endswith(WORKBOOK_EXTENSIONS):
        raise ValueError(f"{source} is a spreadsheet workbook. Save the sheet as CSV UTF-8.")
    if os.path.isdir(path):
        raise ValueError(f"{source} is a directory. Give the path of a table file.")
    is_stdin = path == "-"
    text = ""
    try:
        with open(
            0 if is_stdin else resolve_path(path), encoding=encoding, closefd=not is_stdin
        ) as file:
            # Read in chunks, because read(n) allocates all n characters at once.
            while len(text) < MAX_FILE_CHARACTERS and (chunk := file.read(CHUNK_CHARACTERS)):
                text += chunk
    except UnicodeError:
        raise ValueError(f"{source} is not {encoding} text. {ENCODING_HINT}") from None
    except LookupError:
        raise ValueError(f"--encoding {encoding} is not a known text encoding.") from None
    if len(text) >= MAX_FILE_CHARACTERS:
        raise ValueError(f"{source} exceeds the limit of {len(text):,} characters. Use a subset.")
    if "\0" in text:
        line_number = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(
            f"{source}, line {line_number}: a NUL character is not text. {ENCODING_HINT}"
        )
    if "".join(text[:99].split()).startswith('{"'):
        raise ValueError(f"{source} is JSON, such as a saved model, and not a table.")
    return text if text.isascii() else normalize("NFC", re.sub(ZERO_WIDTH_PATTERN, "", text))


def split_rows(source: str, text: str, delimiter: str | None) -> tuple[RowsByLine, str]:
    """Return the rows of `text` and the delimiter, which is detected if it is None."""
    first_lines = mask_quoted_cells(text[:CHUNK_CHARACTERS]).split("\n", LINE_SAMPLE_SIZE)
    sample_lines = [
        line for line in first_lines[:LINE_SAMPLE_SIZE] if line.strip() and line[:2] != "# "
    ]
    if delimiter is None:
        delimiter = detect_delimiter(sample_lines)
    delimiter = {"tab": "\t", r"\t": "\t", "space": WHITESPACE_DELIMITER}.get(delimiter, delimiter)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise ValueError(f"--delimiter must be one character, tab or space; got {delimiter!r}.")
    check_cell_count(source, text, delimiter)
    return parse_rows(source, text, delimiter), delimiter


def mask_quoted_cells(text: str) -> str:
    """Return `text` with each quoted cell replaced by one letter, which hides its delimiters."""
    return re.sub(QUOTED_CELL_PATTERN, "q", text) if '"' in text else text


def split_unquoted(text: str, delimiter: str) -> list[str]:
    """Return the cells of `text`, which must contain no quoted cell."""
    if delimiter == WHITESPACE_DELIMITER:
        return text.split()
    return text.replace("\n", delimiter).split(delimiter)


def check_cell_count(source: str, text: str, delimiter: str) -> None:
    """Raise ValueError if `text` has over MAX_CELLS cells. Counting in chunks bounds the memory."""
    if len(text) <= MAX_CELLS:
        return
    cell_count = 0
    for start in range(0, len(text), CHUNK_CHARACTERS):
        chunk = mask_quoted_cells(text[start : start + CHUNK_CHARACTERS])
        cell_count += len(split_unquoted(chunk, delimiter)) - 1
        if cell_count > MAX_CELLS:
            raise ValueError(f"{source} exceeds the limit of {MAX_CELLS:,} cells. Use a subset.")


def parse_rows(source: str, text: str, delimiter: str) -> RowsByLine:
    """Return the rows of `text`, split at `delimiter`. A blank line is a row of one empty cell."""
    lines = text.rstrip(" \n").split("\n")
    if delimiter == WHITESPACE_DELIMITER:
        lines = [line.replace("\t", " ").strip() for line in lines]
    # Fast path: without quotes or whitespace, there is nothing to unquote or strip.
    is_plain = text.isascii() and not any(character in text for character in " \t'\"")
    if is_plain and max(map(len, lines)) <= MAX_CELL_CHARACTERS:
        return {
            line_number: line.split(delimiter) for line_number, line in enumerate(lines, start=1)
        }
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    strip_cell = unquote_cell if "'" in text else str.strip
    rows_by_line = {}
    start = 0  # the current row is lines[start:end]
    try:
        for row in reader:
            end = reader.line_num
            if end > start + 1 and are_complete_rows(lines[start:end], delimiter, len(row)):
                raise csv.Error("a quoted cell spans complete rows")
            rows_by_line[start + 1] = list(map(strip_cell, row or [""]))
            start = end
    except csv.Error as error:
        reason = f'{error}. Look for an unmatched quote (") there'
        if "field limit" in reason:
            reason = f"a cell has over {MAX_CELL_CHARACTERS:,} characters. Shorten it"
            if reader.line_num > start + 1:
                reason += " or, if it should end sooner, close its quote"
        raise ValueError(f"{source}, line {start + 1}: {reason}.") from None
    return rows_by_line


def are_complete_rows(lines: list[str], delimiter: str, column_count: int) -> bool:
    """Return whether `lines`, which two quotes merge into one row, are really a row each.

    Then they have their numbers, or else quotes that stand alone as ditto marks, in equal columns.
    """
    first_mask, *other_masks = (
        [cell.strip() == '"' or is_number(cell.strip(' "')) for cell in line.split(delimiter)]
        for line in lines
    )
    return len(first_mask) == column_count > 1 and any(first_mask) and first_mask == other_masks[-1]


def unquote_cell(cell: str) -> str:
    """Return `cell` without surrounding whitespace or single quotes."""
    cell = cell.strip()
    return cell[1:-1].strip() if len(cell) > 1 and cell[0] == "'" == cell[-1] else cell


def find_modal_length(rows: Iterable[list[str]]) -> int:
    """Return the most frequent row length above 1 (the greater in a tie), or 1 if there is none."""
    counts = Counter(map(len, rows))
    return max(counts.keys() - {0, 1}, key=lambda length: (counts[length], length), default=1)


def select_consistent_lines(lines: list[str], delimiter: str) -> list[str]:
    """Return the `lines` that `delimiter` splits into the modal number of cells.

    The result is empty unless those lines are the majority or include the last line.
    """
    rows = [split_unquoted(line, delimiter) for line in lines]
    modal_length = find_modal_length(rows)
    consistent_lines = [line for line, row in zip(lines, rows) if len(row) == modal_length > 1]
    is_majority = 2 * len(consistent_lines) > len(lines)
    return consistent_lines if is_majority or consistent_lines[-1:] == lines[-1:] else []


def detect_delimiter(lines: list[str]) -> str:
    """Return whichever of tab, ";", "|" and "," splits most `lines` consistently, or whitespace.

    In a tie, the delimiter that yields more cells is chosen, with each number counted twice.
    """
    lines_by_delimiter = {
        delimiter: consistent_lines
        for delimiter in f"\t;|,{WHITESPACE_DELIMITER}"
        if (consistent_lines := select_consistent_lines(lines, delimiter))
    }
    # Rule out the comma if another delimiter leaves every comma inside a number, as in "5,1;3,5".
    for delimiter in lines_by_delimiter.keys() - {","}:
        comma_lines = lines_by_delimiter.get(",", ())
        cells = (cell for line in comma_lines for cell in split_unquoted(line, delimiter))
        if all(is_number(cell.strip()) for cell in cells if "," in cell):
            lines_by_delimiter.pop(",", None)
    whitespace_line_count = len(lines_by_delimiter.pop(WHITESPACE_DELIMITER, ()))
    best_delimiter = max(
        lines_by_delimiter,
        key=lambda delimiter: (
            len(lines_by_delimiter[delimiter]),
            sum(1 + is_number(cell.strip()) for cell in lines[-1].split(delimiter)),
        ),
        default=WHITESPACE_DELIMITER,
    )
    # Tabs that align columns visually are sometimes repeated, and must be read as whitespace.
    has_repeated_tabs = best_delimiter == "\t" and (
        len(lines_by_delimiter["\t"]) < whitespace_line_count == len(lines)
    )
    return WHITESPACE_DELIMITER if has_repeated_tabs else best_delimiter
