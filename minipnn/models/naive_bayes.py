"""Naive Bayes on many features, which are assumed to be independent within each class.

A row's likelihood is then the product of its values' likelihoods, and each of those factors is
fitted from one column.
"""

__lazy_modules__ = ["minipnn.explanations.sums"]

from collections.abc import Mapping
from math import inf
from typing import Self

from minipnn.core import OutputLayer, Verdict
from minipnn.core.types import Label, Priors, Row
from minipnn.data import checks, make_dataset
from minipnn.explanations.sums import BayesTable, Likelihood
from minipnn.models.estimator import Classifier
from minipnn.models.factors import Factor, collect_feature_samples, fit_factor, log_factors


class NaiveBayes(Classifier):
    """P(c | row) ∝ P(c) · Π p(value | c), with one factor for each feature.

    A number's factor is a normal density, and a category's is a relative frequency. A numeric
    column with only two values, such as a 0/1 flag, is categorical. A missing value, an unseen
    category and a constant column contribute no factor.

    Args:
        priors: "empirical", "equal", or a mapping from class to weight; 0 excludes a class.
        ddof: Subtracted from a class's row count in the denominator of its variance.
        smoothing: Added to each category's count (Laplace smoothing), and each variance is at
            least this many times 3% of the pooled one. With 0, every number is normal, flags too.
        losses: A mapping from class to the cost of misclassifying it, 1 by default.

    >>> X = [[20, "rain"], [22, "rain"], [27, "sun"], [30, "sun"]]
    >>> NaiveBayes().fit(X, ["stay", "stay", "go", "go"]).predict([[26, None]])
    ['go']
    """

    factors_: list[Factor]
    output_: OutputLayer

    def __init__(
        self,
        *,
        priors: Priors = "empirical",
        ddof: float = 1,
        smoothing: float = 1.0,
        losses: Mapping[Label, float] | None = None,
    ) -> None:
        self.priors, self.ddof, self.smoothing, self.losses = priors, ddof, smoothing, losses

    def fit(self, X: object, y: object, *, groups: object = None) -> Self:
        """Fit a factor to each feature, under the same output layer as a PNN's.

        Args:
            X: The rows.
            y: Their labels.
            groups: Accepted as by a PNN, but unused, since nothing is tuned.

        Returns:
            The model.
        """
        dataset = make_dataset(X, y, groups)
        priors, losses = checks.validate_decision_rule(dataset.targets, self.priors, self.losses)
        ddof = checks.validate_positive(self.ddof, "ddof", or_zero=True)
        smoothing = checks.validate_positive(self.smoothing, "smoothing", or_zero=True)
        output = OutputLayer(dataset.targets, priors, losses)
        features = collect_feature_samples(dataset.rows, dataset.targets, output.classes)
        self.factors_ = [fit_factor(samples, ddof, smoothing) for samples in features]
        self.schema_, self.output_ = dataset.schema, output
        return self

    def classify_row(self, row: Row) -> Verdict:
        """Multiply a validated row's factors by adding their logarithms, and apply Bayes' rule."""
        totals = [0.0] * len(self.output_.classes)
        for log_likelihoods in filter(None, self._compute_log_likelihoods(row)):
            # This changes no posterior, and prevents one huge term from rounding the others away.
            maximum = max(log_likelihoods)
            totals = [total + (term - maximum) for total, term in zip(totals, log_likelihoods)]
        return self.output_(totals)

    def get_output_layer(self) -> OutputLayer:
        return self.output_

    def set_output_layer(self, output: OutputLayer, **params: object) -> None:
        self.output_ = output
        self.set_params(**params)

    def explain(self, row: object) -> BayesTable:
        """Show the calculation for one row, as a textbook lays it out.

        Args:
            row: A list, a dictionary, a series or a data frame of one row.

        Returns:
            The priors, each feature's likelihoods and the posterior. Print it, or read its fields.
        """
        values = self.schema_.validate_row(row)
        likelihoods = []
        for column, factor, value, logs in zip(
            self.columns_, self.factors_, values, self._compute_log_likelihoods(values)
        ):
            means_and_stds = map(list, zip(*getattr(factor, "normals", ())))
            likelihoods.append(Likelihood(column.name, value, logs, *means_and_stds))
        output, verdict = self.output_, self.classify_row(values)
        return BayesTable(
            list(output.classes),
            list(output.priors),
            likelihoods,
            verdict.probabilities,
            verdict.label,
            list(output.losses),
        )

    def _compute_log_likelihoods(self, row: Row) -> list[list[float] | None]:
        """Return `log_factors`, with None also for a value whose likelihood is 0 in every class."""
        return [
            logs if logs and max(logs) > -inf else None for logs in log_factors(self.factors_, row)
        ]
