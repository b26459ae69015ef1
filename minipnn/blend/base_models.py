"""The blend's base models other than the PNN, and their out-of-fold fits."""

from collections.abc import Iterator, Sequence
from math import ceil
from random import Random
from typing import NamedTuple

from minipnn.blend.discriminants import Discriminants, fit_discriminants
from minipnn.blend.histograms import fit_nonparametric_factor
from minipnn.core import InputLayer
from minipnn.core.types import Row
from minipnn.data import Dataset
from minipnn.data.imputation import impute_missing_values
from minipnn.models.factors import Factor, collect_feature_samples, log_factors
from minipnn.models.kernel_network import choose_encoders

MAX_HELD_OUT_FRACTION = 0.25  # of the groups, in one fold


class BaseModels(NamedTuple):
    """A naive Bayes factor for each feature, then LDA and QDA, for which `inputs` encodes a row."""

    factors: list[Factor]
    inputs: InputLayer
    discriminants: Discriminants

    def __call__(self, row: Row) -> list[list[float] | None]:
        """Return each base model's log likelihoods, or None for a factor that skips the value."""
        return [*log_factors(self.factors, row), *self.discriminants(self.inputs(row))]


class BaseModelTrainer:
    """Fits base models on subsets of a dataset, which it encodes once for all the folds."""

    def __init__(self, dataset: Dataset, smoothing: float, random: Random) -> None:
        rows = dataset.rows
        self.dataset, self.classes, self.smoothing = dataset, dataset.strata, smoothing
        self.inputs = InputLayer(rows, encoders=choose_encoders(rows, True, "auto"))
        self.patterns = self.inputs.patterns(impute_missing_values(rows, [0] * len(rows), random))

    def fit_subset(self, indices: Sequence[int]) -> BaseModels:
        """Return base models fitted on the rows at `indices`."""
        rows = [self.dataset.rows[i] for i in indices]
        classes, class_count = [self.classes[i] for i in indices], max(self.classes) + 1
        factors = [
            fit_nonparametric_factor(samples, self.smoothing)
            for samples in collect_feature_samples(rows, classes, range(class_count))
        ]
        discriminants = fit_discriminants([self.patterns[i] for i in indices], classes, class_count)
        return BaseModels(factors, self.inputs, discriminants)

    def fit_out_of_fold(self, row_count: int) -> Iterator[tuple[int, BaseModels]]:
        """Yield each index below `row_count`, with base models fitted without that row's group."""
        groups = self.dataset.groups
        validation_groups = list(dict.fromkeys(groups[:row_count]))
        fold_count = ceil(len(validation_groups) / len(set(groups)) / MAX_HELD_OUT_FRACTION)
        for fold in range(min(fold_count, len(validation_groups))):
            held_out = set(validation_groups[fold::fold_count])
            models = self.fit_subset([i for i, group in enumerate(groups) if group not in held_out])
            yield from ((i, models) for i in range(row_count) if groups[i] in held_out)
