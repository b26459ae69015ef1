"""How a network is tuned, from the training rows alone.

Start at `sigma`, which chooses σ using `leave_one_out`, `objectives`, `scale`, `gradient` and
`descent`. `condensing` replaces the rows with fewer neurons, and `ranks` transforms a skewed
column. Tuning ignores priors and losses.

One set of constants serves all data. Those that affect accuracy were chosen on the benchmark's
tables, apart from the ones that it reports as unseen; the rest bound the work on a large table.
"""

__lazy_modules__ = ["minipnn.tuning.condensing"]

from collections.abc import Sequence
from random import Random

from minipnn.core import InputLayer
from minipnn.core.types import Pattern
from minipnn.data import Dataset, checks
from minipnn.data.imputation import impute_missing_values
from minipnn.data.neurons import Neurons
from minipnn.tuning.condensing import condense_neurons
from minipnn.tuning.leave_one_out import LeaveOneOut
from minipnn.tuning.objectives import BrierScore, SquaredError
from minipnn.tuning.sigma import choose_sigma, make_fixed_sigma_result

__all__ = ["make_leave_one_out", "tune_neurons"]

MIN_RETAINED_ROWS = 300  # by a condensed network, as the reference for its novelty scores


def tune_neurons(
    neurons: Neurons,
    dataset: Dataset,
    inputs: InputLayer,
    sigma_rule: str | None,
    max_neurons: int | None,
    random: Random,
) -> Neurons:
    """Return the neurons with σ chosen by any `sigma_rule`, and condensed to `max_neurons`."""
    max_neurons = checks.validate_integer(
        len(dataset.rows) if max_neurons is None else max_neurons,
        "neurons, of which each class needs one,",
        len(set(dataset.strata)),
    )
    loo = make_leave_one_out(dataset, inputs, neurons.patterns, random)
    if sigma_rule:
        tuning = choose_sigma(sigma_rule, loo, neurons.kernel, random)
    else:
        tuning = make_fixed_sigma_result(neurons.sigma, loo, random)
    if max_neurons < len(dataset.rows):
        is_sigma_fixed = not sigma_rule
        prototypes, tuning = condense_neurons(tuning, neurons, max_neurons, is_sigma_fixed, random)
        classes = sorted(set(dataset.targets))
        neurons = neurons._replace(
            rows=neurons.rows.take_sample(max(max_neurons, MIN_RETAINED_ROWS), random),
            patterns=prototypes.patterns,
            targets=[classes[class_index] for class_index in prototypes.classes],
            weights=prototypes.weights,
        )
    dataset.tuning = tuning  # `Blend.fit` reuses its validation set
    return neurons._replace(sigma=tuning.sigma)


def make_leave_one_out(
    dataset: Dataset, inputs: InputLayer, patterns: Sequence[Pattern], random: Random
) -> LeaveOneOut:
    """Return the training rows, prepared for leave-one-out validation.

    Missing values are imputed again, without regard to class. Imputing by class would leak the
    label: a held-out row would find its own values in its class, even in a column of noise.
    """
    rows, strata = dataset.rows, dataset.strata
    if any(None in row for row in rows):
        patterns = inputs.patterns(impute_missing_values(rows, [0] * len(rows), random))
    points = [inputs(row) if None in row else pattern for row, pattern in zip(rows, patterns)]
    objective = (
        SquaredError(strata, dataset.targets) if dataset.is_regression else BrierScore(strata)
    )
    return LeaveOneOut(inputs, objective, points, patterns, strata, dataset.groups)
