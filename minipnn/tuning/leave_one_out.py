"""Leave-one-out validation: predict a training row with the neurons of its group excluded.

Here a class's posterior is its fraction of ΣK, which is Bayes' rule with empirical priors.
Throughout tuning, `loo` is a `LeaveOneOut`, `i` is a row index and `c` is a class index.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from math import ceil, exp, inf
from random import Random
from typing import NamedTuple

from minipnn.core import InputLayer, PatternLayer
from minipnn.core.bayes import group_indices_by_label
from minipnn.core.types import Pattern, Point
from minipnn.kernels import Kernel, get_kernel
from minipnn.tuning.objectives import BrierScore, SquaredError

MIN_VALIDATION_ROWS = 8  # with fewer, holding out one row removes too much data to evaluate σ
RANK_BIN_GROWTH = 1.8  # the ratio between successive edges in `make_rank_bins`
MAX_REFERENCE_PATTERNS = 20_000  # the patterns to which a held-out row's distance is computed
BALANCED_FRACTION = 0.25  # each class gets at least this fraction of a sample ÷ the class count


class Neighborhood(NamedTuple):
    """A held-out row's neighbors. A neighbor's weight is the number of rows that it represents."""

    distances: list[float]
    classes: list[int]
    weights: Sequence[float]


@dataclass(frozen=True)
class LeaveOneOut:
    """The encoded training rows: `points` keep their missing values, and `patterns` impute them."""

    inputs: InputLayer
    objective: BrierScore
    points: Sequence[Point]
    patterns: Sequence[Pattern]
    classes: Sequence[int]
    groups: Sequence[int]

    @cached_property
    def indices_by_class(self) -> dict[int, list[int]]:
        """The row indices of each class."""
        return group_indices_by_label(self.classes)

    @cached_property
    def indices_by_group(self) -> dict[int | None, list[int]]:
        """The row indices of each group."""
        return group_indices_by_label(self.groups)

    @cached_property
    def single_group_classes(self) -> set[int]:
        """The classes that have one group, and so cannot be predicted once it is held out."""
        if isinstance(self.objective, SquaredError):  # adjacent bins predict a similar target
            return set()
        group_counts = Counter(c for c, _ in set(zip(self.classes, self.groups)))
        return {c for c, group_count in group_counts.items() if group_count == 1}

    @property
    def gaussian(self) -> Kernel:
        """The Gaussian kernel in the network's norm, which every gradient descent uses."""
        return get_kernel("gaussian", norm=self.inputs.norm)

    def select_rows(self, indices: Sequence[int]) -> LeaveOneOut:
        """Return the rows at `indices`."""
        return replace(
            self,
            points=[self.points[i] for i in indices],
            patterns=[self.patterns[i] for i in indices],
            classes=[self.classes[i] for i in indices],
            groups=[self.groups[i] for i in indices],
        )

    def sample_rows(self, size: int, random: Random, first_indices: Sequence[int]) -> LeaveOneOut:
        """Return the rows at `first_indices`, followed by about `size` random others.

        A rare class is oversampled, so that its rows have neighbors of their class.
        """
        sample = random.sample(range(len(self.points)), min(size, len(self.points)))
        min_fraction = BALANCED_FRACTION / len(self.indices_by_class)
        for indices in self.indices_by_class.values():
            deficit = int(size * (min_fraction - len(indices) / len(self.points)))
            sample += random.sample(indices, min(max(deficit, 0), len(indices)))
        return self.select_rows(list(dict.fromkeys([*first_indices, *sample])))

    def draw_validation_indices(self, random: Random) -> list[int]:
        """Return, in random order, the indices of the rows whose class has another group."""
        indices = [i for i, c in enumerate(self.classes) if c not in self.single_group_classes]
        random.shuffle(indices)
        return indices

    def take_stratified_sample(self, indices: Sequence[int], size: int) -> dict[int, float]:
        """Return about `size` of `indices`, the first of each class, mapped to sample weights.

        A rare class is oversampled, or a σ under which it is never predicted could go unnoticed.
        The weights sum to 1, and restore the class frequencies.
        """
        positions_by_class = group_indices_by_label([self.classes[i] for i in indices])
        sample_weights: dict[int, float] = {}
        for positions in positions_by_class.values():
            frequency = len(positions) / len(indices)
            fraction = max(frequency, BALANCED_FRACTION / len(positions_by_class))
            sample = positions[: ceil(size * fraction)]
            sample_weights |= {indices[position]: frequency / len(sample) for position in sample}
        return sample_weights

    def make_pattern_layer(self, sigma: Sequence[float]) -> PatternLayer:
        """Return a Gaussian pattern layer over all the rows. `sigma` has one value per feature."""
        return PatternLayer(self.patterns, self.gaussian, self.inputs.per_neuron(sigma))

    def compute_distances(
        self, layer: PatternLayer, point: Point, excluded_group: int | None
    ) -> list[float]:
        """Return the distance from `point` to each pattern, or ∞ for those of `excluded_group`."""
        distances = layer.distances(point)
        for i in self.indices_by_group.get(excluded_group, ()):
            distances[i] = inf
        return distances

    def select_reference_rows(self) -> LeaveOneOut:
        """Return at most MAX_REFERENCE_PATTERNS rows, by undersampling the large classes."""
        if len(self.points) <= MAX_REFERENCE_PATTERNS:
            return self
        max_class_size = MAX_REFERENCE_PATTERNS / len(self.indices_by_class)
        return self.select_rows(
            [
                i
                for indices in self.indices_by_class.values()
                for i in indices[:: ceil(len(indices) / max_class_size)]
            ]
        )

    def make_validation_set(self, sigma: Sequence[float], indices: Sequence[int]) -> ValidationSet:
        """Return the rows at `indices` as a validation set for the network with this `sigma`."""

        @cache
        def get_reference() -> tuple[LeaveOneOut, PatternLayer]:  # lazy: a fixed σ may not need it
            reference = self.select_reference_rows()
            return reference, reference.make_pattern_layer(sigma)

        get_neighborhood = cache(lambda i: self.compute_neighborhood(i, *get_reference()))
        return ValidationSet(self, indices, get_neighborhood)

    def compute_neighborhood(
        self, i: int, reference: LeaveOneOut, layer: PatternLayer
    ) -> Neighborhood:
        """Return row i's neighbors among the `reference` rows, binned so that trying a σ is cheap.

        Each class's patterns are sorted by distance and put in bins of growing size. The nearest,
        which matter most, have a bin each. A bin becomes one neighbor, at its median distance.
        """
        # A class with one group cannot be predicted without it, so do not exclude that group.
        excluded_group = None if self.classes[i] in self.single_group_classes else self.groups[i]
        distances = reference.compute_distances(layer, self.points[i], excluded_group)
        bin_distances, classes, weights = [], [], []
        for c, indices in reference.indices_by_class.items():
            sorted_distances = sorted([distances[k] for k in indices])
            finite_count = bisect_left(sorted_distances, inf)
            median_ranks, bin_sizes = make_rank_bins(finite_count)
            rows_per_pattern = len(self.indices_by_class[c]) / len(indices)
            bin_distances += [sorted_distances[rank] for rank in median_ranks]
            classes += [c] * len(bin_sizes)
            weights += [rows_per_pattern * bin_size for bin_size in bin_sizes]
        return Neighborhood(bin_distances, classes, weights)


class ValidationSet(NamedTuple):
    """The rows on which to score a network.

    Attributes:
        loo: All the training rows.
        indices: The validation rows, starting with those that influenced σ least.
        get_neighborhood: Returns the neighbors of the row with a given index.
    """

    loo: LeaveOneOut
    indices: Sequence[int]
    get_neighborhood: Callable[[int], Neighborhood]

    def compute_posterior(self, i: int, kernel: Kernel, scale: float) -> list[float] | None:
        """Return each class's fraction of ΣK at row i, with every σ multiplied by `scale`.

        Return None if no neighbor is within the kernel's support.
        """
        distances, classes, weights = self.get_neighborhood(i)
        log_activations = kernel([u / scale for u in distances])
        log_max = max(log_activations, default=-inf)
        if log_max == -inf:
            return None
        class_sums = [0.0] * self.loo.objective.class_count
        for log_activation, c, weight in zip(log_activations, classes, weights):
            class_sums[c] += weight * exp(log_activation - log_max)
        total = sum(class_sums)
        return [class_sum / total for class_sum in class_sums]


@lru_cache
def make_rank_bins(rank_count: int) -> tuple[list[int], list[int]]:
    """Return the median ranks and the sizes of geometrically growing bins over `rank_count` ranks.

    >>> make_rank_bins(11)
    ([0, 1, 2, 5, 9], [1, 1, 2, 4, 3])
    """
    edges = [0]
    while edges[-1] < rank_count:
        edges.append(min(int(edges[-1] * RANK_BIN_GROWTH) + 1, rank_count))
    median_ranks = [(start + stop - 1) // 2 for start, stop in pairwise(edges)]
    return median_ranks, [stop - start for start, stop in pairwise(edges)]
