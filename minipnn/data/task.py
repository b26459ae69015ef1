"""Classification or regression. It is inferred here, unless the table reader has declared it."""

from collections import Counter
from contextlib import suppress
from typing import Any

from minipnn.data import checks
from minipnn.data.table_rows import NamedLabels


def is_regression_task(y: object, model: Any = None) -> bool:
    """Return whether y holds regression targets.

    The model's declared type comes first, then the result of `read_table`, and last the values.

    >>> [is_regression_task(y) for y in ([3, 5, 8, 13], [0.5, 0.5, 1.5, 1.5], [0, 0, 1, 1])]
    [True, True, False]
    """
    if estimator_type := get_estimator_type(model):
        return estimator_type == "regressor"
    if isinstance(y, NamedLabels):
        return y.is_regression
    targets = checks.validate_column(y, len(checks.convert_to_list(y, "y")), "y")
    if not all(isinstance(target, int | float) for target in targets):
        return False
    counts = Counter(targets).values()
    max_class_count = min(checks.MAX_NUMERIC_CATEGORIES, len(targets) / 2)
    is_sparse = 1 in counts and len(counts) > max_class_count
    return is_sparse or any(target % 1 for target in targets)


def get_estimator_type(model: Any) -> str | None:
    """Return "classifier" or "regressor" if the model declares it as scikit-learn's do."""
    if hasattr(model, "predict_proba"):
        return "classifier"
    estimator_type = getattr(model, "_estimator_type", None)
    with suppress(AttributeError):
        estimator_type = estimator_type or model.__sklearn_tags__().estimator_type
    return estimator_type
