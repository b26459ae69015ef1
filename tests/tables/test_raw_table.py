"""The shape of a table, its column names, and its original cells."""

import pytest

from minipnn import NaiveBayes, read_table
from minipnn.tables import read_prediction_input
from tests.tables.samples import (
    FRUIT_BODY,
    FRUIT_CSV,
    FRUIT_HEADER,
    FRUIT_X,
    FRUIT_Y,
    format_lines,
    get_schema_and_targets,
)

NUMBERED_BODY = "".join(
    f"{number},{line}\n" for number, line in enumerate(FRUIT_BODY.splitlines(), start=1)
)
EQUIVALENT_FILES = {
    "trailing delimiters": format_lines("{},,", FRUIT_CSV),
    "trailing delimiter in data rows only": FRUIT_HEADER + format_lines("{},", FRUIT_BODY),
    "empty first column": format_lines(",{}", FRUIT_CSV),
    "row names": FRUIT_HEADER + NUMBERED_BODY,
}


@pytest.mark.parametrize("variant", EQUIVALENT_FILES)
def test_read_table_ignores_empty_columns_and_row_names(write_file, variant):
    assert read_table(write_file(EQUIVALENT_FILES[variant]))[:2] == (FRUIT_X, FRUIT_Y)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n", "no rows"),
        ("a\n1\n2\n", "one column"),
        (FRUIT_CSV.replace("2.5,blue,", "2.5,"), "line 3 has 3 cells where other lines have 4"),
        (FRUIT_CSV.replace("2.5", "2,5", 1), "line 3 has 5 cells"),
        (FRUIT_BODY.replace("1.5,red,", "1.5,", 1), "line 1 has 3 cells"),
        (FRUIT_CSV.replace("color", "size"), '2 columns named "size"'),
    ],
)
def test_read_table_rejects_invalid_shape_or_names(write_file, content, message):
    with pytest.raises(ValueError, match=f"^table.csv.*{message}"):
        read_table(write_file(content))


@pytest.mark.parametrize(
    ("content", "delimiter", "decimal_mark"),
    [
        ("x,class\n1.5,a\n2,b\n", ",", "."),
        ("x;class\n1.5;a\n2;b\n", ";", "."),
        ("x;class\n1;a\n2;b\n", ";", ","),
        ("x\tclass\n1,5\ta\n2\tb\n", "\t", ","),
    ],
)
def test_source_cells_record_delimiter_and_decimal_mark(
    write_file, content, delimiter, decimal_mark
):
    path = write_file(content)
    table = read_table(path)
    model = NaiveBayes().fit(table.X, table.y)
    prediction_input = read_prediction_input(path, *get_schema_and_targets(model))
    for source_cells in (table.X.source_cells, prediction_input.source_cells):
        assert (source_cells.delimiter, source_cells.decimal) == (delimiter, decimal_mark)


def test_source_cells_hold_original_text_of_retained_rows(write_file):
    table = read_table(write_file("id,x,class\n7,$1,a\n8,2,\n9,NA,a\n10,3,b\n"))
    source_cells = table.X.source_cells
    assert source_cells.names == ["id", "x", "class"]
    assert list(source_cells.rows()) == [("7", "$1", "a"), ("9", "NA", "a"), ("10", "3", "b")]
