"""The display of results in a Jupyter notebook."""

import os
import re

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support import ROOT

SETUP_SOURCE = """
from minipnn import *
X, y = read_table("iris.csv")[:2]
X_regression, y_regression = [row[:3] for row in X], [row[3] for row in X]
pnn = PNN(sigma=0.5).fit(X, y)

class Tent(Kernel):
    support = 1

    def profile(self, u):
        return 1 - u
"""
EXPECTED_TEXT = {
    "cross_validate(pnn, X, y)": "accuracy 95% interval macro F1 AUC log loss",
    "cross_validate(GRNN(sigma=0.3), X_regression, y_regression)": "R² RMSE MAE",
    "compare(Blend(pnn), X, y)": "majority class 33.3%",
    "sweep(pnn, X, y, ['gaussian'], [0.5, 1])": "σ 0.5 1",
    "sweep(pnn, X, y, ['gaussian'], [0.5, 1])[1]": "gaussian accuracy",
    "pnn.explain(X[70])": "Pattern layer",
    "NaiveBayes().fit(X, y).explain(X[70])": "prior",
    "NaiveBayes().fit(X_regression, y).explain(X_regression[70])": "prior",
    "Blend(pnn).fit(X, y).explain(X[70])": "PNN",
    "GRNN(sigma=0.3).fit(X_regression, y_regression).explain(X_regression[70])": "Estimate",
    "pnn.network_.patterns(pnn.network_.inputs(X[70]))": "distance",
}
# This table is above the size at which jobs=None starts worker processes.
ARGUMENTS = "PNN(Tent(), 1), [row[:] for row in X] * 3, y * 3"
CUSTOM_KERNEL_SOURCE = f"cross_validate({ARGUMENTS}, jobs=None) == cross_validate({ARGUMENTS})"


@pytest.fixture(scope="module")
def outputs_by_source(tmp_path_factory):
    """Run the notebook, and return each cell's outputs by its source."""
    print_sources = [f"print({source})" for source in EXPECTED_TEXT]
    sources = [SETUP_SOURCE, *EXPECTED_TEXT, *print_sources, CUSTOM_KERNEL_SOURCE]
    cells = list(map(nbformat.v4.new_code_cell, sources))
    client = NotebookClient(nbformat.v4.new_notebook(cells=cells), timeout=300)
    kernel_options = {
        "cwd": tmp_path_factory.mktemp("notebook"),
        "env": os.environ | {"PYTHONPATH": str(ROOT)},
    }
    return {cell.source: cell.outputs for cell in client.execute(**kernel_options).cells}


@pytest.mark.parametrize("source", EXPECTED_TEXT)
def test_repr_and_str_give_same_table_that_fits_screen(outputs_by_source, source):
    (displayed,), printed = outputs_by_source[source], outputs_by_source[f"print({source})"]
    text = displayed["data"]["text/plain"]
    assert text + "\n" == "".join(output["text"] for output in printed)
    assert EXPECTED_TEXT[source] in " ".join(text.split())
    lines = text.splitlines()
    assert len(lines) <= 55
    assert max(map(len, lines)) <= 80
    # No unrounded numbers, raw named tuples or unnamed features.
    assert not re.search(r"\d{9}|\w\(\w+=|× \d+ =", text)


def test_cross_validate_falls_back_to_serial_for_kernel_defined_in_notebook(outputs_by_source):
    assert [output["data"]["text/plain"] for output in outputs_by_source[CUSTOM_KERNEL_SOURCE]] == [
        "True"
    ]
