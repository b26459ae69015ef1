"""Classification and regression metrics, computed from predictions and true targets."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from math import fsum, hypot, log, nan, sqrt
from typing import Any, NamedTuple

from minipnn.core.types import Label
from minipnn.evaluation.accuracy_interval import ScoredRows, compute_accuracy_interval
from minipnn.evaluation.display import format_confusion_matrix, format_score_table, join_with_footer
from minipnn.evaluation.predictions import Prediction

MIN_PROBABILITY = 1e-15  # log loss clips probabilities to this, so that it stays finite
MAX_SAMPLING_ERROR = 0.05  # a metric to which sampling adds more standard error is reported as NaN

type Predictions = dict[int, Prediction]  # by row index


class ScoreFields(NamedTuple):
    """The items of a `Scores`. Its other attributes are not unpacked, compared or serialized."""

    accuracy: float
    interval: tuple[float, float]
    f1_weighted: float
    f1_macro: float
    log_loss: float
    classes: list[Label]
    confusion: list[list[int]]
    unreached: int
    precision: list[float]
    recall: list[float]
    auc: float


class Scores(ScoreFields):
    """A classifier's metrics on held-out rows.

    If only a sample was scored, `confusion` and `unreached` count the sampled rows, and the other
    metrics are weighted to represent the whole table. An unknown metric is NaN: a precision or F1
    for which the sample is too small, or the log loss and AUC of a model without probabilities.

    Attributes:
        accuracy: The fraction of rows classified correctly.
        interval: Its 95% confidence interval, adjusted for groups and overlapping training sets.
        f1_weighted: The mean of the classes' F1, weighted by their row counts.
        f1_macro: The unweighted mean of the classes' F1.
        log_loss: The mean of -log P(true class). Lower is better.
        classes: The labels, in the order of `confusion`, `precision` and `recall`.
        confusion: `confusion[t][p]` counts the rows of class t that were predicted as p.
        unreached: The number of rows outside the kernel's support around every pattern.
        precision: For each class, true positives / predicted rows, or 0 if there are none.
        recall: For each class, true positives / true rows, or 0 if there are none.
        auc: The area under the ROC curve. With over two classes, it is the one-vs-rest mean; with
            one, it is NaN.
        split: How the rows were held out, such as "5 folds, shuffled". This and `cost` are not
            items of the tuple.
        cost: Σ prior · loss · (1 - recall) over the classes, in a sweep of a model that sets priors
            or losses. Otherwise None.
    """

    split: str = ""
    cost: float | None = None

    def __repr__(self) -> str:
        lines = [*format_score_table({"": self}), "", *format_confusion_matrix("model", self)]
        return join_with_footer(lines, split=self.split)


class RegressionScoreFields(NamedTuple):
    """The items of a `RegressionScores`."""

    r2: float
    rmse: float
    mae: float


class RegressionScores(RegressionScoreFields):
    """A regressor's metrics on held-out rows.

    Attributes:
        r2: R² = 1 - Σ(y - prediction)² / Σ(y - mean)². Always predicting the mean scores 0.
        rmse: The root mean squared error, in the target's units.
        mae: The mean absolute error, in the target's units.
        split: How the rows were held out. This and `unreached` are not items of the tuple.
        unreached: The number of rows outside the kernel's support around every pattern.
    """

    split: str = ""
    unreached: int = 0

    def __repr__(self) -> str:
        return join_with_footer(format_score_table({"": self}), split=self.split)


def compute_scores(
    rows: ScoredRows, predictions: Predictions, classes: Any, cross_validated: bool
) -> Any:
    """Return the `Scores` of `predictions`, or their `RegressionScores` if `classes` is None."""
    if classes is None:
        return compute_regression_scores(rows, predictions)
    index_by_label = {label: index for index, label in enumerate(classes)}
    confusion = [[0] * len(classes) for _ in classes]
    # For each class, the total weight of its true positives, true rows and predicted rows.
    true_positives, true_totals, predicted_totals = ([0.0] * len(classes) for _ in range(3))
    for row_index, row in rows.items():
        true_index = index_by_label[row.target]
        predicted_index = index_by_label[predictions[row_index].value]
        confusion[true_index][predicted_index] += 1
        true_positives[true_index] += row.weight * (true_index == predicted_index)
        true_totals[true_index] += row.weight
        predicted_totals[predicted_index] += row.weight

    # F1, the harmonic mean of precision and recall, is 2 · true positives / (true + predicted).
    f1_denominators = [true + predicted for true, predicted in zip(true_totals, predicted_totals)]
    f1_scores = [
        divide_or_zero(2 * true_positive, denominator)
        for true_positive, denominator in zip(true_positives, f1_denominators)
    ]
    precisions = list(map(divide_or_zero, true_positives, predicted_totals))
    precision_errors = [
        precision * divide_or_zero(error, predicted_total)
        for precision, error, predicted_total in zip(
            precisions, estimate_false_positive_errors(rows, confusion), predicted_totals
        )
    ]
    has_probabilities = any(prediction.probabilities for prediction in predictions.values())
    return Scores(
        accuracy=fsum(true_positives) / fsum(true_totals),
        interval=compute_accuracy_interval(rows, mark_correct(rows, predictions), cross_validated),
        f1_weighted=compute_mean_f1(f1_scores, precision_errors, true_totals),
        f1_macro=compute_mean_f1(f1_scores, precision_errors, list(map(bool, f1_denominators))),
        log_loss=compute_log_loss(rows, predictions) if has_probabilities else nan,
        classes=classes,
        confusion=confusion,
        unreached=count_unreached(predictions),
        precision=[
            precision if error <= MAX_SAMPLING_ERROR else nan
            for precision, error in zip(precisions, precision_errors)
        ],
        recall=list(map(divide_or_zero, true_positives, true_totals)),
        auc=compute_auc(rows, predictions) if has_probabilities else nan,
    )


def compute_regression_scores(rows: ScoredRows, predictions: Predictions) -> RegressionScores:
    """Return R², RMSE and MAE. R² is NaN if the true targets are constant."""
    y_true, _, weights = zip(*rows.values())
    errors = [predictions[index].value - row.target for index, row in rows.items()]
    mse = compute_weighted_mean([error * error for error in errors], weights)
    mae = compute_weighted_mean(list(map(abs, errors)), weights)
    y_mean = compute_weighted_mean(y_true, weights)
    variance = compute_weighted_mean([(y - y_mean) ** 2 for y in y_true], weights)
    r2 = 1 - mse / variance if len(set(y_true)) > 1 else nan
    scores = RegressionScores(r2, sqrt(mse), mae)
    scores.unreached = count_unreached(predictions)
    return scores


def mark_correct(rows: ScoredRows, predictions: Predictions) -> list[bool]:
    """Return whether each row's predicted label equals its true label."""
    return [predictions[index].value == row.target for index, row in rows.items()]


def compute_coverage(rows: ScoredRows, predictions: Any) -> float:
    """Return the weighted fraction of the rows whose target is within their prediction interval."""
    intervals = [predictions[index].interval for index in rows]
    is_covered = [low <= row.target <= high for row, (low, high) in zip(rows.values(), intervals)]
    return compute_weighted_mean(is_covered, [row.weight for row in rows.values()])


def count_unreached(predictions: Predictions) -> int:
    """Return the number of rows outside the kernel's support around every pattern."""
    return sum(not prediction.reached for prediction in predictions.values())


def estimate_false_positive_errors(rows: ScoredRows, confusion: list[list[int]]) -> list[float]:
    """Return the standard error that sampling adds to each class's false positive count.

    If a sampled row represents up to w rows, then k false positives in the sample represent
    k·w ± √(k·w·(w - 1)) in the table. k is incremented, so that k = 0 has an error too.
    """
    max_weight = max(row.weight for row in rows.values())
    counts = [sum(column) - column[index] + 1 for index, column in enumerate(zip(*confusion))]
    return [sqrt(count * max_weight * (max_weight - 1)) for count in counts]


def compute_mean_f1(
    f1_scores: list[float], precision_errors: list[float], weights: Sequence[float]
) -> float:
    """Return the weighted mean F1, or NaN if its standard error exceeds MAX_SAMPLING_ERROR."""
    total_error = hypot(*[weight * error for weight, error in zip(weights, precision_errors)])
    if total_error / fsum(weights) > MAX_SAMPLING_ERROR:
        return nan
    return compute_weighted_mean(f1_scores, weights)


def divide_or_zero(numerator: float, denominator: float) -> float:
    """Return numerator / denominator, or 0 if `denominator` is 0."""
    return numerator / denominator if denominator else 0.0


def compute_weighted_mean(values: Sequence[float], weights: Sequence[float]) -> float:
    """Return Σ weight · value / Σ weight."""
    return fsum(weight * value for value, weight in zip(values, weights)) / fsum(weights)


def compute_log_loss(rows: ScoredRows, predictions: Predictions) -> float:
    """Return the weighted mean of log(1 / P(true class))."""
    probabilities = [
        predictions[index].probabilities.get(row.target, 0) for index, row in rows.items()
    ]
    return compute_weighted_mean(
        [log(1 / max(probability, MIN_PROBABILITY)) for probability in probabilities],
        [row.weight for row in rows.values()],
    )


def compute_auc(rows: ScoredRows, predictions: Predictions) -> float:
    """Return the ROC AUC of the second of two classes, or the one-vs-rest mean of more classes."""
    classes = sorted({row.target for row in rows.values()})
    positive_labels = classes if len(classes) > 2 else classes[1:]
    total = fsum(compute_class_auc(label, rows, predictions) for label in positive_labels)
    return total / len(positive_labels) if positive_labels else nan


def compute_class_auc(label: Label, rows: ScoredRows, predictions: Predictions) -> float:
    """Return the probability that a row of class `label` has a higher P(label) than another row.

    A tie counts as a half. The positives need no weights, because a class's rows have equal ones.
    """
    pairs = [(predictions[index].probabilities.get(label, 0), row) for index, row in rows.items()]
    positives = sorted(probability for probability, row in pairs if row.target == label)
    negatives = [(probability, row.weight) for probability, row in pairs if row.target != label]
    # For each negative row, the number of positive rows that it outranks.
    ranks = [
        (bisect_left(positives, probability) + bisect_right(positives, probability)) / 2
        for probability, _ in negatives
    ]
    return 1 - compute_weighted_mean(ranks, [weight for _, weight in negatives]) / len(positives)
