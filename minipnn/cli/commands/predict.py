"""`minipnn predict`: predictions for the rows of a new table."""

from math import isnan
from typing import Any

from minipnn import Classifier
from minipnn.cli import outputs, report
from minipnn.cli.commands.fit import load_or_fit_model
from minipnn.cli.sources import Source
from minipnn.cli.terminal import print_notes, show_progress
from minipnn.evaluation import display
from minipnn.evaluation.accuracy_interval import ScoredRow
from minipnn.evaluation.new_rows import predict_in_parallel
from minipnn.evaluation.predictions import add_interval
from minipnn.evaluation.scores import Predictions, compute_scores, count_unreached
from minipnn.formatting import (
    format_count,
    format_truncated_list,
)
from minipnn.tables.prediction_input import read_prediction_input
from minipnn.uncertainty.intervals import DEFAULT_LEVEL, calibrate_intervals, validate_level

NOVELTY_THRESHOLD = 0.95
UNSEEN_CLASS_LABEL = "(other classes)"  # replaces each label in NEW that is not a training class


def run_command(
    source: Source, new_path: str, output_path: str | None, level: float | None
) -> None:
    """Write each row of `new_path` with its prediction, and how uncertain that is."""
    outputs.check_output_path(output_path, source.path, new_path)
    interval_level = DEFAULT_LEVEL if level is None else validate_level(level)
    model, targets = load_or_fit_model(source, new_path)
    classes = targets if isinstance(model, Classifier) else None
    if classes and level:
        raise ValueError("--level sets a regression interval, but the model is a classifier.")
    with show_progress("Reading"):
        source_cells, X, y, notes = read_prediction_input(
            new_path, model.schema_, targets, not classes, **source.format_options
        )
    print_notes(*report.format_speed_warning(model, len(X)))
    predictions, calibration = {}, None
    with show_progress("Predicting") as update_progress:
        try:
            calibration = None if classes else calibrate_intervals(model, interval_level)
        except ValueError as error:
            if level:  # Unless an interval was requested, the predictions are still useful.
                raise
            notes.append(f"The columns lower and upper are empty. {error}")
        for index, result in enumerate(predict_in_parallel(model, X)):
            predictions[index] = add_interval(result, calibration) if calibration else result
            update_progress(index + 1, len(X))
    columns = collect_uncertainty_columns(predictions, not classes)
    outputs.write_predictions(source_cells, predictions, classes or [], output_path, columns)
    notes += format_novelty_note(columns.get("novelty", {}))
    print_notes(*notes, *format_prediction_summary(y or [], predictions, classes))


def collect_uncertainty_columns(predictions: Predictions, is_regression: bool) -> outputs.Columns:
    """Return the columns lower and upper for regression, and novelty for a kernel network."""
    columns: outputs.Columns = {}
    for side, name in enumerate(["lower", "upper"] if is_regression else []):
        columns[name] = {
            i: (result.interval or ("", ""))[side] for i, result in predictions.items()
        }
    if predictions[0].novelty is not None:
        columns["novelty"] = {i: result.novelty for i, result in predictions.items()}
    return columns


def format_novelty_note(novelty_by_row: dict[int, Any]) -> list[str]:
    """Return a line that counts the novel rows, if there are any."""
    novel_count = sum(novelty > NOVELTY_THRESHOLD for novelty in novelty_by_row.values())
    note = (
        f"Novel rows: {novel_count:,} of {len(novelty_by_row):,} score above {NOVELTY_THRESHOLD}, "
        f"as about {1 - NOVELTY_THRESHOLD:.0%} of ordinary rows do."
    )
    return [note] if novel_count else []


def format_prediction_summary(
    y_true: list[Any], predictions: Predictions, classes: list[str] | None
) -> list[str]:
    """Return the notes of `minipnn predict`, with scores on the rows that have a label."""
    lines = report.format_unreached_note(count_unreached(predictions))
    unseen_classes = set(y_true).difference([None, *classes]) if classes else set()
    scored_rows = {
        index: ScoredRow(UNSEEN_CLASS_LABEL if target in unseen_classes else target, index)
        for index, target in enumerate(y_true)
        if target is not None
    }
    if not scored_rows:
        return lines
    row_count_text = format_count(len(scored_rows), "labelled row")
    if classes and unseen_classes:
        classes = [*classes, UNSEEN_CLASS_LABEL]
    scores = compute_scores(scored_rows, predictions, classes, False)
    if not classes:
        return [*lines, f"Scores on {row_count_text}:", *repr(scores).split("\n")]
    correct_count = round(scores.accuracy * len(scored_rows))
    auc_text = "" if isnan(scores.auc) else f" AUC: {scores.auc:.3f}."
    lines.append(
        f"Accuracy: {scores.accuracy:.1%} ({correct_count:,} of {row_count_text}).{auc_text}"
    )
    lines += display.format_class_scores(scores)
    if unseen_classes:
        lines.append(
            "Counted as errors, because the training table has no such class: "
            f"{format_truncated_list(sorted(unseen_classes))}."
        )
    return lines
