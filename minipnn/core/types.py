"""The types that the core uses.

A *row* holds one value for each *feature*, as measured. The input layer turns it into a *point*, a
list of coordinates. A *pattern* is the point of a training row, and a *label* names the row's
class. A missing value is None.
"""

from collections.abc import Mapping, Sequence
from typing import Any

type Label = Any  # any hashable, sortable value
type Value = Any  # a float or a str, depending on the feature, or None if missing
type Row = Sequence[Value]
type Point = Sequence[float | None]  # None is a missing coordinate
type Pattern = tuple[float, ...]
type Priors = str | Mapping[Label, float]  # "empirical", "equal", or a weight for each class


class Immutable:
    """The base of the layers and encoders, whose attributes can be assigned only once."""

    def __setattr__(self, name: str, value: object) -> None:
        if hasattr(self, name):
            raise AttributeError(
                f"{type(self).__name__}.{name} is read-only. "
                "Construct a new layer, and put it in the network with dataclasses.replace."
            )
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        setattr(self, name, getattr(self, name))  # raises the same error
