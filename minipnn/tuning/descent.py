"""Stochastic gradient descent, by which the PNN learns its σ and the blend its weights."""

from collections.abc import Callable
from itertools import cycle, islice
from math import inf, sqrt

BETA_1, BETA_2 = 0.9, 0.999  # the standard decay rates of Adam's first and second moments
GRADIENT_EPSILON = 1e-9  # a smaller gradient is rounding error
BATCH_SIZE = 32
EPOCHS = 3  # more would overfit a small table
MIN_STEPS = 12
# The limit on steps keeps a small table quick, and grows with the row count between these bounds.
MIN_STEP_LIMIT, MAX_STEP_LIMIT, ROWS_PER_ALLOWED_STEP = 56, 160, 40


def minimize_with_adam(
    compute_gradient: Callable[[list[float], list[int]], list[float]],
    initial_parameters: list[float],
    indices: list[int],
    learning_rate: float,
    lower_bound: float = -inf,
) -> list[float]:
    """Return the parameters after Adam has followed `compute_gradient(parameters, batch)`.

    Batches cycle through the row `indices`. Adam divides a gradient's running mean by its running
    root mean square, so a parameter moves about `learning_rate` per step while its gradient keeps
    one sign, and little while it is noise. The learning rate decays linearly to 0, and parameters
    are clipped at `lower_bound`.

    >>> (x,) = minimize_with_adam(lambda x, batch: [2 * (x[0] - 1)], [0.0], [*range(600)], 0.2)
    >>> 0.9 < x < 1.1
    True
    """
    step_limit = min(max(len(indices) // ROWS_PER_ALLOWED_STEP, MIN_STEP_LIMIT), MAX_STEP_LIMIT)
    step_count = min(max(EPOCHS * len(indices) // BATCH_SIZE, MIN_STEPS), step_limit)
    index_cycle = cycle(indices)
    parameters = list(initial_parameters)
    first_moment, second_moment = [0.0] * len(parameters), [0.0] * len(parameters)
    for step in range(1, step_count + 1):
        step_size = learning_rate * (1 - (step - 1) / step_count)
        step_size *= sqrt(1 - BETA_2**step) / (1 - BETA_1**step)  # bias correction
        batch = list(islice(index_cycle, min(BATCH_SIZE, len(indices))))
        for j, derivative in enumerate(compute_gradient(parameters, batch)):
            first_moment[j] += (1 - BETA_1) * (derivative - first_moment[j])
            second_moment[j] += (1 - BETA_2) * (derivative * derivative - second_moment[j])
            update = step_size * first_moment[j] / (sqrt(second_moment[j]) + GRADIENT_EPSILON)
            parameters[j] = max(lower_bound, parameters[j] - update)
    return parameters
