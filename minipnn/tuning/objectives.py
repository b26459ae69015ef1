"""What tuning minimizes: the error of a held-out row's posterior, for labels or for regression."""

from collections.abc import Sequence
from math import log, sqrt, sumprod

from minipnn.core.bayes import group_indices_by_label
from minipnn.core.normal import mean, variance

LOG_LOSS_WEIGHT = 0.2  # relative to the Brier score
LOG_LOSS_EPSILON = 1e-6  # added to P(true class), so that one error cannot outweigh all the others
EXTREME_Z_SCORE = 4  # a bin whose mean is this far out holds at most 6% of the rows


class BrierScore:
    """For classification: B = Σ (P(c) - [c is true])². Classes are numbered from 0."""

    def __init__(self, classes: Sequence[int]) -> None:
        self.class_count = max(classes) + 1

    def compute_error(self, posterior: list[float] | None, true_class: int) -> float:
        """Return B + LOG_LOSS_WEIGHT · log loss. No posterior counts as certain and wrong.

        B alone penalizes a confident error too little, and so picks too small a σ on easy data.
        """
        p_true = posterior[true_class] if posterior else 0.0
        squared_norm = sumprod(posterior, posterior) if posterior else 1.0
        return squared_norm - 2 * p_true + 1 - LOG_LOSS_WEIGHT * log(p_true + LOG_LOSS_EPSILON)

    def compute_gradient(self, posterior: list[float], true_class: int) -> list[float]:
        """Return ∂B / ∂P(c) for each class. The log loss term is left out."""
        return [2 * (p - (c == true_class)) for c, p in enumerate(posterior)]


class SquaredError(BrierScore):
    """For regression: (Σ P(c) · mean(c) - mean(true class))², on the standardized target.

    The target is binned, and each bin c is treated as a class. So Σ P(c) · mean(c) approximates
    the GRNN's prediction, Σ y·K / Σ K.
    """

    def __init__(self, classes: Sequence[int], targets: Sequence[float]) -> None:
        super().__init__(classes)
        mu, std = mean(targets), sqrt(variance(targets, ddof=0)) or 1.0
        bins = [indices for _, indices in sorted(group_indices_by_label(classes).items())]
        self.bin_means = [(mean([targets[i] for i in indices]) - mu) / std for indices in bins]
        self.has_rare_extremes = max(map(abs, self.bin_means)) > EXTREME_Z_SCORE

    def compute_error(self, posterior: list[float] | None, true_class: int) -> float:
        """Return the squared residual. No posterior counts as 2, a random guess's mean error."""
        return self.compute_residual(posterior, true_class) ** 2 if posterior else 2.0

    def compute_gradient(self, posterior: list[float], true_class: int) -> list[float]:
        """Return ∂ error / ∂P(c) for each bin."""
        residual = self.compute_residual(posterior, true_class)
        return [2 * residual * bin_mean for bin_mean in self.bin_means]

    def compute_residual(self, posterior: list[float], true_class: int) -> float:
        """Return the prediction minus the mean of the true bin."""
        return sumprod(posterior, self.bin_means) - self.bin_means[true_class]
