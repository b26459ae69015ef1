"""The pattern neurons before they become layers, and the training rows that a model retains."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from minipnn.core.types import Label, Pattern, Row
from minipnn.data.containers import take_rows
from minipnn.data.duplicates import assign_duplicate_ids
from minipnn.kernels import Kernel


class TrainingRows(NamedTuple):
    """The rows behind the patterns, in the data's own units, for all but prediction.

    Attributes:
        original: The rows as given. For a condensed network, a random sample of them.
        imputed: The same rows, with their missing values imputed.
        groups: Each row's group ID, or None if no groups were given.
    """

    original: Sequence[Row]
    imputed: Sequence[Row]
    groups: Sequence[int] | None = None

    def take_sample(self, size: int, random: Random) -> TrainingRows:
        """Return a random sample of at most `size` rows."""
        indices = sorted(random.sample(range(len(self.original)), min(size, len(self.original))))
        original, imputed = take_rows(self.original, indices), take_rows(self.imputed, indices)
        return TrainingRows(original, imputed, self.groups and take_rows(self.groups, indices))

    def compute_group_ids(self, targets: Sequence[Label]) -> Sequence[int]:
        """Return each row's group ID. With no groups given, only duplicates share one."""
        return self.groups or assign_duplicate_ids(self.original, targets)


class Neurons(NamedTuple):
    """The arguments of the pattern and summation layers. Tuning adjusts them during `fit`.

    Attributes:
        rows: The training rows.
        patterns: Each neuron's position.
        kernel: The kernel.
        sigma: Each feature's bandwidth, or an empty list until it is tuned.
        targets: Each neuron's label or regression target.
        weights: How many rows each condensed neuron represents. None for one neuron per row.
    """

    rows: TrainingRows
    patterns: Sequence[Pattern]
    kernel: Kernel
    sigma: list[float]
    targets: list[Label]
    weights: list[float] | None = None
