"""Decoding, delimiter detection, quoting and size limits."""

import csv
import io
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minipnn import read_table
from minipnn.tables import cells
from tests.tables.samples import FRUIT_BODY, FRUIT_CSV, FRUIT_X, FRUIT_Y, format_lines


def quote_spaced_cells(text):
    return text.replace("pâle green", '"pâle green"')


EQUIVALENT_FILES = {
    "semicolons and decimal commas": FRUIT_CSV.replace(",", ";").replace(".", ","),
    "no header, decimal commas": FRUIT_BODY.replace(",", ";").replace(".", ","),
    "spaces and decimal commas": (
        quote_spaced_cells(FRUIT_BODY).replace(",", "  ").replace(".", ",")
    ),
    "repeated tab": quote_spaced_cells(FRUIT_CSV).replace(",", "\t").replace("\t1214", "\t\t1214"),
    "spaces around cells": FRUIT_CSV.replace(",", " , "),
    "single quotes": format_lines("'{}'", FRUIT_CSV).replace(",", "','"),
    "empty rows": FRUIT_CSV.replace("\n3.5", "\n\n,,,\n  \n3.5") + ",,,\n",
    "combining accent": FRUIT_CSV.replace("â", "a\u0302", 1),
}


@pytest.mark.parametrize("variant", EQUIVALENT_FILES)
def test_read_table_is_independent_of_delimiter_and_padding(write_file, variant):
    assert read_table(write_file(EQUIVALENT_FILES[variant]))[:2] == (FRUIT_X, FRUIT_Y)


@given(
    records=st.lists(
        st.tuples(
            st.integers(-9999, 9999), st.sampled_from(["a b", "c,d", 'e"f', "g;h", "é", "i\nj"])
        ),
        min_size=6,
        max_size=12,
        unique_by=lambda record: record[0],
    ),
    delimiter=st.sampled_from(",;\t|"),
    decimal_mark=st.sampled_from(".,"),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    preamble=st.sampled_from(["", "\ufeff", "My table\n\n"]),
    column_order=st.permutations(range(3)),
)
def test_read_table_round_trips_csv_writer_output(
    write_file, records, delimiter, decimal_mark, newline, quoting, preamble, column_order
):
    X = [(hundredths / 100, category) for hundredths, category in [*records, (10001, "other")]]
    y = [f"0{index % 2}" for index in range(len(X))]
    rows = [("x", "word", "Label")] + [
        (str(number).replace(".", decimal_mark), category, label)
        for (number, category), label in zip(X, y)
    ]
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter, quoting=quoting)
    writer.writerows([row[index] for index in column_order] for row in rows)
    path = write_file(preamble + buffer.getvalue().replace("\r\n", newline))
    table = read_table(path, features=["x", "word"])
    assert (list(map(tuple, table.X)), table.y) == (X, y)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (FRUIT_CSV.encode("cp1252"), r"text\. Save it as CSV UTF-8.*--encoding cp1252"),
        (FRUIT_CSV.encode("utf-16"), "--encoding utf-16"),
        (FRUIT_BODY.replace("â", "a").encode("utf-16-le"), "NUL.*--encoding"),
        (FRUIT_CSV.replace("red", '"red', 1), "line 2.*quote"),
        (FRUIT_CSV.replace("red", '"', 2), "line 2.*quote"),
        pytest.param(
            FRUIT_CSV.replace("red", "r" * 140_000, 1),
            r"line 2: a cell has over 131,072 characters. Shorten it\.$",
            id="long cell",
        ),
        pytest.param(
            FRUIT_CSV.replace("red", '"red', 1) + FRUIT_BODY * 600,
            "line 2.*close its quote",
            id="long quote",
        ),
        ('{"format": "minipnn", "version": 2}', "saved model"),
    ],
)
def test_read_table_rejects_malformed_text(write_file, content, message):
    with pytest.raises(ValueError, match=f"^table.csv.*{message}"):
        read_table(write_file(content))


def test_read_table_applies_encoding_and_delimiter_options(write_file):
    assert read_table(write_file(FRUIT_CSV.encode("utf-16")), encoding="utf-16").X == FRUIT_X
    assert read_table(write_file(FRUIT_CSV.replace(",", ":")), delimiter=":").X == FRUIT_X


def test_read_table_detects_delimiter_despite_quoted_newlines(write_file):
    table = read_table(write_file("x,remark,class\n" + '1,"so\nso",a\n2,"not\nbad",b\n' * 3))
    assert table.X == [[1, "so\nso"], [2, "not\nbad"]] * 3


@pytest.mark.parametrize(
    "content", [FRUIT_CSV, "1," * 50, "1 " * 50, "a,b\n1,2\n3,4\n" + "1," * 50], ids=range(4)
)
def test_read_table_checks_cell_limit_before_parsing(write_file, monkeypatch, content):
    monkeypatch.setattr(cells, "MAX_CELLS", 40)
    monkeypatch.setattr(cells, "parse_rows", None)
    with pytest.raises(ValueError, match="exceeds the limit of 40 cells"):
        read_table(write_file(content))


def test_read_table_excludes_padding_and_quoted_delimiters_from_cell_count(write_file, monkeypatch):
    monkeypatch.setattr(cells, "MAX_CELLS", 10)
    assert read_table(write_file("x      class\n1      a\n2      b\n")).X == [[1], [2]]
    assert read_table(write_file('x,class\n1,"a,,,,,"\n2,"b,,,,,"\n')).X == [[1], [2]]


@pytest.mark.parametrize(
    "header", ["x,class\n", "@attribute x numeric\n@attribute class string\n@data\n"]
)
def test_read_table_limits_cell_length_in_csv_and_arff(write_file, header):
    assert len(read_table(write_file(f"{header}1,a\n2,{'b' * 131_072}\n")).y[1]) == 131_072
    with pytest.raises(ValueError, match=r"line \d.*over 131,072 characters"):
        read_table(write_file(f"{header}1,a\n2,{'b' * 131_073}\n"))


def test_read_table_allocates_little_memory_for_small_file():
    tracemalloc.start()
    try:
        read_table(cells.IRIS_PATH)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < 20e6


def test_read_text_joins_chunks_up_to_character_limit(write_file, monkeypatch):
    path = write_file(FRUIT_CSV)
    monkeypatch.setattr(cells, "CHUNK_CHARACTERS", 7)
    assert cells.read_text(path, "utf-8") == FRUIT_CSV
    monkeypatch.setattr(cells, "MAX_FILE_CHARACTERS", 50)
    with pytest.raises(ValueError, match="exceeds the limit"):
        cells.read_text(path, "utf-8")


@pytest.mark.parametrize("first_cell", ["1.5", "bob"])
def test_read_table_accepts_quoted_cell_with_newline_and_delimiters(write_file, first_cell):
    address = "Flat 1, High St\nLeeds, UK"
    content = f'x,address,class\n{first_cell},"{address}",a\n' + f"{first_cell},none,b\n" * 3
    assert read_table(write_file(content), features="address").X[0] == [address]


@pytest.mark.parametrize(
    "lines", [['a,",x', 'b,",y'], ['1,"red,x', "2,blue,y", '3,red",y']], ids=["ditto", "unmatched"]
)
def test_read_table_rejects_quotes_that_merge_complete_rows(write_file, lines):
    with pytest.raises(ValueError, match="line 2: a quoted cell spans complete rows"):
        read_table(write_file("\n".join(["u,v,class", *lines])))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("0.28,4.57,t,well.|1265", ","),
        ("a,b,c,d|e", ","),
        ("Smith, John, Jr|5", "|"),
        ("5,1;3,5;tall, thin", ";"),
        ("a,b\tc", "\t"),
    ],
)
def test_detect_delimiter_breaks_tie_by_cells_and_numbers(line, expected):
    assert cells.detect_delimiter([line] * 5) == expected
