import re

import pytest

from minipnn import PNN, RegressionScores, Scores, sweep
from tests.cli.support import tokenize_lines, unwrap_text
from tests.support import ROOT


def test_sweep_prints_the_same_table_as_the_python_function(run_cli, iris):
    cells = sweep(PNN(), *iris, sigmas=[0.5, "shared"])
    tables = repr(cells).partition("  split:")[0]
    assert tables in run_cli("sweep", "iris.csv", "--sigmas", "0.5,shared").out


def test_sweep_tunes_a_shared_sigma_when_every_default_is_too_small(run_cli, run_json):
    wine_path = str(ROOT / "tests" / "wine.csv")
    arguments = "sweep", wine_path, "--kernels", "epanechnikov", "--label", "14"
    *fixed_cells, tuned_cell = run_json(*arguments)["cells"]
    assert min(cell["unreached"] for cell in fixed_cells) > 170
    assert tuned_cell["unreached"] < 20
    assert tuned_cell["sigma"] == "shared"
    assert tuned_cell["tuned_sigma"] > 2
    assert f" {tuned_cell['tuned_sigma']:.3g}\n" in run_cli(*arguments).out


def test_sweep_lists_the_settings_within_noise_of_the_best(run_cli, run_json):
    arguments = "sweep", "iris.csv", "--kernel", "gaussian", "--sigma", "0.3,0.31,99"
    arguments += "--priors", "setosa=2,versicolor=1,virginica=1"
    cells = run_json(*arguments)["cells"]
    assert [cell["within_noise"] for cell in cells] == [True, True, False]
    assert re.search(r"95%\): gaussian at 0\.31?\.$", unwrap_text(run_cli(*arguments).out))
    assert "every other setting" in unwrap_text(run_cli(*arguments, "--sigma", "0.3,0.31").out)


def test_sweep_counts_rows_outside_the_kernel_support(run_cli):
    result = run_cli("sweep", "iris.csv", "--kernels", "uniform", "--sigmas", "0.001,99")
    lines = tokenize_lines(result.out)
    assert ["unreached", "150", "0"] in lines
    assert ["uniform", "accuracy", "94.7%", "33.3%"] in lines


@pytest.mark.parametrize(
    ("label", "scores_type"), [("species", Scores), ("petal_width", RegressionScores)]
)
def test_sweep_json_has_the_best_cell_and_the_reference_scores(run_json, label, scores_type):
    output = run_json(
        "sweep", "iris.csv", "--label", label, "--kernels", "uniform", "--sigmas", "99,1"
    )
    score_keys = {*scores_type._fields, "unreached", "cost"}
    assert set(output["auto"]) == set(output["baseline"]) == score_keys
    cell_keys = {"kernel", "sigma", "tuned_sigma", "best", "within_noise"}
    assert set(output["cells"][0]) == cell_keys | score_keys
    assert [cell["best"] for cell in output["cells"]] == [False, True]


def test_sweep_scores_a_grnn_for_a_regression_target(run_cli):
    arguments = "--label", "petal_width", "--kernels", "uniform", "--sigmas", "99,1"
    report = run_cli("sweep", "iris.csv", *arguments).out
    assert ["uniform", "R²"] in [line[:2] for line in tokenize_lines(report)]
    assert "Best uniform at σ = 1;" in unwrap_text(report)


def test_sweep_selects_the_best_setting_by_cost(run_cli, write_file):
    lines = [f"{index},{'rare' if index % 4 == 0 else 'common'}\n" for index in range(40)]
    arguments = "sweep", write_file("x,class\n" + "".join(lines)), "--features", "x"
    options = "--kernels", "uniform", "--sigmas", "0.001,99", "--losses", "rare=10"
    # At σ = 99 every row is predicted to be rare: the lowest accuracy, and a cost of 30 / 40.
    report = run_cli(*arguments, *options).out
    assert "Best uniform at σ = 99;" in unwrap_text(report)
    assert [line[-1] for line in tokenize_lines(report) if line[:1] == ["cost"]] == ["0.750"]
