"""Leave-one-out on a fitted network, for a bounded sample of its training rows."""

from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from math import inf
from random import Random
from typing import Any
from weakref import WeakKeyDictionary

from minipnn.core import PatternLayer
from minipnn.core.bayes import group_indices_by_label
from minipnn.core.types import Point

SAMPLE_SIZE = 500  # rows; they fix a 90th percentile to within 1.3 points (one standard error)


def cache_per_network[T](function: Callable[..., T]) -> Callable[..., T]:
    """Cache `function(model, *args)` for as long as the model's `network_` exists.

    A network is immutable, and is replaced whenever the training rows change.
    """
    caches: WeakKeyDictionary[object, dict[object, T]] = WeakKeyDictionary()

    @wraps(function)
    def call_cached(model: Any, *args: object) -> T:
        cache = caches.setdefault(model.network_, {})
        if args not in cache:
            cache[args] = function(model, *args)
        return cache[args]

    return call_cached


def sample_indices(row_count: int, sample_size: int = SAMPLE_SIZE) -> list[int]:
    """Return at most `sample_size` row indices in order, the same ones on every call."""
    return sorted(Random(0).sample(range(row_count), min(sample_size, row_count)))


def iterate_held_out_distances(
    layer: PatternLayer, groups: Sequence[int], points: dict[int, Point]
) -> Iterator[list[float]]:
    """Yield each training point's distances, which are infinite for the patterns of its group."""
    indices_by_group = group_indices_by_label(groups)
    for index, point in points.items():
        distances = layer.distances(point)
        for member in indices_by_group[groups[index]]:
            distances[member] = inf
        yield distances
