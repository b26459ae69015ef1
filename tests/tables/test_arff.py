"""ARFF files in the dialects of Weka and KEEL."""

import pytest

from minipnn import NaiveBayes, read_table
from minipnn.tables import read_prediction_input
from tests.tables.samples import get_schema_and_targets

WEKA_TEXT = r"""% It's a comment, with @data in it
@RELATION 'some trees'

@ATTRIBUTE 'trunk height' NUMERIC % in metres
@attribute grade{1,2}
@attribute "bark" {'rough, 5\% moss', 'it\'s smooth'}
@attribute tree {oak,elm}
@DATA
% the first
4.5, 1, 'rough, 5\% moss', oak
?,2,"it's smooth",'elm' % measured twice

7,2,'it\'s smooth',elm
3,1,?,oak
"""
WEKA_X = [
    [4.5, "1", "rough, 5% moss"],
    [None, "2", "it's smooth"],
    [7, "2", "it's smooth"],
    [3, "1", None],
]
KEEL_TEXT = """@relation trees
@attribute Tree {oak, elm}
@attribute Height real [1.0, 12.0]
@attribute Rings integer[1,9]
@attribute Girth real
@inputs Height, Rings % all but Girth
@output Tree
@data
oak, 4.7, 2, 0.5
elm, <null>, 1, 0.7
oak, 4.2, 3, 0.1
"""


@pytest.fixture
def read_arff(write_file):
    """Return a function that writes an ARFF file and calls `read_table` on it."""

    def read_arff(attributes, lines, **options):
        declarations = "".join(f"@attribute {attribute}\n" for attribute in attributes)
        text = f"@relation r\n{declarations}@data\n" + "\n".join(lines)
        return read_table(write_file(text), **options)

    return read_arff


def test_read_table_takes_names_types_and_label_from_arff_attributes(write_file):
    path = write_file(WEKA_TEXT, "trees.arff")
    table = read_table(path)
    assert (table.features, table.label) == (["trunk height", "grade", "bark"], "tree")
    assert (table.X, table.y) == (WEKA_X, ["oak", "elm", "elm", "oak"])
    assert read_table(path, label="grade").y == ["1", "2", "2", "1"]


def test_read_table_applies_keel_inputs_and_output(write_file):
    table = read_table(write_file(KEEL_TEXT))
    assert (table.X, table.y) == ([[4.7, 2], [None, 1], [4.2, 3]], ["oak", "elm", "oak"])
    assert table.dropped == {"Girth": "is not in @inputs"}


def test_read_prediction_input_accepts_arff(write_file):
    model = NaiveBayes().fit(*read_table(write_file(WEKA_TEXT))[:2])
    path = write_file(WEKA_TEXT.replace(", oak\n", ", ?\n"))
    prediction_input = read_prediction_input(path, *get_schema_and_targets(model))
    assert list(map(list, prediction_input.X)) == WEKA_X
    assert prediction_input.y == [None, "elm", "elm", "oak"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (WEKA_TEXT + "{0 4.5, 3 oak}\n", "sparse ARFF"),
        (WEKA_TEXT + "1,1,?,oak {5}\n", "line 15 has a row weight"),
        (WEKA_TEXT + "1,1,?,oak,{5}\n", "line 15 has a row weight"),
        (WEKA_TEXT + "1,1,?,Oak\n", 'line 15, column tree: "Oak" is not a value that'),
        (WEKA_TEXT + "NA,1,?,oak\n", '"NA" is not a number'),
        (WEKA_TEXT + "1,2\n", "line 15 has 2 cells"),
        (WEKA_TEXT + "tall,1,?,oak\n", 'line 15, column trunk height: "tall" is not a number'),
        (WEKA_TEXT.replace("@DATA", ""), "is missing.*@data"),
        (WEKA_TEXT.partition("% the first")[0], "no rows"),
        (WEKA_TEXT.replace("NUMERIC", "relational"), "relational"),
        (KEEL_TEXT.replace("@output Tree", "@outputs Rings, Tree"), "could be Rings .*, Tree"),
    ],
)
def test_read_table_rejects_invalid_arff(write_file, content, message):
    with pytest.raises(ValueError, match=message):
        read_table(write_file(content))


def test_read_table_reads_arff_nominal_values_literally(read_arff):
    cells = ["NA", "'?'", "aa", "?", r"'a\tb'", "'{x}'", "1.0", *["AA", "1"] * 30]
    attributes = [r"w {NA, '?', aa, AA, 'a\tb', '{x}', 1, 1.0}", "c {NA,EU}"]
    table = read_arff(attributes, map("{},{}".format, cells, ["NA", "EU"] * 40))
    assert table.X[:8] == [["NA"], ["?"], ["aa"], [None], ["a\tb"], ["{x}"], ["1.0"], ["AA"]]
    assert table.y[:2] == ["NA", "EU"]


def test_read_table_reads_arff_numbers_literally_unless_missing_is_set(read_arff):
    attributes = ["x real", "c {a,b}"]
    lines = ["1.125,a", "120,b", "-999,a", "2.250,b"]
    assert read_arff(attributes, lines).X == [[1.125], [120], [-999], [2.25]]
    assert read_arff(attributes, lines, missing=[-999]).X[2] == [None]


def test_read_table_excludes_only_declared_arff_dates(read_arff):
    attributes = ['t date "HH:mm"', "v {1.2.10, 1.3.11}", "c {a,b}"]
    lines = ["10:00,1.2.10,a", "11:00,1.3.11,a", "10:00,1.3.11,b"]
    assert read_arff(attributes, lines).dropped == {"t": "is a date"}


def test_read_table_selects_arff_class_attribute_at_any_position(read_arff):
    assert read_arff(["Class {a,b}", "n integer"], ["a,4", "b,2", "a,7"]).label == "Class"


def test_read_table_splits_arff_at_commas_tabs_and_spaces(read_arff):
    attributes = ["x real", "w {very good, bad}", "c {a b}"]
    lines = ["4\tbad, a", "2 bad b", "7,\tvery good ,a", "5,'very good' b"]
    table = read_arff(attributes, lines)
    assert table.X == [[4, "bad"], [2, "bad"], [7, "very good"], [5, "very good"]]


def test_read_table_infers_regression_for_numeric_arff_label(read_arff):
    attributes = ["x real", "stars integer"]
    lines = ["0.5,1", "0.2,2", "0.9,3"] * 4
    assert read_arff(attributes, lines).y[:3] == [1.0, 2.0, 3.0]
    assert read_arff(attributes, lines, quantity=False).y[:3] == ["1", "2", "3"]


def test_read_table_notes_that_last_arff_attribute_is_default_label(read_arff):
    attributes, lines = ["c {a,b}", "n integer"], ["a,4", "b,2", "a,7"]
    table = read_arff(attributes, lines)
    assert table.label == "n"
    assert "last attribute" in table.notes[0]
    assert "--label" in table.notes[0]
    assert not read_arff(attributes, lines, label="n").notes
    assert not read_arff(["n integer", "class {a,b}"], ["4,a", "2,b", "7,a"]).notes


def test_read_table_reads_arff_nan_as_missing_only_in_numeric_attribute(read_arff):
    table = read_arff(["x real", "w {NaN,v}", "c {a,b}"], ["NaN,NaN,a", "2,v,b", "3,v,a"])
    assert table.X[0] == [None, "NaN"]


def test_read_table_keeps_declared_empty_arff_category(read_arff):
    table = read_arff(["w {'',v}", "c {a,b}"], ["'',a", "v,b", '"",a', "?,b"])
    assert table.X == [["''"], ["v"], ["''"], [None]]


def test_read_table_does_not_raise_task_ambiguity_for_declared_label(read_arff):
    lines = [f"{index / 7},{index % 12}" for index in range(48)]
    assert read_arff(["x real", "c integer"], lines).quantity
    nominal_values = ",".join(map(str, range(12)))
    assert not read_arff(["x real", f"c {{{nominal_values}}}"], lines).quantity


def test_read_table_rejects_arff_with_one_attribute(read_arff):
    with pytest.raises(ValueError, match=r"has no values in rows that have features"):
        read_arff(["c {a,b}"], ["a", "b"])
