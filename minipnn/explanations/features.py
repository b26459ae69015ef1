"""One feature's part in a network: its encoding, and its contribution to each distance."""

from collections.abc import Iterable, Sequence
from itertools import islice
from math import dist
from typing import Any

from minipnn.core import InputLayer, PatternLayer
from minipnn.core.inputs import CategoryEncoder, Encoder, NumberEncoder
from minipnn.core.types import Point, Value
from minipnn.tuning.ranks import RankEncoder


def get_encoding(encoder: Encoder) -> str:
    """Return the name of the encoding that `encoder` applies."""
    if type(encoder) is NumberEncoder:
        return "identity" if (encoder.shift, encoder.unit) == (0, 1) else "standard"
    if isinstance(encoder, CategoryEncoder):
        return "category"
    if isinstance(encoder, RankEncoder):
        return "rank"
    return "custom" if encoder.center else "constant"


def decode_coordinates(encoder: Any, coordinates: list[float]) -> Value:
    """Return the number or the nearest category at `coordinates`, or None if that is unknown."""
    match get_encoding(encoder):
        case "identity" | "standard":
            return encoder.shift + encoder.unit * coordinates[0]
        case "rank":  # piecewise linear and increasing, so swapping its axes inverts it
            return RankEncoder(encoder.scores, encoder.knots)(*coordinates)[0]
        case "category":
            return min(encoder.vertices, key=lambda name: dist(encoder(name), coordinates))
    return None


def split_by_feature[T](inputs: InputLayer, per_coordinate: Iterable[T]) -> list[list[T]]:
    """Return the values of each feature's coordinates."""
    values = iter(per_coordinate)
    return [list(islice(values, len(encoder.center))) for encoder in inputs.encoders]


def measure_feature_distances(
    network: Any, point: Point, indices: Sequence[int]
) -> list[list[float]]:
    """Return, for each feature, the distance along it from `point` to each neuron in `indices`.

    A pattern layer of that feature's coordinates measures it, so it is in the kernel's own norm.
    """
    layer = network.patterns
    vectors = point, layer.sigma, *(layer.patterns[index] for index in indices)
    split_vectors = [split_by_feature(network.inputs, vector) for vector in vectors]
    return [
        PatternLayer(patterns, layer.kernel, sigma).distances(coordinates)
        for coordinates, sigma, *patterns in zip(*split_vectors)
    ]
