import csv

import pytest

TENNIS_TABLE = """outlook,wind,play
sunny,weak,no
sunny,strong,no
overcast,weak,yes
rain,weak,yes
rain,weak,yes
rain,strong,no
overcast,strong,yes
sunny,weak,no
sunny,weak,yes
rain,weak,yes
sunny,strong,yes
overcast,strong,yes
overcast,weak,yes
rain,strong,no
"""


def test_explain_matches_the_textbook_naive_bayes_without_smoothing(run_cli, write_file):
    joint_no, joint_yes = 5 / 14 * 3 / 5 * 3 / 5, 9 / 14 * 2 / 9 * 3 / 9
    options = "--model", "naive-bayes", "--smoothing", "0", "--label", "play"
    explanation = run_cli("explain", write_file(TENNIS_TABLE), "sunny,strong", *options).out
    assert f"{joint_no / (joint_no + joint_yes):.4f}" in explanation


@pytest.mark.parametrize("model", ["pnn", "naive-bayes", "blend"])
def test_explain_matches_columns_by_name_and_agrees_with_predict(
    run_cli, run_json, write_file, model
):
    path = write_file("petal_width,petal_length,sepal_width,sepal_length\n0,1,3,5\n1.6,4.9,2.8,6\n")
    run_cli("fit", "iris.csv", "-o", "model.json", "--model", model)
    explanation = run_cli("explain", "model.json", path, "--row", "2").out
    assert explanation == run_cli("explain", "model.json", "6,2.8,4.9,1.6").out
    _, record = csv.DictReader(run_cli("predict", "model.json", path).out.splitlines())
    assert f"{float(record['p_virginica']):.3f}" in explanation
    assert run_json("explain", "model.json", path, "--row", "2")["label"] == record["prediction"]


def test_explain_prints_json_null_for_an_infinite_log_density(run_json):
    explanation = run_json("explain", "iris.csv", "-50,3,1,1", "--kernel", "uniform")
    assert (explanation["reached"], explanation["classes"][0]["log_density"]) == (False, None)


def test_explain_accepts_a_row_that_starts_with_a_negative_number(run_json):
    explanation = run_json("explain", "iris.csv", "-1.2,3.0", "--features", "1,2")
    assert [record["value"] for record in explanation["inputs"]] == [-1.2, 3.0]


def test_explain_requires_a_row_number_for_a_file(run_cli, write_file):
    assert "--row 1" in run_cli("explain", "iris.csv", write_file(TENNIS_TABLE)).err


@pytest.mark.parametrize("source", ["table.csv", "model.json"])
def test_explain_numbers_training_rows_as_the_row_option_does(
    run_cli, run_json, write_file, source
):
    labels = ["a", "", "", "b", "a", "", "b", "a"]
    lines = [f"{index * index}.5,{label}" for index, label in enumerate(labels)]
    path = write_file("\n".join(["x,class", *lines[:4], "# second batch", *lines[4:]]))
    run_cli("fit", path, "-o", "model.json")
    for row_number in 1, 4, 5, 7, 8:
        nearest = run_json("explain", source, path, "--row", str(row_number))["neighbors"][0]
        assert (nearest["row"], nearest["distance"]) == (row_number - 1, 0)
