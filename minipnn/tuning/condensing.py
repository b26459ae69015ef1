"""Condensing: a few weighted neurons, the prototypes, instead of one neuron per row.

k-means clusters each class. Gradient descent on log loss then adjusts the prototypes' positions
and weights, which moves them toward the regions where the classes are hard to separate.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count, cycle, islice
from math import exp, log, sqrt
from random import Random

from minipnn.core import PatternLayer
from minipnn.core.bayes import group_indices_by_label, log_sum_exp
from minipnn.core.layers import compute_distances
from minipnn.core.types import Pattern
from minipnn.data.neurons import Neurons
from minipnn.tuning.descent import EPOCHS
from minipnn.tuning.leave_one_out import (
    MIN_VALIDATION_ROWS,
    LeaveOneOut,
    Neighborhood,
    ValidationSet,
)
from minipnn.tuning.scale import HALF_MAXIMUM, find_best_scale, find_kernel_radius
from minipnn.tuning.sigma import FINAL_VALIDATION_SIZE, TuningResult

VALIDATION_FRACTION, MAX_VALIDATION_GROUPS = 0.1, 600  # the groups held out to score prototypes
ROWS_PER_CLUSTER = 40  # sampled for k-means
K_MEANS_ITERATIONS = 3  # it only initializes the gradient descent
DESCENT_SIGMA_FACTOR = 1.2  # multiplies σ for the descent, which works better if kernels overlap
MAX_DESCENT_ROWS, BATCH_SIZE = 16_000, 8  # the rows of all the steps, and of one step
MIN_GRADIENT = 1e-3  # a prototype with a smaller derivative is not updated, to save time
LEARNING_RATE = 0.3  # per row, for positions in units of σ and for log weights


@dataclass(frozen=True)
class Prototypes:
    """The condensed neurons.

    Attributes:
        patterns: Each one's position.
        classes: Its class.
        weights: The number of rows that it represents.
    """

    patterns: list[Pattern]
    classes: list[int]
    weights: list[float]

    def make_validation_set(
        self, loo: LeaveOneOut, sigma: list[float], indices: Sequence[int]
    ) -> ValidationSet:
        """Return the held-out rows at `indices` as a validation set for these prototypes."""
        layer = PatternLayer(self.patterns, loo.gaussian, loo.inputs.per_neuron(sigma))

        @cache
        def get_neighborhood(i: int) -> Neighborhood:
            return Neighborhood(layer.distances(loo.points[i]), self.classes, self.weights)

        return ValidationSet(loo, indices, get_neighborhood)


def condense_neurons(
    tuning: TuningResult, neurons: Neurons, max_neurons: int, is_sigma_fixed: bool, random: Random
) -> tuple[Prototypes, TuningResult]:
    """Return at most `max_neurons` prototypes, and σ rescaled for them unless `is_sigma_fixed`."""
    loo = replace(tuning.validation.loo, patterns=neurons.patterns)  # imputed by class
    sigma, kernel, gaussian = tuning.sigma, neurons.kernel, loo.gaussian
    held_out, train_indices = split_validation_rows(loo, tuning.validation.indices)
    prototypes = initialize_prototypes(loo, train_indices, sigma, max_neurons, random)
    # The descent uses a Gaussian. This converts the kernel's σ to that of an equally wide Gaussian.
    radius_ratio = find_kernel_radius(kernel, HALF_MAXIMUM) / find_kernel_radius(
        gaussian, HALF_MAXIMUM
    )
    should_rescale = not is_sigma_fixed and len(held_out) >= MIN_VALIDATION_ROWS
    gaussian_scale, scale = radius_ratio, 1.0
    if should_rescale:
        sample_weights = loo.take_stratified_sample(held_out, FINAL_VALIDATION_SIZE)
        validation = prototypes.make_validation_set(loo, sigma, held_out)
        gaussian_scale = DESCENT_SIGMA_FACTOR * find_best_scale(
            validation, gaussian, sample_weights
        )
    gaussian_sigma = [s * gaussian_scale for s in sigma]
    prototypes = optimize_prototypes(prototypes, loo, train_indices, gaussian_sigma, random)
    validation = prototypes.make_validation_set(loo, sigma, held_out)
    if should_rescale:
        # A small validation set with no errors favors too small a σ, so it may only increase σ.
        min_scale = gaussian_scale / radius_ratio
        scale = max(find_best_scale(validation, kernel, sample_weights), min_scale)
    return prototypes, TuningResult(sigma, scale, validation)


def split_validation_rows(
    loo: LeaveOneOut, candidate_indices: Sequence[int]
) -> tuple[list[int], list[int]]:
    """Return the validation indices and the training indices, which include every class."""
    groups = list(dict.fromkeys(loo.groups[i] for i in candidate_indices))
    group_count = min(int(VALIDATION_FRACTION * len(groups)), MAX_VALIDATION_GROUPS)
    required_groups = {loo.groups[indices[0]] for indices in loo.indices_by_class.values()}
    held_out_groups = set(groups[:group_count]) - required_groups
    return (
        [i for i in candidate_indices if loo.groups[i] in held_out_groups],
        [i for i, group in enumerate(loo.groups) if group not in held_out_groups],
    )


def initialize_prototypes(
    loo: LeaveOneOut, indices: list[int], sigma: list[float], max_neurons: int, random: Random
) -> Prototypes:
    """Return each class's k-means centroids, weighted by cluster size. Distances are in σ."""
    classes = [loo.classes[i] for i in indices]
    positions_by_class = dict(sorted(group_indices_by_label(classes).items()))
    neuron_counts = allocate_neurons(max_neurons, list(map(len, positions_by_class.values())))
    prototypes = Prototypes([], [], [])
    for (c, positions), k in zip(positions_by_class.items(), neuron_counts):
        sample_size = min(len(positions), k * ROWS_PER_CLUSTER)
        sample = [indices[position] for position in random.sample(positions, sample_size)]
        points = loo.select_rows(sample).make_pattern_layer(sigma).scaled_patterns
        for cluster in run_k_means(points, k, random, loo.inputs.norm):
            prototypes.patterns.append(compute_centroid([loo.patterns[sample[m]] for m in cluster]))
            prototypes.classes.append(c)
            prototypes.weights.append(len(loo.indices_by_class[c]) * len(cluster) / sample_size)
    return prototypes


def allocate_neurons(neuron_count: int, class_sizes: list[int]) -> list[int]:
    """Return each class's neuron count: one each, and the rest in proportion to √(class size).

    A rare class may have as many clusters as a common one, so proportion to size gives it too few.

    >>> allocate_neurons(20, [1, 16, 400])
    [1, 4, 15]
    """
    allocation = [1] * len(class_sizes)
    remaining_count, remaining_weight = neuron_count - len(class_sizes), sum(map(sqrt, class_sizes))
    # Smallest first, so that the neurons that a small class cannot use go to the larger ones.
    for size, c in sorted(zip(class_sizes, count())):
        extra_count = min(round(remaining_count * sqrt(size) / remaining_weight), size - 1)
        allocation[c] += extra_count
        remaining_count -= extra_count
        remaining_weight -= sqrt(size)
    return allocation


def run_k_means(
    points: Sequence[Pattern], k: int, random: Random, norm: float = 2
) -> list[list[int]]:
    """Return at most `k` clusters, as lists of indices into `points`, by Lloyd's algorithm.

    Each initial centroid is drawn in proportion to its squared distance from the earlier ones
    (k-means++), so that a small, distant cluster is not missed.

    >>> run_k_means([(0.0,), (1.0,), (10.0,), (11.0,)], 2, Random(0))
    [[0, 1], [2, 3]]
    """
    centroids, min_distances = [points[0]], compute_distances(points[0], points, norm)
    while len(centroids) < k and any(squared_distances := [u * u for u in min_distances]):
        centroids += random.choices(points, squared_distances)
        min_distances = list(
            map(min, min_distances, compute_distances(centroids[-1], points, norm))
        )
    for _ in range(K_MEANS_ITERATIONS):
        distance_matrix = (compute_distances(point, centroids, norm) for point in points)
        assignments = [distances.index(min(distances)) for distances in distance_matrix]
        clusters = list(group_indices_by_label(assignments).values())
        centroids = [compute_centroid([points[i] for i in cluster]) for cluster in clusters]
    return clusters


def compute_centroid(points: list[Pattern]) -> Pattern:
    """Return the mean of `points`."""
    return tuple([sum(column) / len(points) for column in zip(*points)])


def optimize_prototypes(
    initial: Prototypes, loo: LeaveOneOut, indices: list[int], sigma: list[float], random: Random
) -> Prototypes:
    """Return the prototypes after stochastic gradient descent on the log loss of rows `indices`.

    A prototype moves toward the rows whose loss it lowers, and away from the others. It moves
    along the line to the row: in any norm, no step of equal length changes their distance more.
    """
    axis_sigma, norm = loo.inputs.per_neuron(sigma), loo.inputs.norm
    neurons_by_class = group_indices_by_label(initial.classes)
    centers = list(PatternLayer(initial.patterns, "gaussian", axis_sigma).scaled_patterns)
    log_weights = list(map(log, initial.weights))
    points = loo.make_pattern_layer(sigma).scaled_patterns
    index_cycle = cycle(random.sample(indices, len(indices)))
    step_count = min(MAX_DESCENT_ROWS, EPOCHS * len(indices)) // BATCH_SIZE
    for step in range(step_count):
        step_size = LEARNING_RATE * (1 - step / step_count)
        class_gradient = dict.fromkeys(neurons_by_class, 0.0)
        for i in islice(index_cycle, BATCH_SIZE):
            point, true_neurons = points[i], neurons_by_class[loo.classes[i]]
            gradient = compute_log_weight_gradient(point, centers, log_weights, true_neurons, norm)
            for k, derivative in gradient.items():
                update = step_size * derivative
                centers[k] = tuple([p - update * (x - p) for x, p in zip(point, centers[k])])
                log_weights[k] -= update
                class_gradient[initial.classes[k]] += derivative
        for c, neurons in neurons_by_class.items():
            # A class's weights must sum to its row count: redistribute its update, and renormalize.
            class_size, class_update = len(loo.indices_by_class[c]), step_size * class_gradient[c]
            unnormalized = [
                log_weights[k] + class_update * exp(log_weights[k]) / class_size for k in neurons
            ]
            log_normalizer = log_sum_exp(unnormalized) - log(class_size)
            for k, log_weight in zip(neurons, unnormalized):
                log_weights[k] = log_weight - log_normalizer
    # Along an axis with σ = ∞, z is 0 and must stay 0.
    patterns = [tuple([z and z * s for z, s in zip(center, axis_sigma)]) for center in centers]
    return replace(initial, patterns=patterns, weights=list(map(exp, log_weights)))


def compute_log_weight_gradient(
    point: Pattern,
    centers: list[Pattern],
    log_weights: list[float],
    true_neurons: list[int],
    norm: float = 2,
) -> dict[int, float]:
    """Return ∂ log loss / ∂ log w by neuron index, omitting those below MIN_GRADIENT.

    That is a neuron's fraction of Σ w·K over all neurons, minus its fraction of Σ w·K over
    `true_neurons`, which are those of the point's class.
    """
    log_terms = [
        log_weight - 0.5 * u * u
        for u, log_weight in zip(compute_distances(point, centers, norm), log_weights)
    ]
    true_log_terms = [log_terms[k] for k in true_neurons]
    log_total, log_true_total = log_sum_exp(log_terms), log_sum_exp(true_log_terms)
    gradient = [exp(log_term - log_total) for log_term in log_terms]
    for k, log_term in zip(true_neurons, true_log_terms):
        gradient[k] -= exp(log_term - log_true_total)
    return {
        k: derivative for k, derivative in enumerate(gradient) if abs(derivative) > MIN_GRADIENT
    }
