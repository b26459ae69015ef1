"""Scores formatted as text tables, for both the command line and notebooks."""

from collections.abc import Callable
from math import inf, isnan
from typing import Any

from minipnn.formatting import format_columns

type Scores = Any  # a record from `scores`, whose `__repr__` depends on this module

SCREEN_WIDTH = 80  # in terminal columns
MAX_DISPLAYED_CLASSES = 12  # so that the report fits on one screen
MODEL_TITLES = {"pnn": "PNN", "naive-bayes": "naive Bayes", "blend": "blend", "grnn": "GRNN"}


def format_metric(value: float, format_spec: str) -> str:
    """Return `value` formatted with `format_spec`, or "?" if it is NaN."""
    return "?" if isnan(value) else format(value, format_spec)


def format_target(value: float) -> str:
    """Return a regression target to at least four significant digits.

    Values from 1e-4 to 1e12 have no exponent.

    >>> format_target(2.5), format_target(123456.7)
    ('2.500', '123,457')
    """
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:#.4g}"


def format_score_cells(scores: Scores | float) -> dict[str, str]:
    """Return one model's formatted metrics, by column header. A float is an accuracy."""
    if isinstance(scores, float):
        return {"accuracy": f"{scores:.1%}"}
    if not hasattr(scores, "accuracy"):
        r2, rmse, mae = scores
        return {
            "R²": format_metric(r2, "z.3f"),
            "RMSE": format_target(rmse),
            "MAE": format_target(mae),
        }
    return {
        "accuracy": f"{scores.accuracy:.1%}",
        "95% interval": "{:.1%} to {:.1%}".format(*scores.interval),
        "macro F1": format_metric(scores.f1_macro, ".3f"),
        "AUC": format_metric(scores.auc, ".3f"),
        "log loss": format_metric(scores.log_loss, ".3f"),
    }


def format_score_table(
    scores_by_model: dict[str, Scores],
    baseline: Scores | float | None = None,
    format_cells: Callable[[Scores], dict[str, str]] = format_score_cells,
) -> list[str]:
    """Return a header line and one line per model. The first model determines the columns."""
    titled_cells = [
        (MODEL_TITLES.get(name, name), format_cells(scores))
        for name, scores in scores_by_model.items()
    ]
    if baseline is not None:
        title = "the mean" if hasattr(baseline, "r2") else "majority class"
        titled_cells.append((title, format_cells(baseline)))
    headers = titled_cells[0][1]
    rows = [
        [title, *(cells.get(header, "") for header in headers)] for title, cells in titled_cells
    ]
    return format_columns([["", *headers], *rows], "<>")


def join_with_footer(lines: list[str], **text_by_name: object) -> str:
    """Return `lines` as one string, followed by a line for each nonempty item of `text_by_name`."""
    rows = [[name.replace("_", " ") + ":", text] for name, text in text_by_name.items() if text]
    return "\n".join([*lines, "", *format_columns(rows, "<")]).rstrip()


def format_confusion_matrix(model_title: str, scores: Scores) -> list[str]:
    """Return the confusion matrix in the first layout that fits in SCREEN_WIDTH.

    The column headers are the class labels, or else class numbers. If neither layout fits, return
    the per-class scores instead.
    """
    classes = scores.classes
    numbers = [f"({class_index + 1})" for class_index in range(len(classes))]
    numbered_labels = [f"{number} {label}" for number, label in zip(numbers, classes)]
    if len(classes) <= MAX_DISPLAYED_CLASSES:
        for column_headers, row_headers in (classes, classes), (numbers, numbered_labels):
            rows = [
                [header, *scores.confusion[index], *format_precision_recall(scores, index)]
                for index, header in enumerate(row_headers)
            ]
            lines = format_columns([["", *column_headers, "precision", "recall"], *rows], "<>")
            if max(map(len, lines)) <= SCREEN_WIDTH:
                return [
                    f"Confusion matrix of the {model_title} (rows: true class, columns: predicted)",
                    *lines,
                ]
    return [
        f"Classes of the {model_title}, lowest recall first (too many for a matrix)",
        *format_class_scores(scores),
    ]


def format_precision_recall(scores: Scores, class_index: int) -> list[str]:
    """Return a class's precision and recall, with "-" for one whose denominator is 0."""
    predicted_count = sum(row[class_index] for row in scores.confusion)
    true_count = sum(scores.confusion[class_index])
    return [
        format_metric(scores.precision[class_index], ".1%") if predicted_count else "-",
        format_metric(scores.recall[class_index], ".1%") if true_count else "-",
    ]


def format_class_scores(scores: Scores) -> list[str]:
    """Return each class's precision, recall and most frequent error, by increasing recall."""
    classes, confusion = scores.classes, scores.confusion
    class_indices = sorted(
        range(len(classes)),
        key=lambda index: scores.recall[index] if any(confusion[index]) else inf,
    )
    rows = [["", "precision", "recall", "most confused with"]]
    for true_index in class_indices[:MAX_DISPLAYED_CLASSES]:
        error_counts = {
            classes[predicted_index]: count
            for predicted_index, count in enumerate(confusion[true_index])
            if count and predicted_index != true_index
        }
        top_error = max(error_counts, key=error_counts.__getitem__, default="")
        rows.append([classes[true_index], *format_precision_recall(scores, true_index), top_error])
    omitted_count = len(classes) - MAX_DISPLAYED_CLASSES
    footer = [f"  and {omitted_count:,} more"] if omitted_count > 0 else []
    return format_columns(rows, "<>><") + footer


def format_sweep_cells(scores: Scores) -> dict[str, str]:
    """Return the formatted metrics that a sweep shows, by name."""
    if hasattr(scores, "r2"):
        return format_score_cells(scores)
    cells = {
        "accuracy": f"{scores.accuracy:.1%}",
        "weighted F1": format_metric(scores.f1_weighted, ".3f"),
    }
    return cells if scores.cost is None else cells | {"cost": f"{scores.cost:.3f}"}


def format_sweep_table(
    grid: dict[str, dict[str, Scores]], tuned_sigma: dict[str, float]
) -> list[str]:
    """Return the table of `grid[kernel][sigma]`, with a last column for `tuned_sigma[kernel]`."""
    sigmas = dict.fromkeys(sigma for scores_by_sigma in grid.values() for sigma in scores_by_sigma)
    rows = [["", "σ", *sigmas, "tuned σ" if tuned_sigma else ""]]
    for kernel, scores_by_sigma in grid.items():
        columns = list(map(format_sweep_cells, scores_by_sigma.values()))
        kernel_rows = [["", name, *(cells[name] for cells in columns), ""] for name in columns[0]]
        kernel_rows[0][0] = kernel
        if kernel in tuned_sigma:
            kernel_rows[0][-1] = f"{tuned_sigma[kernel]:.3g}"
        rows += kernel_rows
        if any(counts := [scores.unreached for scores in scores_by_sigma.values()]):
            rows.append(["", "unreached", *map("{:,}".format, counts), ""])
    return format_columns(rows, "<<>")
