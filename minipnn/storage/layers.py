"""The layers of a network, to and from JSON. Each is validated against those read before it."""

from collections import Counter
from itertools import pairwise
from typing import Any

from minipnn.core import InputLayer, OutputLayer, PatternLayer
from minipnn.core.inputs import CategoryEncoder, Encoder, NumberEncoder
from minipnn.core.types import Row
from minipnn.data import Column, Schema, checks
from minipnn.data.categories import RandomCodeEncoder
from minipnn.data.neurons import TrainingRows
from minipnn.data.schema import validate_rows
from minipnn.kernels import get_kernel
from minipnn.kernels.base import validate_norm
from minipnn.storage.values import (
    Json,
    deserialize_param,
    read_numbers,
    read_strings,
    require_condition,
    serialize_params,
    validate_json_labels,
)
from minipnn.tuning.ranks import RankEncoder


def serialize_encoder(encoder: Any) -> Json:
    """Return one feature's encoder, with its kind."""
    if type(encoder) is NumberEncoder:
        return {
            "kind": "linear",
            "mean": encoder.mean,
            "shift": encoder.shift,
            "unit": encoder.unit,
        }
    if type(encoder) is RankEncoder:
        return {"kind": "ranks", "knots": encoder.knots, "scores": encoder.scores}
    if kind := {CategoryEncoder: "corners", RandomCodeEncoder: "codes"}.get(type(encoder)):
        data = {"kind": kind, "categories": encoder.categories}
        return data if encoder.norm == 2 else data | {"norm": str(encoder.norm)}
    if type(encoder) is Encoder:
        return {"kind": "none"}
    raise ValueError(f"save needs network_.inputs to have minipnn's encoders; got {encoder!r}.")


def deserialize_encoder(data: Json, column: Column) -> Encoder:
    """Return one feature's encoder, which must suit its column."""
    norm = validate_norm(float(data.get("norm", 2)))  # a string, because JSON has no ∞
    match data["kind"], column.kind:
        case "none", _:
            return Encoder()
        case "linear", "number":
            scaling = [data["mean"], data["shift"], data["unit"]]
            return NumberEncoder(*read_numbers(scaling, 3, "mean, shift and unit"))
        case "ranks", "number":
            knot_count = len(data["knots"])
            knots, scores = (
                read_numbers(data[key], knot_count, key) for key in ("knots", "scores")
            )
            is_increasing = all(a < b for a, b in [*pairwise(knots), *pairwise(scores)])
            require_condition(is_increasing and knot_count > 1, "the knots are out of order")
            return RankEncoder(knots, scores)
        case "corners", "text":
            checks.check_cell_limit(len(data["categories"]), len(data["categories"]) - 1)
            return CategoryEncoder(read_strings(data["categories"]), norm)
        case "codes", "text":
            return RandomCodeEncoder(read_strings(data["categories"]), norm)
    raise ValueError(f"it is damaged: column {column.name} has the wrong encoder.")


def deserialize_input_layer(data: list[Json], schema: Schema, norm: float = 2) -> InputLayer:
    """Return an input layer, from an encoder for each column."""
    encoders = list(map(deserialize_encoder, data, schema.columns, strict=True))
    return InputLayer([[None] * len(encoders)], encoders=dict(enumerate(encoders)), norm=norm)


def serialize_neurons(model: Any) -> Json:
    """Return the first three layers. Patterns that follow from the training rows are omitted."""
    inputs, patterns, summation, output = model.get_layers("save")
    targets = summation.labels if hasattr(summation, "labels") else summation.targets
    has_same_classes = getattr(summation, "classes", ()) == getattr(output, "classes", ())
    if len(targets) != len(patterns.patterns) or not has_same_classes:
        raise ValueError(f"save needs network_.summation to match the other layers: {summation}.")
    rows, imputed_rows, groups = model.training_rows_
    imputed_values = [
        imputed_value
        for row, imputed_row in zip(rows, imputed_rows)
        if None in row
        for value, imputed_value in zip(row, imputed_row)
        if value is None
    ]
    weights = getattr(summation, "weights", None)
    omit_patterns = weights is None and model.has_pattern_per_row()
    return serialize_params({"kernel": patterns.kernel, "sigma": model.sigma_}) | {
        "inputs": list(map(serialize_encoder, inputs.encoders)),
        "weights": weights,
        "centres": None if omit_patterns else patterns.patterns,
        "fills": imputed_values,
        "targets": targets,
        "groups": groups,
        "rows": rows,
    }


def deserialize_neurons(
    data: Json, schema: Schema
) -> tuple[InputLayer, PatternLayer, TrainingRows]:
    """Return the input layer, the pattern layer and the training rows."""
    kernel = get_kernel(data["kernel"])
    inputs = deserialize_input_layer(data["inputs"], schema, kernel.norm)
    dimension = len(inputs.feature_indices)
    checks.check_cell_limit(len(data["rows"]), max(dimension, len(schema.columns)))
    rows = imputed_rows = deserialize_rows(data["rows"], schema)
    missing_count, imputed_values = sum(row.count(None) for row in rows), iter(data["fills"])
    require_condition(len(data["fills"]) == missing_count, "an imputed value is missing")
    if missing_count:
        imputed_rows = [[next(imputed_values) if x is None else x for x in row] for row in rows]
        imputed_rows = deserialize_rows(imputed_rows, schema)
    if (groups := data["groups"]) is not None:
        groups = list(map(int, read_numbers(groups, len(rows), "groups")))
    if data["centres"] is None:
        patterns = inputs.patterns(imputed_rows)
    else:
        patterns = [tuple(read_numbers(center, dimension, "centres")) for center in data["centres"]]
    require_condition(len(patterns) == len(data["targets"]), "the rows do not match their targets")
    sigma = deserialize_param(data["sigma"])
    require_condition(len(sigma) == len(schema.columns) and min(sigma) > 0, "a σ is out of range")
    layer = PatternLayer(patterns, kernel, inputs.per_neuron(sigma))
    return inputs, layer, TrainingRows(rows, imputed_rows, groups)


def deserialize_rows(rows: list[Row], schema: Schema) -> list[Row]:
    """Return training rows. A float of any size is accepted, since overflow is checked later."""
    types = [{"number": float, "text": str}.get(column.kind) for column in schema.columns]
    columns = zip(types, zip(*rows, strict=True), strict=True)
    is_valid = all(set(map(type, values)) <= {expected, type(None)} for expected, values in columns)
    return rows if is_valid else validate_rows(rows, schema.columns)


def serialize_output_layer(output: OutputLayer) -> Json:
    """Return the classes in order, with their row counts, priors and losses."""
    _, priors, losses = output.get_arguments()
    data = {"classes": validate_json_labels(output.classes), "counts": output.counts}
    return data | serialize_params({"priors": priors, "losses": losses})


def deserialize_output_layer(data: Json) -> OutputLayer:
    """Return the output layer."""
    classes = validate_json_labels(data["classes"])
    require_condition(classes == sorted(set(classes)), "the classes are out of order")
    read_numbers(data["counts"], len(classes), "counts", minimum=0)
    priors, losses = checks.validate_decision_rule(
        classes, deserialize_param(data["priors"]), deserialize_param(data["losses"])
    )
    return OutputLayer(Counter(dict(zip(classes, data["counts"]))), priors, losses)
