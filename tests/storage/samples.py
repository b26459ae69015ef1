"""The files that each release saved, and the predictions that were recorded with them."""

import json
from pathlib import Path

import pytest

from minipnn import GRNN, UnivariateGaussianNB

FIXTURE_DIRECTORY = Path(__file__).with_name("fixtures")
MODEL_PATHS = [
    path for path in sorted(FIXTURE_DIRECTORY.glob("v*.json")) if "answers" not in path.name
]
X_TEST = [[1.5, "blue", 7], [None, "red", 0], [2.5, "pink", None]]


def compute_predictions(model):
    """Return the predictions for the test rows, and the probabilities if the model has any."""
    if isinstance(model, UnivariateGaussianNB):
        return model.predict([1.5, 2.5]), model.posterior([1.5, 2.5])
    if isinstance(model, GRNN):
        return model.predict(X_TEST), []
    return model.predict(X_TEST), model.predict_proba(X_TEST)


def read_expected_predictions(model_path):
    """Return what `compute_predictions` returned in the release that wrote `model_path`."""
    version, _, name = model_path.stem.partition("-")
    paths = FIXTURE_DIRECTORY.glob(f"{version}-*answers.json")
    records = [json.loads(path.read_text()) for path in paths]
    ((y_pred, probabilities),) = [record[name] for record in records if name in record]
    return pytest.approx(y_pred), [pytest.approx(row, abs=1e-12) for row in probabilities]
