"""The pattern, summation and output layers: from a point to a label."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import compress, count, repeat
from math import dist, exp, inf, isinf, log, sumprod
from operator import sub, truediv
from typing import NamedTuple

from minipnn.core.bayes import (
    argmax,
    compute_priors,
    group_indices_by_label,
    log_posterior,
    log_sum_exp,
    safe_log,
)
from minipnn.core.types import Immutable, Label, Pattern, Point, Priors
from minipnn.kernels import Kernel, get_kernel

DISTANCE_TIE_RATIO = 1 + 1e-9  # distances within this ratio differ only by rounding
MIN_EXACT_SUM = 1e-300  # a smaller float loses precision, and then underflows to 0
MAX_PRINTED_NEURONS = 5


class Firing(NamedTuple):
    """The output of the pattern neurons for one point.

    Attributes:
        distances: Each neuron's distance u from the point, in units of σ.
        activations: Each neuron's log K(u).
    """

    distances: list[float]
    activations: list[float]

    @property
    def reached(self) -> bool:
        """Whether the point is within the kernel's support around any pattern."""
        return not all(map(isinf, self.activations))  # outside the support, log K = -∞

    @property
    def votes(self) -> list[float]:
        """Each log K or, if the point is unreached, log 1 for the nearest and log 0 for others."""
        if self.reached:
            return self.activations
        nearest_distance = min(self.distances) * DISTANCE_TIE_RATIO
        return [0.0 if u <= nearest_distance else -inf for u in self.distances]

    def __repr__(self) -> str:
        nearest = sorted(zip(self.distances, count(), self.activations))[:MAX_PRINTED_NEURONS]
        lines = [f"{index:>8}{u:>12.2f}{log_k:>z10.2f}" for u, index, log_k in nearest]
        title = f"Firing of {len(self.distances):,} neurons, the nearest first"
        return "\n".join([title, "  neuron  distance/σ     log K", *lines])


def compute_distances(
    point: Sequence[float], patterns: Iterable[Iterable[float]], norm: float
) -> list[float]:
    """Return ‖point - pattern‖ for each pattern: Σ|z| in norm 1, √Σz² in 2, and max|z| in ∞.

    >>> [compute_distances((0.0, 0.0), [(3.0, -4.0)], norm) for norm in (1, 2, inf)]
    [[7.0], [5.0], [4.0]]
    """
    if norm == 2 or not point:  # with no coordinates, every norm is 0
        return list(map(dist, repeat(point), patterns))
    combine: Callable[[Iterable[float]], float] = sum if norm == 1 else max
    return [combine(map(abs, map(sub, point, pattern))) for pattern in patterns]


class PatternLayer(Immutable):
    """Point -> firing. One neuron per pattern computes log K(u), where u = ‖(x - pattern) / σ‖.

    Args:
        patterns: The training rows as points, from `inputs.patterns(rows)`.
        kernel: A kernel, or its name. The distance is measured in its `norm`.
        sigma: The bandwidth: one number, or one per coordinate.

    >>> PatternLayer([(0.0,), (3.0,)], "gaussian", sigma=0.5)([1.0])
    Firing of 2 neurons, the nearest first
      neuron  distance/σ     log K
           0        2.00     -2.00
           1        4.00     -8.00
    """

    def __init__(
        self, patterns: Sequence[Pattern], kernel: str | Kernel, sigma: float | Sequence[float]
    ) -> None:
        self.patterns: tuple[Pattern, ...] = tuple(map(tuple, patterns))
        self.kernel = get_kernel(kernel) if isinstance(kernel, str) else kernel
        dimension = len(patterns[0])
        self.sigma = tuple(sigma if isinstance(sigma, Sequence) else [sigma] * dimension)
        if len(self.sigma) != dimension:
            raise ValueError(f"sigma must have one value per coordinate, {dimension}; got {sigma}.")
        # Dividing by σ once, here, leaves plain distances to compute for each point.
        self.scaled_patterns = tuple(
            [tuple(map(truediv, pattern, self.sigma)) for pattern in patterns]
        )

    def __call__(self, point: Point) -> Firing:
        distances = self.distances(point)
        return Firing(distances, self.kernel(distances))

    def distances(self, point: Point) -> list[float]:
        """Return the distance to each pattern, over the coordinates that are not missing.

        Args:
            point: The output of the input layer.

        Returns:
            u for each pattern.
        """
        scaled_point = tuple([x / sigma for x, sigma in zip(point, self.sigma) if x is not None])
        patterns: Iterable[Iterable[float]] = self.scaled_patterns
        if len(scaled_point) < len(point):
            patterns = map(compress, patterns, repeat([x is not None for x in point]))
        return compute_distances(scaled_point, patterns, self.kernel.norm)

    def log_volume(self, point: Point, units: Iterable[float] = repeat(1.0)) -> float:
        """Return the log of the volume under one neuron's kernel: the kernel's own, times each σ.

        It is the same for every class, so a density needs it and a decision does not.

        Args:
            point: Its missing coordinates are not counted.
            units: For each coordinate, the length of its unit in the data's own units.

        Returns:
            The logarithm of the volume.
        """
        log_bandwidths = [
            log(sigma) + log(unit)
            for x, sigma, unit in zip(point, self.sigma, units)
            if x is not None and sigma < inf
        ]
        return self.kernel.log_volume(len(log_bandwidths)) + sum(log_bandwidths)

    def __repr__(self) -> str:
        return f"PatternLayer({len(self.patterns)} neurons, {self.kernel!r})"


class SummationLayer(Immutable):
    """Firing -> log densities. One neuron per class computes the log of its patterns' mean K.

    That mean is the class-conditional density p(x | c) times the kernel's volume, a constant. For
    an unreached point, the nearest patterns count as K = 1.

    Args:
        labels: The class of each pattern.
        weights: How many rows each pattern represents, if not one. The mean is then Σ w·K / Σ w.

    >>> SummationLayer(["a", "b", "a"])(Firing([2.0, 4.0, 2.0], [-2.0, -8.0, -2.0]))
    [-2.0, -8.0]
    """

    def __init__(self, labels: Sequence[Label], weights: Sequence[float] | None = None) -> None:
        self.labels, self.classes = tuple(labels), tuple(sorted(set(labels)))
        self.weights = None if weights is None else tuple(weights)
        weights = self.weights or [1.0] * len(labels)
        neurons = []  # for each class, the indices of its patterns and their normalized weights
        for _, indices in sorted(group_indices_by_label(labels).items()):
            total = sum(weights[index] for index in indices)
            neurons.append((tuple(indices), tuple([weights[index] / total for index in indices])))
        self.neurons = tuple(neurons)

    def __call__(self, firing: Firing) -> list[float]:
        log_values, is_weighted = firing.votes, self.weights is not None
        return [log_mean_exp(log_values, *neuron, is_weighted) for neuron in self.neurons]

    def __repr__(self) -> str:
        return f"SummationLayer(classes={list(self.classes)})"


def log_mean_exp(
    log_values: list[float], indices: Sequence[int], weights: Sequence[float], is_weighted: bool
) -> float:
    """Return log Σ w·K over the patterns at `indices`, from their log K. The weights sum to 1."""
    values = map(exp, map(log_values.__getitem__, indices))
    mean = sumprod(weights, values) if is_weighted else sum(values) / len(indices)
    if mean > MIN_EXACT_SUM:
        return log(mean)
    # The direct sum has underflowed. This is the same sum, computed in logarithms.
    log_terms = [
        log_values[index] + safe_log(weight)
        for index, weight in zip(indices, weights)
        if log_values[index] > -inf
    ]
    return log_sum_exp(log_terms or [-inf])


class Verdict(NamedTuple):
    """A classifier's result for one row.

    Attributes:
        label: The predicted class.
        log_posterior: log P(c | row) for each class, in sorted order.
        reached: False if the row is outside every kernel's support, so the nearest pattern decided.
    """

    label: Label
    log_posterior: list[float]
    reached: bool = True

    @property
    def probabilities(self) -> list[float]:
        """P(c | row) for each class, in sorted order."""
        return [exp(log_p) for log_p in self.log_posterior]


class OutputLayer(Immutable):
    """Log densities -> verdict. Bayes' rule, then the label with the largest loss × posterior.

    Args:
        labels: The class of each training row, or a Counter of those.
        priors: "empirical", "equal", or a mapping from class to weight.
        losses: The cost of misclassifying each class, 1 by default. Losses change the label, never
            the probabilities.

    >>> OutputLayer(["ill", "well"])([-2.0, -1.0]).label
    'well'
    >>> OutputLayer(["ill", "well"], losses={"ill": 10})([-2.0, -1.0]).label
    'ill'
    """

    def __init__(
        self,
        labels: Collection[Label],
        priors: Priors = "empirical",
        losses: Mapping[Label, float] | None = None,
    ) -> None:
        counts = Counter(labels)
        self.classes = tuple(sorted(counts))
        self.counts = tuple(counts[label] for label in self.classes)
        self.prior_rule = priors if isinstance(priors, str) else tuple(priors.items())
        self.priors = tuple(compute_priors(counts, priors))
        losses = dict.fromkeys(self.classes, 1.0) | dict(losses or {})
        if len(losses) > len(self.classes):
            raise ValueError(f"losses must name only the classes {self.classes}; got {losses}.")
        self.losses = tuple(map(float, losses.values()))

    def __call__(self, log_densities: Sequence[float]) -> Verdict:
        log_posteriors = log_posterior(log_densities, self.priors)
        scores = [log_p + log(loss) for log_p, loss in zip(log_posteriors, self.losses)]
        return Verdict(self.classes[argmax(scores)], log_posteriors)

    def get_arguments(self) -> tuple[Counter[Label], Priors, dict[Label, float]]:
        """Return the `labels`, `priors` and `losses` that construct an equal layer."""
        priors = self.prior_rule if isinstance(self.prior_rule, str) else dict(self.prior_rule)
        losses = {label: loss for label, loss in zip(self.classes, self.losses) if loss != 1}
        return Counter(dict(zip(self.classes, self.counts))), priors, losses

    def __repr__(self) -> str:
        return f"OutputLayer(priors={dict(zip(self.classes, self.priors))})"
