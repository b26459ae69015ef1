"""The playground's endpoints. Each computes the numbers of one panel from a scene.

The endpoint names and the JSON keys are the interface to the scripts in `page/`.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from math import exp, isfinite, log
from operator import mul
from statistics import fmean
from typing import Any

from minipnn import PNN, NaiveBayes, OutputLayer, Table, cross_validate
from minipnn.formatting import convert_to_json
from minipnn.kernels.registry import list_kernels
from minipnn.models.factors import BinaryFactor
from minipnn.playground.datasets import sample_rows
from minipnn.playground.scene import MAX_POINTS, Scene, get_cached_kernel, parse_scene

DISTANCES = [i / 20 for i in range(61)]  # at which a kernel's profile is plotted: 0 to 3 σ

type Response = dict[str, object]


def handle_request(endpoint: str, request: dict[str, Any], tables: dict[str, Table]) -> object:
    """Return the JSON-serializable response of `endpoint` to `request`."""
    if endpoint == "sample":
        return sample_rows(tables[request["name"]], request["features"])
    scene = parse_scene(json.dumps(request["scene"]))
    query_points = request["spots"]  # the models validate them
    if len(query_points) > MAX_POINTS:
        raise ValueError(f"A request must have at most {MAX_POINTS} query points.")
    return SCENE_ENDPOINTS[endpoint](scene, query_points, **request.get("options", {}))


def classify_points(scene: Scene, query_points: list[list[float]]) -> Response:
    """Return the prediction at each of `query_points`, from which the page renders the map.

    A decision boundary lies where two classes have the same log(posterior × loss).
    """
    classes = scene.model.classes_
    log_losses = [log(scene.losses.get(label, 1)) for label in classes]
    predictions = []
    for label, log_posteriors, is_in_support in scene.model.verdicts(query_points):
        class_index = classes.index(label)
        probability = round(exp(log_posteriors[class_index]), 3)
        weighted_log_posteriors = [
            round(log_posterior + log_loss, 4) if isfinite(log_posterior) else None
            for log_posterior, log_loss in zip(log_posteriors, log_losses)
        ]
        predictions.append([class_index, probability, is_in_support, weighted_log_posteriors])
    return {"classes": classes, "verdicts": predictions}


def explain_point(scene: Scene, query_points: list[list[float]]) -> Response:
    """Return the sections that `explain` prints for one query point, and the figures' data."""
    model: Any = scene.model
    (query_point,), (verdict,) = query_points, model.verdicts(query_points)
    explanation = model.explain(query_point)
    response = {
        "sections": explanation.format_sections(),
        "classes": model.classes_,
        "label": verdict.label,
        "posteriors": verdict.probabilities,
        "reached": verdict.reached,
    }
    if isinstance(model, PNN):
        response |= {
            "log_densities": convert_to_json([score.log_density for score in explanation.classes]),
            "window": [scene.sigma * stdev for stdev in scene.feature_stdevs],
            "neurons": describe_neurons(scene, model.network_, query_point),
        }
    return response


def describe_neurons(scene: Scene, network: Any, query_point: list[float]) -> list[Response]:
    """Return each pattern's position in data units, its label and its relative kernel value.

    The kernel values are those at `query_point`, divided by the largest.
    """
    log_activations = network.patterns(network.inputs(query_point)).votes
    max_log_activation = max(log_activations)
    feature_means = list(map(fmean, zip(*scene.X)))
    neurons = []
    for pattern, label, log_activation in zip(
        network.patterns.patterns, network.summation.labels, log_activations
    ):
        z_scores = iter(pattern)
        position = [
            mean + stdev * next(z_scores) if stdev else mean  # a constant has no z-score
            for mean, stdev in zip(feature_means, scene.feature_stdevs)
        ]
        relative_activation = exp(log_activation - max_log_activation)
        neurons.append({"at": position, "label": label, "vote": relative_activation})
    return neurons


def compute_accuracies(scene: Scene, _: object) -> Response:
    """Return the training accuracy, the cross-validated accuracy and the weighted recall.

    The last weights each class's cross-validated recall by prior × loss, so it is highest where
    the expected loss is lowest. The Tune button maximizes it.
    """
    cv_scores = cross_validate(scene.model, scene.X, scene.y)
    output_layer = OutputLayer(scene.y, scene.priors, scene.losses)
    class_weights = map(mul, output_layer.priors, output_layer.losses)
    return {
        "training": scene.model.score(scene.X, scene.y),
        "left_out": cv_scores.accuracy,
        "weighted": fmean(cv_scores.recall, class_weights),
    }


def estimate_feature_densities(
    scene: Scene, query_points: list[list[float]], axis: int
) -> Response:
    """Return the class densities and posteriors along feature `axis`, for both models."""
    if not scene.feature_stdevs[axis]:
        raise ValueError("This feature is constant, so it has no density.")
    X = [[row[axis]] for row in scene.X]
    kernel = get_cached_kernel(scene.kernel_name)  # in one dimension, all norms are equal
    pnn = PNN(kernel, scene.sigma, priors=scene.priors).fit(X, scene.y)
    naive_bayes = NaiveBayes(priors=scene.priors).fit(X, scene.y)
    (factor,) = naive_bayes.factors_
    log_likelihoods = [factor(value) for (value,) in query_points]
    return {
        "classes": pnn.classes_,
        "windows": convert_to_json(
            [pnn.log_likelihood(query_points), pnn.predict_proba(query_points)]
        ),
        "normals": [log_likelihoods, naive_bayes.predict_proba(query_points)],
        "is_categorical": isinstance(factor, BinaryFactor),
    }


def sample_kernel_profiles() -> dict[str, list[float] | None]:
    """Return each installed kernel's values at `DISTANCES`, or None if the kernel fails."""
    profiles: dict[str, list[float] | None] = dict.fromkeys(entry.name for entry in list_kernels())
    for name in profiles:
        with suppress(ValueError):
            profiles[name] = list(map(exp, get_cached_kernel(name)(DISTANCES)))
    return profiles


SCENE_ENDPOINTS: dict[str, Callable[..., Response]] = {
    "verdicts": classify_points,
    "explain": explain_point,
    "accuracy": compute_accuracies,
    "one_feature": estimate_feature_densities,
}
