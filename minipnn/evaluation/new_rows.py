"""A built-in model's predictions with their uncertainty, from one pass through its layers."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import batched, chain
from typing import Any

from minipnn.blend import Blend
from minipnn.core.types import Row
from minipnn.evaluation import parallel
from minipnn.evaluation.predictions import (
    Prediction,
    convert_firing,
    count_neurons,
    get_kernel_model,
)
from minipnn.models import GRNN
from minipnn.uncertainty.novelty import compute_novelty

ROWS_PER_TASK = 50  # their results fit in a pipe's buffer, so a worker does not block
MIN_DISTANCES_PER_PROCESS = 1_500_000  # about 0.3 s, three times a worker's start-up


def predict_in_parallel(model: Any, rows: Sequence[Row]) -> Iterator[Prediction]:
    """Return the results of `predict_new_rows`, using worker processes if the workload is large."""
    neuron_count = count_neurons(model)
    batches = batched(rows, ROWS_PER_TASK, strict=False)
    tasks = [partial(predict_new_rows, model, batch) for batch in batches]
    max_job_count = min(
        len(rows) * neuron_count // MIN_DISTANCES_PER_PROCESS, len(tasks), parallel.count_cpus()
    )
    job_count = parallel.compute_job_count(
        max(max_job_count, 1), neuron_count * model.n_features_in_
    )
    return chain.from_iterable(parallel.run_tasks(tasks, job_count, serial_fallback=True))


def predict_new_rows(model: Any, X: Sequence[Row]) -> list[Prediction]:
    """Return each row's prediction, with the labels as strings, as they are in a file."""
    return [predict_new_row(model, row) for row in model.schema_.validate_rows(X)]


def predict_new_row(model: Any, row: Row) -> Prediction:
    """Return the prediction for a validated row, with its novelty if the model has a network."""
    kernel_model, novelty = get_kernel_model(model), None
    if kernel_model is None:
        verdict = model.classify_row(row)
    else:
        network = kernel_model.network_
        firing = network.patterns(network.inputs(row))
        novelty = compute_novelty(kernel_model, row, firing.distances)
        if isinstance(model, GRNN):
            return convert_firing(model, firing)._replace(novelty=novelty)
        decide = partial(model.stack_densities, row) if isinstance(model, Blend) else network.output
        verdict = decide(network.summation(firing))._replace(reached=firing.reached)
    probabilities = dict(zip(map(str, model.get_classes()), verdict.probabilities))
    return Prediction(str(verdict.label), probabilities, verdict.reached, novelty)
