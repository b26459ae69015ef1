"""Every key that `save` writes. Changing one needs a new format version, with a migration."""

import json

import pytest

from minipnn import GRNN, PNN, Blend, NaiveBayes, UnivariateGaussianNB, save
from tests.samples import make_mixed_table

FORMAT_VERSION = 4
HEADER_KEYS = {"format", "version", "model"}

# Each of these maps the path of a JSON object to its keys. "[]" is any element of a list.
SCHEMA_KEYS = {
    ".schema": {"columns", "layout", "label", "arrays", "file_format"},
    ".schema.file_format": {"units", "decimal_mark", "sentinels", "excluded_rows"},
    ".schema.file_format.units": set(),
}
OUTPUT_KEYS = {
    ".strategy": {"classes", "counts", "priors", "losses"},
    ".strategy.losses": {"pairs"},
}
NEURON_KEYS = {
    ".neurons": {
        "kernel", "sigma", "inputs", "weights", "centres", "fills", "targets", "groups", "rows"
    },
    ".neurons.inputs[]": {"kind", "mean", "shift", "unit", "categories"},
}  # fmt: skip
PNN_KEYS = {
    "": {"params", "schema", "strategy", "neurons"},
    ".params": {"kernel", "sigma", "priors", "losses", "standardize", "seed", "neurons"},
    **SCHEMA_KEYS,
    **OUTPUT_KEYS,
    **NEURON_KEYS,
}
GRNN_KEYS = {
    "": {"params", "schema", "neurons"},
    ".params": {"kernel", "sigma", "standardize", "seed"},
    **SCHEMA_KEYS,
    **NEURON_KEYS,
}
NAIVE_BAYES_KEYS = {
    "": {"params", "schema", "strategy", "factors"},
    ".params": {"priors", "ddof", "smoothing", "losses"},
    ".factors[]": {"means", "deviations", "values", "probabilities", "table"},
    ".factors[].table": {"red", "green", "blue"},
    **SCHEMA_KEYS,
    **OUTPUT_KEYS,
}
BLEND_KEYS = {
    "": {"pnn", "naive_bayes", "witnesses", "weights", "offsets", "relevance", "tail"},
    ".witnesses": {"factors", "inputs", "axes", "ellipses"},
    ".witnesses.factors[]": {"edges", "logs", "table"},
    ".witnesses.factors[].table": {"red", "green", "blue"},
    ".witnesses.inputs[]": {"kind", "mean", "shift", "unit", "categories"},
    ".witnesses.ellipses[]": {"covariance", "means"},
    **{f".pnn{path}": keys for path, keys in PNN_KEYS.items()},
    **{f".naive_bayes{path}": keys for path, keys in NAIVE_BAYES_KEYS.items()},
}
UNIVARIATE_KEYS = {
    "": {"params", "classes", "priors", "means", "deviations"},
    ".params": {"priors", "ddof", "smoothing"},
}


@pytest.fixture
def serialize_model(tmp_path):
    """Return a function that saves a model and returns the parsed file."""

    def serialize_model(model):
        save(model, tmp_path / "model.json")
        return json.loads((tmp_path / "model.json").read_text())

    return serialize_model


def iterate_keys(node, path=""):
    """Yield (the object's path, key) for each key in a JSON document."""
    if isinstance(node, dict):
        for key, value in node.items():
            yield path, key
            yield from iterate_keys(value, f"{path}.{key}")
    elif isinstance(node, list):
        for element in node:
            yield from iterate_keys(element, f"{path}[]")


@pytest.mark.parametrize(
    ("model_class", "name", "expected_keys"),
    [
        (PNN, "PNN", PNN_KEYS),
        (GRNN, "GRNN", GRNN_KEYS),
        (NaiveBayes, "NaiveBayes", NAIVE_BAYES_KEYS),
        (Blend, "Blend", BLEND_KEYS),
        (UnivariateGaussianNB, "UnivariateGaussianNB", UNIVARIATE_KEYS),
    ],
)
def test_save_writes_exactly_the_expected_keys(model_class, name, expected_keys, serialize_model):
    X, y = make_mixed_table()
    if model_class is UnivariateGaussianNB:
        X = list(range(len(y)))
    else:
        X = [
            [*row, index % 2] for index, row in enumerate(X)
        ]  # a binary feature has its own factor
    document = serialize_model(model_class().fit(X, y))
    header = {key: document.pop(key) for key in HEADER_KEYS}
    assert header == {"format": "minipnn", "version": FORMAT_VERSION, "model": name}
    expected = {(path, key) for path, keys in expected_keys.items() for key in keys}
    assert set(iterate_keys(document)) == expected


def test_save_writes_expected_keys_for_each_kind_of_encoder(serialize_model):
    X = [[index, 2.0**index, "xy"[index % 2], f"id {index}", 7] for index in range(40)]
    encoders = serialize_model(PNN().fit(X, ["a", "b"] * 20))["neurons"]["inputs"]
    assert [(encoder.pop("kind"), set(encoder)) for encoder in encoders] == [
        ("linear", {"mean", "shift", "unit"}),
        ("ranks", {"knots", "scores"}),
        ("corners", {"categories"}),
        ("codes", {"categories"}),
        ("none", set()),
    ]


def test_save_writes_column_as_name_kind_categories_span_and_sentinels(serialize_model):
    model = NaiveBayes().fit([[1, "y", None], [3, "x", None]], ["a", "b"])
    assert serialize_model(model)["schema"]["columns"] == [
        ["1", "number", [], [1, 3], []],
        ["2", "text", ["x", "y"], [], []],
        ["3", "empty", [], [], []],
    ]
