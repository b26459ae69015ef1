"""The likelihood of one feature under each class: normal or categorical distributions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from minipnn.core.bayes import safe_log
from minipnn.core.normal import Normal, fit_normals
from minipnn.core.types import Label, Row, Value
from minipnn.data import checks

type Samples = list[list[Value]]  # one feature's values in each class


class Factor(Protocol):
    """Value -> log p(value | c) for each class, or None if the value is uninformative."""

    def __call__(self, value: Value) -> list[float] | None: ...


class NormalFactor(NamedTuple):
    """The likelihood of a number: one normal distribution per class."""

    normals: list[Normal]

    def __call__(self, value: float) -> list[float]:
        return [normal.log_density(value) for normal in self.normals]


class CategoricalFactor(NamedTuple):
    """The likelihood of a category: P(category | c), for each category and class."""

    probabilities: dict[str, list[float]]

    def __call__(self, value: str) -> list[float] | None:
        if value not in self.probabilities:
            return None
        return list(map(safe_log, self.probabilities[value]))


class BinaryFactor(NamedTuple):
    """The likelihood of a number that had only two values. Any other counts as the nearer one."""

    values: list[float]
    probabilities: list[list[float]]

    def __call__(self, value: float) -> list[float] | None:
        midpoint = sum(self.values) / 2
        if value == midpoint:
            return None
        return list(map(safe_log, self.probabilities[value > midpoint]))


def log_factors(factors: Sequence[Factor], row: Row) -> list[list[float] | None]:
    """Return log p(value | c) for each feature and class, or None for a feature that is skipped."""
    return [None if value is None else factor(value) for factor, value in zip(factors, row)]


def collect_feature_samples(
    rows: Sequence[Row], labels: Sequence[Label], classes: Iterable[Label]
) -> list[Samples]:
    """Return, for each feature, the values in each class that are not missing."""
    rows_by_class: dict[Label, list[Row]] = {label: [] for label in classes}
    for row, label in zip(rows, labels):
        rows_by_class[label].append(row)
    return [
        [
            [row[feature] for row in class_rows if row[feature] is not None]
            for class_rows in rows_by_class.values()
        ]
        for feature in range(len(rows[0]))
    ]


def fit_factor(samples: Samples, ddof: float, smoothing: float) -> Factor:
    """Return the factor for one feature. A constant feature's factor always returns None."""
    all_values = [value for sample in samples for value in sample]
    distinct_count = len(set(all_values))
    if distinct_count < 2:
        return CategoricalFactor({})
    if isinstance(all_values[0], str):
        return CategoricalFactor(estimate_probabilities(samples, Counter(all_values), smoothing))
    if distinct_count == 2 and smoothing:  # a normal density fits a 0/1 flag badly
        probabilities = estimate_probabilities(samples, Counter(all_values), smoothing)
        return BinaryFactor(list(probabilities), list(probabilities.values()))
    normals = iter(fit_normals([sample for sample in samples if sample], ddof, smoothing))
    # A class in which the feature is always missing gets the distribution of all classes together.
    return NormalFactor(
        [
            next(normals) if sample else fit_normals([all_values], ddof, smoothing)[0]
            for sample in samples
        ]
    )


def estimate_probabilities(
    samples: Samples, overall_counts: Counter[Value], smoothing: float
) -> dict[Value, list[float]]:
    """Return P(category | c) = (count + s) / (n + s · categories), with Laplace smoothing s.

    A class in which the feature is always missing gets the overall frequencies.
    """
    category_count = len(overall_counts)
    checks.check_cell_limit(category_count, len(samples), "Drop the column with most categories.")
    probabilities: dict[Value, list[float]] = {category: [] for category in sorted(overall_counts)}
    for sample in samples:
        counts, pseudocount = (Counter(sample), smoothing) if sample else (overall_counts, 0)
        total = counts.total() + pseudocount * category_count
        for category, class_probabilities in probabilities.items():
            class_probabilities.append((counts[category] + pseudocount) / total)
    return probabilities
