import json
import os
import pickle
from copy import deepcopy
from pathlib import Path

import pytest

from minipnn import PNN, Blend, NaiveBayes, UnivariateGaussianNB, load, read_table, save, storage
from tests.samples import make_mixed_table
from tests.storage.samples import (
    FIXTURE_DIRECTORY,
    MODEL_PATHS,
    compute_predictions,
    read_expected_predictions,
)

CORRUPT_VALUES = [None, -1, 0, 99, 1e300, "x", [], {}, [[1]], True]
MAX_EXHAUSTIVE_LENGTH = 5  # in a longer list, only the first and last elements are corrupted
parametrize_model_paths = pytest.mark.parametrize("path", MODEL_PATHS, ids=lambda path: path.stem)


def fit_model(model_class, convert_label=int):
    """Return a fitted model whose parameters include mappings keyed by label."""
    X, y = make_mixed_table(30)
    y = list(map(convert_label, y))
    priors = {label: weight for weight, label in enumerate(sorted(set(y)), start=1)}
    if model_class is UnivariateGaussianNB:
        return model_class(priors=priors).fit([row[0] for row in X[4:]], y[4:])
    pnn = PNN("laplacian", priors=priors, losses={y[0]: 2}, seed=1)
    models = {PNN: pnn, NaiveBayes: NaiveBayes(priors=priors), Blend: Blend(pnn)}
    return models[model_class].fit(X, y)


@pytest.mark.parametrize("model_class", [PNN, NaiveBayes, Blend, UnivariateGaussianNB])
@pytest.mark.parametrize(
    "convert_label",
    [int, float, "0{}".format, lambda label: label > 1],
    ids=["int", "float", "str", "bool"],
)
def test_load_pickle_and_deepcopy_restore_exact_predictions(model_class, convert_label, tmp_path):
    model = fit_model(model_class, convert_label)
    save(model, tmp_path / "model.json")
    expected = repr(compute_predictions(model))  # repr distinguishes 1, 1.0 and True
    for copy in load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model)), deepcopy(model):
        assert repr(compute_predictions(copy)) == expected


def test_save_stores_added_rows_and_defers_changed_parameter_until_refit(tmp_path):
    model = fit_model(PNN).add([[50.0, "pink", 8]], [1])
    expected = compute_predictions(model)
    save(model.set_params(kernel="uniform"), tmp_path / "model.json")
    loaded_model = load(tmp_path / "model.json")
    assert compute_predictions(loaded_model) == expected
    assert loaded_model.get_params() == model.get_params()


def test_save_stores_column_names(tmp_path):
    table = read_table("iris.csv")
    save(NaiveBayes().fit(table.X, table.y), tmp_path / "model.json")
    model = load(tmp_path / "model.json")
    assert (model.columns_[2].name, model.schema_.label) == ("petal_length", "species")


def test_save_leaves_existing_file_intact_on_error(write_file, monkeypatch):
    def raise_disk_full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(OSError, match=r"No space.*model\.json"):
        save(fit_model(NaiveBayes), write_file("old", "model.json"))
    assert (os.listdir(), Path("model.json").read_text()) == (["model.json"], "old")


def test_save_rejects_label_type_that_json_does_not_preserve(tmp_path):
    with pytest.raises(TypeError, match=r"\(1, 1\) cannot be saved"):
        save(fit_model(PNN, lambda label: (label, label)), tmp_path / "model.json")


@pytest.mark.parametrize("limit_name", ["MAX_BYTES", "MAX_VALUES"])
def test_load_rejects_oversized_file_before_parsing(monkeypatch, limit_name):
    monkeypatch.setattr(storage, limit_name, 50)
    monkeypatch.setattr(json, "loads", None)
    with pytest.raises(ValueError, match="exceeds the limits"):
        load(FIXTURE_DIRECTORY / "v1-PNN.json")


@pytest.mark.parametrize(
    ("corrupt_text", "message"),
    [
        (lambda text: text[:200], "is truncated"),
        (lambda text: "[" * 100_000, "not a saved model"),
        (lambda text: "{}", "not a saved minipnn model"),
        (
            lambda text: text.replace('"version":1', f'"version":{storage.FORMAT_VERSION + 1}'),
            f"version {storage.FORMAT_VERSION + 1}.*upgrade",
        ),
        (lambda text: text.replace("laplacian", "os.system"), "No kernel named 'os.system'"),
        (lambda text: text.replace('"rows"', '"renamed"'), "the key 'rows' is missing"),
        # The parser rejects these constants in any field, even one that is never read.
        (lambda text: text.replace("{", '{"unused":NaN,', 1), "not a saved model.*NaN"),
        (lambda text: text.replace("{", '{"unused":Infinity,', 1), "not a saved model.*Infinity"),
    ],
)
def test_load_reports_path_and_cause_of_invalid_file(write_file, corrupt_text, message):
    text = corrupt_text((FIXTURE_DIRECTORY / "v1-Blend.json").read_text())
    with pytest.raises(ValueError, match=f"^model.json .*{message}"):
        load(write_file(text, "model.json"))


@parametrize_model_paths
def test_load_accepts_added_key_whitespace_and_other_key_order(path, write_file):
    document = json.loads(path.read_text()) | {"comment": "not read"}
    model = load(write_file(json.dumps(document, indent=2, sort_keys=True), "model.json"))
    assert compute_predictions(model) == read_expected_predictions(path)


def iterate_fields(node):
    """Yield (container, key) for the values in a JSON document, at every depth."""
    keys = list(node) if isinstance(node, dict) else list(range(len(node)))
    if isinstance(node, list) and len(keys) > MAX_EXHAUSTIVE_LENGTH:
        keys = [keys[0], keys[-1]]
    for key in keys:
        yield node, key
        if isinstance(node[key], dict | list):
            yield from iterate_fields(node[key])


@parametrize_model_paths
def test_load_returns_usable_model_or_reports_path_for_any_corrupt_field(path, monkeypatch):
    document, accepted_changes, rejected_changes = json.loads(path.read_text()), [], []
    # Writing and parsing a file for each of these thousands of documents would double the time.
    monkeypatch.setattr(storage, "read_json", lambda _: document)
    for container, key in iterate_fields(document):
        original_value = container[key]
        for value in CORRUPT_VALUES:
            if repr(value) == repr(original_value):
                continue
            container[key] = value
            try:
                model = load("model.json")
            except ValueError as error:
                assert str(error).startswith("model.json")
                rejected_changes.append((key, value))
            else:
                _, probabilities = compute_predictions(model)
                totals = list(map(sum, probabilities))
                assert totals == pytest.approx([1] * len(totals)), (key, value)
                accepted_changes.append((key, value))
        container[key] = original_value

    assert ("version", 99) in rejected_changes
    assert {"seed", "smoothing"} & {key for key, value in accepted_changes if value == 99}
    assert document == json.loads(path.read_text())  # `load` has not modified it
    assert compute_predictions(load("model.json")) == read_expected_predictions(path)
