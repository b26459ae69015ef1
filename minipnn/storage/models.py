"""Each model class, to and from JSON."""

from collections.abc import Callable
from typing import Any

from minipnn.blend import Blend
from minipnn.blend.base_models import BaseModels
from minipnn.blend.discriminants import Discriminants
from minipnn.blend.model import DISCRIMINANTS
from minipnn.blend.stacking import Stack
from minipnn.core import Network, SummationLayer
from minipnn.data import Schema, checks
from minipnn.models import GRNN, PNN, Classifier, NaiveBayes, UnivariateGaussianNB
from minipnn.models.grnn import RatioLayer, TargetSummationLayer
from minipnn.storage import components, layers
from minipnn.storage.values import (
    Json,
    deserialize_params,
    read_numbers,
    require_condition,
    serialize_params,
    validate_json_labels,
)


def serialize_estimator(model: PNN | GRNN | NaiveBayes) -> Json:
    """Return the parameters and the schema, and the layers or factors that the model has."""
    data = {"params": serialize_params(model.get_params(deep=False))}
    data["schema"] = components.serialize_schema(model.schema_)
    if isinstance(model, Classifier):
        data["strategy"] = layers.serialize_output_layer(model.get_output_layer())
    if isinstance(model, NaiveBayes):
        return data | {"factors": list(map(components.serialize_factor, model.factors_))}
    return data | {"neurons": layers.serialize_neurons(model)}


def deserialize_pnn(data: Json) -> PNN:
    schema, neurons = components.deserialize_schema(data["schema"]), data["neurons"]
    inputs, patterns, rows = layers.deserialize_neurons(neurons, schema)
    labels, weights = validate_json_labels(neurons["targets"]), neurons["weights"]
    if weights is not None:
        weights = read_numbers(weights, len(labels), "weights", minimum=0)
    summation = SummationLayer(labels, weights)
    output = layers.deserialize_output_layer(data["strategy"])
    require_condition(summation.classes == output.classes, "the labels do not match the classes")
    network = Network(inputs, patterns, summation, output)
    return PNN(**deserialize_params(data["params"])).set_fitted_state(network, schema, rows)


def deserialize_grnn(data: Json) -> GRNN:
    schema, neurons = components.deserialize_schema(data["schema"]), data["neurons"]
    inputs, patterns, rows = layers.deserialize_neurons(neurons, schema)
    summation = TargetSummationLayer(checks.validate_numbers(neurons["targets"], "targets"))
    network = Network(inputs, patterns, summation, RatioLayer())
    return GRNN(**deserialize_params(data["params"])).set_fitted_state(network, schema, rows)


def deserialize_naive_bayes(data: Json) -> NaiveBayes:
    model = NaiveBayes(**deserialize_params(data["params"]))
    model.schema_ = components.deserialize_schema(data["schema"])
    model.output_ = layers.deserialize_output_layer(data["strategy"])
    class_count = len(model.output_.classes)
    model.factors_ = components.deserialize_factors(data["factors"], model.schema_, class_count)
    return model


def serialize_blend(blend: Blend) -> Json:
    factors, inputs, (axes, lda, qda) = blend.base_models_
    return {
        "pnn": serialize_estimator(blend.pnn_),
        "naive_bayes": serialize_estimator(blend.naive_bayes_),
        "witnesses": {
            "factors": list(map(components.serialize_factor, factors)),
            "inputs": list(map(layers.serialize_encoder, inputs.encoders)),
            "axes": axes,
            "ellipses": list(map(components.serialize_gaussians, (lda, *qda))),
        },
    } | dict(zip(["weights", "offsets", "relevance", "tail"], blend.stack_))


def deserialize_blend(data: Json) -> Blend:
    pnn, naive_bayes = deserialize_pnn(data["pnn"]), deserialize_naive_bayes(data["naive_bayes"])
    schema, counts = pnn.schema_, pnn.get_output_layer().counts
    require_condition(schema.columns == naive_bayes.columns_, "its models have different columns")
    require_condition(min(counts) >= 1, "a class has no rows")
    base_models = deserialize_base_models(data["witnesses"], schema, len(counts))
    weight_count = 1 + len(schema.columns) + len(DISCRIMINANTS)
    stack = Stack(
        read_numbers(data["weights"], weight_count, "weights", minimum=0),
        read_numbers(data["offsets"], len(counts), "offsets"),
        read_numbers(data["relevance"], len(schema.columns), "relevance", minimum=0),
        *read_numbers([data["tail"]], 1, "tail", minimum=0),
    )
    blend = Blend(pnn.clone(), naive_bayes.clone())
    return blend.set_fitted_state(pnn, naive_bayes, base_models, stack)


def deserialize_base_models(data: Json, schema: Schema, class_count: int) -> BaseModels:
    """Return the blend's base models other than its PNN."""
    inputs, axes = layers.deserialize_input_layer(data["inputs"], schema), data["axes"]
    is_in_range = all(
        type(axis) is int and 0 <= axis < len(inputs.feature_indices) for axis in axes
    )
    require_condition(isinstance(axes, list) and is_in_range, "an axis is out of range")
    mean_counts = [class_count] + [1] * class_count  # LDA, then each class's QDA
    lda, *qda = [
        components.deserialize_gaussians(gaussians, mean_count, len(axes))
        for gaussians, mean_count in zip(data["ellipses"], mean_counts, strict=True)
    ]
    factors = components.deserialize_factors(data["factors"], schema, class_count)
    return BaseModels(factors, inputs, Discriminants(axes, lda, qda))


def serialize_univariate(model: UnivariateGaussianNB) -> Json:
    return {
        "params": serialize_params(model.get_params()),
        "classes": validate_json_labels(model.classes_),
        "priors": model.priors_,
        "means": model.means_,
        "deviations": model.deviations_,
    }


def deserialize_univariate(data: Json) -> UnivariateGaussianNB:
    model = UnivariateGaussianNB(**deserialize_params(data["params"]))
    model.classes_ = validate_json_labels(data["classes"])
    model.normals_ = components.deserialize_normals(data, len(model.classes_))
    model.priors_ = read_numbers(data["priors"], len(model.classes_), "priors", minimum=0)
    require_condition(any(model.priors_), "every prior is 0")
    return model


SERIALIZERS: dict[type, tuple[Callable[[Any], Json], Callable[[Json], object]]] = {
    PNN: (serialize_estimator, deserialize_pnn),
    NaiveBayes: (serialize_estimator, deserialize_naive_bayes),
    Blend: (serialize_blend, deserialize_blend),
    GRNN: (serialize_estimator, deserialize_grnn),
    UnivariateGaussianNB: (serialize_univariate, deserialize_univariate),
}
