"""The blend's factor for a numeric feature: a smoothed histogram instead of a normal density."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import repeat
from math import exp, log, sumprod
from operator import call, sub
from typing import NamedTuple

from minipnn.models.factors import Factor, Samples, fit_factor

BIN_COUNT = 32
BANDWIDTH_FRACTION = 0.12  # the window's σ for a class of one row, as a fraction of BIN_COUNT
PSEUDO_COUNT = 2.0  # added to each class, and distributed over the bins like the pooled rows


class Histogram(NamedTuple):
    """A likelihood over quantile bins: `log_probabilities[bin][c]` = log P(bin | c)."""

    edges: list[float]
    log_probabilities: list[list[float]]

    def __call__(self, value: float) -> list[float]:
        return self.log_probabilities[find_bin(value, self.edges)]


def fit_nonparametric_factor(samples: Samples, smoothing: float) -> Factor:
    """Return a histogram for a non-constant numeric feature, or else naive Bayes's factor."""
    samples = list(map(sorted, samples))
    values = sorted([x for sample in samples for x in sample])
    if values and not isinstance(values[0], str) and values[0] < values[-1]:
        return fit_histogram(samples, values)
    return fit_factor(samples, 1, smoothing)


def find_bin(value: float, edges: list[float]) -> int:
    """Return the index of the bin of `value`, or of the middle bin if it equals several edges."""
    return (bisect_left(edges, value) + bisect_right(edges, value)) // 2


def fit_histogram(samples: Samples, sorted_values: list[float]) -> Histogram:
    """Return a Parzen estimate over ranks: each class's bin counts, convolved with a Gaussian.

    The bandwidth shrinks as the classes grow. Pseudo-counts keep every probability above 0.
    Each sample must be sorted.
    """
    n = len(sorted_values)
    edges = [sorted_values[n * index // BIN_COUNT] for index in range(1, BIN_COUNT)]
    windows = make_gaussian_windows(n / len(samples))
    # Locating each edge in a sorted sample is faster than finding the bin of each value.
    bisectors = [
        bisect_left if find_bin(edge, edges) > index else bisect_right
        for index, edge in enumerate(edges)
    ]
    smoothed_counts = []
    for sample in samples:
        ends = [0, *map(call, bisectors, repeat(sample), edges), len(sample)]
        counts = list(map(float, map(sub, ends[1:], ends)))
        smoothed_counts.append(list(map(sumprod, windows, repeat(counts))))
    log_probabilities = []
    for class_counts in zip(*smoothed_counts):  # one bin at a time
        pseudo_count = PSEUDO_COUNT * (sum(class_counts) / n + 1 / n**2)
        log_probabilities.append(
            [
                log((count + pseudo_count) / (len(sample) + PSEUDO_COUNT))
                for count, sample in zip(class_counts, samples)
            ]
        )
    return Histogram(edges, log_probabilities)


@lru_cache
def make_gaussian_windows(mean_class_size: float) -> list[list[float]]:
    """Return, for each bin, the weights of all the bins under a Gaussian centered on it."""
    bandwidth = BIN_COUNT * BANDWIDTH_FRACTION * mean_class_size**-0.2
    weights = [exp(-((offset / bandwidth) ** 2) / 2) for offset in range(-BIN_COUNT, BIN_COUNT)]
    return [weights[BIN_COUNT - index : 2 * BIN_COUNT - index] for index in range(BIN_COUNT)]
