"""The trace of one row through the four layers of a PNN or a GRNN."""

from contextlib import suppress
from heapq import nlargest, nsmallest
from math import exp, hypot, inf, log, sqrt
from typing import Any, NamedTuple

from minipnn.core import Firing
from minipnn.core.bayes import log_joint, log_posterior, log_sum_exp
from minipnn.core.types import Label, Point, Row
from minipnn.explanations.features import (
    decode_coordinates,
    get_encoding,
    measure_feature_distances,
    split_by_feature,
)
from minipnn.explanations.layer_sections import (
    format_classification,
    format_kernel,
    format_regression,
)
from minipnn.explanations.sections import Section, format_text
from minipnn.uncertainty.intervals import DEFAULT_LEVEL, calibrate_intervals, compute_local_estimate
from minipnn.uncertainty.novelty import compute_novelty

MAX_NEIGHBORS = 5  # listed in an explanation, and taken from each class for the contrasts
MAX_CONTRASTS = 5
MIN_CONTRAST_FRACTION = 0.1  # of the total over the features that favor the chosen class


class Input(NamedTuple):
    """The input layer's encoding of one feature.

    Attributes:
        feature: The feature's name.
        value: The row's value.
        scaled: Its coordinates; empty for a missing value, an unseen category or a constant.
        sigma: The feature's bandwidth σ.
        encoding: "standard", "identity", "rank", "category", "constant" or "custom".
        mean: What is subtracted from the value: 0 for "identity", and None if it is not linear.
        std: What it is then divided by. For "rank", the local slope in data units per scaled
            unit. 1 for a category, and wherever `scaled` is empty.
    """

    feature: str
    value: float | str | None
    scaled: list[float]
    sigma: float
    encoding: str
    mean: float | None
    std: float


class Neighbor(NamedTuple):
    """A pattern neuron's contribution to a prediction.

    Attributes:
        row: The neuron's index, counted from 0. It is also a row's if `is_training_row`.
        label: Its class, or its regression target.
        values: Its position in the data's units. Between categories, the nearest one.
        distance: Its distance u from the row, in units of σ: the norm of `feature_distances`.
        share: Its weight × K(u), as a fraction of the sum over all neurons. Priors have no effect.
        log_kernel: log K(u), or 0 for the nearest neurons of an unreached row.
        weight: How many rows it represents.
        scaled: Its coordinates, for each feature.
        feature_distances: Its distance along each feature, in units of σ.
        is_training_row: False for a condensed neuron, or one that replaced a training row's.
        imputed: For each feature, whether the training row's value was missing.
    """

    row: int
    label: Label
    values: Row
    distance: float
    share: float
    log_kernel: float
    weight: float
    scaled: list[list[float]]
    feature_distances: list[float]
    is_training_row: bool
    imputed: list[bool]


class ClassScore(NamedTuple):
    """One class in the summation and output layers.

    Attributes:
        label: The class.
        log_density: log p(row | c) over the features that the decision used, so without an unseen
            category. None if the kernel has no finite integral.
        prior: P(c).
        loss: The cost of misclassifying the class.
        probability: P(c | row).
        log_kernel_sum: log Σ weight × K(u), over the class's neurons.
        log_other_sum: The same, over those that are not among the `neighbors`.
        weight: The class's row count, or the total weight of its condensed neurons.
    """

    label: Label
    log_density: float | None
    prior: float
    loss: float
    probability: float
    log_kernel_sum: float
    log_other_sum: float
    weight: float


class Contrast(NamedTuple):
    """A feature along which the row is nearer to the chosen class than to the runner-up.

    Attributes:
        feature: The feature's name.
        from_chosen: The root-mean-square distance along it, in σ, to that class's nearest patterns.
        from_runner_up: The same for the runner-up.
    """

    feature: str
    from_chosen: float
    from_runner_up: float


class Explanation(NamedTuple):
    """What each layer of a PNN computed for one row.

    Attributes:
        inputs: One for each feature.
        neighbors: The pattern neurons with the largest shares.
        classes: One for each class.
        label: The decision.
        reached: False if the row is outside every kernel's support, so the nearest pattern decided.
        runner_up: The most probable of the other classes, or None if there is no other.
        contrasts: The features that distinguish the decision from the runner-up, strongest first.
        kernel: The formula of a built-in kernel, or the `repr` of another.
        norm: The norm of the distances: 1, 2 or ∞.
        log_volume: The log of the volume under a neuron's kernel, in the data's units. None if the
            kernel has no finite integral.
        log_unit_volume: The same if every σ and `std` were 1.
        novelty: As `score_novelty` gives it.
    """

    inputs: list[Input]
    neighbors: list[Neighbor]
    classes: list[ClassScore]
    label: Label
    reached: bool
    runner_up: Label
    contrasts: list[Contrast]
    kernel: str
    norm: float
    log_volume: float | None
    log_unit_volume: float | None
    novelty: float

    def format_sections(self) -> list[Section]:
        """Format the explanation as `print` shows it, starting with the four layers.

        Returns:
            Named tuples of strings, with the fields title, rows, alignment and notes.
        """
        return format_classification(self)

    def __repr__(self) -> str:
        return format_text(self)


class WeightedMean(NamedTuple):
    """What each layer of a GRNN computed for one row.

    Attributes:
        inputs: One for each feature.
        neighbors: The pattern neurons with the largest shares. Each one's `label` is its target.
        sums: Σ y·K and Σ K, with each K divided by the largest.
        estimate: Their ratio, which is the prediction.
        reached: False if the row is outside every kernel's support, so the nearest pattern decided.
        other_sums: The part of `sums` from the neurons that are not among the `neighbors`.
        kernel: The formula of a built-in kernel, or the `repr` of another.
        norm: The norm of the distances: 1, 2 or ∞.
        novelty: As `score_novelty` gives it.
        interval: The 90% prediction interval, or None if `predict_interval` cannot compute it.
    """

    inputs: list[Input]
    neighbors: list[Neighbor]
    sums: list[float]
    estimate: float
    reached: bool
    other_sums: list[float]
    kernel: str
    norm: float
    novelty: float
    interval: tuple[float, float] | None

    def format_sections(self) -> list[Section]:
        """Format the explanation as `print` shows it, starting with the four layers.

        Returns:
            Named tuples of strings, with the fields title, rows, alignment and notes.
        """
        return format_regression(self)

    def __repr__(self) -> str:
        return format_text(self)


def explain_classification(model: Any, row: Row) -> Explanation:
    """Run a PNN's own layers on a validated row, and record each one's output."""
    network, inputs = model.network_, describe_inputs(model, row)
    layer, summation, output = network.patterns, network.summation, network.output
    point = network.inputs(row)
    firing = layer(point)
    log_means = summation(firing)
    verdict = output(log_means)
    neighbors = find_neighbors(model, point, firing, summation.labels, summation.weights)

    log_volume = log_unit_volume = None
    with suppress(ValueError):  # the kernel has no finite integral
        log_volume = layer.log_volume(point, network.inputs.get_units(row))
        dimension = sum(len(feature.scaled) for feature in inputs if feature.sigma < inf)
        log_unit_volume = layer.kernel.log_volume(dimension)

    weights = summation.weights or [1.0] * len(layer.patterns)
    other_log_terms = log_joint(firing.votes, weights)
    for neighbor in neighbors:
        other_log_terms[neighbor.row] = -inf
    classes = []
    for log_mean, (indices, _), label, *output_terms in zip(
        log_means,
        summation.neurons,
        output.classes,
        output.priors,
        output.losses,
        verdict.probabilities,
    ):
        log_density = None
        if log_volume is not None:
            log_density = log_mean - log_volume if firing.reached else -inf
        weight = sum(map(weights.__getitem__, indices))
        log_other_sum = log_sum_exp([other_log_terms[index] for index in indices])
        sums = log_mean + log(weight), log_other_sum, weight
        classes.append(ClassScore._make([label, log_density, *output_terms, *sums]))

    log_posteriors = dict(zip(output.classes, verdict.log_posterior))
    del log_posteriors[verdict.label]
    runner_up = max(log_posteriors, key=log_posteriors.__getitem__, default=None)
    return Explanation(
        inputs,
        neighbors,
        classes,
        verdict.label,
        firing.reached,
        runner_up,
        find_contrasts(model, point, firing, (verdict.label, runner_up)) if log_posteriors else [],
        format_kernel(layer.kernel),
        layer.kernel.norm,
        log_volume,
        log_unit_volume,
        compute_novelty(model, row, firing.distances),
    )


def explain_regression(model: Any, row: Row) -> WeightedMean:
    """Run a GRNN's own layers on a validated row, and record each one's output."""
    network = model.network_
    summation, kernel = network.summation, network.patterns.kernel
    point = network.inputs(row)
    firing = network.patterns(point)
    sums = summation(firing)
    neighbors = find_neighbors(model, point, firing, summation.targets)
    other_weights = summation.compute_weights(firing)
    for neighbor in neighbors:
        other_weights[neighbor.row] = 0.0
    interval = None
    with suppress(ValueError):  # too few training rows, or patterns that are not those rows
        interval = calibrate_intervals(model, DEFAULT_LEVEL)(*compute_local_estimate(model, firing))
    return WeightedMean(
        describe_inputs(model, row),
        neighbors,
        sums,
        network.output(sums),
        firing.reached,
        summation.compute_sums(other_weights),
        format_kernel(kernel),
        kernel.norm,
        compute_novelty(model, row, firing.distances),
        interval,
    )


def describe_inputs(model: Any, row: Row) -> list[Input]:
    """Return the encoding of each of the row's values."""
    inputs, encoders = [], model.network_.inputs.encoders
    for column, value, encoder, sigma in zip(model.columns_, row, encoders, model.sigma_):
        scaled = [] if value is None else list(encoder(value) or ())
        mean, std = getattr(encoder, "shift", None), encoder.get_unit(value) if scaled else 1.0
        inputs.append(Input(column.name, value, scaled, sigma, get_encoding(encoder), mean, std))
    return inputs


def find_neighbors(
    model: Any, point: Point, firing: Firing, labels: list[Label], weights: Any = None
) -> list[Neighbor]:
    """Return the neurons with the largest weight × K(u). `weights` is None for one per row."""
    network, rows, log_kernels = model.network_, model.training_rows_, firing.votes
    neuron_weights = weights or [1.0] * len(log_kernels)
    log_shares = log_posterior(log_kernels, neuron_weights)  # Bayes' rule, over the neurons
    indices = nlargest(MAX_NEIGHBORS, range(len(log_shares)), key=log_shares.__getitem__)
    distances_by_neuron = zip(*measure_feature_distances(network, point, indices))
    neighbors = []
    for index, feature_distances in zip(indices, distances_by_neuron):
        pattern = network.patterns.patterns[index]
        scaled = split_by_feature(network.inputs, pattern)
        # A condensed network retains only a sample of the rows, whose indices mean nothing.
        candidate_rows = [] if weights else rows.imputed[index : index + 1]
        is_training_row = network.inputs.patterns(candidate_rows) == [pattern]
        if is_training_row:
            values, imputed = rows.imputed[index], [x is None for x in rows.original[index]]
        else:
            values = map(decode_coordinates, network.inputs.encoders, scaled)
            imputed = [False] * len(scaled)
        neighbor = Neighbor(
            index,
            labels[index],
            list(values),
            firing.distances[index],
            exp(log_shares[index]),
            log_kernels[index],
            neuron_weights[index],
            scaled,
            list(feature_distances),
            is_training_row,
            imputed,
        )
        neighbors.append(neighbor)
    return [neighbor for neighbor in neighbors if neighbor.share]


def find_contrasts(
    model: Any, point: Point, firing: Firing, labels: tuple[Label, Label]
) -> list[Contrast]:
    """Return the features along which `point` is much nearer to the first label than the second."""
    network, rms_distances = model.network_, []
    for label in labels:
        indices, _ = network.summation.neurons[network.summation.classes.index(label)]
        nearest_indices = nsmallest(MAX_NEIGHBORS, indices, key=firing.distances.__getitem__)
        feature_distances = measure_feature_distances(network, point, nearest_indices)
        rms_distances.append([hypot(*d) / sqrt(len(d)) for d in feature_distances])
    # The 1-norm adds the features' distances. The others weight the large ones, as squares do.
    is_additive = network.patterns.kernel.norm == 1
    gains = {
        Contrast(column.name, near, far): (far - near) * (1 if is_additive else far + near)
        for column, near, far in zip(model.columns_, *rms_distances)
    }
    min_gain = MIN_CONTRAST_FRACTION * sum(gain for gain in gains.values() if 0 < gain < inf)
    strongest = nlargest(MAX_CONTRASTS, gains, key=gains.__getitem__)
    return [contrast for contrast in strongest if gains[contrast] > min_gain]
