"""The paragraphs that the reports share. `evaluation.display` formats their score tables."""

import sys
from collections import Counter
from math import fsum
from textwrap import wrap

from minipnn import PNN, Table
from minipnn.cli.experiments import Experiment
from minipnn.cli.sources import Source
from minipnn.evaluation import display
from minipnn.evaluation.predictions import count_neurons, get_kernel_model
from minipnn.formatting import (
    escape_controls,
    format_count,
    format_truncated_list,
    format_value,
    quote_argument,
)
from minipnn.tables.cells import get_source_name

HEADING_WIDTH = 10

SLOW_DISTANCE_COUNT = 10_000_000  # Computing this many distances takes a few seconds.
SUGGESTED_NEURON_COUNT = 250  # nearly as accurate as every row, on the benchmark's large tables


def format_paragraph(heading: str, text: str) -> list[str]:
    """Return `text` wrapped with `heading` in its left margin, or no lines if `text` is empty."""
    return wrap(
        escape_controls(text),
        display.SCREEN_WIDTH,
        initial_indent=heading.ljust(HEADING_WIDTH),
        subsequent_indent=" " * HEADING_WIDTH,
        break_on_hyphens=False,
        break_long_words=False,
    )


def format_command(*arguments: str) -> str:
    """Return a shell command that runs minipnn with `arguments`, invoked as this process was."""
    program = "python -m minipnn" if sys.argv[0].endswith("__main__.py") else "minipnn"
    return " ".join([program, *map(quote_argument, arguments)])


def format_table_summary(source: Source, table: Table) -> list[str]:
    """Return the table's size, features, label, excluded columns and notes."""
    numeric_names = table.X.file_format.units
    features = [
        name if name in numeric_names else f"{name} (categorical)" for name in table.features
    ]
    names_by_reason: dict[str, list[str]] = {}
    for name, reason in table.dropped.items():
        names_by_reason.setdefault(reason, []).append(name)
    exclusions = [
        f"{format_truncated_list(names, 40)} ({reason})"
        for reason, names in names_by_reason.items()
    ]
    size = f"{format_count(len(table.y), 'row')}, {format_count(len(features), 'feature')}"
    return [
        *format_paragraph("Table", f"{get_source_name(source.path)}: {size}"),
        *format_paragraph("Features", format_truncated_list(features, 12)),
        *format_paragraph("Label", f"{table.label}: {format_target_summary(table)}"),
        *format_paragraph("Excluded", "; ".join(exclusions)),
        *(line for note in table.notes for line in format_paragraph("Note", note)),
    ]


def format_target_summary(table: Table) -> str:
    """Return the regression target's range and mean, or the row count of each class."""
    y = table.y
    if table.quantity:
        return (
            f"a regression target from {format_value(min(y))} to {format_value(max(y))}, "
            f"with mean {display.format_target(fsum(y) / len(y))}"
        )
    class_counts = [f"{label} {count:,}" for label, count in sorted(Counter(y).items())]
    return format_truncated_list(class_counts, 40)


def format_method(experiment: Experiment) -> list[str]:
    """Return the paragraph that describes how the scores were computed."""
    table, validator = experiment.table, experiment.validator
    row_count, scored_count = len(table.y), len(validator.scored_rows)
    if experiment.test_path:
        return format_paragraph(
            "Method",
            "Fitted and tuned on the training table only, and scored on "
            f"{format_count(scored_count, 'row')} of {get_source_name(experiment.test_path)}.",
        )
    fold_count = len(validator.test_indices)
    text = (
        f"Stratified {fold_count}-fold cross-validation, seed {experiment.source.seed}. "
        "Scaling and tuning use only each fold's training rows."
    )
    duplicate_count = row_count - len(set(validator.data.groups))
    if duplicate_count and not table.groups:  # `table.notes` already describes any groups.
        text += f" Duplicates of a row stay in its fold ({duplicate_count:,} here)."
    if scored_count < row_count:
        text += f" Scored a weighted sample of {scored_count:,} rows; --all-rows scores every row"
        text += "." if table.quantity else ", and computes any score shown as ?."
    small_classes = [label for label, count in Counter(table.y).items() if count < fold_count]
    if small_classes and not table.quantity:
        text += (
            " Scores are imprecise for classes with fewer rows than folds: "
            f"{format_truncated_list(sorted(small_classes))}."
        )
    return format_paragraph("Method", text)


def format_unreached_note(row_count: int) -> list[str]:
    """Return a line about the rows outside every pattern's kernel support, if there are any."""
    note = "unreached (outside the kernel's support); used the nearest neighbor."
    return [f"{format_count(row_count, 'row')} {note}"] if row_count else []


def format_speed_warning(model: object, row_count: int) -> list[str]:
    """Return a note that suggests --neurons, if predicting `row_count` rows would be slow."""
    pnn, neuron_count = get_kernel_model(model), count_neurons(model)
    can_condense = (
        isinstance(pnn, PNN) and not pnn.neurons and neuron_count > SUGGESTED_NEURON_COUNT
    )
    if not can_condense or row_count * neuron_count < SLOW_DISTANCE_COUNT:
        return []
    return format_paragraph(
        "Note",
        f"Each prediction evaluates {neuron_count:,} neurons, which is slow for many rows. "
        f"To condense them, fit with --neurons {SUGGESTED_NEURON_COUNT}.",
    )
