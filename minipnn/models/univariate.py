"""Gaussian naive Bayes on one feature: the arithmetic of `core.normal`, on validated input."""

from math import exp
from typing import Self

from minipnn.core.bayes import (
    argmax,
    compute_priors,
    group_indices_by_label,
    log_joint,
    log_posterior,
    log_sum_exp,
)
from minipnn.core.normal import Normal, fit_normals
from minipnn.core.types import Label, Priors
from minipnn.data import checks
from minipnn.models.parameters import Parameters


class UnivariateGaussianNB(Parameters):
    """Fits a mean μ, a variance s² and a prior to each class, then applies Bayes' rule.

    The variance is Σ(x - μ)² / (n - 1). A class of one row gets the pooled variance.

    Args:
        priors: "empirical", "equal", or a mapping from class to weight; 0 excludes a class.
        ddof: Subtracted from n in the denominator of the variance.
        smoothing: Each variance is at least this many times 3% of the pooled variance.

    >>> model = UnivariateGaussianNB().fit([0, 2, 4, 6], ["a", "a", "b", "b"])
    >>> model
    UnivariateGaussianNB('a': μ = 1, s = 1.41, prior 0.5; 'b': μ = 5, s = 1.41, prior 0.5)
    >>> [round(p, 3) for p in model.posterior([2.5])[0]]
    [0.731, 0.269]
    """

    classes_: list[Label]
    """The labels in sorted order, which is also the order of every other list."""

    priors_: list[float]
    """P(c) for each class."""

    normals_: list[Normal]

    def __init__(self, *, priors: Priors = "empirical", ddof: float = 1, smoothing: float = 0.0):
        self.priors, self.ddof, self.smoothing = priors, ddof, smoothing

    def fit(self, x: object, y: object) -> Self:
        """Fit a normal distribution to each class.

        Args:
            x: A flat list of numbers.
            y: Their labels.

        Returns:
            The model.
        """
        values = checks.validate_numbers(x, "x")
        labels = checks.validate_labels(y, len(values))
        checks.validate_range(values, "x")
        ddof = checks.validate_positive(self.ddof, "ddof", or_zero=True)
        smoothing = checks.validate_positive(self.smoothing, "smoothing", or_zero=True)
        indices_by_class = dict(sorted(group_indices_by_label(labels).items()))
        priors = compute_priors(labels, checks.validate_priors(self.priors, indices_by_class))
        samples = [[values[index] for index in indices] for indices in indices_by_class.values()]
        self.normals_ = fit_normals(samples, ddof, smoothing)
        self.classes_, self.priors_ = list(indices_by_class), priors
        return self

    @property
    def means_(self) -> list[float]:
        """μ for each class."""
        return [normal.mu for normal in self.normals_]

    @property
    def deviations_(self) -> list[float]:
        """The standard deviation s of each class."""
        return [normal.sigma for normal in self.normals_]

    @property
    def variances_(self) -> list[float]:
        """s² for each class."""
        return [sigma * sigma for sigma in self.deviations_]

    def log_likelihood(self, x: object) -> list[list[float]]:
        """Compute the class-conditional log densities.

        Args:
            x: A flat list of numbers.

        Returns:
            log p(x | c) for each value and class.
        """
        normals, values = self.normals_, checks.validate_numbers(x, "x")
        return [[normal.log_density(value) for normal in normals] for value in values]

    def log_evidence(self, x: object) -> list[float]:
        """Compute the log density over all classes.

        Args:
            x: A flat list of numbers.

        Returns:
            log p(x) = log Σ p(x | c) P(c), for each value.
        """
        return [log_sum_exp(log_joint(row, self.priors_)) for row in self.log_likelihood(x)]

    def posterior(self, x: object) -> list[list[float]]:
        """Apply Bayes' rule.

        Args:
            x: A flat list of numbers.

        Returns:
            P(c | x) = p(x | c) P(c) / p(x), for each value and class.
        """
        log_posteriors = [log_posterior(row, self.priors_) for row in self.log_likelihood(x)]
        return [[exp(log_p) for log_p in row] for row in log_posteriors]

    def predict(self, x: object) -> list[Label]:
        """Classify values.

        Args:
            x: A flat list of numbers.

        Returns:
            The class with the highest posterior, for each value.
        """
        return [self.classes_[argmax(posterior)] for posterior in self.posterior(x)]

    def __repr__(self) -> str:
        if not hasattr(self, "classes_"):
            return super().__repr__()
        summaries = [
            f"{label!r}: μ = {mu:.3g}, s = {std:.3g}, prior {prior:.3g}"
            for label, prior, (mu, std) in zip(self.classes_, self.priors_, self.normals_)
        ]
        return f"UnivariateGaussianNB({'; '.join(summaries)})"
