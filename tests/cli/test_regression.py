"""The commands on a table with a regression target."""

import re
from pathlib import Path
from random import Random
from statistics import fmean, pstdev

import pytest

from minipnn import GRNN, cross_validate, make_folds, read_table
from tests.cli.support import read_csv_records, tokenize_lines


@pytest.fixture
def train_path(write_file):
    """A table in which target = 10 · size + standard normal noise."""
    random = Random(0)
    sizes = [round(random.uniform(0, 10), 2) for _ in range(100)]
    lines = [
        f"{size},{random.choice(['red', 'blue'])},{random.gauss(10 * size, 1):.2f}"
        for size in sizes
    ]
    return write_file("\n".join(["size,hue,target", *lines]))


def test_evaluate_compares_the_grnn_with_the_mean_baseline(run_cli, run_json, train_path):
    X, y = read_table(train_path)[:2]
    scores, report = cross_validate(GRNN(), X, y), run_json(train_path)
    assert scores.r2 > 0.98
    assert report["models"] == {"grnn": scores._asdict()}
    assert (report["baseline"]["r2"], report["baseline"]["rmse"]) == pytest.approx((0, pstdev(y)))
    header, values, *_ = tokenize_lines(repr(scores))
    assert header == ["R²", "RMSE", "MAE"]
    lines = tokenize_lines(run_cli(train_path).out)
    grnn_line, baseline_line, *_ = lines[lines.index(header) + 1 :]
    assert grnn_line == ["GRNN", *values]
    assert "mean" in baseline_line
    assert baseline_line[-3] == "0.000"


def test_evaluate_writes_held_out_predictions_that_match_the_reported_mae(run_json, train_path):
    report = run_json(train_path, "-o", "out.csv")
    records = read_csv_records("out.csv")
    assert list(records[0]) == ["size", "hue", "target", "prediction", "fold"]
    errors = [abs(float(record["prediction"]) - float(record["target"])) for record in records]
    assert fmean(errors) == pytest.approx(report["models"]["grnn"]["mae"])


def test_predict_uses_a_saved_grnn_and_scores_the_labeled_rows(run_cli, write_file, train_path):
    assert run_cli("fit", train_path, "-o", "model.json").status == 0
    new_path = write_file("hue;size;target\nred;2,5;0\nblue;7,5;\nred;5;50\n", "new.csv")
    err = run_cli("predict", "model.json", new_path, "-o", "out.csv").err
    cells = [line.split(";")[3] for line in Path("out.csv").read_text().splitlines()[1:]]
    assert "." not in "".join(cells)
    assert [float(cell.replace(",", ".")) for cell in cells] == pytest.approx([25, 75, 50], abs=4)
    assert "2 labelled rows" in err
    assert "RMSE" in err
    expected = run_cli("predict", train_path, new_path).out
    assert run_cli("predict", "model.json", new_path).out == expected


def test_evaluate_and_predict_treat_a_sentinel_target_as_missing(
    run_cli, run_json, write_file, train_path
):
    run_cli("fit", train_path, "-o", "model.json", "--sigma", "1")

    def collect_scores(target, *options):
        path = write_file(f"size,hue,target\n1,red,11\n5,red,48\n7,blue,{target}\n", "new.csv")
        report = run_json(train_path, "--test", path, "--sigma", "1", *options)
        return report["models"], run_cli("predict", "model.json", path, *options).err.splitlines()[
            -3:
        ]

    expected = collect_scores("")
    assert collect_scores(-999) == collect_scores(999, "--missing", "999") == expected
    assert collect_scores(999, "--missing", "none") != expected


def test_evaluate_and_predict_count_rows_outside_the_kernel_support(
    run_cli, run_json, write_file, train_path
):
    path = write_file("size,hue,target\n5,red,50\n20,red,200\n", "new.csv")
    options = "--kernel", "epanechnikov", "--sigma", "0.5"
    assert "1 row unreached" in run_cli(train_path, "--test", path, *options).out
    assert run_json(train_path, "--test", path, *options)["unreached"] == 1
    assert "1 row unreached" in run_cli("predict", train_path, path, *options).err
    assert "unreached" not in run_cli(train_path, "--test", path, "--sigma", "0.5").out


def test_evaluate_with_model_grnn_reads_integer_labels_as_a_regression_target(
    run_cli, run_json, write_file
):
    lines = [f"{index * 37 % 50 / 10},{index * 37 % 50 // 10}" for index in range(50)]
    path = write_file("\n".join(["x,class", *lines]))
    assert "pnn" in run_json(path)["models"]
    assert run_cli(path, "--model", "grnn").out.endswith("--model grnn\n")
    assert run_json(path, "--model", "grnn")["models"]["grnn"]["r2"] > 0.8


@pytest.mark.parametrize(
    ("command", "message_pattern"),
    [
        ("table.csv --priors equal", "not support --priors"),
        ("table.csv --losses a=2", "not support --losses"),
        ("table.csv --smoothing 1", "not support --smoothing"),
        ("fit table.csv -o other.json --neurons 9", "not support --neurons"),
        ("predict model.json table.csv --priors equal", "not support --priors"),
        ("table.csv --model blend", "--model blend requires class labels.*--text target"),
        ("sweep table.csv --model pnn", "--model pnn requires class labels.*--text target"),
        ("play table.csv --no-browser", "play requires class labels.*--text target"),
        ("iris.csv --model grnn --label species", 'species.*"setosa"'),
        ("predict model.json text.csv", 'target.*"tall"'),
        ("table.csv --test text.csv", 'target.*"tall"'),
    ],
)
def test_main_rejects_classification_options_and_labels_in_regression(
    run_cli, write_file, train_path, command, message_pattern
):
    run_cli("fit", train_path, "-o", "model.json", "--sigma", "1")
    write_file("size,hue,target\n1,red,tall\n", "text.csv")
    status, out, err = run_cli(*command.split())
    assert (status, out) == (2, "")
    assert re.search(message_pattern, err)


@pytest.mark.parametrize(("options", "level"), [([], 0.9), (["--level", "0.5"], 0.5)])
def test_predict_writes_the_intervals_that_python_gives(run_cli, train_path, options, level):
    header, *lines = run_cli("predict", train_path, train_path, *options).out.splitlines()
    assert header == "size,hue,target,prediction,lower,upper,novelty"
    X, y = read_table(train_path)[:2]
    intervals = [tuple(map(float, line.split(",")[4:6])) for line in lines]
    assert intervals == GRNN().fit(X, y).predict_interval(X, level)


@pytest.mark.parametrize(("level", "message"), [("1", "between 0 and 1"), ("0.999", "got 100")])
def test_predict_rejects_an_invalid_or_unattainable_level(run_cli, train_path, level, message):
    status, out, err = run_cli("predict", train_path, train_path, "--level", level)
    assert (status, out) == (2, "")
    assert message in err


def test_predict_and_evaluate_omit_intervals_for_too_few_rows(run_cli, run_json, write_file):
    path = write_file(
        "x,target\n" + "".join(f"{x % 7 + 0.5},{x * 1.5}\n" for x in (3, 1, 4, 5, 9, 6))
    )
    status, out, err = run_cli("predict", path, path)
    assert (status, out.splitlines()[1].split(",")[3:5]) == (0, ["", ""])
    assert "needs at least 9" in err
    assert run_json(path)["coverage"] is None


def test_evaluate_reports_the_coverage_of_held_out_intervals(run_cli, run_json, train_path):
    X, y = read_table(train_path)[:2]
    covered_count = 0
    for train, test in make_folds(X, y):
        model = GRNN().fit([X[i] for i in train], [y[i] for i in train])
        intervals = model.predict_interval([X[i] for i in test])
        covered_count += sum(lower <= y[i] <= upper for i, (lower, upper) in zip(test, intervals))
    assert run_json(train_path)["coverage"] == pytest.approx(covered_count / 100)
    assert f"90% prediction intervals cover {covered_count}.0%" in run_cli(train_path).out
