"""Predictions from any model, through its public methods, so that overrides are what is scored.

A model is any object with scikit-learn's `fit` and `predict`, and optionally `predict_proba`.
"""

from types import MethodType
from typing import Any, NamedTuple

from minipnn.blend import Blend
from minipnn.core import Firing, InputLayer, PatternLayer, Verdict
from minipnn.core.types import Label, Row
from minipnn.data import checks
from minipnn.models import GRNN, PNN, Classifier, NaiveBayes
from minipnn.uncertainty.intervals import IntervalCalibration, compute_local_estimate


class Prediction(NamedTuple):
    """A model's output for one row.

    Attributes:
        value: The predicted label or regression target.
        probabilities: Keyed by label, because a fold's training rows may lack a class. Empty if
            the model gives none.
        reached: False if the row is outside the kernel's support around every pattern.
        novelty: Its novelty score, if that was computed.
        deviation: The local standard deviation of a GRNN's targets, if that was computed.
        interval: The prediction interval that follows from it.
    """

    value: Label
    probabilities: dict[Label, float]
    reached: bool = True
    novelty: float | None = None
    deviation: float = 0.0
    interval: tuple[float, float] | None = None


def is_builtin_method(model: object, name: str) -> bool:
    """Return whether `model.<name>` is a built-in classifier's method, bound to `model`.

    Bound methods are equal only if both the function and the instance are the same. Attributes
    such as `__module__` prove nothing, because `functools.wraps` copies them.
    """
    return getattr(model, name, None) in [
        MethodType(getattr(model_type, name), model) for model_type in (PNN, NaiveBayes, Blend)
    ]


def get_classes(model: Any, train_classes: list[Label]) -> list[Label]:
    """Return the labels in the order of the model's probabilities, by default `train_classes`."""
    try:
        classes = model.classes_
    except AttributeError, ValueError:  # Custom summation and output layers store no labels.
        return train_classes
    return checks.convert_to_list(classes, "classes_")


def predict_rows(model: Any, X: Any, train_classes: list[Label] | None) -> list[Prediction]:
    """Return the fitted model's prediction for each row. `train_classes` is None for regression."""
    if type(model) is GRNN:
        return predict_with_deviations(model, model.schema_.validate_rows(X))
    if train_classes is None:
        return [Prediction(y, {}) for y in checks.validate_targets(model.predict(X), len(X))]

    # A minipnn classifier gives labels and probabilities in one pass, unless a custom output layer
    # returns something other than a Verdict.
    verdicts: list[Any] = model.verdicts(X) if is_fitted_instance(model, Classifier) else [None]
    has_verdicts = isinstance(verdicts[0], Verdict)
    predictions = (
        convert_verdicts(verdicts, get_classes(model, train_classes))
        if has_verdicts
        else [Prediction(None, {})] * len(X)
    )
    if not (has_verdicts and is_builtin_method(model, "predict")):
        labels = checks.validate_column(model.predict(X), len(X), "predict(X)")
        predictions = [
            prediction._replace(value=label) for prediction, label in zip(predictions, labels)
        ]
    if hasattr(model, "predict_proba") and not is_builtin_method(model, "predict_proba"):
        classes = get_classes(model, train_classes)
        probability_rows = checks.convert_to_list(model.predict_proba(X), "predict_proba(X)")
        predictions = [
            prediction._replace(probabilities=dict(zip(classes, probabilities)))
            for prediction, probabilities in zip(predictions, probability_rows)
        ]
    return predictions


def is_fitted_instance(model: object, model_type: Any) -> bool:
    """Return whether `model` is a `model_type` that a built-in `fit` has initialized."""
    return isinstance(model, model_type) and hasattr(model, "schema_")


def predict_with_deviations(model: Any, rows: list[Row]) -> list[Prediction]:
    """Return a plain GRNN's predictions for validated rows, from one pass through its layers."""
    network = model.network_
    return [convert_firing(model, network.patterns(network.inputs(row))) for row in rows]


def convert_firing(model: Any, firing: Firing) -> Prediction:
    """Return a GRNN's prediction for `firing`, with its local deviation."""
    value, deviation = compute_local_estimate(model, firing)
    return Prediction(value, {}, firing.reached, deviation=deviation)


def add_interval(prediction: Prediction, calibration: IntervalCalibration) -> Prediction:
    """Return a GRNN's prediction with its interval."""
    return prediction._replace(interval=calibration(prediction.value, prediction.deviation))


def convert_verdicts(verdicts: list[Verdict], classes: list[Label]) -> list[Prediction]:
    """Return `verdicts` as predictions, with the probabilities keyed by `classes`."""
    return [
        Prediction(verdict.label, dict(zip(classes, verdict.probabilities)), verdict.reached)
        for verdict in verdicts
    ]


def predict_by_model(
    model: Any, X: Any, train_classes: list[Label] | None
) -> dict[str, list[Prediction]]:
    """Return predictions by model name: a blend's PNN and naive Bayes, then the model itself."""
    if not (train_classes and is_fitted_instance(model, Blend)):
        return {type(model).__name__.lower(): predict_rows(model, X, train_classes)}
    predictions_by_model = {
        name: convert_verdicts(verdicts, get_classes(model, train_classes))
        for name, verdicts in model.side_by_side(X).items()
    }
    if type(model) is not Blend:
        predictions_by_model["blend"] = predict_rows(model, X, train_classes)
    return predictions_by_model


def get_kernel_model(model: Any) -> Any:
    """Return the fitted PNN or GRNN that `model` is or contains, or None.

    A network with a custom input or pattern layer also gives None, because it has no `sigma_`.
    """
    kernel_model = getattr(model, "pnn_", model)
    if (
        is_fitted_instance(kernel_model, PNN | GRNN)
        and type(kernel_model.network_.inputs) is InputLayer
        and type(kernel_model.network_.patterns) is PatternLayer
    ):
        return kernel_model
    return None


def count_neurons(model: Any) -> int:
    """Return the number of pattern neurons, which is the number of distances per prediction."""
    kernel_model = get_kernel_model(model)
    return len(kernel_model.network_.patterns.scaled_patterns) if kernel_model else 0
