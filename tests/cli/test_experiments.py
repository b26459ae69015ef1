"""Scoring on a test file, with --test."""

from pathlib import Path
from random import Random

import pytest

from minipnn import GRNN, PNN, Blend, NaiveBayes, read_table
from minipnn.tables.cells import IRIS_PATH
from tests.cli.support import read_csv_records, unwrap_text

IRIS_HEADER, *IRIS_LINES = Path(IRIS_PATH).read_text().splitlines()
Random(0).shuffle(IRIS_LINES)


@pytest.fixture
def split_arguments(write_file):
    """A split of iris in which virginica is the majority class in train.csv only."""
    test_lines = [line for line in IRIS_LINES if "virginica" in line][:5]
    test_lines += [line for line in IRIS_LINES if "virginica" not in line][:35]
    train_lines = [line for line in IRIS_LINES if line not in test_lines]
    write_file("\n".join([IRIS_HEADER, *train_lines]), "train.csv")
    write_file("\n".join([IRIS_HEADER, *test_lines]), "test.csv")
    return "train.csv", "--test", "test.csv"


def make_subject_table(first_subject):
    """Return five rows for each of ten subjects, in two separable classes."""
    lines = ["subject,x,class"]
    for index in range(50):
        subject = index // 5
        x = subject % 2 * 9 + index * 7 % 50 / 50
        lines.append(f"p{first_subject + subject},{x},{'ab'[subject % 2]}")
    return "\n".join(lines)


def test_evaluate_fits_each_classifier_on_the_table_and_scores_the_test_file(
    run_cli, run_json, split_arguments
):
    report = run_json(*split_arguments)
    train, test = read_table("train.csv")[:2], read_table("test.csv")[:2]
    for scores, model in zip(
        report["models"].values(), [PNN(), NaiveBayes(), Blend()], strict=True
    ):
        assert scores["accuracy"] == model.fit(*train).score(*test)
    assert list(report["sigma"].values()) == PNN().fit(*train).sigma_
    assert (report["test"], report["scored_rows"], report["baseline"]) == ("test.csv", 40, 5 / 40)
    text = unwrap_text(run_cli(*split_arguments).out)
    assert "scored on 40 rows of test.csv" in text
    assert "fold" not in text


def test_evaluate_scores_a_grnn_on_the_test_file_against_the_training_mean(
    run_json, split_arguments
):
    report = run_json(*split_arguments, "--label", "petal_width")
    train, test = (
        read_table(path, label="petal_width", quantity=True)[:2]
        for path in ("train.csv", "test.csv")
    )
    assert report["models"]["grnn"]["r2"] == pytest.approx(GRNN().fit(*train).score(*test))
    assert report["baseline"]["r2"] < -0.1


def test_sweep_scores_the_test_file(run_json, split_arguments):
    (cell,) = run_json("sweep", *split_arguments, "--kernel", "gaussian", "--sigma", "99")["cells"]
    assert cell["accuracy"] == 5 / 40


def test_evaluate_writes_only_the_labeled_rows_of_the_test_file(run_cli, write_file):
    lines = ["blank,5,3.4,1.5,0.2,", "large,7,3,6,2.2,setosa", "small,5,3.4,1.5,0.2,setosa"]
    path = write_file("\n".join([f"note,{IRIS_HEADER}", *lines]))
    report = run_cli("iris.csv", "--test", path, "-o", "out.csv").out
    predictions = [(record["note"], record["prediction"]) for record in read_csv_records("out.csv")]
    assert predictions == [("large", "virginica"), ("small", "setosa")]
    assert "Excluded 1 row with no label" in report
    assert "Try next" in report
    assert "versicolor=" not in report  # It has no test rows, so it has no recall to increase.


def test_evaluate_counts_test_rows_that_duplicate_training_rows(run_cli, write_file):
    path = write_file(f"{IRIS_HEADER}\n5.1,3.5,1.4,0.2,setosa\n5.15,3.5,1.4,0.2,setosa\n")
    assert "Found 1 row duplicated" in run_cli("iris.csv", "--test", path).out


def test_evaluate_bases_the_interval_on_the_groups_of_the_test_file(run_json, write_file):
    write_file(make_subject_table(0), "train.csv")
    write_file(make_subject_table(10), "test.csv")
    report = run_json("train.csv", "--test", "test.csv", "--group", "subject")
    lower_bound, _ = report["models"]["pnn"]["interval"]
    assert lower_bound == pytest.approx(10 / (10 + 1.96**2))  # Wilson's, for 10 successes in 10


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (IRIS_HEADER.removesuffix(",species") + "\n1,2,3,4\n", [], "for the label, species"),
        (IRIS_HEADER + "\n1,2,3,4,\n", [], "for the label, species"),
        (IRIS_HEADER + "\n1,2,3,4,rose\n", [], "has a class that is not in iris.csv: rose"),
        (IRIS_HEADER + "\n1,2,3,4,setosa\n", ["--folds", "3"], "--folds: not allowed with"),
        (IRIS_HEADER + "\n1,2,3,4,setosa\n", ["--test", ""], "minipnn: "),
        (IRIS_HEADER + "\n1,2,3,4,setosa\n", ["-o", "table.csv"], "is an input"),
    ],
)
def test_evaluate_rejects_an_invalid_test_file(run_cli, write_file, table, options, message):
    status, out, err = run_cli("iris.csv", "--test", write_file(table), *options)
    assert (status, out) == (2, "")
    assert message in err


def test_evaluate_groups_test_file_duplicates_unless_no_group_is_given(run_json, write_file):
    path = write_file("\n".join([IRIS_HEADER, *IRIS_LINES[::10] * 2]))
    arguments = "iris.csv", "--test", path, "--sigma", "1"
    assert run_json(*arguments)["copies"] >= 15
    assert run_json(*arguments, "--no-group")["copies"] == 0


def test_evaluate_does_not_score_a_total_row_of_the_test_file(run_json, write_file):
    rows = [f"{'AB'[area % 2]},{area}.5,{30 * area}.5" for area in Random(0).sample(range(99), 40)]
    write_file("\n".join(["town,area,target", *rows[:30]]), "train.csv")
    write_file("\n".join(["town,area,target", *rows[30:], "Total,,15000"]), "test.csv")
    assert run_json("train.csv", "--test", "test.csv")["scored_rows"] == 10
