"""`minipnn evaluate`: the default report."""

from itertools import compress
from typing import Any

from minipnn import Comparison, Table
from minipnn.cli import outputs, report
from minipnn.cli.experiments import Experiment
from minipnn.cli.sources import Source, format_options, select_options
from minipnn.cli.terminal import print_json, print_lines, show_progress
from minipnn.evaluation import display
from minipnn.evaluation.folds import run_validators
from minipnn.evaluation.scores import Scores, compute_coverage, count_unreached
from minipnn.evaluation.validation import make_comparison
from minipnn.formatting import format_columns
from minipnn.kernels import format_kernel_name
from minipnn.uncertainty.intervals import DEFAULT_LEVEL

MAX_SIGMA_ROWS = 8  # With more, the report does not fit on one screen.
LOW_RECALL_THRESHOLD = 0.5  # Below this, the report suggests other priors or losses.
SHUFFLED_SCORE_NOTE = (
    "The first scores are the cautious ones: they hold out contiguous blocks, so they estimate "
    "performance on a new subject, period or range. The shuffled score estimates it on new rows "
    "from the subjects, periods and ranges in this table."
)


def run_command(
    source: Source, jobs: int | None, plot_path: str | None, as_json: bool, output_path: str | None
) -> None:
    """Score the three classifiers, or the GRNN, on held-out rows, and print the report."""
    outputs.check_output_path(output_path, *source.input_paths)
    plots = outputs.import_plots(plot_path, *source.input_paths)
    table = source.read_table()
    model_name = source.get_model_name(table)
    model = source.make_model("grnn" if table.quantity else "blend")
    experiment = Experiment(source, table, model)
    validator = experiment.validator
    validator.interval_level = DEFAULT_LEVEL if table.quantity else None
    kernel_model = getattr(model, "pnn", model)
    shuffled = experiment.make_shuffled_validator(kernel_model)
    pairs = [(validator, model), (shuffled, kernel_model)] if shuffled else [(validator, model)]
    with show_progress("Folds") as update_progress:
        fold_result, *shuffled_results = run_validators(pairs, jobs, update_progress)
    comparison = make_comparison(validator, fold_result)
    predictions = fold_result.predictions_by_model[model_name]
    results = {
        "copies": comparison.copies,
        "baseline": comparison.baseline,
        "kernel": format_kernel_name(source.model_options.get("kernel", "gaussian")),
        "sigma": dict(zip(table.features, comparison.sigma)),
        "in_ranks": list(compress(table.features, fold_result.is_rank_transformed)),
        "models": comparison.scores,
        "unreached": count_unreached(
            fold_result.predictions_by_model["grnn" if table.quantity else "pnn"]
        ),
        "shuffled": shuffled and shuffled.score(shuffled_results[0].predictions),
        "shuffled_rows": shuffled and len(shuffled.scored_rows),
    }
    has_intervals = all(prediction.interval for prediction in predictions.values())
    if table.quantity:
        coverage = compute_coverage(validator.scored_rows, predictions) if has_intervals else None
        results["coverage"] = coverage
    if univariate := experiment.evaluate_univariate():
        results["univariate"] = univariate

    if output_path:  # Write before printing, because a broken pipe ends the command.
        folds = [] if experiment.test_path else validator.test_indices
        fold_by_row: dict[int, object] = {
            index: fold_number for fold_number, fold in enumerate(folds, start=1) for index in fold
        }
        source_predictions = {
            experiment.source_indices[index]: prediction
            for index, prediction in predictions.items()
        }
        outputs.write_predictions(
            experiment.source_cells,
            source_predictions,
            validator.classes or [],
            output_path,
            {"fold": fold_by_row} if folds else {},
        )
    if as_json:
        print_json(experiment.get_metadata() | results)
    else:
        print_lines(format_evaluation(experiment, comparison, results))
    if plots and table.quantity:
        y_true = [validator.data.targets[index] for index in predictions]
        y_pred = [prediction.value for prediction in predictions.values()]
        intervals = [result.interval for result in predictions.values()] if has_intervals else None
        plots.save(plots.predicted(y_true, y_pred, table.label, intervals=intervals), plot_path)
    elif plots:
        plots.save(plots.confusion(comparison.scores[model_name]), plot_path)


def format_evaluation(
    experiment: Experiment, comparison: Comparison, results: dict[str, Any]
) -> list[str]:
    """Return the report of `minipnn evaluate`. `results` has the fields that --json prints."""
    source, table = experiment.source, experiment.table
    model_name = source.get_model_name(table)
    scores = comparison.scores[model_name]
    if results["shuffled"]:  # for comparison with the scores on contiguous blocks
        title = "GRNN, shuffled" if table.quantity else "PNN, shuffled"
        comparison = comparison._replace(scores=comparison.scores | {title: results["shuffled"]})
    lines = [*report.format_table_summary(source, table), *report.format_method(experiment), ""]
    lines += repr(comparison).split("\n")
    if results["shuffled"]:
        note = SHUFFLED_SCORE_NOTE
        if results["shuffled_rows"] < len(table.y):
            note += f" It comes from one split, and a sample of {results['shuffled_rows']:,} rows."
        lines += report.format_paragraph("Note", note)
    if results.get("coverage") is not None:
        coverage = f"{results['coverage']:.1%} of the held-out targets"
        lines.append(f"The {DEFAULT_LEVEL:.0%} prediction intervals cover {coverage}.")
    lines += report.format_unreached_note(results["unreached"])
    if not table.quantity:
        lines += ["", *display.format_confusion_matrix(display.MODEL_TITLES[model_name], scores)]
    lines += ["", *format_sigmas(experiment, results)]
    if "univariate" in results:
        lines += [
            "",
            *format_univariate(comparison.scores["pnn"].accuracy, **results["univariate"]),
        ]
    return [*lines, "", f"Try next: {suggest_next_command(source, table, scores)}"]


def format_sigmas(experiment: Experiment, results: dict[str, Any]) -> list[str]:
    """Return each feature's σ, in column order: sorting would imply that σ measures importance."""
    options = experiment.source.model_options
    sigma_by_feature, rank_scaled_features = results["sigma"], results["in_ranks"]
    unit = "the features' original units" if "standardize" in options else "standard deviations"
    title = f"σ of the {results['kernel']} kernel, in {unit}"
    is_tuned = isinstance(options.get("sigma", "auto"), str)
    if is_tuned and len(experiment.validator.test_indices) > 1:
        title += ", median of the folds"
    if len(set(sigma_by_feature.values())) == 1 and not rank_scaled_features:
        return [f"{title}: {min(sigma_by_feature.values()):.3g}"]
    rows = [
        [name, f"{sigma:.3g}", "(rank-scaled)" if name in rank_scaled_features else ""]
        for name, sigma in sigma_by_feature.items()
    ]
    lines = [title, *format_columns(rows[:MAX_SIGMA_ROWS], "<><")]
    if omitted_rows := rows[MAX_SIGMA_ROWS:]:
        lines.append(f"  and {len(omitted_rows):,} more (--json lists all)")
    return lines


def format_univariate(
    pnn_accuracy: float, means: dict[str, float], variances: dict[str, float], accuracy: float
) -> list[str]:
    """Return univariate naive Bayes's accuracy, and its mean and variance for each class."""
    rows = [[label, f"{mean:.4g}", f"{variances[label]:.4g}"] for label, mean in means.items()]
    title = f"Univariate Gaussian naive Bayes: accuracy {accuracy:.1%} (PNN: {pnn_accuracy:.1%})"
    return [title, *format_columns([["", "mean", "variance"], *rows], "<>")]


def suggest_next_command(source: Source, table: Table, scores: Any) -> str:
    """Return a command that increases a low recall or, if none is low, that explains a row."""
    path = "TABLE.csv" if source.path == "-" else source.path
    options = source.format_options | source.column_options
    if table.quantity or (label := find_low_recall_class(scores)) is None:
        if table.quantity:
            options |= select_options(source.model_options, "model")
        return report.format_command(
            "explain", path, path, "--row", str(len(table.y)), *format_options(options)
        )
    options |= select_options(source.scoring_options, "test") | source.model_options
    is_minority_class = table.y.count(label) < len(table.y) / len(scores.classes)
    if is_minority_class and "priors" not in options:
        options["priors"] = "equal"
    else:
        losses = options.get("losses", {})
        options["losses"] = losses | {label: 2 * losses.get(label, 1)}
    return report.format_command(path, *format_options(options))


def find_low_recall_class(scores: Scores) -> Any:
    """Return the class with the lowest recall if that is below LOW_RECALL_THRESHOLD, else None."""
    has_scored_rows = map(any, scores.confusion)
    recall, label = min(compress(zip(scores.recall, scores.classes), has_scored_rows))
    return label if recall < LOW_RECALL_THRESHOLD else None
