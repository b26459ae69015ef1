"""Validation of single values and flat lists, with errors that name the invalid value."""

import re
from collections.abc import Collection, Iterable, Mapping, Set
from math import fabs, inf
from typing import Any

from minipnn.core.types import Label, Priors

MAX_MAGNITUDE = 1e150  # the square of a larger number can overflow
MIN_RANGE = 1e-150  # the square of a smaller difference can underflow to 0
MAX_CELLS = 20_000_000  # at up to 100 bytes per cell, what fits in a laptop's memory
MAX_NUMERIC_CATEGORIES = 20  # more distinct numbers than this are measurements
NUMBER_PATTERN = re.compile(r"\s*+[-+]?(\d++\.?\d*+|\.\d++)([eE][-+]?\d++)?\s*+")


def convert_to_list(values: Any, name: str) -> list[Any]:
    """Return `values` as a list. Strings, mappings and sets are iterable, but are rejected."""
    if hasattr(values, "__array__"):
        values = (values if hasattr(values, "tolist") else values.__array__()).tolist()
    if isinstance(values, list | tuple):
        return list(values)
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list; got {values!r:.60}.")
    return list(values)


def is_frame(values: object) -> bool:
    """Return whether `values` is a table with `columns`, and not a row with a field so named."""
    is_declared = hasattr(type(values), "columns") or "columns" in getattr(values, "__dict__", ())
    return is_declared and not isinstance(values, tuple)


def is_missing(value: object) -> bool:
    """Return whether `value` is None, NaN, or pandas' NA, which has no truth value."""
    if value is None or type(value).__name__ == "NAType":
        return True
    return not isinstance(value, Iterable) and bool(value != value)


def validate_number(value: Any, name: str) -> float:
    """Return `value` as a finite float."""
    try:
        if fabs(value) <= MAX_MAGNITUDE:  # unlike float(), fabs() rejects strings
            return float(value)
    except OverflowError:
        pass
    except TypeError, ValueError:
        raise TypeError(f"{name} must be a number; got {value!r:.60}.") from None
    raise ValueError(f"{name} must be a finite number within ±{MAX_MAGNITUDE}; got {value!r:.60}.")


def validate_numbers(values: object, name: str) -> list[float]:
    """Return `values` as a flat list of finite floats."""
    return [
        x
        if type(x) is float and abs(x) <= MAX_MAGNITUDE
        else validate_number(x, f"{name}[{index}]")
        for index, x in enumerate(convert_to_list(values, name))
    ]


def validate_range(values: Collection[float], name: str) -> tuple[float, float]:
    """Return the minimum and the maximum, which must be equal or far enough apart to square."""
    minimum, maximum = min(values), max(values)
    if 0 < maximum - minimum < MIN_RANGE:
        raise ValueError(f"{name} varies by less than {MIN_RANGE}. Use a smaller unit.")
    return minimum, maximum


def validate_positive(value: object, name: str, *, or_zero: bool = False) -> float:
    """Return `value` as a finite float that is above 0, or with `or_zero` at least 0."""
    number = validate_number(value, name)
    if number < 0 or (number == 0 and not or_zero):
        raise ValueError(f"{name} must be {'at least' if or_zero else 'above'} 0; got {value!r}.")
    return number


def validate_integer(value: Any, name: str, minimum: float = -inf) -> int:
    """Return `value`, which may be a NumPy integer, as an int."""
    if not hasattr(value, "__index__") or value < minimum:
        bound = f" of at least {minimum}" if minimum > -inf else ""
        raise ValueError(f"{name} must be an integer{bound}; got {value!r}.")
    return int(value)


def check_cell_limit(
    row_count: int, column_count: int, advice: str = "Use fewer rows or columns."
) -> None:
    """Reject a table that would not fit in memory, before it is allocated."""
    if row_count * column_count > MAX_CELLS:
        size = f"{row_count:,} rows of {column_count:,} values"
        raise ValueError(f"{size} exceed the limit of {MAX_CELLS:,} cells. {advice}")


def validate_column(values: Any, row_count: int, name: str) -> list[Any]:
    """Return a list of `row_count` values, from a sequence or a table with one column."""
    if is_frame(values) and len(values.columns) != 1:
        raise TypeError(f"{name} is a data frame. Pass one column of it, as in frame[name].")
    column = convert_to_list(values, name)
    if all(type(row) is list and len(row) == 1 for row in column):
        column = [value for (value,) in column]
    if len(column) != row_count:
        raise ValueError(f"X has {row_count} rows, but {name} has {len(column)} values.")
    if not column:
        raise ValueError("X has no rows.")
    return column


def validate_labels(y: object, row_count: int) -> list[Label]:
    """Return `row_count` class labels, all present and mutually comparable."""
    labels, classes = validate_column(y, row_count, "y"), set()
    for index, label in enumerate(labels):
        try:
            if label not in classes:
                if is_missing(label) or label in ("", inf, -inf):
                    raise ValueError(f"y[{index}] cannot be missing or infinite; got {label!r}.")
                sorted([label, labels[0]])
                classes.add(label)
        except TypeError:
            raise TypeError(
                f"y[{index}] is {label!r:.60}, but labels must be single values that sort "
                "together, such as all strings or all integers."
            ) from None
    fractions = {label for label in classes if isinstance(label, float) and label % 1}
    if len(fractions) > max(MAX_NUMERIC_CATEGORIES, row_count / 4):
        raise ValueError(
            f"y holds continuous values, such as {min(fractions)}, not classes. "
            "For regression, use minipnn.GRNN."
        )
    return labels


def validate_targets(y: object, row_count: int) -> list[float]:
    """Return `row_count` regression targets."""
    targets = validate_numbers(validate_column(y, row_count, "y"), "y")
    validate_range(targets, "y")
    return targets


def validate_sample_weights(sample_weight: object, row_count: int) -> list[float]:
    """Return `row_count` non-negative weights. None gives equal weights."""
    if sample_weight is None:
        return [1.0] * row_count
    column = validate_column(sample_weight, row_count, "sample_weight")
    weights = validate_numbers(column, "sample_weight")
    if min(weights) < 0 or not any(weights):
        raise ValueError(f"sample_weight must be non-negative and not all 0; got {min(weights)}.")
    return weights


def validate_class_weights(
    weights: object, classes: Collection[Label], name: str, *, or_zero: bool = False
) -> dict[Label, float]:
    """Return a mapping from some or all of `classes` to positive numbers."""
    if not isinstance(weights, Mapping):
        raise TypeError(f"{name} must map each class to a number; got {weights!r}.")
    for label in weights:
        if label not in classes:
            raise ValueError(
                f"{name} names {label!r}, which is not among the classes {sorted(classes)}."
            )
    return {
        label: validate_positive(weight, f"{name}[{label!r}]", or_zero=or_zero)
        for label, weight in weights.items()
    }


def validate_priors(priors: object, classes: Collection[Label]) -> Priors:
    """Return "empirical", "equal", or a weight for every class. A weight of 0 excludes a class."""
    if isinstance(priors, str):
        if priors not in ("empirical", "equal"):
            raise ValueError(f'priors must be "empirical", "equal" or a mapping; got {priors!r}.')
        return priors
    weights = validate_class_weights(priors, classes, "priors", or_zero=True)
    if missing_classes := [label for label in classes if label not in weights]:
        raise ValueError(f"priors gives no weight to the class {missing_classes[0]!r}.")
    if not any(weights.values()):
        raise ValueError("priors must give some class a weight above 0.")
    return weights


def validate_decision_rule(
    labels: Iterable[Label], priors: object, losses: object
) -> tuple[Priors, dict[Label, float]]:
    """Return the priors and the losses of an output layer for the classes in `labels`."""
    classes = dict.fromkeys(labels)
    losses = {} if losses is None else losses
    return validate_priors(priors, classes), validate_class_weights(losses, classes, "losses")
