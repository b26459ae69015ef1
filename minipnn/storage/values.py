"""Single values and lists, to and from JSON. A file's content is validated like any other input."""

from collections.abc import Mapping
from math import inf, isfinite, ulp
from typing import Any

from minipnn.core.types import Label
from minipnn.data import checks
from minipnn.data.containers import Category
from minipnn.kernels.registry import find_registered_name, get_kernel

type Json = dict[str, Any]
MIN_POSITIVE = ulp(0.0)


def require_condition(condition: bool, description: str) -> None:
    """Reject the file as damaged, with this description, unless `condition` is true."""
    if not condition:
        raise ValueError(f"it is damaged: {description}.")


def read_numbers(values: Any, count: int, name: str, minimum: float = -inf) -> list[float]:
    """Return exactly `count` finite numbers, none below `minimum`."""
    is_valid = isinstance(values, list) and all(isfinite(x) and x >= minimum for x in values)
    require_condition(is_valid and len(values) == count, f"{name} must be {count} numbers in range")
    return [float(x) for x in values]


def read_strings(values: Any) -> list[str]:
    """Return a list of strings."""
    is_valid = isinstance(values, list) and all(isinstance(value, str) for value in values)
    require_condition(is_valid, "a name is not a string")
    return list(values)


def validate_json_labels(values: object) -> list[Label]:
    """Return the labels, which must be of types that JSON preserves."""
    labels = [
        label.item() if hasattr(label, "item") else label
        for label in checks.convert_to_list(values, "labels")
    ]
    for label in labels:
        if type(label) not in (str, Category, int, float, bool):
            raise TypeError(f"The label {label!r} cannot be saved. Use text, numbers or booleans.")
    return checks.validate_labels(labels, len(labels))


def serialize_param(value: Any) -> Any:
    """Return a parameter for JSON: a mapping as pairs, so that keys keep their type; ∞ as null."""
    if isinstance(value, Mapping):
        return {"pairs": list(value.items())}
    if isinstance(value, str) or not hasattr(value, "__len__"):
        return value
    return [None if x == inf else x for x in value]


def deserialize_param(value: Any) -> Any:
    """Return the parameter that `serialize_param` was given."""
    if isinstance(value, dict):
        return dict(value["pairs"])
    return [inf if x is None else x for x in value] if isinstance(value, list) else value


def serialize_params(params: Json) -> Json:
    """Return parameters for JSON. A kernel is saved by its name, so it must be registered."""
    if "kernel" in params:
        kernel = get_kernel(params["kernel"])
        params = params | {"kernel": find_registered_name(kernel)}
        if params["kernel"] is None:
            raise ValueError(
                f"The kernel {kernel!r} has no registered name. Install it as a plugin."
            )
    return {name: serialize_param(value) for name, value in params.items()}


def deserialize_params(data: Json) -> Json:
    """Return the parameters that `serialize_params` was given."""
    return {name: deserialize_param(value) for name, value in data.items()}
