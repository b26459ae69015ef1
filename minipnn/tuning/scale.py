"""The search for the scale: one factor that multiplies every σ."""

from collections.abc import Iterable
from math import inf, log, sumprod

from minipnn.core.normal import mean
from minipnn.kernels.base import Kernel
from minipnn.tuning.leave_one_out import LeaveOneOut, ValidationSet

MAX_RADIUS_FRACTION = 1 / 4  # of the farthest neighbor's distance; beyond, the gradient vanishes
REFINEMENT_FACTORS = 2**0.5, 2**0.25
TIE_TOLERANCE_ROWS = 0.5  # errors tie if they differ by less than this many average rows' error
PLATEAU_TOLERANCE = 0.05  # errors within this fraction of the minimum may lie on one plateau
MIN_ERROR_REDUCTION = 0.02  # summed over all rows; without it, separable classes drive σ to 0
HALF_MAXIMUM = 0.49  # where a kernel's radius is measured; just under ½, to be safe from rounding
SEPARATION_SAMPLE_SIZE = 200  # the rows that `find_separating_scale` examines


def find_best_scale(
    validation: ValidationSet,
    kernel: Kernel,
    sample_weights: dict[int, float],
    coarse: bool = False,
) -> float:
    """Return the scale that minimizes the weighted error of the rows in `sample_weights`.

    Start with a large scale and halve it repeatedly, then refine it unless `coarse`. Among scales
    whose errors tie, the largest is chosen, because it gives the least confident predictions.
    """
    compute_error, classes = validation.loo.objective.compute_error, validation.loo.classes
    error_by_scale: dict[float, float] = {}

    def evaluate_scale(scale: float) -> None:
        if scale not in error_by_scale:
            posteriors = [validation.compute_posterior(i, kernel, scale) for i in sample_weights]
            errors = map(compute_error, posteriors, [classes[i] for i in sample_weights])
            error_by_scale[scale] = sumprod(sample_weights.values(), errors)

    def select_scale(tolerance: float = TIE_TOLERANCE_ROWS / len(sample_weights)) -> float:
        min_error = min(error_by_scale.values())
        threshold = min_error + tolerance * abs(min_error) + MIN_ERROR_REDUCTION / len(classes)
        return max(scale for scale, error in error_by_scale.items() if error <= threshold)

    min_scale, scale = compute_scale_range(validation, kernel, sample_weights)
    evaluate_scale(scale)
    while scale > min_scale or scale == select_scale():  # below `min_scale` while the error falls
        evaluate_scale(scale := scale / 2)
    if coarse:
        return select_scale()
    # At scales so small that only exact matches contribute, the error has a plateau. Halving can
    # skip a minimum between that plateau and the steep rise at larger scales.
    evaluate_scale(select_scale(PLATEAU_TOLERANCE) * REFINEMENT_FACTORS[0])
    for factor in REFINEMENT_FACTORS:
        best_scale = select_scale()
        evaluate_scale(best_scale * factor)
        evaluate_scale(best_scale / factor)
    return select_scale()


def compute_scale_range(
    validation: ValidationSet, kernel: Kernel, indices: Iterable[int]
) -> tuple[float, float]:
    """Return the smallest and the largest scale to search, from the rows at `indices`.

    At the smallest, the kernel's radius is half the median distance to the nearest neighbor.
    """
    min_distances, max_distances = [], []
    for i in indices:
        distances = [u for u in validation.get_neighborhood(i).distances if u > 0] or [1.0]
        min_distances.append(min(distances))
        max_distances.append(max(distances))
    median_min_distance = sorted(min_distances)[len(min_distances) // 2]
    radius = find_kernel_radius(kernel, HALF_MAXIMUM)
    return median_min_distance / 2 / radius, MAX_RADIUS_FRACTION * mean(max_distances) / radius


def find_separating_scale(loo: LeaveOneOut, kernel: Kernel, sigma: list[float]) -> float:
    """Return a scale so small that each row's own neuron outweighs those of all other classes.

    This is the fallback when there are too few rows to validate on.
    """
    layer = loo.make_pattern_layer(sigma)
    between_class_distances = [
        u
        for i in range(min(len(loo.points), SEPARATION_SAMPLE_SIZE))
        for u, c in zip(loo.compute_distances(layer, loo.points[i], loo.groups[i]), loo.classes)
        if c != loo.classes[i] and 0 < u < inf
    ]
    min_separation = 2 * find_kernel_radius(kernel, peak_fraction=1 / (1 + len(loo.points)))
    return min(between_class_distances, default=1.0) / min_separation


def find_kernel_radius(kernel: Kernel, peak_fraction: float) -> float:
    """Return the largest power of 2 at which K is at least `peak_fraction` of its maximum."""
    distances = [2.0**exponent for exponent in range(-20, 21)]
    log_activations = kernel(distances)
    log_threshold = max(log_activations) + log(peak_fraction)
    return max(
        u
        for u, log_activation in zip(distances, log_activations)
        if log_activation >= log_threshold
    )
