"""Number formats and missing-value tokens."""

import re

import pytest

from minipnn import read_table
from tests.tables.samples import CLASSES, FRUIT_BODY, FRUIT_CSV, FRUIT_X, FRUIT_Y, SIZES

EQUIVALENT_FILES = {
    "currency": re.sub(r",12(\d\d),", r',"$1,2\1.00",', FRUIT_CSV),
    "full-width digits": FRUIT_CSV.replace("1207", "１２０７"),
}


@pytest.mark.parametrize("variant", EQUIVALENT_FILES)
def test_read_table_parses_formatted_numbers(write_file, variant):
    assert read_table(write_file(EQUIVALENT_FILES[variant]))[:2] == (FRUIT_X, FRUIT_Y)


def test_read_table_parses_accounting_negatives(write_file):
    table = read_table(write_file("x,class\n(1.5),a\n2.5-,b\n3,a\n$(4),b\n"))
    assert table.X == [[-1.5], [-2.5], [3], [-4]]


def test_read_table_parses_trailing_minus_among_non_grades(read_columns):
    assert read_columns({"owed": ["5-", "15-", *SIZES], "label": CLASSES}).X[:2] == [[-5], [-15]]


def test_read_table_parses_percentages(write_file):
    assert read_table(write_file("x,class\n45%,a\n0,b\n7 %,a\n")).X == [[0.45], [0], [0.07]]


def test_read_table_matches_missing_tokens_by_column_type(write_file):
    table = read_table(write_file("x,salt,class\n1,Na,a\nna,None,b\n3,NA,a\nNull,?,b\n0.45,,a\n"))
    assert table.X == [[1, "Na"], [None, "None"], [3, None], [None, None], [0.45, None]]
    assert table.notes[-1] == "Missing values: x 2, salt 3."


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            FRUIT_CSV.replace("2.5", "about 2", 1),
            'line 3, column size: "about 2" is not a number.*--drop size',
        ),
        (FRUIT_BODY.replace("1.5", "l.5", 1), 'line 1, column 1: "l.5" is not a number'),
        (FRUIT_CSV.replace("2.5", "inf", 1), '"inf" is not a number'),
        (FRUIT_CSV.replace("2.5", "1e999", 1), '"1e999" is not a number'),
        (FRUIT_CSV.replace("2.5", "1_0", 1), '"1_0" is not a number'),
        (FRUIT_CSV.replace(".5", ".5 cm"), '"1.5 cm" is not a number'),
        (re.sub("1207|1214|1221", "-", FRUIT_CSV), '"-" is not a number'),
        (re.sub(r"\n(?=[1-6]\.)", "\n<", FRUIT_CSV), '"<1.5" is not a number'),
        (FRUIT_CSV.replace(",12", ",CHF 12"), '"CHF 1207" is not a number'),
    ],
)
def test_read_table_rejects_invalid_number(write_file, content, message):
    with pytest.raises(ValueError, match=f"^table.csv.*{message}"):
        read_table(write_file(content))
