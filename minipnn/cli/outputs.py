"""Output files: paths are validated before any slow work, and CSV is safe in a spreadsheet."""

import csv
import io
import os
import re
from contextlib import suppress
from importlib import import_module
from types import ModuleType

from minipnn.cli.terminal import print_csv
from minipnn.evaluation.scores import Predictions
from minipnn.files import check_writable, write_atomically
from minipnn.tables import SourceCells
from minipnn.tables.cells import resolve_path
from minipnn.tables.numbers import is_number

type Columns = dict[str, dict[int, object]]  # by column name, then by row index

PLOT_EXTENSIONS = (".png", ".svg", ".pdf")
SPREADSHEET_DELIMITERS = ",;\t"  # A spreadsheet may split a line at any of these.


def check_output_path(output_path: str | None, *input_paths: str) -> None:
    """Raise an error if `output_path` is not writable, or is the same file as an input."""
    if output_path is None:
        return
    if output_path == "-":
        raise ValueError("-o requires a file name. Without -o, predict writes to standard output.")
    directory = os.path.dirname(output_path) or "."
    if not output_path or os.path.isdir(output_path) or not os.path.isdir(directory):
        raise ValueError(f"Cannot write {output_path}: expected a file in an existing directory.")
    check_writable(output_path)
    for input_path in input_paths:
        with suppress(OSError):
            input_stat = os.stat(0 if input_path == "-" else resolve_path(input_path))
            if os.path.samestat(os.stat(output_path), input_stat):
                raise ValueError(f"{output_path} is an input file, and would be overwritten.")


def import_plots(plot_path: str | None, *input_paths: str) -> ModuleType | None:
    """Validate `plot_path` and return the module `minipnn.plots`, or None if there is no path."""
    if plot_path is None:
        return None
    if not plot_path.lower().endswith(PLOT_EXTENSIONS):
        raise ValueError(
            f"--plot must end in one of {', '.join(PLOT_EXTENSIONS)}; got {plot_path}."
        )
    check_output_path(plot_path, *input_paths)
    try:
        return import_module("minipnn.plots")  # matplotlib is an optional dependency.
    except ImportError as error:
        raise ValueError(error) from None


def write_predictions(
    source_cells: SourceCells,
    predictions: Predictions,
    classes: list[str],
    output_path: str | None,
    extra_columns: Columns,
) -> None:
    """Write each predicted row's original cells, prediction, class probabilities and extra values.

    If `output_path` is None, print them.
    """
    new_names = ["prediction", *(f"p_{label}" for label in classes), *extra_columns]
    rows = [
        [f"old_{name}" if name in new_names else name for name in source_cells.names] + new_names
    ]
    decimal_mark = source_cells.decimal if output_path else "."
    for index, cells in enumerate(source_cells.rows()):
        if prediction := predictions.get(index):
            values = [prediction.value]
            values += [prediction.probabilities.get(label, 0.0) for label in classes]
            values += [column[index] for column in extra_columns.values()]
            new_cells = [
                value if isinstance(value, str) else str(value).replace(".", decimal_mark)
                for value in values
            ]
            rows.append([*cells, *new_cells])
    if output_path:
        write_spreadsheet_csv(rows, source_cells.delimiter, output_path)
    else:
        print_csv(format_csv(rows))


def write_spreadsheet_csv(rows: list[list[str]], delimiter: str, path: str) -> None:
    """Write `rows` to `path`. A spreadsheet needs a byte-order mark to detect UTF-8."""
    # A spreadsheet that assumes another delimiter splits a cell such as x;=1+1 into fragments.
    other_delimiters = SPREADSHEET_DELIMITERS.replace(delimiter, "")
    fragment_pattern = re.compile(f"(?<=[{other_delimiters}])[^{other_delimiters}]+")
    escaped_rows = [
        [fragment_pattern.sub(lambda match: escape_formula(match[0]), cell) for cell in row]
        for row in rows
    ]
    text = format_csv(escaped_rows, delimiter)
    write_atomically(path, text.encode("ascii" if text.isascii() else "utf-8-sig"))


def format_csv(rows: list[list[str]], delimiter: str = ",") -> str:
    """Return `rows` as CSV text, with formulas escaped."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter, lineterminator="\n")
    writer.writerows(map(escape_formula, row) for row in rows)
    return buffer.getvalue()


def escape_formula(cell: str) -> str:
    """Return `cell`, prefixed with an apostrophe if a spreadsheet would evaluate it as a formula.

    >>> [escape_formula(cell) for cell in ("=1+1", "-2.5", "-")]
    ["'=1+1", '-2.5', '-']
    """
    has_formula_prefix = cell.lstrip().startswith(("=", "+", "-", "@")) and cell not in ("+", "-")
    return f"'{cell}" if has_formula_prefix and not is_number(cell) else cell
