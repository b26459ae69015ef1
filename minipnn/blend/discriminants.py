"""Discriminant analysis: one multivariate Gaussian per class, so features may be correlated.

A class's log likelihood is -u²/2 - log det Σ / 2, where u² = (x - μ)ᵀ Σ⁻¹ (x - μ) is the squared
Mahalanobis distance. With one covariance Σ for all classes that is LDA, and with one each, QDA.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from math import dist, log, sqrt, sumprod
from typing import NamedTuple

from minipnn.core.bayes import group_indices_by_label
from minipnn.core.types import Pattern, Point

MAX_AXES = 48  # the cost is quadratic in the number of axes
QDA_SHRINKAGE = 2.0  # pseudo-rows per axis that shrink a class's covariance toward the pooled one

type LowerTriangle = list[list[float]]  # of a symmetric matrix, including the diagonal


class CholeskyFactor(NamedTuple):
    """The lower triangular L for which Σ = L Lᵀ. Solving L z = x whitens x."""

    below_diagonal: list[list[float]]
    diagonal: list[float]

    @classmethod
    def from_covariance(cls, covariance: LowerTriangle) -> CholeskyFactor:
        """Return L. Each row solves the system of the rows above it, for that row of Σ."""
        factor = cls([], [])
        for row in covariance:
            off_diagonal = factor.solve_forward(row)
            factor.below_diagonal.append(off_diagonal)
            factor.diagonal.append(sqrt(row[-1] - sumprod(off_diagonal, off_diagonal)))
        return factor

    def solve_forward(self, xs: Sequence[float]) -> list[float]:
        """Return the z for which L z = x, by forward substitution."""
        zs: list[float] = []
        for x, row, pivot in zip(xs, self.below_diagonal, self.diagonal):
            zs.append((x - sumprod(row, zs)) / pivot)
        return zs


@dataclass
class Gaussians:
    """One Gaussian for each of `means`, all with the same `covariance`."""

    covariance: LowerTriangle
    means: list[list[float]]

    def __post_init__(self) -> None:
        self.cholesky = CholeskyFactor.from_covariance(self.covariance)
        self.whitened_means = [self.cholesky.solve_forward(mu) for mu in self.means]
        self.half_log_determinant = sum(map(log, self.cholesky.diagonal))

    def __call__(self, xs: list[float]) -> list[float]:
        """Return each Gaussian's log density at `xs`, up to a constant."""
        zs = self.cholesky.solve_forward(xs)
        return [
            -0.5 * (u := dist(zs, mu)) * u - self.half_log_determinant for mu in self.whitened_means
        ]

    def select_axes(self, axes: list[int]) -> Gaussians:
        """Return the marginal Gaussians over `axes`."""
        covariance = [[self.covariance[a][b] for b in axes if b <= a] for a in axes]
        return Gaussians(covariance, [[mu[axis] for axis in axes] for mu in self.means])


class Discriminants(NamedTuple):
    """LDA, where the classes share a covariance, and QDA, where each has its own, over `axes`."""

    axes: list[int]
    lda: Gaussians
    qda: list[Gaussians]

    def __call__(self, point: Point) -> list[list[float]]:
        """Return LDA's and QDA's log likelihoods. Missing values are marginalized out."""
        coordinates = [point[axis] for axis in self.axes]
        xs, lda, qda = [x for x in coordinates if x is not None], self.lda, self.qda
        if len(xs) < len(coordinates):
            observed_axes = [axis for axis, x in enumerate(coordinates) if x is not None]
            lda = lda.select_axes(observed_axes)
            qda = [gaussian.select_axes(observed_axes) for gaussian in qda]
        return [lda(xs), [gaussian(xs)[0] for gaussian in qda]]


def fit_discriminants(
    patterns: Sequence[Pattern], classes: Sequence[int], class_count: int
) -> Discriminants:
    """Return LDA and QDA with shrinkage, because few rows give a noisy covariance.

    The pooled covariance is shrunk toward a spherical one, and each class's toward the pooled one.
    """
    indices_by_class = group_indices_by_label(classes)
    samples = [[patterns[i] for i in indices_by_class.get(c, ())] for c in range(class_count)]
    # A class that has no rows in this fold gets the mean of all the rows.
    means = [[sum(xs) / len(xs) for xs in zip(*(sample or patterns))] for sample in samples]
    axes = select_discriminative_axes(means, [len(sample) for sample in samples])
    means = [[mu[axis] for axis in axes] for mu in means]
    scatters = [compute_scatter_matrix(sample, axes, mu) for sample, mu in zip(samples, means)]
    pooled_scatter = [[sum(entries) for entries in zip(*rows)] for rows in zip(*scatters)]
    n, dimension = len(patterns), len(axes)
    # Adding 1/n keeps the variance positive even if every class is constant.
    mean_variance = sum(row[-1] for row in pooled_scatter) / (n * dimension or 1) + 1 / n
    spherical = [[0.0] * axis + [mean_variance] for axis in range(dimension)]
    pooled = shrink_covariance(pooled_scatter, n, spherical, dimension)
    qda = [
        Gaussians(shrink_covariance(scatter, len(sample), pooled, QDA_SHRINKAGE * dimension), [mu])
        for scatter, sample, mu in zip(scatters, samples, means)
    ]
    return Discriminants(axes, Gaussians(pooled, means), qda)


def select_discriminative_axes(means: list[list[float]], class_sizes: list[int]) -> list[int]:
    """Return the MAX_AXES axes with the largest between-class sum of squares, in order."""
    between_sums = []
    for axis_means in zip(*means):
        grand_mean = sumprod(class_sizes, axis_means) / sum(class_sizes)
        between_sums.append(sumprod(class_sizes, [(mu - grand_mean) ** 2 for mu in axis_means]))
    return sorted(nlargest(MAX_AXES, range(len(between_sums)), key=between_sums.__getitem__))


def compute_scatter_matrix(
    patterns: list[Pattern], axes: list[int], mean: list[float]
) -> LowerTriangle:
    """Return Σ (x - μ)(x - μ)ᵀ over `patterns`, restricted to `axes`."""
    columns = [[pattern[axis] - mu for pattern in patterns] for axis, mu in zip(axes, mean)]
    return [[sumprod(xs, ys) for ys in columns[: axis + 1]] for axis, xs in enumerate(columns)]


def shrink_covariance(
    scatter: LowerTriangle, row_count: int, target: LowerTriangle, pseudo_count: float
) -> LowerTriangle:
    """Return the covariance of `row_count` rows, plus `pseudo_count` with covariance `target`."""
    return [
        [(s + pseudo_count * t) / (row_count + pseudo_count) for s, t in zip(*rows)]
        for rows in zip(scatter, target)
    ]
