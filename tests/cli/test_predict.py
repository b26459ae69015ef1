import csv
import io
import os
import re
from pathlib import Path
from typing import NamedTuple

import pytest

from minipnn import PNN, load, save
from minipnn.evaluation import parallel
from tests.cli.support import tokenize_lines

TRAIN_TABLE = "id,size,doors,class\n" + "".join(
    f"{index},{index % 2 * 10 + index / 10},{['2', 'more'][index % 2]},0{index % 2 + 1}\n"
    for index in range(12)
)
CLASSIFIER_NAMES = ["pnn", "naive-bayes", "blend"]


class PredictResult(NamedTuple):
    rows: list[list[str]] | None  # including the header; None if the command failed
    err: str


@pytest.fixture
def run_predict(run_cli, write_file):
    """Fit model.json on train.csv, and return a function that runs `predict` on a table's text."""
    run_cli("fit", write_file(TRAIN_TABLE, "train.csv"), "-o", "model.json")

    def run_predict(table, *options, source="model.json"):
        status, out, err = run_cli("predict", source, write_file(table, "new.csv"), *options)
        return PredictResult(list(csv.reader(io.StringIO(out))) if status == 0 else None, err)

    return run_predict


def test_predict_writes_the_input_columns_then_the_prediction_then_probabilities(run_predict):
    header, row = run_predict("note,DOORS,Size\nhello,2,0.5\n").rows
    assert header == ["note", "DOORS", "Size", "prediction", "p_01", "p_02", "novelty"]
    assert row[:4] == ["hello", "2", "0.5", "01"]
    assert float(row[4]) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("model", CLASSIFIER_NAMES)
def test_predict_gives_the_same_output_from_a_saved_model_and_its_table(
    run_predict, run_cli, model
):
    run_cli("fit", "train.csv", "-o", "saved", "--model", model)
    expected = run_predict(TRAIN_TABLE, "--model", model, source="train.csv").rows
    assert len(expected) == 13
    assert run_predict(TRAIN_TABLE, source="saved").rows == expected


@pytest.mark.parametrize(
    "table",
    [
        "size;doors\n10,5;more\n",
        "New cars\n\ndoors\tsize\nMore\t10.5",
        "10.5,more\n",
        "7,10.5,more\n",
        "7,10.5,more,\n",
        "size,doors\n,more\n",
        "size,doors,class,\n10.5,,,\n",
    ],
)
def test_predict_reads_a_single_row_in_any_format(run_predict, table):
    _, row = run_predict(table).rows
    assert row[-4] == "02"


def test_predict_reports_precision_recall_and_auc_for_labeled_rows(run_predict):
    err = run_predict("size,doors,class\n0,2,01\n1,2,01\n10,more,01\n11,more,02\n9,2,\n").err
    assert ["01", "100.0%", "66.7%", "02"] in tokenize_lines(err)
    assert ["02", "50.0%", "100.0%"] in tokenize_lines(err)
    assert "(3 of 4 labelled rows). AUC: " in err
    assert "AUC" not in run_predict("size,doors,class\n0,2,01\n").err


@pytest.mark.parametrize("model", CLASSIFIER_NAMES)
@pytest.mark.parametrize("option", [["--priors", "01=1,02=0"], ["--losses", "01=1e100"]])
def test_predict_applies_priors_and_losses_to_a_saved_model(run_predict, run_cli, model, option):
    run_cli("fit", "train.csv", "-o", "model.json", "--model", model)
    table = "size,doors\n5.7,more\n"
    default_rows, rows = run_predict(table).rows, run_predict(table, *option).rows
    assert (default_rows[1][2], rows[1][2]) == ("02", "01")
    assert rows == run_predict(table, *option, "--model", model, source="train.csv").rows


def test_predict_matches_losses_to_numeric_class_labels(run_predict):
    save(PNN(sigma=1).fit([[0], [9]], [1, 2]), "model.json")
    _, row = run_predict("5\n", "--losses", "1=100").rows
    assert row[1] == "1"


def test_predict_suggests_neurons_only_for_a_slow_uncondensed_pnn(run_predict, monkeypatch):
    assert "--neurons" not in run_predict(TRAIN_TABLE).err
    monkeypatch.setattr("minipnn.cli.report.SLOW_DISTANCE_COUNT", 12 * 12)
    monkeypatch.setattr("minipnn.cli.report.SUGGESTED_NEURON_COUNT", 4)
    assert "--neurons" in run_predict(TRAIN_TABLE).err
    for options in ["--neurons", "4"], ["--model", "naive-bayes"]:
        rows, err = run_predict(TRAIN_TABLE, *options, source="train.csv")
        assert len(rows) == 13
        assert "--neurons" not in err


def test_predict_gives_the_same_output_in_parallel(run_predict, monkeypatch):
    workers, start_workers = [], parallel.start_workers

    def record_workers(*args):
        workers.extend(start_workers(*args))
        return list(workers)

    monkeypatch.setattr(parallel, "count_cpus", lambda: 2)
    monkeypatch.setattr(parallel, "start_workers", record_workers)
    monkeypatch.setattr("minipnn.evaluation.new_rows.ROWS_PER_TASK", 5)
    serial_result = run_predict(TRAIN_TABLE)
    assert not workers
    monkeypatch.setattr("minipnn.evaluation.new_rows.MIN_DISTANCES_PER_PROCESS", 10)
    assert run_predict(TRAIN_TABLE) == serial_result
    assert len(workers) == 1


def test_predict_keeps_every_non_empty_row(run_predict):
    rows, err = run_predict("size,doors,class\n,,01\nNA,NA,\n0.5,2,\n0.5,2,\n10,5,02\n0,2,03\n")
    assert len(rows) == 7
    assert re.search(r"doors.*1 row.*\b5\b", err)  # the category that training did not have
    assert "Accuracy: 66.7% (2 of 3 labelled rows)" in err
    assert "no such class: 03" in err


def test_predict_checks_values_against_the_training_range(run_predict, write_file):
    path = write_file("pay;class\n21000;no\n24000;no\n81000;yes\n88000;yes\n", "train.csv")
    assert "85 or 85000" in run_predict("pay\n85.000\n", source=path).err
    _, row = run_predict("pay\n85.000\n", "--decimal", "comma", source=path).rows
    assert row[1] == "yes"
    err = run_predict("pay\n85\n90000\n9000000\n", source=path).err
    assert re.search("2 rows.*21000.*88000.*85, 9000000", err)


def test_predict_parses_booleans_for_a_model_fitted_in_python(run_predict):
    save(PNN().fit([[True, 1], [False, 1]], ["on", "off"]), "model.json")
    _, row = run_predict("TRUE,1\n").rows
    assert row[:3] == ["TRUE", "1", "on"]


def test_predict_counts_rows_outside_the_kernel_support(run_predict):
    result = run_predict("size,doors\n900,2\n", "--kernel", "uniform", source="train.csv")
    assert "1 row unreached" in result.err


def test_predict_reads_decimal_commas_in_a_single_column(run_predict):
    _, *rows = run_predict("size\n0,5\n10,5\n", "--features", "size", source="train.csv").rows
    assert [row[:2] for row in rows] == [["0,5", "01"], ["10,5", "02"]]


def test_predict_matches_columns_by_index_for_a_model_without_feature_names(run_predict):
    save(PNN().fit([[0, 0], [9, 9]], [1, 2]), "model.json")
    _, row = run_predict("a,b\n8,8\n").rows
    assert row[:3] == ["8", "8", "2"]


@pytest.mark.parametrize(
    ("table", "options", "message_pattern"),
    [
        ("size,wheels\n1,2\n", [], "new.csv.*doors"),
        ("width,wheels\n1,2\n", [], "new.csv.*size, doors"),
        ("size,doors\nbig,2\n", [], 'line 2, column size.*"big"'),
        ("size,doors\n0,5,2\n", [], "(?=.*line 1).*2 cells"),
        ("size,SIZE ,Doors,DOORS\n1,1,2,2\n", [], "new.csv.*doors"),
        ("1,7,10.5,more\n", [], "new.csv.*class"),
        ("1,2,3,4,5\n", [], r"new.csv.*\b5\b"),
        ("10.5,2,\n", [], r"new.csv.*\b3\b"),
        (TRAIN_TABLE, ["--sigma", "1"], "--sigma cannot change it"),
    ],
)
def test_predict_rejects_invalid_input(run_predict, table, options, message_pattern):
    rows, err = run_predict(table, *options)
    assert rows is None
    assert re.search(message_pattern, err)


def test_predict_escapes_formulas_and_control_characters(run_predict, write_file):
    path = write_file("x,class\n1,=A1\n2,=A1\n8,\x1b[2J\n9,\x1b[2J\n", "train.csv")
    rows, err = run_predict('x,@b\n-1,-\n+1,+cmd\n9,"=1\n2"\n', source=path)
    assert [row[:3] for row in rows] == [
        ["x", "'@b", "prediction"],
        ["-1", "-", "'=A1"],
        ["+1", "'+cmd", "'=A1"],
        ["9", "'=1\n2", "\\x1b[2J"],
    ]
    assert "\x1b" not in err


@pytest.mark.parametrize("output_path", ["new.csv", "./model.json", "link"])
def test_predict_does_not_overwrite_an_input(run_predict, write_file, output_path):
    os.link(write_file(TRAIN_TABLE, "new.csv"), "link")
    model_text = Path("model.json").read_text()
    assert "is an input" in run_predict(TRAIN_TABLE, "-o", output_path).err
    assert Path("new.csv").read_text() == TRAIN_TABLE
    assert Path("model.json").read_text() == model_text


def test_predict_writes_a_file_that_matches_standard_output_and_is_valid_input(run_predict):
    printed_rows = run_predict(TRAIN_TABLE).rows
    run_predict(TRAIN_TABLE, "-o", "out.csv")
    output = Path("out.csv").read_text()
    assert list(csv.reader(output.splitlines())) == printed_rows
    header, *_ = run_predict(output).rows
    assert len(set(header)) == 12  # 4 input columns, 4 renamed to old_*, and 4 new ones


@pytest.mark.parametrize(
    "options", [[], ["--model", "blend"], ["--neurons", "4"], ["--kernel", "uniform:norm=1"]]
)
def test_predict_writes_the_probabilities_and_novelty_that_python_gives(
    run_predict, run_cli, options
):
    run_cli("fit", "train.csv", "-o", "model.json", *options)
    X = [[0.45, "2"], [5.0, "2"], [None, "more"], [0.45, "six"], [40.0, "more"]]
    (_, *rows), err = run_predict("size,doors\n0.45,2\n5,2\n,more\n0.45,six\n40,more\n")
    model = load("model.json")
    assert [list(map(float, row[3:5])) for row in rows] == model.predict_proba(X)
    scores = model.score_novelty(X)
    assert [float(row[5]) for row in rows] == scores
    assert scores[0] < 0.5 < 0.95 < scores[4]
    assert f"Novel rows: {sum(score > 0.95 for score in scores)} of 5" in err


def test_predict_names_a_column_that_looks_like_another_unit(run_predict):
    assert "Column size: 2 rows with what looks like another unit" in (
        run_predict("size,doors\n450,2\n10500,more\n").err
    )
    assert run_predict("size,doors\n0.45,2\n10.5,more\n").err == ""


def test_predict_writes_no_novelty_for_naive_bayes(run_predict):
    header, *_ = run_predict(TRAIN_TABLE, "--model", "naive-bayes", source="train.csv").rows
    assert header[-1] == "p_02"


def test_predict_rejects_level_for_a_classifier(run_predict):
    assert "--level sets a regression interval" in run_predict(TRAIN_TABLE, "--level", "0.8").err
