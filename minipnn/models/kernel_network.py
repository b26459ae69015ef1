"""What a PNN and a GRNN have in common: a pattern neuron per training row, and a σ per feature."""

__lazy_modules__ = ["minipnn.uncertainty.novelty"]

from collections.abc import Iterable, Sequence
from copy import deepcopy
from math import hypot, inf
from random import Random
from typing import Any, Self

from minipnn.core import InputLayer, Network
from minipnn.core.inputs import Encoder
from minipnn.core.types import Row
from minipnn.data import Dataset, Schema, checks
from minipnn.data.categories import make_category_encoder
from minipnn.data.imputation import impute_missing_values
from minipnn.data.neurons import Neurons, TrainingRows
from minipnn.kernels import Kernel
from minipnn.models.estimator import Estimator
from minipnn.tuning import tune_neurons
from minipnn.tuning.ranks import fit_rank_encoder
from minipnn.uncertainty.novelty import compute_novelty

type Sigma = float | Sequence[float] | str


class KernelNetwork[Output](Estimator):
    """The base of `PNN` and `GRNN`. The layers in `network_` are the fitted model."""

    kernel: str | Kernel
    sigma: Sigma
    standardize: bool
    seed: int
    _layer_types: tuple[type, type, type, type]  # the classes of the layers that `fit` constructs

    network_: Network[Output]
    """The four layers. Assign another `Network`, and the model uses that."""

    training_rows_: TrainingRows

    def prepare_neurons(
        self, dataset: Dataset, inputs: InputLayer, kernel: Kernel, max_neurons: int | None = None
    ) -> Neurons:
        """Return a pattern neuron for each row, with σ tuned and the rows condensed on request."""
        kernel = deepcopy(kernel)  # the caller may modify their instance later
        random = Random(checks.validate_integer(self.seed, "seed"))
        sigma = validate_sigma(self.sigma, len(inputs.encoders))
        check_pattern_limit(dataset.rows, inputs)

        imputed_rows = dataset.rows
        if any(None in row for row in dataset.rows):
            imputed_rows = impute_missing_values(dataset.rows, dataset.strata, random)
        groups = None if dataset.user_groups is None else dataset.groups
        rows = TrainingRows(dataset.rows, imputed_rows, groups)
        neurons = Neurons(rows, inputs.patterns(imputed_rows), kernel, sigma, dataset.targets)

        sigma_rule = self.sigma if isinstance(self.sigma, str) else None
        if sigma_rule or max_neurons is not None:
            return tune_neurons(neurons, dataset, inputs, sigma_rule, max_neurons, random)
        return neurons

    def set_fitted_state(
        self, network: Network[Output], schema: Schema, rows: TrainingRows
    ) -> Self:
        """Store the result of `fit`. This comes last, so that a failed fit changes nothing."""
        check_overflow(network.patterns)
        self.network_, self.schema_, self.training_rows_ = network, schema, rows
        self._fitted_network = network  # the same object, by which an assignment is detected
        return self

    def update_network(self, network: Network[Output]) -> None:
        """Replace `network_` on the model's own behalf, which does not count as a user's edit."""
        if self.network_ == self._fitted_network:
            self._fitted_network = network
        self.network_ = network

    def get_layers(self, action: str, *names: str) -> list[Any]:
        """Return the named layers, or all four. A custom one cannot be inspected for `action`."""
        layers = []
        for (name, layer), layer_type in zip(vars(self.network_).items(), self._layer_types):
            if names and name not in names:
                continue
            if type(layer) is not layer_type:
                raise ValueError(
                    f"{action} needs network_.{name} to be minipnn's {layer_type.__name__}; got "
                    f"{layer!r:.60}. Call the layers yourself, or fit again to restore it."
                )
            layers.append(layer)
        return layers

    @property
    def sigma_(self) -> list[float]:
        """One σ per feature. A feature with an infinite σ, such as a constant, is ignored."""
        inputs, patterns = self.get_layers("sigma_", "inputs", "patterns")
        sigma_by_feature = dict(zip(inputs.feature_indices, patterns.sigma))
        sigma = [sigma_by_feature.get(feature, inf) for feature in range(len(inputs.encoders))]
        if tuple(inputs.per_neuron(sigma)) != patterns.sigma:
            raise ValueError(
                f"network_.patterns must have one σ per feature; got {patterns.sigma}."
            )
        return sigma

    def score_novelty(self, X: object) -> Any:
        """Measure how far rows are from the training data.

        Args:
            X: The rows.

        Returns:
            For each row, the fraction of training rows that are closer to their nearest neighbor
            than it is to its own. About 5% of ordinary rows score above 0.95.
        """
        rows = self.schema_.validate_rows(X)
        return self.convert_output([compute_novelty(self, row) for row in rows], X)

    def has_pattern_per_row(self) -> bool:
        """Return whether the patterns are the training rows, and not condensed or replaced."""
        network: Any = self.network_
        encoded_rows = network.inputs.patterns(self.training_rows_.imputed)
        return bool(tuple(encoded_rows) == network.patterns.patterns)

    def check_pattern_per_row(self, action: str) -> None:
        """Raise an error if the patterns are not the training rows, which `action` needs."""
        if not self.has_pattern_per_row():
            raise ValueError(
                f"{action} needs network_.patterns to be the training rows. Fit again."
            )

    def check_not_edited(self) -> None:
        """Raise an error if the user assigned `network_`, which a refitted copy would discard."""
        if self.network_ != self._fitted_network:
            raise ValueError(
                f"This {type(self).__name__}'s network_ was replaced, and fitting a copy would "
                "discard that. To cross-validate a change, make it in the fit of a subclass."
            )

    def clone(self) -> Self:
        (built_in,) = [base for base in type(self).__mro__ if KernelNetwork in base.__bases__]
        # A subclass's own `fit` may repeat the replacement.
        if hasattr(self, "network_") and type(self).fit is vars(built_in)["fit"]:
            self.check_not_edited()
        return super().clone()


def choose_encoders(
    rows: Sequence[Row], standardize: bool, sigma: Sigma, norm: float = 2
) -> dict[int, Encoder]:
    """Return an encoder for each feature that needs another than the input layer's default."""
    encoders: dict[int, Encoder] = {}
    is_tuned = isinstance(sigma, str)
    for feature, column in enumerate(zip(*rows)):
        values = [value for value in column if value is not None]
        if values and isinstance(values[0], str):
            encoders[feature] = make_category_encoder(set(values), norm)
        elif is_tuned and len(set(values)) < 2:  # a constant has no best σ
            encoders[feature] = Encoder()
        elif is_tuned and sigma == "auto" and (encoder := fit_rank_encoder(values, standardize)):
            encoders[feature] = encoder
    return encoders


def validate_sigma(sigma: Any, feature_count: int) -> list[float]:
    """Return each feature's σ, or an empty list if it is to be tuned. ∞ disables a feature."""
    if isinstance(sigma, str):
        if sigma not in ("auto", "shared"):
            raise ValueError(f'sigma must be a number, a list, "auto" or "shared"; got {sigma!r}.')
        return []
    if not isinstance(sigma, Iterable):
        return [checks.validate_positive(sigma, "sigma")] * feature_count
    if hasattr(sigma, "keys"):
        raise TypeError("sigma is matched by position, not by name. Give a list in column order.")
    values = checks.convert_to_list(sigma, "sigma")
    if len(values) != feature_count:
        raise ValueError(f"sigma has {len(values)} values, but there are {feature_count} features.")
    return [
        inf if value == inf else checks.validate_positive(value, f"sigma[{feature}]")
        for feature, value in enumerate(values)
    ]


def check_pattern_limit(rows: Sequence[Row], inputs: InputLayer) -> None:
    """Reject rows whose patterns would not fit in memory."""
    advice = "Each category is one value: drop the text column with most categories."
    checks.check_cell_limit(len(rows), len(inputs.feature_indices), advice)


def check_overflow(layer: Any) -> None:
    """Reject a pattern layer whose σ is so small that dividing by it has overflowed."""
    if any(hypot(*pattern) == inf for pattern in layer.scaled_patterns):
        raise ValueError(f"sigma is too small for these data: {min(layer.sigma)} overflows.")
