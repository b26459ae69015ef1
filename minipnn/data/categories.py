"""Categories that the input layer does not cover by itself: very many, and unseen ones."""

from collections.abc import Collection, Iterable
from math import inf, sqrt
from random import Random

from minipnn.core import InputLayer, PatternLayer
from minipnn.core.inputs import CATEGORY_DISTANCE, CategoryEncoder, Encoder
from minipnn.core.layers import compute_distances
from minipnn.core.types import Pattern, Row

MAX_NEURONS_PER_FEATURE = 32  # enough for an exact simplex of 33 categories
# Half the side of the hypercube, by norm. Two random vertices differ in half of their coordinates.
HALF_SIDES = {
    1: CATEGORY_DISTANCE / MAX_NEURONS_PER_FEATURE,
    2: 1 / sqrt(MAX_NEURONS_PER_FEATURE),
    inf: CATEGORY_DISTANCE / 2,
}


class RandomCodeEncoder(CategoryEncoder):
    """Maps each category to a random vertex of a hypercube, so that all are about √2 apart."""

    def __init__(self, categories: Iterable[str], norm: float = 2) -> None:
        self.categories, self.norm = tuple(categories), norm
        self.vertices = {category: sample_vertex(category, norm) for category in self.categories}
        Encoder.__init__(self, center=(0.0,) * MAX_NEURONS_PER_FEATURE)


def sample_vertex(category: str, norm: float) -> Pattern:
    """Return a vertex of the hypercube. The category is the seed, so it is reproducible."""
    random, step = Random(category.encode(errors="surrogatepass")), HALF_SIDES[norm]
    return tuple([step if random.random() < 0.5 else -step for _ in range(MAX_NEURONS_PER_FEATURE)])


def make_category_encoder(categories: Collection[str], norm: float = 2) -> CategoryEncoder:
    """Return a simplex encoder for few categories, and a random code for many."""
    is_exact = len(categories) - 1 <= MAX_NEURONS_PER_FEATURE
    return (CategoryEncoder if is_exact else RandomCodeEncoder)(sorted(categories), norm)


def measure_distances(inputs: InputLayer, patterns: PatternLayer, row: Row) -> list[float]:
    """Return the distances from `row` to the patterns, counting any unseen category.

    A prediction skips an unseen category. Here it is as far from every pattern as one category is
    from another, so that it lowers a density and raises a novelty score.
    """
    point = inputs(row)
    distances = patterns.distances(point)
    unseen_distances = {
        feature: CATEGORY_DISTANCE / sigma
        for x, feature, sigma in zip(point, inputs.feature_indices, patterns.sigma)
        if x is None and row[feature] is not None
    }.values()
    if not unseen_distances:
        return distances
    # The norm of a vector is the norm of the norms of its parts.
    origin = [0.0] * (1 + len(unseen_distances))
    parts = [(u, *unseen_distances) for u in distances]
    return compute_distances(origin, parts, patterns.kernel.norm)
