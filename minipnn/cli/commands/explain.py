"""`minipnn explain`: how the model decides on one row."""

import os

from minipnn import GRNN
from minipnn.cli.commands.fit import load_or_fit_model
from minipnn.cli.sources import Source, select_options
from minipnn.cli.terminal import print_json, print_lines, print_notes
from minipnn.tables.prediction_input import parse_row, read_prediction_input


def run_command(source: Source, row_or_path: str, row_number: int | None, as_json: bool) -> None:
    """Explain the prediction for a literal row, or for row `row_number` of a table."""
    if row_number is None and os.path.isfile(row_or_path):
        raise ValueError(f"Select the row of {row_or_path} to explain, as in --row 1.")
    model, targets = load_or_fit_model(source, row_or_path)
    if row_number is None:
        row_options = select_options(source.format_options, "decimal", "missing")
        row, notes = parse_row(row_or_path, model.schema_, **row_options)
    else:
        _, X, _, notes = read_prediction_input(
            row_or_path, model.schema_, targets, isinstance(model, GRNN), **source.format_options
        )
        if not 1 <= row_number <= len(X):
            raise ValueError(
                f"--row must be from 1 to {len(X)} for {row_or_path}; got {row_number}."
            )
        row = X[row_number - 1]
    print_notes(*notes)
    explanation = model.explain(row)
    # Number each training row as --row does, which also counts the rows without a label.
    for index, neighbor in enumerate(getattr(explanation, "neighbors", ())):
        row_index = neighbor.row
        for excluded_index in model.schema_.file_format.excluded_rows:
            row_index += neighbor.is_training_row and excluded_index <= row_index
        explanation.neighbors[index] = neighbor._replace(row=row_index)
    if as_json:
        print_json(explanation)
    else:
        print_lines(str(explanation).split("\n"))
