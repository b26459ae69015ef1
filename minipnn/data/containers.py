"""Conversion from and to lists, arrays and data frames, without importing any of their libraries.

Values that have names are matched by name: a frame, a record array, or a row that is a dictionary,
a named tuple, a record or a series.
"""

import sys
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

from minipnn.core.types import Label, Row
from minipnn.data.checks import convert_to_list, is_frame, is_missing
from minipnn.data.table_rows import NamedLabels, NamedRows

CATEGORICAL_TYPE_NAMES = ("category", "dictionary", "Categorical", "Enum")  # pandas, Arrow, polars


class Category(str):
    """A string that names a category, even if it looks like a number."""

    __slots__ = ()


class ClassList(list[Label]):
    """A list of labels that scikit-learn's scorers can compare elementwise, like an array."""

    def __eq__(self, other: object) -> Any:
        is_scalar = not hasattr(other, "__len__") or isinstance(other, str)
        if is_scalar and other in self:
            return [label == other for label in self]
        return list(self) == other

    def __ne__(self, other: object) -> Any:
        equal = self == other
        return [not element for element in equal] if isinstance(equal, list) else not equal

    @property
    def shape(self) -> tuple[int]:
        """The length, as an array gives it."""
        return (len(self),)

    def tolist(self) -> list[Label]:
        """Return the labels as a plain list."""
        return list(self)


def is_array(values: object) -> bool:
    """Return whether `values` is an array or a data frame, so that NumPy is already imported."""
    return hasattr(values, "__array__") and "numpy" in sys.modules


def as_array(values: Sequence[object], use_array: bool, dtype: type | None = None) -> Any:
    """Return `values` as an array if `use_array` and NumPy is imported, and else unchanged."""
    numpy = sys.modules.get("numpy")
    return numpy.array(values, dtype) if use_array and numpy else values


def take_rows(values: Any, indices: list[int]) -> Any:
    """Return the rows of X, or the targets of y, at `indices`, in the same type of container."""
    if hasattr(type(values), "to_pylist"):  # pyarrow
        return values.take(indices)
    if is_array(values):
        return getattr(values, "iloc", values)[indices]
    subset: list[Any] = copy(values) if isinstance(values, NamedRows | NamedLabels) else []
    subset[:] = [values[index] for index in indices]
    return subset


def get_column_keys(frame: Any) -> Any:
    """Return the keys of a data frame's columns. In pyarrow, `columns` holds their values."""
    return frame.column_names if hasattr(type(frame), "column_names") else frame.columns


def get_names(container: Any) -> list[str] | None:
    """Return the names of a table's columns or of a row's values, or None if there are none."""
    keys = None
    if is_frame(container):
        keys = get_column_keys(container)
    elif hasattr(container, "keys"):
        keys = container.keys()
    elif hasattr(container, "_fields"):
        keys = container._fields
    elif hasattr(container, "dtype"):
        keys = container.dtype.names
    names = None if keys is None else [str(key) for key in keys]
    if names and len(set(names)) < len(names):
        raise ValueError(f"X has more than one column named {max(names, key=names.count)!r}.")
    return names


def get_column_indices(
    names: list[str], expected_names: Sequence[str], input_name: str
) -> list[int]:
    """Return the index in `names` of each of `expected_names`."""
    index_by_name = {name: index for index, name in enumerate(names)}
    if missing_names := [name for name in expected_names if name not in index_by_name]:
        raise ValueError(f"{input_name} is missing the model's columns {missing_names}.")
    return [index_by_name[name] for name in expected_names]


def unpack_table(X: Any) -> tuple[list[str] | None, Any]:
    """Return the column names of X or of its first row, and X as a frame or a list."""
    if hasattr(type(X), "toarray"):
        raise TypeError("X is a sparse matrix. Pass X.toarray().")
    if is_frame(X):
        return get_names(X), X
    is_record_array = getattr(getattr(X, "dtype", None), "names", None)
    rows = list(X) if is_record_array else convert_to_list(X, "X")
    return get_names(rows[0]) if rows else None, rows


def convert_to_rows(X: Any, expected_names: Sequence[str] | None) -> list[Row]:
    """Return X as a list of rows. Named values are selected in the order of `expected_names`."""
    names, X = unpack_table(X)
    if names is None or not is_frame(X):
        return [
            row if isinstance(row, list) else convert_row(row, expected_names, f"X[{index}]")
            for index, row in enumerate(X)
        ]
    expected_names = expected_names or names
    indices = get_column_indices(names, expected_names, "X")
    if isinstance(X, NamedRows):
        return X if names == expected_names else [[row[index] for index in indices] for row in X]
    return list(zip(*[convert_series(X[get_column_keys(X)[index]]) for index in indices]))


def convert_row(row: Any, expected_names: Sequence[str] | None, row_name: str) -> Row:
    """Return one row as a list."""
    if isinstance(row, float | int):
        hint = "Write [row] for one row, or [[x] for x in X] for one feature."
        raise TypeError(f"{row_name} must be a list; got {row!r:.60}. {hint}")
    if isinstance(row, Mapping) and not expected_names:
        raise TypeError(f"{row_name} has names, but the model was fitted without any. Give a list.")
    names = get_names(row)
    values = list(row.values()) if isinstance(row, Mapping) else convert_to_list(row, row_name)
    if names and expected_names:
        return [values[index] for index in get_column_indices(names, expected_names, row_name)]
    return values


def convert_series(series: Any) -> list[Any]:
    """Return a data frame's column as a list. Categorical values become `Category` strings."""
    is_arrow = hasattr(type(series), "to_pylist")
    values: list[Any] = series.to_pylist() if is_arrow else series.to_list()
    type_name = str(series.type if is_arrow else series.dtype)
    if not type_name.startswith(CATEGORICAL_TYPE_NAMES):
        return values
    # pandas converts 1 to 1.0 in a column with missing values, and both must be one category.
    values = [int(x) if isinstance(x, float) and x.is_integer() else x for x in values]
    return [None if is_missing(value) else Category(value) for value in values]
