"""The probabilistic neural network. Training it is constructing its four layers: see `fit`."""

__lazy_modules__ = ["minipnn.explanations.layers"]

from collections.abc import Mapping
from dataclasses import replace
from math import inf
from random import Random
from typing import Any, Self

from minipnn.core import (
    Firing,
    InputLayer,
    Network,
    OutputLayer,
    PatternLayer,
    SummationLayer,
    Verdict,
)
from minipnn.core.inputs import CategoryEncoder
from minipnn.core.types import Label, Priors, Row
from minipnn.data import checks, make_dataset
from minipnn.data.categories import make_category_encoder, measure_distances
from minipnn.data.imputation import impute_missing_values
from minipnn.data.neurons import TrainingRows
from minipnn.explanations.layers import Explanation, explain_classification
from minipnn.kernels import Kernel, get_kernel
from minipnn.models.estimator import Classifier
from minipnn.models.kernel_network import (
    KernelNetwork,
    Sigma,
    check_overflow,
    check_pattern_limit,
    choose_encoders,
)


class PNN(KernelNetwork[Verdict], Classifier):
    """A probabilistic neural network: a kernel density estimate per class, then Bayes' rule.

    Args:
        kernel: A kernel's name, such as "gaussian" or "uniform:norm=inf", or a `Kernel` instance.
        sigma: The bandwidth, in standard deviations. A number, one number per feature, "shared"
            (one σ, tuned by leave-one-out) or "auto" (one per feature, likewise, after a rank
            transform of any heavy-tailed column).
        priors: "empirical", "equal", or a mapping from class to weight; 0 excludes a class.
        losses: A mapping from class to the cost of misclassifying it, 1 by default.
        standardize: If False, numbers keep their own units, and σ is measured in those.
        seed: Seeds the sampling in tuning and imputation.
        neurons: Condense the rows into at most this many weighted neurons. None keeps every row.

    >>> model = PNN(sigma=0.5).fit([[1.0], [1.5], [4.0], [5.0]], ["low", "low", "high", "high"])
    >>> model.predict([[2.0], [4.2]])
    ['low', 'high']
    """

    _layer_types = InputLayer, PatternLayer, SummationLayer, OutputLayer

    def __init__(
        self,
        kernel: str | Kernel = "gaussian",
        sigma: Sigma = "auto",
        *,
        priors: Priors = "empirical",
        losses: Mapping[Label, float] | None = None,
        standardize: bool = True,
        seed: int = 0,
        neurons: int | None = None,
    ) -> None:
        self.kernel, self.sigma, self.priors, self.losses = kernel, sigma, priors, losses
        self.standardize, self.seed, self.neurons = standardize, seed, neurons

    def fit(self, X: object, y: object, *, groups: object = None) -> Self:
        """Construct the four layers, with one pattern neuron per row.

        Args:
            X: The rows.
            y: Their labels.
            groups: Each row's subject. Tuning holds out the rows of a group together.

        Returns:
            The model.
        """
        dataset = make_dataset(X, y, groups)
        priors, losses = checks.validate_decision_rule(dataset.targets, self.priors, self.losses)
        kernel = get_kernel(self.kernel)
        encoders = choose_encoders(dataset.rows, self.standardize, self.sigma, kernel.norm)

        inputs = InputLayer(dataset.rows, self.standardize, encoders, kernel.norm)
        neurons = self.prepare_neurons(dataset, inputs, kernel, max_neurons=self.neurons)  # tunes σ
        patterns = PatternLayer(neurons.patterns, neurons.kernel, inputs.per_neuron(neurons.sigma))
        summation = SummationLayer(neurons.targets, neurons.weights)
        output = OutputLayer(dataset.targets, priors, losses)

        network = Network(inputs, patterns, summation, output)
        return self.set_fitted_state(network, dataset.schema, neurons.rows)

    def classify_row(self, row: Row) -> Verdict:
        """Pass a validated row through the layers. Every prediction method calls this."""
        return self.network_(row)

    def get_classes(self) -> tuple[Label, ...]:
        if isinstance(self.network_.output, OutputLayer):
            return self.network_.output.classes
        return tuple(self.get_layers("classes_", "summation")[0].classes)

    def get_output_layer(self) -> Any:
        return self.get_layers("Reading the priors and losses", "output")[0]

    def set_output_layer(self, output: OutputLayer, **params: object) -> None:
        self.update_network(replace(self.network_, output=output))
        self.set_params(**params)

    def add(self, X: object, y: object) -> Self:
        """Add training rows, even of new classes or categories, keeping the scaling and σ.

        A feature that was constant therefore stays ignored until the next `fit`.

        Args:
            X: The new rows.
            y: Their labels.

        Returns:
            The model.
        """
        inputs, patterns, summation, output = self._get_uncondensed_layers("add")
        self.check_pattern_per_row("add")
        new_rows = self.schema_.validate_rows(X)
        old_rows, old_imputed_rows, groups = self.training_rows_
        rows, schema = [*old_rows, *new_rows], self.schema_.extend_columns(new_rows)
        labels = [*summation.labels, *checks.validate_labels(y, len(new_rows))]
        labels = checks.validate_labels(labels, len(rows))
        priors, losses = checks.validate_decision_rule(labels, *output.get_arguments()[1:])

        encoders = dict(enumerate(inputs.encoders))
        for feature, column in enumerate(schema.columns):
            if isinstance(encoders[feature], CategoryEncoder):
                encoders[feature] = make_category_encoder(column.categories, patterns.kernel.norm)
        inputs = InputLayer(rows, encoders=encoders, norm=patterns.kernel.norm)
        check_pattern_limit(rows, inputs)
        imputed_rows = impute_missing_values(rows, labels, Random(len(rows)))
        imputed_rows[: len(old_rows)] = old_imputed_rows
        sigma = inputs.per_neuron(self.sigma_)
        patterns = PatternLayer(inputs.patterns(imputed_rows), patterns.kernel, sigma)
        check_overflow(patterns)

        output = OutputLayer(labels, priors, losses)
        self.update_network(Network(inputs, patterns, SummationLayer(labels), output))
        groups = groups and [*groups, *range(-len(rows), -len(old_rows))]  # unused IDs
        self.schema_, self.training_rows_ = schema, TrainingRows(rows, imputed_rows, groups)
        return self

    def log_likelihood(self, X: object) -> Any:
        """Compute each class's Parzen density, in the data's own units.

        Args:
            X: The rows.

        Returns:
            log p(row | c) for each row and class.
        """
        self._get_uncondensed_layers("log_likelihood")
        rows = self.schema_.validate_rows(X)
        return self.convert_output([log_densities(self.network_, row) for row in rows], X)

    def explain(self, row: object) -> Explanation:
        """Trace one row through the four layers.

        Args:
            row: A list, a dictionary, a series or a data frame of one row.

        Returns:
            What each layer computed. Print it, or read its fields.
        """
        self.get_layers("explain")
        return explain_classification(self, self.schema_.validate_row(row))

    def _get_uncondensed_layers(self, action: str) -> list[Any]:
        _, _, summation, _ = layers = self.get_layers(action)
        if summation.weights:
            raise ValueError(
                f"{action} needs a neuron for every row. Condensed neurons are moved to separate "
                "the classes, so they estimate no density. Fit with neurons=None."
            )
        return layers


def log_densities(network: Any, row: Row) -> list[float]:
    """Return log p(row | c): the summation layer's mean K, divided by the kernel's volume.

    A missing value removes its dimensions. An unseen category keeps them.
    """
    inputs, patterns = network.inputs, network.patterns
    distances = measure_distances(inputs, patterns, row)
    firing = Firing(distances, patterns.kernel(distances))
    log_volume = patterns.log_volume(inputs.per_neuron(row), inputs.get_units(row))
    log_means = network.summation(firing)
    return [log_mean - log_volume if firing.reached else -inf for log_mean in log_means]
