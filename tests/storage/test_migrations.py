import pytest

from minipnn import load, save
from tests.storage.samples import (
    FIXTURE_DIRECTORY,
    MODEL_PATHS,
    compute_predictions,
    read_expected_predictions,
)


@pytest.mark.parametrize("path", MODEL_PATHS, ids=lambda path: path.stem)
def test_load_keeps_predictions_of_released_file_even_after_save(path, tmp_path):
    save(load(path), tmp_path / "model.json")
    for model in load(path), load(tmp_path / "model.json"):
        assert compute_predictions(model) == read_expected_predictions(path)


def test_migrate_naive_bayes_leaves_unrecorded_class_counts_unknown():
    model = load(FIXTURE_DIRECTORY / "v1-NaiveBayes.json")
    assert model.with_output("equal").predict_proba([[None] * 3]) == [pytest.approx([1 / 3] * 3)]
    with pytest.raises(ValueError, match="does not record its class sizes"):
        model.with_output("empirical")
