"""Stacking: a weight for each base model, by logistic regression on out-of-fold predictions."""

from collections.abc import Iterable, Sequence
from heapq import nlargest
from math import exp, inf, log, sqrt, sumprod
from operator import mul
from random import Random
from typing import NamedTuple

from minipnn.blend.base_models import BaseModels, BaseModelTrainer
from minipnn.core import PatternLayer
from minipnn.core.bayes import TIE_TOLERANCE, compute_priors, log_joint, log_posterior, safe_log
from minipnn.data import Dataset
from minipnn.tuning.descent import minimize_with_adam
from minipnn.tuning.leave_one_out import MAX_REFERENCE_PATTERNS, MIN_VALIDATION_ROWS
from minipnn.tuning.sigma import TuningResult

MAX_VALIDATION_ROWS = 500  # from which the weights are learned
MAX_DISTANCE_COUNT = 5_000_000  # validation rows × patterns; a large table validates on fewer rows
TRAINING_SAMPLE_SIZE = 4000  # the rows on which the base models other than the PNN are fitted
LOG_RATIO_CAP = 5.0  # for balanced classes: a likelihood ratio of e⁵, about 150 to 1
ZERO_LIKELIHOOD_CAPS = 2.0  # replaces a log ratio of ∞, in caps; compact kernels give many
MAX_RATIOS_PER_EXAMPLE = 2500  # classes × base models; the most probable classes are retained
MIN_NEGATIVE_CLASSES = 4  # retained in an example, however many base models there are
INITIAL_PNN_WEIGHT, INITIAL_FEATURE_WEIGHT = 0.7, 0.25
INITIAL_LDA_WEIGHT, INITIAL_QDA_WEIGHT = 0.2, 0.1
LEARNING_RATE = 0.1
REGULARIZATION = 3.0  # ÷ the row count = the L2 penalty on departing from the initial stack

type LogRatios = list[tuple[float, ...]]  # for each class, each base model's log-likelihood ratio


class Stack(NamedTuple):
    """The linear model that combines the base models.

    Attributes:
        weights: One coefficient for each base model.
        offsets: One intercept for each class.
        feature_importances: The fraction of the offsets to remove if that feature is missing.
        tail_slope: 1 for the soft cap of `compute_log_ratios`. A blend saved in format 1 or 2 has
            0, a hard cap.
    """

    weights: list[float]
    offsets: list[float]
    feature_importances: list[float]
    tail_slope: float = 1.0

    def __call__(self, log_ratios: LogRatios) -> list[float]:
        """Return each class's stacked log likelihood: offset + Σ weight · log-likelihood ratio."""
        return [
            offset + sumprod(self.weights, class_ratios)
            for class_ratios, offset in zip(log_ratios, self.offsets)
        ]

    def scale_offsets(self, factor_outputs: Sequence[object], log_ratios: LogRatios) -> Stack:
        """Return the stack for one row, with offsets reduced by its missing features' importance.

        The offsets correct a bias in the evidence, so a row with no evidence gets none.
        """
        missing_fraction = sum(
            importance
            for importance, output in zip(self.feature_importances, factor_outputs)
            if output is None
        )
        if all(min(class_ratios) > -TIE_TOLERANCE for class_ratios in log_ratios):
            missing_fraction = 1.0
        return self._replace(offsets=[offset * (1 - missing_fraction) for offset in self.offsets])


class StackingExample(NamedTuple):
    """A validation row: its true class followed by negative classes, and their log ratios."""

    classes: list[int]
    log_ratios: LogRatios
    sample_weight: float


def compute_log_ratios(
    model_outputs: Iterable[Sequence[float] | None], priors: list[float], tail_slope: float = 1.0
) -> LogRatios:
    """Return each base model's log likelihoods minus their maximum, softly capped.

    A difference x above the cap becomes cap · (1 + log(x / cap)). So no base model can rule out a
    class, yet the classes that it rejects keep their order. The cap grows with class imbalance, so
    that a rare class can still be predicted. An output of None gives 0 for every class.
    """
    cap, ratios_by_model = LOG_RATIO_CAP + log(max(priors) / min(priors)), []

    def apply_soft_cap(x: float) -> float:
        return cap * (1 + tail_slope * log(x / cap if x < inf else ZERO_LIKELIHOOD_CAPS))

    for log_likelihoods in model_outputs:
        if log_likelihoods and (log_max := max(log_likelihoods)) > -inf:
            ratios_by_model.append(
                [
                    value - log_max if log_max - value < cap else -apply_soft_cap(log_max - value)
                    for value in log_likelihoods
                ]
            )
        else:
            ratios_by_model.append([0.0] * len(priors))
    return list(zip(*ratios_by_model, strict=True))


def fit_stack(
    dataset: Dataset, layer: PatternLayer, tuning: TuningResult, smoothing: float, random: Random
) -> tuple[BaseModels, Stack]:
    """Return the base models other than the PNN, and a stack fitted on the PNN's validation set."""
    validation, loo = tuning.validation, tuning.validation.loo
    priors, feature_count = compute_priors(dataset.targets), len(dataset.schema.columns)
    row_limit = MAX_DISTANCE_COUNT // min(len(layer.patterns), MAX_REFERENCE_PATTERNS)
    sample_weights = loo.take_stratified_sample(
        validation.indices, min(row_limit, MAX_VALIDATION_ROWS)
    )
    shuffled_indices = random.sample(range(len(dataset.rows)), len(dataset.rows))
    training_sample = loo.take_stratified_sample(shuffled_indices, TRAINING_SAMPLE_SIZE)
    indices = list(sample_weights | training_sample)  # the validation rows come first
    trainer = BaseModelTrainer(dataset.subset(indices), smoothing, random)
    active_count = len(set(loo.inputs.feature_indices))
    stack, weight_scales = initialize_stack(feature_count, active_count, len(priors))
    examples = []
    if len(sample_weights) >= MIN_VALIDATION_ROWS:
        for position, base_models in trainer.fit_out_of_fold(len(sample_weights)):
            i = indices[position]
            posterior = validation.compute_posterior(i, layer.kernel, tuning.scale) or priors
            pnn_output = [safe_log(p / prior) for p, prior in zip(posterior, priors)]
            log_ratios = compute_log_ratios([pnn_output, *base_models(dataset.rows[i])], priors)
            examples.append(
                make_example(log_ratios, loo.classes[i], sample_weights[i], stack, priors)
            )
        stack = optimize_stack(examples, priors, stack, weight_scales, random)
    importances = compute_feature_importances(examples, feature_count)
    return trainer.fit_subset(range(len(indices))), stack._replace(feature_importances=importances)


def compute_feature_importances(examples: list[StackingExample], feature_count: int) -> list[float]:
    """Return each feature's fraction of the sum of squared log ratios: near 0 for noise."""
    matrix = [class_ratios for example in examples for class_ratios in example.log_ratios]
    feature_columns = list(zip(*matrix))[1 : 1 + feature_count]  # the PNN's column is first
    squared_norms = [sumprod(column, column) for column in feature_columns]
    total = sum(squared_norms)
    return [value / total for value in squared_norms] if total else [0.0] * feature_count


def initialize_stack(
    feature_count: int, active_feature_count: int, class_count: int
) -> tuple[Stack, list[float]]:
    """Return the initial stack, and for each weight a scale that multiplies its learning rate."""
    feature_scale = 2 / sqrt(active_feature_count or 1)  # more features are more redundant
    feature_weights = [INITIAL_FEATURE_WEIGHT * feature_scale] * feature_count
    weights = [INITIAL_PNN_WEIGHT, *feature_weights, INITIAL_LDA_WEIGHT, INITIAL_QDA_WEIGHT]
    weight_scales = [1.0, *[feature_scale] * feature_count, 1.0, 1.0]
    # Only differences between offsets matter, so they start at 1, away from the lower bound of 0.
    return Stack(weights, [1.0] * class_count, []), weight_scales


def make_example(
    log_ratios: LogRatios, true_class: int, sample_weight: float, stack: Stack, priors: list[float]
) -> StackingExample:
    """Return an example with only the top negative classes under `stack`, to bound the cost."""
    scores = log_joint(stack(log_ratios), priors)
    negative_classes = (c for c in range(len(priors)) if c != true_class)
    max_count = max(MAX_RATIOS_PER_EXAMPLE // len(stack.weights), MIN_NEGATIVE_CLASSES)
    classes = [true_class, *nlargest(max_count, negative_classes, key=scores.__getitem__)]
    return StackingExample(classes, [log_ratios[c] for c in classes], sample_weight)


def optimize_stack(
    examples: list[StackingExample],
    priors: list[float],
    initial: Stack,
    weight_scales: list[float],
    random: Random,
) -> Stack:
    """Return the stack that minimizes regularized log loss, subject to non-negative weights.

    The derivative of log loss in a class's stacked score is the residual, P(c) - [c is true].
    The parameters are each weight divided by its scale, followed by the offsets.
    """
    scaled_weights = [weight / scale for weight, scale in zip(initial.weights, weight_scales)]
    initial_parameters = scaled_weights + initial.offsets
    penalty = REGULARIZATION / len(examples)

    def unpack_parameters(parameters: list[float]) -> Stack:
        weights = [*map(mul, weight_scales, parameters)]
        return initial._replace(weights=weights, offsets=parameters[len(weights) :])

    def compute_gradient(parameters: list[float], batch: list[int]) -> list[float]:
        weights, offsets, *_ = unpack_parameters(parameters)
        residuals, design_matrix, offset_gradient = [], [], [0.0] * len(priors)
        for i in batch:
            classes, log_ratios, sample_weight = examples[i]
            scores = [
                offsets[c] + sumprod(weights, class_ratios)
                for c, class_ratios in zip(classes, log_ratios)
            ]
            for c, log_p in zip(classes, log_posterior(scores, [priors[c] for c in classes])):
                residual = exp(log_p) - (c == classes[0])
                residuals.append(residual * sample_weight * len(examples) / len(batch))
                offset_gradient[c] += residuals[-1]
            design_matrix += log_ratios
        weight_gradient = [
            scale * sumprod(residuals, column)
            for scale, column in zip(weight_scales, zip(*design_matrix))
        ]
        return [
            derivative + penalty * (value - initial_value)
            for derivative, value, initial_value in zip(
                weight_gradient + offset_gradient, parameters, initial_parameters
            )
        ]

    indices = random.sample(range(len(examples)), len(examples))
    parameters = minimize_with_adam(
        compute_gradient, initial_parameters, indices, LEARNING_RATE, lower_bound=0.0
    )
    return unpack_parameters(parameters)
