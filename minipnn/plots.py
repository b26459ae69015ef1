"""Plots of kernels, densities, decision regions and scores. Only this module needs matplotlib.

Each plotting function draws on `ax`, or on a new figure if `ax` is None, and returns the axes.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from io import BytesIO
from itertools import batched, cycle
from math import exp
from typing import Any

from minipnn.data import checks, make_dataset
from minipnn.data.containers import as_array, is_array
from minipnn.evaluation.scores import Scores
from minipnn.evaluation.sweeps import Cell
from minipnn.files import FilePath, write_atomically
from minipnn.formatting import escape_controls
from minipnn.kernels import BUILT_IN, Kernel, format_kernel_name
from minipnn.models import ParzenWindow, UnivariateGaussianNB

try:
    from matplotlib import colormaps, pyplot
    from matplotlib.axes import Axes
except ImportError as error:
    raise ImportError(
        "Plots require matplotlib. Run pip install matplotlib, "
        'or pip install ".[plot]" in a clone of minipnn.'
    ) from error

CURVE_POINT_COUNT = 400
MAX_ANNOTATED_CLASSES = 15  # With more, the counts do not fit in a confusion matrix's cells.
METRIC_TITLES = {"f1_weighted": "weighted F1", "r2": "R²", "rmse": "RMSE", "mae": "MAE"}
MARKERS = "os^Dv<>ph*"  # Series differ by marker as well as by color, for accessibility.


def kernels(names: Iterable[str | Kernel] = tuple(BUILT_IN), ax: Axes | None = None) -> Axes:
    """Plot each kernel as a one-dimensional density: its profile K over its volume V, at σ = 1.

    Args:
        names: Kernels, or their names.
        ax: The axes to draw on, or None for a new figure.

    Returns:
        The axes.
    """
    ax = prepare_axes(ax, "distance u, in σ", "density, K(u) / V")
    grid, kernel_list = make_grid(-3, 3), list(names)
    lines = [
        ax.plot(grid, ParzenWindow(kernel, 1).fit([0]).density(grid))[0] for kernel in kernel_list
    ]
    return add_legend(ax, lines, map(format_kernel_name, kernel_list))


def density(
    x: object,
    kernel: str | Kernel = "gaussian",
    sigmas: Sequence[float | str] = ("silverman",),
    ax: Axes | None = None,
) -> Axes:
    """Plot a histogram of `x`, and its Parzen density estimate at each of `sigmas`.

    Args:
        x: A one-dimensional sequence of numbers.
        kernel: A kernel, or its name.
        sigmas: The bandwidth of each curve: a number, or the name of a `ParzenWindow` rule.
        ax: The axes to draw on, or None for a new figure.

    Returns:
        The axes.
    """
    estimators = [ParzenWindow(kernel, sigma).fit(x) for sigma in sigmas]
    values = checks.validate_numbers(x, "x")
    ax = prepare_axes(ax, "", "density")
    grid = make_grid(*compute_padded_range(values, 0.25))
    ax.hist(values, bins="auto", density=True, color="0.85", edgecolor="white")
    lines = [
        ax.plot(grid, estimator.density(grid), color=f"C{index}")[0]
        for index, estimator in enumerate(estimators)
    ]
    return add_legend(ax, lines, [f"σ = {estimator.sigma_:.2g}" for estimator in estimators])


def naive_bayes(
    model: UnivariateGaussianNB, curve: str = "posterior", ax: Axes | None = None
) -> Axes:
    """Plot each class's posterior or likelihood, to four standard deviations from the means.

    Args:
        model: A fitted model.
        curve: "posterior" or "likelihood".
        ax: The axes to draw on, or None for a new figure.

    Returns:
        The axes.
    """
    if curve not in ("posterior", "likelihood"):
        raise ValueError(f'curve must be "posterior" or "likelihood"; got {curve!r}.')
    bounds = [
        mean + z_score * deviation
        for mean, deviation in zip(model.means_, model.deviations_)
        for z_score in (-4, 4)
    ]
    ax = prepare_axes(ax, "x", curve)
    grid = make_grid(min(bounds), max(bounds))
    if curve == "posterior":
        y_values = model.posterior(grid)
    else:
        y_values = [list(map(exp, row)) for row in model.log_likelihood(grid)]
    return add_legend(ax, ax.plot(grid, y_values), model.classes_)


def sweep(cells: Sequence[Cell], score: str | None = None, ax: Axes | None = None) -> Axes:
    """Plot one metric against σ, with a line for each kernel.

    Args:
        cells: The result of `minipnn.sweep`.
        score: A scalar attribute of their scores, such as "auc" or "rmse". None is accuracy or R².
        ax: The axes to draw on, or None for a new figure.

    Returns:
        The axes.
    """
    score = score or cells[0].scores._fields[0]
    ax = prepare_axes(ax, "σ", METRIC_TITLES.get(score, score.replace("_", " ")))
    is_numeric = not any(isinstance(cell.sigma, str) for cell in cells)
    cells_by_kernel: dict[str, list[Cell]] = {cell.kernel: [] for cell in cells}
    for cell in sorted(cells, key=lambda cell: cell.sigma) if is_numeric else cells:
        cells_by_kernel[cell.kernel].append(cell)
    lines = []
    for index, (kernel_cells, marker) in enumerate(zip(cells_by_kernel.values(), cycle(MARKERS))):
        sigmas = [cell.sigma if is_numeric else str(cell.sigma) for cell in kernel_cells]
        scores = [getattr(cell.scores, score) for cell in kernel_cells]
        # Kernels often tie, so the marker size decreases to keep overlapping markers visible.
        lines += ax.plot(
            sigmas, scores, marker=marker, markersize=max(11 - 2 * index, 3), alpha=0.8
        )
    return add_legend(ax, lines, cells_by_kernel)


def sweep_pair(cells: Sequence[Cell]) -> Axes:
    """Plot accuracy and F1, or R² and RMSE, on a new figure, as `minipnn sweep --plot` does.

    Args:
        cells: The result of `minipnn.sweep`.

    Returns:
        The axes of the left plot.
    """
    _, (left_ax, right_ax) = pyplot.subplots(1, 2, figsize=(10, 4), layout="constrained")
    sweep(cells, "f1_weighted" if isinstance(cells[0].scores, Scores) else "rmse", right_ax)
    return sweep(cells, ax=left_ax)


def regions(model: Any, X: Any, y: object, resolution: int = 80, ax: Axes | None = None) -> Axes:
    """Plot a classifier's decision regions, with a scatter plot of the rows of `X`.

    Args:
        model: A fitted classifier of exactly two numeric features: minipnn's, scikit-learn's or
            your own. Its `predict` receives the same container type as `X`.
        X: The rows to plot, which also set the axis limits.
        y: Their labels.
        resolution: The number of grid points along each axis.
        ax: The axes to draw on, or None for a new figure.

    Returns:
        The axes.
    """
    schema = getattr(model, "schema_", None) or make_dataset(X, y).schema
    if (kinds := [column.kind for column in schema.columns]) != ["number", "number"]:
        raise ValueError(f"model must have exactly two numeric features; got {kinds}.")
    feature_names = [column.name for column in schema.columns]
    rows = schema.validate_rows(X)
    y_true = checks.validate_labels(y, len(rows))
    samples = [(row, label) for row, label in zip(rows, y_true) if None not in row]

    x_grid, y_grid = (
        make_grid(*compute_padded_range([row[axis] for row, _ in samples], 0.08), resolution)
        for axis in (0, 1)
    )
    points = [[x_value, y_value] for y_value in y_grid for x_value in x_grid]
    predictions = model.predict(convert_to_container(points, X, feature_names))
    y_pred = checks.convert_to_list(predictions, "predict(X)")

    classes = sorted({*getattr(model, "classes_", y_pred), *(label for _, label in samples)})
    palette = colormaps["tab10" if len(classes) <= 10 else "tab20"]
    color_by_label = {label: palette(index % palette.N) for index, label in enumerate(classes)}
    pixels = list(batched([color_by_label[label] for label in y_pred], resolution, strict=False))
    extent = x_grid[0], x_grid[-1], y_grid[0], y_grid[-1]
    ax = prepare_axes(ax, *feature_names)
    ax.imshow(pixels, origin="lower", extent=extent, aspect="auto", alpha=0.25)

    scatter = partial(ax.scatter, s=16, edgecolors="white", linewidths=0.4)
    artists = []
    for label, marker in zip(classes, cycle(MARKERS)):
        class_rows = [row for row, true_label in samples if true_label == label]
        x_values, y_values = ([row[axis] for row in class_rows] for axis in (0, 1))
        artists.append(scatter(x_values, y_values, color=color_by_label[label], marker=marker))
    return add_legend(ax, artists, classes)


def convert_to_container(points: list[list[float]], X: Any, feature_names: list[str]) -> Any:
    """Return `points` in the same container type as `X`: a data frame, an array or a list."""
    if hasattr(X, "iloc"):
        column_by_name = {str(column): column for column in X.columns}
        return type(X)(points, columns=[column_by_name.get(name, name) for name in feature_names])
    return as_array(points, is_array(X))


def predicted(
    y: object,
    predictions: object,
    name: str = "y",
    ax: Axes | None = None,
    *,
    intervals: object = None,
) -> Axes:
    """Plot predicted against true regression targets. Exact predictions lie on the diagonal.

    Args:
        y: The true targets.
        predictions: The predicted targets of the same rows.
        name: The target's name, for the axis labels.
        ax: The axes to draw on, or None for a new figure.
        intervals: Each row's (lower, upper), from `GRNN.predict_interval`, to draw as a vertical
            line. One that covers its true target crosses the diagonal.

    Returns:
        The axes.
    """
    ax = prepare_axes(ax, f"true {name}", f"predicted {name}")
    y_true = checks.validate_numbers(y, "y")
    y_pred = checks.validate_targets(predictions, len(y_true))
    bounds = [min(y_true), max(y_true)]
    ax.plot(bounds, bounds, color="0.6")
    ax.scatter(y_true, y_pred, s=16, alpha=0.5, linewidths=0)
    if intervals is not None:
        pairs = checks.validate_column(intervals, len(y_true), "intervals")
        lower, upper = zip(*map(validate_interval, pairs))
        ax.vlines(y_true, lower, upper, alpha=0.3, linewidth=1)
    return ax


def validate_interval(interval: object) -> list[float]:
    """Return one row's lower and upper bound."""
    bounds = checks.validate_numbers(interval, "interval")
    if len(bounds) != 2 or bounds[0] > bounds[1]:
        raise ValueError(f"interval must be (lower, upper); got {interval!r:.60}.")
    return bounds


def confusion(scores: Scores, ax: Axes | None = None) -> Axes:
    """Plot the confusion matrix, annotated with its counts if there are at most 15 classes.

    Args:
        scores: The result of `cross_validate`.
        ax: The axes to draw on, or None for a new figure.

    Returns:
        The axes.
    """
    ax = prepare_axes(ax, "predicted", "true")
    ax.imshow(scores.confusion, cmap="Blues", vmin=0)
    class_count = len(scores.classes)
    tick_labels = [escape_mathtext(label) for label in scores.classes]
    ax.set_xticks(range(class_count), tick_labels, rotation=30, ha="right")
    ax.set_yticks(range(class_count), tick_labels)
    if class_count <= MAX_ANNOTATED_CLASSES:
        white_text_threshold = max(map(max, scores.confusion)) / 2
        for true_index, counts in enumerate(scores.confusion):
            for predicted_index, count in enumerate(counts):
                color = "white" if count > white_text_threshold else "black"
                ax.text(
                    predicted_index, true_index, str(count), ha="center", va="center", color=color
                )
    return ax


def save(ax: Axes, path: FilePath) -> None:
    """Write the figure that contains `ax` to `path`, and close the figure.

    Args:
        ax: Any axes of the figure.
        path: The output file. Its extension, such as .png, .svg or .pdf, sets the format.
    """
    figure: Any = ax.figure
    buffer = BytesIO()
    figure.savefig(buffer, format=str(path).rpartition(".")[2].lower(), dpi=150)
    pyplot.close(figure)
    write_atomically(path, buffer.getvalue())


def prepare_axes(ax: Axes | None, x_label: str, y_label: str) -> Axes:
    """Return `ax`, or new axes if it is None, with the axis labels set."""
    ax = ax or pyplot.subplots(figsize=(6, 4), layout="constrained")[1]
    ax.set(xlabel=escape_mathtext(x_label), ylabel=escape_mathtext(y_label))
    return ax


def add_legend(ax: Axes, artists: Sequence[Any], labels: Iterable[object]) -> Axes:
    """Add a legend with one of `labels` for each of `artists`, and return `ax`."""
    # matplotlib may hide a label that starts with "_", so start with placeholders.
    legend = ax.legend(artists, ["placeholder"] * len(artists), fontsize="small")
    for text, label in zip(legend.get_texts(), labels):
        text.set_text(escape_mathtext(label))
    return ax


def escape_mathtext(value: object) -> str:
    """Return `value` as text that matplotlib does not parse as a mathtext expression."""
    return escape_controls(value).replace("$", r"\$")


def make_grid(start: float, stop: float, point_count: int = CURVE_POINT_COUNT) -> list[float]:
    """Return `point_count` evenly spaced values from `start` to `stop`, inclusive."""
    return [start + (stop - start) * index / (point_count - 1) for index in range(point_count)]


def compute_padded_range(values: list[float], margin_fraction: float) -> tuple[float, float]:
    """Return the range of `values`, extended at each end by `margin_fraction` of its length."""
    margin = margin_fraction * (max(values) - min(values)) or 1.0
    return min(values) - margin, max(values) + margin
