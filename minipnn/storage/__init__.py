"""Fitted models to and from JSON files. A file holds only data, so loading it runs no code.

This module has the file's header and limits. `models` serializes each model, using `components`
and `values`, and `migrations` converts the files of earlier releases.
"""

import json
import os
from typing import Any

from minipnn.data.checks import MAX_CELLS
from minipnn.files import FilePath, write_atomically
from minipnn.models.parameters import Parameters
from minipnn.storage.migrations import MIGRATIONS
from minipnn.storage.models import SERIALIZERS
from minipnn.storage.values import require_condition

FORMAT_VERSION = len(MIGRATIONS) + 1
MAX_BYTES = 30 * MAX_CELLS  # enough for every cell to be a number in full precision
MAX_VALUES = MAX_CELLS + MAX_CELLS // 100  # the cells, and the model's other parameters
MODEL_CLASSES = {model_class.__name__: model_class for model_class in SERIALIZERS}


def save(model: Parameters, path: FilePath) -> None:
    """Write a fitted model as JSON. The file of a PNN, a blend or a GRNN holds training rows.

    Args:
        model: A `PNN`, `NaiveBayes`, `Blend`, `GRNN` or `UnivariateGaussianNB`.
        path: The file to write. If writing fails, an existing file is unchanged.
    """
    name = type(model).__name__
    if type(model) not in SERIALIZERS:
        raise TypeError(f"Only {', '.join(MODEL_CLASSES)} can be saved; got a {name}.")
    serialize, _ = SERIALIZERS[type(model)]
    data = {"format": "minipnn", "version": FORMAT_VERSION, "model": name} | serialize(model)
    text = json.dumps(
        data, allow_nan=False, check_circular=False, separators=(",", ":"), default=convert_number
    )
    content = text.encode()
    check_size("The model", len(content), content)
    write_atomically(path, content + b"\n")


def convert_number(value: Any) -> object:
    """Return a NumPy scalar, or another kind of number, as one that `json` can write."""
    return value.item() if hasattr(value, "item") else float(value)


def check_size(name: str, byte_count: int, content: bytes = b"") -> None:
    """Reject JSON that would not fit in memory, before it is read or parsed."""
    value_count = content.count(b",") - content.count(b"],[")  # excluding each row's label
    if byte_count > MAX_BYTES or value_count > MAX_VALUES:
        raise ValueError(
            f"{name} exceeds the limits of a saved model: {MAX_CELLS:,} cells, and "
            f"{MAX_BYTES:,} bytes. Fit with fewer rows, or with neurons=N."
        )


def load(path: FilePath) -> Any:
    """Open a model that this or an earlier release saved.

    Args:
        path: The file that `save` wrote.

    Returns:
        The model, with the same probabilities, and labels of the same type.
    """
    data = read_json(path)
    if not isinstance(data, dict) or data.get("format") != "minipnn":
        raise ValueError(f"{path} is JSON, but not a saved minipnn model.")
    if data.get("version") not in range(1, FORMAT_VERSION + 1):
        raise ValueError(
            f"{path} has format version {data.get('version')!r}, but this minipnn reads versions "
            f"1 to {FORMAT_VERSION}. If the file is newer, upgrade minipnn."
        )
    try:
        name = data["model"]
        require_condition(name in MODEL_CLASSES, f"there is no model called {name!r}")
        for migrate in MIGRATIONS[int(data["version"]) - 1 :]:
            data = migrate(data | {"model": name})
        _, deserialize = SERIALIZERS[MODEL_CLASSES[name]]
        return deserialize(data)
    except KeyError as error:
        raise ValueError(f"{path} is damaged: the key {error} is missing.") from None
    except (ValueError, TypeError, AttributeError, IndexError, ArithmeticError) as error:
        raise ValueError(f"{path} cannot be loaded: {error}") from None


def read_json(path: FilePath) -> object:
    """Return the file's parsed JSON, which may contain neither NaN nor ∞."""
    byte_count = os.path.getsize(path)  # 0 for a pipe
    check_size(str(path), byte_count)
    with open(path, "rb") as file:
        content = file.read(byte_count or MAX_BYTES + 1)
    check_size(str(path), len(content), content)
    try:
        return json.loads(content, parse_constant=int)  # `int` rejects NaN and ∞
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not a saved model, or is truncated: {error}.") from None
