"""The folds, scores and held-out predictions of `evaluate`."""

from math import log
from pathlib import Path
from random import Random
from statistics import fmean

import pytest

from minipnn import NaiveBayes, train_test_split
from minipnn.tables.cells import IRIS_PATH
from tests.cli.support import read_csv_records, unwrap_text


def make_repeated_measures_table(is_regression):
    """Return six similar, consecutive rows for each of 40 subjects, with no subject column."""
    feature_random, noise_random = Random(0), Random(1)
    lines = ["a,b,c,label"]
    for subject in range(40):
        means = [feature_random.gauss(0, 1) for _ in range(3)]
        for _ in range(6):
            features = [f"{feature_random.gauss(mean, 0.05):.3f}" for mean in means]
            target = Random(subject).random() + noise_random.random() / 99
            lines.append(",".join([*features, str(target) if is_regression else "ab"[subject % 2]]))
    return "\n".join(lines)


def test_evaluate_prints_each_classifiers_scores_as_json(run_json):
    report = run_json("iris.csv")
    assert (report["label"], report["rows"], report["classes"]["setosa"]) == ("species", 150, 50)
    assert list(report["models"]) == ["pnn", "naive-bayes", "blend"]
    for scores in report["models"].values():
        correct_count = sum(scores["confusion"][index][index] for index in range(3))
        assert scores["accuracy"] == correct_count / 150 > 0.93
    assert run_json("iris.csv", "--seed", "1")["sigma"] != report["sigma"]


def test_evaluate_detects_a_group_column_unless_no_group_is_given(run_cli, run_json, write_file):
    random = Random(0)
    lines = [f"p{index // 3},{random.random():.3f},{'ab'[index // 3 % 2]}" for index in range(90)]
    arguments = write_file("\n".join(["patient_id,x,class", *lines])), "--sigma", "1"
    assert "--no-group" in run_cli(*arguments).out
    for options, expected in [([], ("patient_id", 60)), (["--no-group"], (None, 0))]:
        report = run_json(*arguments, *options)
        assert (report["group"], report["copies"]) == expected


@pytest.mark.parametrize(
    ("model", "metric", "line_template"),
    [("pnn", "accuracy", "PNN, shuffled {:.1%}"), ("grnn", "r2", "GRNN, shuffled {:.3f}")],
)
def test_evaluate_reports_scores_on_both_contiguous_blocks_and_shuffled_folds(
    run_cli, run_json, write_file, model, metric, line_template
):
    arguments = write_file(make_repeated_measures_table(model == "grnn")), "--sigma", "0.1"
    report, ungrouped_report = run_json(*arguments), run_json(*arguments, "--no-group")
    assert report["runs"] is True
    assert (ungrouped_report["runs"], ungrouped_report["shuffled"]) == (False, None)
    shuffled_score = report["shuffled"][metric]
    assert report["models"][model][metric] < 0.75
    assert shuffled_score == ungrouped_report["models"][model][metric] > 0.9
    text = unwrap_text(run_cli(*arguments).out)
    for expected in line_template.format(shuffled_score), "--group", "--no-group":
        assert expected in text
    assert "Duplicates of a row" not in text
    assert text.index("on a new subject") < text.index("on new rows from the subjects")
    assert "on a new subject" not in unwrap_text(run_cli(*arguments, "--no-group").out)


@pytest.mark.parametrize("command", ["evaluate", "sweep"])
def test_evaluate_and_sweep_report_the_actual_fold_count(run_cli, run_json, write_file, command):
    lines = [f"site {index % 3},{index**2 % 17},{'ab'[index % 2]}" for index in range(30)]
    path = write_file("\n".join(["site,x,class", *lines]))
    arguments = command, path, "--group", "site", "--sigma", "1"
    assert "3-fold" in run_cli(*arguments).out
    report = run_json(*arguments, "--seed", "7")
    assert (report["folds"], report["seed"], report["group"]) == (3, 7, "site")


def test_evaluate_writes_a_fold_column_that_reproduces_the_folds(run_cli, iris):
    run_cli("iris.csv", "-o", "out.csv", "--model", "naive-bayes")
    records = read_csv_records("out.csv")
    for fold in "12345":
        test_indices = [index for index, record in enumerate(records) if record["fold"] == fold]
        X_train, X_test, y_train, _ = train_test_split(*iris, test_rows=test_indices)
        model = NaiveBayes(priors="equal").fit(X_train, y_train)
        expected = [probabilities[2] for probabilities in model.predict_proba(X_test)]
        actual = [float(records[index]["p_virginica"]) for index in test_indices]
        assert actual == pytest.approx(expected)


@pytest.mark.parametrize("model", ["pnn", "naive-bayes", "blend"])
def test_evaluate_writes_held_out_predictions_with_the_original_cells(run_json, write_file, model):
    header, *lines = Path(IRIS_PATH).read_text().splitlines()
    lines = [f"f{index},{line}" for index, line in enumerate(lines)]
    path = write_file("\n".join([f"id,{header}", *lines]))
    scores = run_json(path, "-o", "out.csv", "--model", model)["models"][model]
    records = read_csv_records("out.csv")
    assert [record["id"] for record in records] == [f"f{index}" for index in range(150)]
    accuracy = fmean(record["prediction"] == record["species"] for record in records)
    log_loss = fmean(-log(float(record[f"p_{record['species']}"])) for record in records)
    assert (accuracy, log_loss) == pytest.approx((scores["accuracy"], scores["log_loss"]))


def test_evaluate_prefers_a_local_iris_file_to_the_bundled_one(run_cli, run_json, write_file):
    assert any("iris.csv" in note for note in run_json("iris.csv")["notes"])
    write_file("x,species\n1,a\n2,a\n8,b\n9,b\n", "iris.csv")
    assert not any("iris.csv" in note for note in run_json("iris.csv")["notes"])
    report = run_cli("iris.csv").out
    assert "4 rows" in report
    assert "4-fold" in report


def test_evaluate_scores_a_sample_unless_all_rows_is_given(run_cli, run_json, monkeypatch):
    monkeypatch.setattr("minipnn.cli.arguments.MAX_SCORED_ROWS", 100)
    assert "sample of 100 rows" in unwrap_text(run_cli("iris.csv", "--sigma", "1").out)
    assert run_json("iris.csv", "--sigma", "1", "--all-rows")["scored_rows"] == 150


def test_evaluate_uses_one_shuffled_split_for_a_sampled_table(run_cli, run_json, monkeypatch):
    arguments = "iris.csv", "--no-shuffle", "--sigma", "1"
    assert run_json(*arguments)["shuffled_rows"] == 150
    assert "one split" not in " ".join(run_cli(*arguments).out.split())
    monkeypatch.setattr("minipnn.cli.arguments.MAX_SCORED_ROWS", 100)
    report = run_json(*arguments)
    assert 10 < report["shuffled_rows"] == sum(map(sum, report["shuffled"]["confusion"])) <= 30
    assert "one split" in " ".join(run_cli(*arguments).out.split())
