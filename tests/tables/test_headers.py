"""Detection of headers, titles, comments and totals."""

import pytest

from minipnn import read_table
from tests.tables.samples import (
    FRUIT_BODY,
    FRUIT_CSV,
    FRUIT_HEADER,
    FRUIT_X,
    FRUIT_Y,
    PRICES,
    SIZES,
    collect_answers,
    format_lines,
)

EQUIVALENT_FILES = {
    "title": "Fruit, as weighed\n\n" + FRUIT_CSV,
    "padded title": "Fruit,,,\nExported,2026-01-01,,\n,,,\n" + FRUIT_CSV,
    "title without header": "Fruit\n" + FRUIT_BODY,
    "wide title above blank row": "Exported,by,hand,\n,,,\n" + FRUIT_CSV,
    "comments": "# a, b, c, d\n#\n" + FRUIT_CSV + "# end\n",
    "comment with delimiter": FRUIT_CSV.replace("\n7.5", "\n# second batch, March\n7.5"),
    "comment between space-delimited rows": (
        FRUIT_CSV.replace("pâle green", '"pâle green"').replace(",", " ") + "# second batch\n"
    ),
    "more comments than rows": "# note\n" * 30 + FRUIT_CSV + "# end\n",
    "code fence": f"```csv\n{FRUIT_CSV}```\n",
    "Excel's sep line": "sep=;\n" + FRUIT_CSV.replace(",", ";"),
    "repeated header": FRUIT_CSV.replace("\n7.5", f"\n{FRUIT_HEADER}7.5"),
    "total row": FRUIT_CSV + "Total:,,9999,12\n",
}


@pytest.mark.parametrize("variant", EQUIVALENT_FILES)
def test_read_table_skips_non_data_rows(write_file, variant):
    assert read_table(write_file(EQUIVALENT_FILES[variant]))[:2] == (FRUIT_X, FRUIT_Y)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (FRUIT_HEADER + "cm,,g,\n" + FRUIT_BODY, "lines 1 and 2.*units"),
        ("look,look,mass,name\n" + FRUIT_CSV, "lines 1 and 2.*second header"),
        ("0,1,2,3\n" + FRUIT_BODY, "--header or --no-header"),
        (format_lines('"{}"', FRUIT_CSV), "whole line in quotes"),
        (FRUIT_HEADER + format_lines('"{}"', FRUIT_BODY), "line in quotes"),
    ],
)
def test_read_table_rejects_unclear_header_and_quoted_lines(write_file, content, message):
    with pytest.raises(ValueError, match=f"^table.csv.*{message}"):
        read_table(write_file(content))


def test_read_table_raises_header_ambiguity_alone_until_header_is_set(write_file):
    path = write_file("0,1,2,3\n" + FRUIT_BODY)
    assert collect_answers(read_table, path) == [["--header", "--no-header"]]
    assert read_table(path, header=True).X == FRUIT_X


def test_read_table_does_not_take_equal_leading_rows_as_second_header(read_columns):
    columns = {"arm": ["drug"] * 600 + ["none"] * 9, "outcome": ["well"] * 605 + ["ill"] * 4}
    assert len(read_columns(columns).y) == 609


def test_read_table_does_not_take_unique_first_regression_target_as_header(read_columns):
    assert read_columns({"size": SIZES, "price": PRICES}, write_header=False, label=2).y == PRICES


@pytest.mark.parametrize(
    "other_columns", [{"age": SIZES}, {"job": ["cook", "clerk"] * 20, "town": "uuvv" * 10}]
)
def test_read_table_detects_header_whose_word_recurs_in_its_column(read_columns, other_columns):
    columns = other_columns | {"smoker": ["smoker"] * 20 + ["non-smoker"] * 20}
    table = read_columns(columns, label="smoker")
    assert (table.features, len(table.y)) == (list(other_columns), 40)


def test_read_table_does_not_take_first_row_with_mistyped_number_as_header(read_columns):
    with pytest.raises(ValueError, match=r'line 1, column 1: "l\.5" is not a number'):
        read_columns({"x": ["l.5", *SIZES], "kind": "ab" * 20}, write_header=False, label=2)


def test_read_table_does_not_take_first_row_with_unique_names_as_header(read_columns):
    names = [first + second for first in "abcde" for second in "stuvwxyz"]
    columns = {"given": names, "family": names[::-1], "size": "sl" * 20, "kind": "aabb" * 10}
    assert len(read_columns(columns, write_header=False, label=4).y) == 40
