"""The input layer, which turns a row into a point. Each feature has its own encoder."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from math import sqrt

from minipnn.core.normal import mean, variance
from minipnn.core.types import Immutable, Pattern, Point, Row, Value
from minipnn.kernels.base import validate_norm

CATEGORY_DISTANCE = sqrt(2)  # between any two categories of a feature, in every norm


class Encoder(Immutable):
    """Value -> coordinates. This base class returns none, which suits a constant feature.

    `center` is the encoding of an average value, so its length is the number of input neurons.
    """

    def __init__(self, center: Pattern = ()) -> None:
        self.center = center

    def __call__(self, value: Value) -> Pattern | None:
        return None

    def get_unit(self, value: Value) -> float:
        """Return the length, in the feature's own units, of one coordinate unit at `value`."""
        return 1.0


class NumberEncoder(Encoder):
    """One neuron, which computes (x - shift) / unit."""

    def __init__(self, mean: float, shift: float = 0.0, unit: float = 1.0) -> None:
        self.mean, self.shift, self.unit = mean, shift, unit
        super().__init__(center=self(mean))

    def __call__(self, value: float) -> Pattern:
        return ((value - self.shift) / self.unit,)

    def get_unit(self, value: float) -> float:
        return self.unit


class CategoryEncoder(Encoder):
    """N - 1 neurons, which map N categories to the vertices of a simplex, √2 apart in `norm`.

    Two categories are the ends of a line segment, three the vertices of a triangle, and so on.
    """

    def __init__(self, categories: Iterable[str], norm: float = 2) -> None:
        self.categories, self.norm = tuple(categories), norm
        count = len(self.categories)
        self.vertices = {
            category: compute_simplex_vertex(index, count, norm)
            for index, category in enumerate(self.categories)
        }
        super().__init__(center=(0.0,) * (count - 1))

    def __call__(self, value: str) -> Pattern | None:
        return self.vertices.get(value)


def compute_simplex_vertex(index: int, count: int, norm: float = 2) -> Pattern:
    """Return vertex `index` of `count` that are equidistant in `norm`, centered on the origin.

    In norm 2, axis k adds vertex k. The k earlier vertices move one step along it, and vertex k
    moves k steps back, so the mean stays 0. The step length makes its distance to each of them √2.

    In norms 1 and ∞, vertex k is one step along axis k. Vertex 0 is on the diagonal, at the
    coordinate that puts it as far from them as they are from each other.

    >>> [[round(x, 2) for x in compute_simplex_vertex(index, 3)] for index in range(3)]
    [[0.71, 0.41], [-0.71, 0.41], [0.0, -0.82]]
    """
    coordinates = []
    for k in range(1, count):
        if norm == 2:
            steps = 1 if index < k else -k if index == k else 0
            coordinates.append(steps / sqrt(k * (k + 1)))
        else:
            diagonal = -1 / (count - 1) if norm == 1 else 0
            centered_steps = (index == k if index else diagonal) - (1 + diagonal) / count
            coordinates.append(centered_steps * CATEGORY_DISTANCE / 2 ** (1 / norm))
    return tuple(coordinates)


def is_present(value: Value) -> bool:
    """Return whether `value` is neither None nor NaN, the only value that differs from itself."""
    return value is not None and value == value


def fit_encoder(column: Iterable[Value], standardize: bool, norm: float) -> Encoder:
    """Return the encoder for one feature's training values."""
    values = list(filter(is_present, column))
    if not values:
        return Encoder()
    if isinstance(values[0], str):
        return CategoryEncoder(sorted(set(values)), norm)
    mu, std = mean(values), sqrt(variance(values, ddof=0))
    if not standardize:
        return NumberEncoder(mu)
    return NumberEncoder(mu, shift=mu, unit=std) if std else Encoder()


class InputLayer(Immutable):
    """Row -> point. A missing value or an unseen category becomes None, which distances skip.

    Args:
        rows: The training rows, which determine the scaling and the categories.
        standardize: Whether a number becomes (x - mean) / standard deviation, so that its unit
            does not matter. The variance here divides by n, not n - 1. A constant gets no neuron.
        encoders: Fitted encoders for any of the features, by index.
        norm: The `norm` of the pattern layer's kernel, in which categories are to be equidistant.

    >>> inputs = InputLayer([[150, "red", 7], [170, "green", 7]])
    >>> inputs
    InputLayer(3 features -> 2 neurons)
    >>> inputs([180, "blue", 7])
    [2.0, None]
    """

    def __init__(
        self,
        rows: Sequence[Row],
        standardize: bool = True,
        encoders: Mapping[int, Encoder] = {},
        norm: float = 2,
    ) -> None:
        self.norm = validate_norm(norm)
        features = range(len(rows[0]))
        self.encoders = tuple(
            encoders.get(feature) or fit_encoder([row[feature] for row in rows], standardize, norm)
            for feature in features
        )
        self.feature_indices = tuple(self.per_neuron(features))  # the feature of each coordinate

    def __call__(self, row: Row) -> Point:
        point: list[float | None] = []
        for encoder, value in zip(self.encoders, row, strict=True):
            coordinates = encoder(value) if is_present(value) else None
            point += coordinates or [None] * len(encoder.center)
        return point

    def patterns(self, rows: Iterable[Row]) -> list[Pattern]:
        """Encode training rows. A pattern needs every coordinate, so None becomes the center.

        `PNN.fit` imputes missing values before it calls this.

        Args:
            rows: The training rows.

        Returns:
            A tuple of coordinates for each row.
        """
        rows = list(rows)
        axes: list[Sequence[float]] = []
        for encoder, *column in zip(self.encoders, *rows, strict=True):  # faster than by rows
            encode, center = encoder.__call__, encoder.center
            encoded = [(is_present(value) and encode(value)) or center for value in column]
            coordinates = list(chain.from_iterable(encoded))
            axes += [coordinates[axis :: len(center)] for axis in range(len(center))]
        return list(zip(*axes)) if axes else [()] * len(rows)

    def per_neuron[T](self, per_feature: Iterable[T]) -> list[T]:
        """Repeat each feature's value, such as its σ, for each of its input neurons.

        Args:
            per_feature: One value for each feature.

        Returns:
            One value for each coordinate of a point.
        """
        return [value for value, encoder in zip(per_feature, self.encoders) for _ in encoder.center]

    def get_units(self, row: Row) -> list[float]:
        """Return each coordinate's unit at `row`, in the data's units. Only a density needs it."""
        return self.per_neuron(
            encoder.get_unit(value) if is_present(value) else 1.0
            for encoder, value in zip(self.encoders, row)
        )

    def __repr__(self) -> str:
        return f"InputLayer({len(self.encoders)} features -> {len(self.feature_indices)} neurons)"
