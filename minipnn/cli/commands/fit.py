"""`minipnn fit`, and the model that `predict` and `explain` use."""

from typing import Any

from minipnn import Classifier
from minipnn.cli import outputs, report
from minipnn.cli.sources import Source
from minipnn.cli.terminal import print_notes, show_progress
from minipnn.storage import save

TYPICAL_PREDICTION_ROW_COUNT = 1000  # `fit` warns if predicting this many rows would be slow.


def run_command(source: Source, output_path: str) -> None:
    """Fit a model on the whole table, and save it to `output_path`."""
    outputs.check_output_path(output_path, source.path)
    model = fit_model(source)
    with show_progress("Saving"):
        save(model, output_path)
    print_notes(*report.format_speed_warning(model, TYPICAL_PREDICTION_ROW_COUNT))
    print_notes(
        f"Saved to {output_path}. Next: {report.format_command('predict', output_path, 'NEW.csv')}"
    )


def fit_model(source: Source) -> Any:
    """Return the model that the options select, fitted on the whole table."""
    table = source.read_table()
    model = source.make_model(source.get_model_name(table))
    print_notes(*report.format_table_summary(source, table))
    with show_progress("Fitting"):
        return model.fit(table.X, table.y)


def load_or_fit_model(source: Source, new_path: str) -> tuple[Any, list[Any]]:
    """Return SOURCE's model, and its class labels as strings or its training regression targets."""
    if source.path == new_path == "-":
        raise ValueError("Only one of SOURCE and NEW can be standard input.")
    model = source.load_model() if source.is_saved_model() else fit_model(source)
    if isinstance(model, Classifier):
        return model, list(map(str, model.classes_))
    return model, model.network_.summation.targets
