import os

import pytest

from minipnn.cli.arguments import parse_arguments


def parse_table_options(*arguments):
    source = parse_arguments(["table.csv", *arguments])[1]["source"]
    return source.format_options | source.column_options


def test_parse_arguments_keeps_each_kernels_parameters_together():
    _, options = parse_arguments(
        ["sweep", "table.csv", "--kernels", "student:nu=3,k=2,gaussian,student:nu=1"]
    )
    assert options["kernels"] == ["student:nu=3,k=2", "gaussian", "student:nu=1"]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("", {}),
        ("--missing none", {"missing": ["none"]}),
        (
            "--keep a --keep b,c --missing -999,-99 --no-shuffle",
            {"keep": ["a", "b", "c"], "missing": ["-999", "-99"], "shuffle": False},
        ),
    ],
)
def test_parse_arguments_returns_only_the_given_table_options(command, expected):
    assert parse_table_options(*command.split()) == expected


def test_parse_arguments_accepts_a_comma_or_an_equals_sign_in_a_class_label():
    _, options = parse_arguments(["table.csv", "--losses", "(0,5]=2, <=50K=3"])
    assert options["source"].model_options == {"losses": {"(0,5]": 2, "<=50K": 3}}


@pytest.mark.parametrize("row", ["-1.2,3.0", "-.5,3"])
def test_parse_arguments_preserves_a_row_that_starts_with_a_negative_number(row):
    _, options = parse_arguments(["explain", "table.csv", row])
    assert options["row_or_path"] == row


def test_main_preserves_a_file_name_that_starts_like_a_negative_number(run_cli):
    assert run_cli("iris.csv", "--sigma", "1", "-o", "-1.csv").status == 0
    assert os.listdir() == ["-1.csv"]
    assert "-1.csv: 150 rows" in run_cli("-1.csv", "--label", "5", "--features", "1,2").out
