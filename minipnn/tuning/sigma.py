"""Choosing σ by leave-one-out validation. "auto" runs all four steps, and "shared" only step 4.

1. `estimate_initial_sigma`: a feature whose class means differ starts with a smaller σ.
2. `find_best_scale`: multiply every σ by one factor.
3. `refine_sigma`: adjust each σ separately, by gradient descent on the error.
4. `find_best_scale` again, now with the model's kernel, and on other rows than step 3 used.

Steps 2 and 3 always use the Gaussian, in the kernel's norm, so a plugin needs no derivative. Every
step validates on a bounded sample of rows, so the cost is linear in the row count.
"""

from math import ceil, exp, hypot, log, sqrt
from random import Random
from typing import NamedTuple

from minipnn.core.inputs import CategoryEncoder
from minipnn.core.normal import mean, sum_of_squares, variance
from minipnn.kernels.base import Kernel
from minipnn.tuning.gradient import refine_sigma
from minipnn.tuning.leave_one_out import (
    MIN_VALIDATION_ROWS,
    LeaveOneOut,
    Neighborhood,
    ValidationSet,
)
from minipnn.tuning.objectives import SquaredError
from minipnn.tuning.scale import compute_scale_range, find_best_scale, find_separating_scale

COARSE_VALIDATION_SIZE, FINAL_VALIDATION_SIZE = 48, 200  # the validation rows of steps 2 and 4
COARSE_SAMPLE_SIZE = 1000  # the training rows of steps 1 and 2
MIN_REGRESSION_ROWS = 4  # to validate on; holding out a row cannot remove a whole class here
INITIAL_SIGMA_FACTOR = 1.4  # step 3 starts at this multiple of σ, where the gradient is less noisy
MIN_SCALE_FACTOR = 3  # with rare extreme targets, step 2 returns at least this × its lower bound
MIN_ROWS_PER_FEATURE = 8  # with fewer, σ overfits, and needs nested validation
NESTED_FOLD_COUNT, NESTED_VALIDATION_SIZE = 3, 300


class TuningResult(NamedTuple):
    """A σ per feature, as `relative_sigma` × `scale`, and a validation set for that network.

    The distances in `validation` are in units of `relative_sigma`.
    """

    relative_sigma: list[float]
    scale: float
    validation: ValidationSet

    @property
    def sigma(self) -> list[float]:
        """One σ per feature, in the units of the input layer's output."""
        return [s * self.scale for s in self.relative_sigma]


def choose_sigma(rule: str, loo: LeaveOneOut, kernel: Kernel, random: Random) -> TuningResult:
    """Return the σ that `rule` chooses, which is "auto" or "shared"."""
    sigma = compute_feature_stds(loo) if rule == "auto" else [1.0] * len(loo.inputs.encoders)
    indices = loo.draw_validation_indices(random)
    is_regression = isinstance(loo.objective, SquaredError)
    if len(indices) < (MIN_REGRESSION_ROWS if is_regression else MIN_VALIDATION_ROWS):
        scale = find_separating_scale(loo, kernel, sigma)
        return TuningResult(sigma, scale, loo.make_validation_set(sigma, indices))
    active_features = set(loo.inputs.feature_indices)
    if rule == "auto" and len(loo.points) < MIN_ROWS_PER_FEATURE * len(active_features):
        sigma, validation = tune_with_nested_validation(loo, sigma, indices, random)
    else:
        if rule == "auto":
            sigma = tune_relative_sigma(loo, sigma, indices, random)
        # Step 3 took its batches from the start of `indices`, so the end is less biased.
        validation = loo.make_validation_set(sigma, indices[::-1])
    # Score one row of each class that cannot be held out, or a large σ might never predict it.
    single_group_indices = [loo.indices_by_class[c][0] for c in loo.single_group_classes]
    sample_weights = loo.take_stratified_sample(
        [*validation.indices, *single_group_indices], FINAL_VALIDATION_SIZE
    )
    return TuningResult(sigma, find_best_scale(validation, kernel, sample_weights), validation)


def make_fixed_sigma_result(sigma: list[float], loo: LeaveOneOut, random: Random) -> TuningResult:
    """Return `sigma` unchanged, with a validation set for condensing or stacking."""
    validation = loo.make_validation_set(sigma, loo.draw_validation_indices(random))
    return TuningResult(sigma, 1.0, validation)


def tune_relative_sigma(
    loo: LeaveOneOut, stds: list[float], validation_indices: list[int], random: Random
) -> list[float]:
    """Return σ after steps 1 to 3, which determine the ratios between the features' σ."""
    sample_weights = loo.take_stratified_sample(validation_indices, COARSE_VALIDATION_SIZE)
    sample = loo.sample_rows(COARSE_SAMPLE_SIZE, random, first_indices=list(sample_weights))
    sample_weights = dict(enumerate(sample_weights.values()))  # now indexed within `sample`
    sigma = estimate_initial_sigma(sample, stds)
    validation = sample.make_validation_set(sigma, list(sample_weights))
    scale = find_best_scale(validation, loo.gaussian, sample_weights, coarse=True)
    if isinstance(loo.objective, SquaredError) and loo.objective.has_rare_extremes:
        # Two or three rows decide that error, and can favor a σ too small to have a gradient.
        min_scale, _ = compute_scale_range(validation, loo.gaussian, sample_weights)
        scale = max(scale, MIN_SCALE_FACTOR * min_scale)
    sigma = [s * scale * INITIAL_SIGMA_FACTOR for s in sigma]
    return refine_sigma(loo, sigma, validation_indices, random)


def compute_feature_stds(loo: LeaveOneOut) -> list[float]:
    """Return each encoded numeric feature's standard deviation, and 1 for the other features."""
    stds = [1.0] * len(loo.inputs.encoders)
    for axis, feature in enumerate(loo.inputs.feature_indices):
        if not isinstance(loo.inputs.encoders[feature], CategoryEncoder):
            column = [pattern[axis] for pattern in loo.patterns]
            stds[feature] = sqrt(variance(column, ddof=0)) or 1.0
    return stds


def estimate_initial_sigma(loo: LeaveOneOut, stds: list[float]) -> list[float]:
    """Return σ = std / (η² + 1/n)^¼, where η² is the between-class fraction of the variance."""
    between_sums, total_sums = [0.0] * len(stds), [0.0] * len(stds)  # sums of squares
    for feature, column in zip(loo.inputs.feature_indices, zip(*loo.patterns)):
        grand_mean = mean(column)
        total_sums[feature] += sum_of_squares(column)
        for indices in loo.indices_by_class.values():
            class_mean = mean([column[i] for i in indices])
            between_sums[feature] += len(indices) * (class_mean - grand_mean) ** 2
    noise_floor = 1 / len(loo.patterns)  # about the η² of a feature that is pure noise
    return [
        std / ((between / total if total else 0.0) + noise_floor) ** 0.25
        for std, between, total in zip(stds, between_sums, total_sums)
    ]


def tune_with_nested_validation(
    loo: LeaveOneOut, stds: list[float], validation_indices: list[int], random: Random
) -> tuple[list[float], ValidationSet]:
    """Return a relative σ tuned in folds, and rows that are each validated on their fold's σ.

    Among hundreds of features, some separate the training rows by chance. Validating on the rows
    that tuned σ would underestimate the error, and choose an overconfident scale. Folds are added
    until there are NESTED_VALIDATION_SIZE validation rows, and σ is their geometric mean.
    """
    groups = dict.fromkeys(loo.groups[i] for i in validation_indices)
    fold_by_group = {group: index % NESTED_FOLD_COUNT for index, group in enumerate(groups)}
    active_features = set(loo.inputs.feature_indices)

    def normalize_sigma(sigma: list[float]) -> list[float]:
        """Return `sigma` rescaled so that ‖std / σ‖ = 1, which lets the folds share one scale."""
        norm = hypot(*[stds[feature] / sigma[feature] for feature in active_features])
        return [s * norm for s in sigma]

    fold_count = min(
        ceil(NESTED_VALIDATION_SIZE * NESTED_FOLD_COUNT / len(validation_indices)),
        NESTED_FOLD_COUNT,
    )
    fold_sigmas = []
    for fold in range(fold_count):
        training = loo.select_rows(
            [i for i, group in enumerate(loo.groups) if fold_by_group.get(group) != fold]
        )
        inner_indices = training.draw_validation_indices(random)
        can_tune = len(inner_indices) >= MIN_VALIDATION_ROWS
        sigma = tune_relative_sigma(training, stds, inner_indices, random) if can_tune else stds
        fold_sigmas.append(normalize_sigma(sigma))
    mean_sigma = [exp(mean([log(s) for s in values])) for values in zip(*fold_sigmas)]
    indices = [i for i in validation_indices if fold_by_group[loo.groups[i]] < fold_count]
    fold_validations = [loo.make_validation_set(sigma, indices) for sigma in fold_sigmas]

    def get_neighborhood(i: int) -> Neighborhood:
        return fold_validations[fold_by_group.get(loo.groups[i], 0)].get_neighborhood(i)

    return normalize_sigma(mean_sigma), ValidationSet(loo, indices, get_neighborhood)
