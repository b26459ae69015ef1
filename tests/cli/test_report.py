"""The text of the `evaluate` report."""

import re
from random import Random

import pytest

from minipnn import PNN, Blend, compare, cross_validate
from tests.cli.support import parse_suggested_arguments, tokenize_lines


@pytest.fixture
def imbalanced_path(write_file):
    """A table with 20 frauds in 200 rows. Their mean amount is one standard deviation higher."""
    random = Random(0)
    lines = [
        f"{random.gauss(index < 20, 1):.3f},{'fraud' if index < 20 else 'fine'}"
        for index in range(200)
    ]
    return write_file("\n".join(["amount,class", *lines]), "my table.csv")


def test_evaluate_prints_the_same_tables_as_the_python_functions(run_cli, iris):
    report = run_cli("iris.csv").out
    assert "\n".join(repr(compare(Blend(), *iris)).splitlines()[:5]) in report
    lines = repr(cross_validate(PNN(), *iris)).splitlines()
    assert ["PNN", *lines[1].split()] in tokenize_lines(report)
    assert "\n".join(lines[4:8]) in report


def test_evaluate_prints_univariate_naive_bayes_for_one_numeric_feature(run_cli):
    report = run_cli("iris.csv", "--features", "petal_length").out
    assert "Univariate Gaussian naive Bayes: accuracy 95.3%" in report
    assert ["setosa", "1.462", "0.03016"] in tokenize_lines(report)


def test_evaluate_prints_per_class_precision_and_recall_and_the_auc(
    run_cli, run_json, imbalanced_path
):
    arguments = imbalanced_path, "--sigma", "0.3"
    scores = run_json(*arguments)["models"]["pnn"]
    (_, false_positives), (false_negatives, true_positives) = scores["confusion"]
    precision, recall = true_positives / (true_positives + false_positives), true_positives / 20
    lines = tokenize_lines(run_cli(*arguments).out)
    assert [
        "fraud",
        str(false_negatives),
        str(true_positives),
        f"{precision:.1%}",
        f"{recall:.1%}",
    ] in lines
    assert next(line for line in lines if line[:1] == ["PNN"])[-2] == f"{scores['auc']:.3f}"


def test_evaluate_fits_many_classes_on_one_screen_with_the_lowest_recall_first(run_cli, write_file):
    rows = [f"{kind + index / 100},{kind},kind {kind}" for kind in range(26) for index in range(5)]
    path = write_file("\n".join(["x,y,class", *rows, "7,7,singleton"]))
    lines = run_cli(path, "--sigma", "0.01").out.splitlines()
    assert len(lines) <= 45
    assert max(map(len, lines)) <= 80
    header_index = next(
        index for index, line in enumerate(lines) if re.search("precision +recall", line)
    )
    assert lines[header_index + 1].split() == ["singleton", "-", "0.0%", "kind", "7"]


def test_evaluate_lists_sigma_in_column_order_and_marks_rank_scaling(run_cli, run_json, write_file):
    random = Random(0)
    rows = [(random.gauss(0, 1), random.gauss(0, 1)) for _ in range(120)]
    lines = [f"{noise:.3f},{9**signal:.5f},{'ab'[signal > 0]}" for noise, signal in rows]
    path = write_file("\n".join(["noise,income,class", *lines]))
    sigma_lines = run_cli(path).out.partition("median of the folds\n")[2].splitlines()
    assert re.fullmatch(r" +noise +\S+", sigma_lines[0])
    assert re.fullmatch(r" +income +\S+ +\(rank-scaled\)", sigma_lines[1])
    assert run_json(path)["in_ranks"] == ["income"]
    assert "rank-scaled" not in run_cli(path, "--sigma", "1").out


def test_evaluate_marks_a_text_option_column_as_categorical(run_cli, write_file):
    path = write_file("town,class\n" + "1,a\n2,b\n3,a\n" * 5)
    assert "town (categorical)" in run_cli(path, "--text", "town").out


@pytest.mark.parametrize("options", [[], ["--drop", "1", "--label", "5"]])
def test_suggest_next_command_returns_a_valid_explain_command(run_cli, options):
    arguments = parse_suggested_arguments(run_cli("iris.csv", *options).out)
    assert run_cli(*arguments).out.endswith("Decision:  virginica\n")


@pytest.mark.parametrize(
    ("options", "expected_suffix"),
    [([], "--priors equal"), (["--priors", "empirical", "--losses", "fraud=2"], "fraud=4")],
)
def test_suggest_next_command_increases_a_low_recall(
    run_cli, run_json, imbalanced_path, options, expected_suffix
):
    def measure_fraud_recall(arguments):
        return run_json(*arguments)["models"]["pnn"]["recall"][1]

    arguments = imbalanced_path, "--sigma", "0.5", *options
    last_line = run_cli(*arguments).out.splitlines()[-1]
    assert 'minipnn "my table.csv" --sigma 0.5' in last_line  # cmd.exe has no single quotes.
    assert last_line.endswith(expected_suffix)
    assert measure_fraud_recall(parse_suggested_arguments(last_line)) > measure_fraud_recall(
        arguments
    )
