"""Regression: a PNN's input and pattern layers, with other summation and output layers."""

__lazy_modules__ = ["minipnn.explanations.layers"]

from collections.abc import Iterable
from itertools import compress
from math import exp, isclose, sumprod
from typing import Any, Self

from minipnn.core import Firing, InputLayer, Network, PatternLayer
from minipnn.core.types import Immutable
from minipnn.data import checks, make_dataset
from minipnn.explanations.layers import WeightedMean, explain_regression
from minipnn.kernels import Kernel, get_kernel
from minipnn.models.kernel_network import KernelNetwork, Sigma, choose_encoders
from minipnn.uncertainty.intervals import compute_intervals


class TargetSummationLayer(Immutable):
    """Firing -> [Σ y·K, Σ K]. Only their ratio matters, so the largest K is scaled to 1."""

    def __init__(self, targets: Iterable[float]) -> None:
        self.targets = tuple(targets)

    def __call__(self, firing: Firing) -> list[float]:
        return self.compute_sums(self.compute_weights(firing))

    def compute_weights(self, firing: Firing) -> list[float]:
        """Return each neuron's K, divided by the largest."""
        log_values = firing.votes
        maximum = max(log_values)
        return [exp(log_k - maximum) for log_k in log_values]

    def compute_sums(self, weights: list[float]) -> list[float]:
        """Return Σ y·K and Σ K."""
        return [sumprod(self.targets, weights), sum(weights)]

    def __repr__(self) -> str:
        return "TargetSummationLayer(Σ y·K, Σ K)"


class RatioLayer:
    """[Σ y·K, Σ K] -> their ratio: the mean of the training targets, weighted by the kernel."""

    def __call__(self, sums: list[float]) -> float:
        return sums[0] / sums[1]

    def __repr__(self) -> str:
        return "RatioLayer(Σ y·K / Σ K)"


class GRNN(KernelNetwork[float]):
    """Specht's general regression neural network: a kernel-weighted mean of the training targets.

    Statisticians know it as the Nadaraya–Watson estimator.

    Args:
        kernel: A kernel's name, such as "gaussian" or "uniform:norm=inf", or a `Kernel` instance.
        sigma: As for a `PNN`, but tuned on the squared error.
        standardize: If False, numbers keep their own units, and σ is measured in those.
        seed: Seeds the sampling in tuning and imputation.

    >>> GRNN(sigma=1).fit([[0], [2]], [10, 20]).predict([[1]])
    [15.0]
    """

    _estimator_type = "regressor"
    _layer_types = InputLayer, PatternLayer, TargetSummationLayer, RatioLayer

    def __init__(
        self,
        kernel: str | Kernel = "gaussian",
        sigma: Sigma = "auto",
        *,
        standardize: bool = True,
        seed: int = 0,
    ) -> None:
        self.kernel, self.sigma, self.standardize, self.seed = kernel, sigma, standardize, seed

    def fit(self, X: object, y: object, *, groups: object = None) -> Self:
        """Construct the four layers, with one pattern neuron per row.

        Args:
            X: The rows, as for a `PNN`.
            y: Their regression targets.
            groups: Each row's subject. Tuning holds out the rows of a group together.

        Returns:
            The model.
        """
        dataset = make_dataset(X, y, groups, is_regression=True)
        kernel = get_kernel(self.kernel)
        encoders = choose_encoders(dataset.rows, self.standardize, self.sigma, kernel.norm)
        inputs = InputLayer(dataset.rows, self.standardize, encoders, kernel.norm)
        neurons = self.prepare_neurons(dataset, inputs, kernel)
        patterns = PatternLayer(neurons.patterns, neurons.kernel, inputs.per_neuron(neurons.sigma))
        network = Network(inputs, patterns, TargetSummationLayer(neurons.targets), RatioLayer())
        return self.set_fitted_state(network, dataset.schema, neurons.rows)

    def predict(self, X: object) -> Any:
        """Predict the target.

        Args:
            X: The rows.

        Returns:
            Σ y·K / Σ K for each row. It always lies within the range of the training targets.
        """
        return self.convert_output(list(map(self.network_, self.schema_.validate_rows(X))), X)

    def predict_interval(self, X: object, level: float = 0.9) -> Any:
        """Compute conformal prediction intervals, which are wider where the targets are noisier.

        Args:
            X: The rows.
            level: The fraction of new rows whose target is to lie in its interval.

        Returns:
            (lower, upper) for each row. Too few training rows for `level` raise a `ValueError`.
        """
        return self.convert_output(compute_intervals(self, self.schema_.validate_rows(X), level), X)

    def explain(self, row: object) -> WeightedMean:
        """Trace one row through the four layers.

        Args:
            row: A list, a dictionary, a series or a data frame of one row.

        Returns:
            The training rows with most weight, and the prediction. Print it, or read its fields.
        """
        self.get_layers("explain")
        return explain_regression(self, self.schema_.validate_row(row))

    def score(self, X: object, y: object, sample_weight: object = None) -> float:
        """Compute the coefficient of determination.

        Args:
            X: The rows.
            y: Their true targets.
            sample_weight: Each row's weight in the score, or None for equal weights.

        Returns:
            R² = 1 - Σ(y - prediction)² / Σ(y - mean)². For a constant y, 1 if exact and else 0.
        """
        y_pred = checks.convert_to_list(self.predict(X), "the predictions")
        y_true = checks.validate_targets(y, len(y_pred))
        weights = checks.validate_sample_weights(sample_weight, len(y_true))
        y_true, y_pred = list(compress(y_true, weights)), list(compress(y_pred, weights))
        weights = list(filter(None, weights))
        if min(y_true) == max(y_true):
            return 1.0 if all(map(isclose, y_true, y_pred)) else 0.0
        y_mean = sumprod(weights, y_true) / sum(weights)
        squared_errors = [(true - predicted) ** 2 for true, predicted in zip(y_true, y_pred)]
        squared_deviations = [(true - y_mean) ** 2 for true in y_true]
        return 1 - sumprod(weights, squared_errors) / sumprod(weights, squared_deviations)
