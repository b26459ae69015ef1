"""The schema, the factors and the Gaussians of a model, to and from JSON.

Every key is written out here, so that renaming a field cannot change the format.
"""

from typing import Any

from minipnn.blend.discriminants import Gaussians
from minipnn.blend.histograms import Histogram
from minipnn.core.normal import Normal
from minipnn.data import Column, Schema
from minipnn.data.table_rows import FileFormat
from minipnn.models.factors import BinaryFactor, CategoricalFactor, Factor, NormalFactor
from minipnn.storage.values import MIN_POSITIVE, Json, read_numbers, read_strings, require_condition

FILE_FORMAT_KEYS = ["units", "decimal_mark", "sentinels", "excluded_rows"]
FACTOR_KEYS = {
    BinaryFactor: ["values", "probabilities"],
    CategoricalFactor: ["table"],
    Histogram: ["edges", "logs"],
}


def serialize_schema(schema: Schema) -> Json:
    """Return the schema, with each column as a list."""
    columns = [
        [column.name, column.kind, sorted(column.categories), column.span, column.missing]
        for column in schema.columns
    ]
    return {
        "columns": columns,
        "layout": schema.layout,
        "label": schema.label,
        "arrays": schema.arrays,
        "file_format": dict(zip(FILE_FORMAT_KEYS, schema.file_format, strict=True)),
    }


def deserialize_schema(data: Json) -> Schema:
    """Return the schema."""
    columns = []
    for name, kind, categories, span, sentinels in data["columns"]:
        require_condition(kind in ("number", "text", "empty"), "a column has no kind")
        span = tuple(read_numbers(span, 2 if kind == "number" else 0, "a span"))
        sentinels = tuple(read_numbers(sentinels, len(sentinels), "sentinels"))
        columns.append(Column(name, kind, frozenset(read_strings(categories)), span, sentinels))
    names = set(read_strings([column.name for column in columns]))
    require_condition(len(names) == len(columns) > 0, "columns need distinct names")
    layout, label = data["layout"], data["label"]
    is_in_layout = layout is None or names <= set(read_strings(layout))
    require_condition(is_in_layout, "a column is not in the layout")
    require_condition(isinstance(label, str | None), "the label's name is not a string")
    file_format = deserialize_file_format(data["file_format"])
    return Schema(columns, layout, label, bool(data["arrays"]), file_format)


def deserialize_file_format(data: Json) -> FileFormat:
    """Return how the training file was read."""
    units, decimal_mark, sentinels, excluded_rows = (data[key] for key in FILE_FORMAT_KEYS)
    read_strings(list(units.values()))
    require_condition(decimal_mark in (None, ".", ","), "decimal_mark is not a point or a comma")
    if sentinels is not None:
        sentinels = tuple(read_numbers(sentinels, len(sentinels), "sentinels"))
    row_indices = read_numbers(excluded_rows, len(excluded_rows), "excluded_rows", minimum=0)
    return FileFormat(units, decimal_mark, sentinels, tuple(map(int, row_indices)))


def serialize_factor(factor: Any) -> Json:
    """Return one feature's likelihoods."""
    if isinstance(factor, NormalFactor):
        return dict(zip(["means", "deviations"], zip(*factor.normals)))
    return dict(zip(FACTOR_KEYS[type(factor)], factor))


def deserialize_factor(data: Json, column: Column, class_count: int) -> Factor:
    """Return one feature's factor, which must suit its column."""
    if "table" in data:
        require_condition(not data["table"] or column.kind == "text", f"{column.name} is not text")
        return CategoricalFactor(
            {
                category: read_numbers(probabilities, class_count, "probabilities", minimum=0)
                for category, probabilities in data["table"].items()
            }
        )
    require_condition(column.kind == "number", f"{column.name} is not numeric")
    if "values" in data:
        first, second = data["probabilities"]
        rows = [
            read_numbers(row, class_count, "probabilities", minimum=0) for row in (first, second)
        ]
        return BinaryFactor(read_numbers(data["values"], 2, "values"), rows)
    if "edges" in data:
        edges = read_numbers(data["edges"], len(data["logs"]) - 1, "edges")
        return Histogram(edges, [read_numbers(row, class_count, "logs") for row in data["logs"]])
    return NormalFactor(deserialize_normals(data, class_count))


def deserialize_factors(data: list[Json], schema: Schema, class_count: int) -> list[Factor]:
    """Return a factor for each of the schema's columns."""
    pairs = zip(data, schema.columns, strict=True)
    return [deserialize_factor(factor, column, class_count) for factor, column in pairs]


def deserialize_normals(data: Json, class_count: int) -> list[Normal]:
    """Return a normal distribution for each class."""
    deviations = read_numbers(data["deviations"], class_count, "deviations", minimum=MIN_POSITIVE)
    return list(map(Normal, read_numbers(data["means"], class_count, "means"), deviations))


def serialize_gaussians(gaussians: Gaussians) -> Json:
    """Return the lower triangle of the covariance, and the means."""
    return {"covariance": gaussians.covariance, "means": gaussians.means}


def deserialize_gaussians(data: Json, mean_count: int, dimension: int) -> Gaussians:
    """Return `mean_count` Gaussians with one covariance."""
    is_complete = len(data["covariance"]) == dimension and len(data["means"]) == mean_count
    require_condition(is_complete, "a Gaussian is incomplete")
    covariance = [
        read_numbers(row, length, "covariance")
        for length, row in enumerate(data["covariance"], start=1)
    ]
    return Gaussians(covariance, [read_numbers(mean, dimension, "means") for mean in data["means"]])
