"""The PNN, naive Bayes, LDA and QDA, combined by stacking.

They fail in different ways. The PNN captures interactions between features, but needs dense data.
Naive Bayes needs few rows, but counts correlated features twice. LDA and QDA model correlation, but
assume unimodal classes. So each is a base model, whose weight is learned from held-out rows.
"""

__lazy_modules__ = [
    "minipnn.explanations.sections",
    "minipnn.explanations.sums",
    "minipnn.uncertainty.novelty",
]

from contextlib import suppress
from copy import copy
from random import Random
from typing import Any, Self

from minipnn.blend.base_models import BaseModels
from minipnn.blend.stacking import LogRatios, Stack, compute_log_ratios, fit_stack
from minipnn.core import OutputLayer, Verdict
from minipnn.core.bayes import compute_priors
from minipnn.core.types import Label, Row
from minipnn.data import Schema, make_dataset
from minipnn.explanations.sections import format_feature_name
from minipnn.explanations.sums import BaseModelContribution, BlendExplanation
from minipnn.formatting import format_value
from minipnn.models import PNN, Classifier, NaiveBayes
from minipnn.tuning import make_leave_one_out
from minipnn.tuning.sigma import make_fixed_sigma_result
from minipnn.uncertainty.novelty import compute_novelty

DISCRIMINANTS = ["LDA", "QDA"]


class Blend(Classifier):
    """log P(c | row) = log P(c) + offset(c) + Σ weight · log p(row | c) + constant.

    The sum is over the base models, capped so that none can rule out a class. A class's offset
    corrects any bias that they share, such as a Parzen window's toward a low-variance class.
    Priors, losses and seed are the PNN's.

    Args:
        pnn: The network to fit a copy of; `PNN()` if None.
        naive_bayes: Likewise; `NaiveBayes()` if None. The blend's factors use its smoothing.

    >>> Blend().fit([[1.0], [1.5], [4.0], [5.0]], ["low", "low", "high", "high"]).predict([[4.2]])
    ['high']
    """

    pnn_: PNN
    """The fitted network."""

    naive_bayes_: NaiveBayes
    """The fitted naive Bayes."""

    base_models_: BaseModels
    stack_: Stack

    def __init__(self, pnn: PNN | None = None, naive_bayes: NaiveBayes | None = None) -> None:
        self.pnn, self.naive_bayes = pnn, naive_bayes

    def fit(self, X: object, y: object, *, groups: object = None) -> Self:
        """Fit the base models, and then a weight for each.

        Args:
            X: The rows.
            y: Their labels.
            groups: Each row's subject. The rows of a group are held out together.

        Returns:
            The model.
        """
        dataset = make_dataset(X, y, groups)
        dataset.tuning = None
        naive_bayes = self._clone_component("naive_bayes").fit(dataset, dataset.targets)
        pnn = self._clone_component("pnn").fit(dataset, dataset.targets)
        inputs, patterns, seed = pnn.network_.inputs, pnn.network_.patterns, int(pnn.seed)
        if not (tuning := dataset.tuning):  # σ is fixed, so there is no validation set yet
            random = Random(seed)
            loo = make_leave_one_out(dataset, inputs, patterns.patterns, random)
            tuning = make_fixed_sigma_result(pnn.sigma_, loo, random)
        base_models, stack = fit_stack(
            dataset, patterns, tuning, naive_bayes.smoothing, Random(seed)
        )
        return self.set_fitted_state(pnn, naive_bayes, base_models, stack)

    def set_fitted_state(
        self, pnn: PNN, naive_bayes: NaiveBayes, base_models: BaseModels, stack: Stack
    ) -> Self:
        """Store the result of `fit` or `load`."""
        self.pnn_, self.naive_bayes_ = pnn, naive_bayes
        self.base_models_, self.stack_ = base_models, stack
        counts, _, _ = pnn.get_output_layer().get_arguments()
        self._class_frequencies = compute_priors(counts)
        return self

    @property
    def schema_(self) -> Schema:  # type: ignore[override]
        return self.pnn_.schema_

    def get_classes(self) -> tuple[Label, ...]:
        return self.pnn_.get_classes()

    def get_output_layer(self) -> Any:
        return self.pnn_.get_output_layer()

    @property
    def weights_(self) -> list[float]:
        """The weight of the PNN, then of each feature's factor. `explain` has LDA's and QDA's."""
        return self.stack_.weights[: -len(DISCRIMINANTS)]

    def classify_row(self, row: Row) -> Verdict:
        return self.stack_densities(row, *self._compute_pnn_densities(row))

    def stack_densities(
        self, row: Row, log_densities: list[float], reached: bool = True
    ) -> Verdict:
        """Return the verdict on the PNN's `log_densities`, stacked with the other base models."""
        stack, log_ratios = self._evaluate_base_models(row, log_densities)
        return self.pnn_.network_.output(stack(log_ratios))._replace(reached=reached)

    def score_novelty(self, X: object) -> Any:
        """Measure how far rows are from the training data, as `PNN.score_novelty` does.

        Args:
            X: The rows.

        Returns:
            A value from 0 to 1 for each row.
        """
        return self.convert_output(self.pnn_.score_novelty(X), X)

    def side_by_side(self, X: object) -> dict[str, list[Verdict]]:
        """Classify with the blend and its two components, running the network only once.

        Args:
            X: The rows.

        Returns:
            The verdicts of "pnn", "naive-bayes" and "blend".
        """
        verdicts: dict[str, list[Verdict]] = {"pnn": [], "naive-bayes": [], "blend": []}
        for row in self.schema_.validate_rows(X):
            log_densities, reached = self._compute_pnn_densities(row)
            verdicts["pnn"].append(
                self.pnn_.network_.output(log_densities)._replace(reached=reached)
            )
            verdicts["naive-bayes"].append(self.naive_bayes_.classify_row(row))
            verdicts["blend"].append(self.stack_densities(row, log_densities, reached))
        return verdicts

    def explain(self, row: object) -> BlendExplanation:
        """Show each base model's contribution to one row's prediction.

        Args:
            row: A list, a dictionary, a series or a data frame of one row.

        Returns:
            The weights, contributions and probabilities. Print it, or read its fields.
        """
        (output,) = self.pnn_.get_layers("explain", "output")
        row = self.schema_.validate_row(row)
        log_densities, _ = self._compute_pnn_densities(row)
        stack, log_ratios = self._evaluate_base_models(row, log_densities)
        feature_names = [
            f"{format_feature_name(column.name)} = {format_value(value)}"
            for column, value in zip(self.columns_, row)
        ]
        names = ["PNN", *feature_names, *DISCRIMINANTS]
        contributions = [
            BaseModelContribution(name, weight, [weight * ratio for ratio in ratios], list(ratios))
            for name, weight, ratios in zip(names, stack.weights, zip(*log_ratios))
        ]
        offsets = [offset - max(stack.offsets) for offset in stack.offsets]
        verdict, novelty = output(stack(log_ratios)), None
        with suppress(ValueError):  # a custom layer has no novelty score
            self.pnn_.get_layers("score_novelty")
            novelty = compute_novelty(self.pnn_, row)
        return BlendExplanation(
            list(output.classes),
            list(output.priors),
            contributions,
            offsets,
            verdict.probabilities,
            verdict.label,
            list(output.losses),
            novelty,
        )

    def set_output_layer(self, output: OutputLayer, **params: object) -> None:
        self.pnn_ = copy(self.pnn_)
        self.pnn_.set_output_layer(output, **params)
        self.set_params(**{f"pnn__{name}": value for name, value in params.items()})

    def clone(self) -> Self:
        if hasattr(self, "pnn_"):
            self.pnn_.check_not_edited()
        return super().clone()

    def _compute_pnn_densities(self, row: Row) -> tuple[list[float], bool]:
        """Return the PNN's log densities, and whether a pattern is within the kernel's support."""
        network = self.pnn_.network_
        firing = network.patterns(network.inputs(row))
        return network.summation(firing), firing.reached

    def _evaluate_base_models(
        self, row: Row, log_densities: list[float]
    ) -> tuple[Stack, LogRatios]:
        """Return the stack adjusted for `row`, and the base models' log-likelihood ratios."""
        outputs = self.base_models_(row)
        log_ratios = compute_log_ratios(
            [log_densities, *outputs], self._class_frequencies, self.stack_.tail_slope
        )
        return self.stack_.scale_offsets(outputs, log_ratios), log_ratios

    def _clone_component(self, name: str) -> Any:
        """Return an unfitted copy of the parameter `name`, which is "pnn" or "naive_bayes"."""
        model_type, component = PNN if name == "pnn" else NaiveBayes, getattr(self, name)
        # The stack is fitted on the dataset itself, so it would bypass an overridden `fit`.
        if component is not None and getattr(type(component), "fit", None) is not model_type.fit:
            raise TypeError(
                f"{name} must be a {model_type.__name__} that does not override fit, or None; "
                f"got {component!r}."
            )
        return (component or model_type()).clone()

    def _copy_nested(self, name: str, changes: dict[str, object]) -> object:
        return self._clone_component(name).set_params(**changes)
