"""Decimal marks, units, sentinels and category spellings in a training table."""

from random import Random

import pytest

from minipnn import read_table
from tests.tables.samples import CLASSES, FRUIT_CSV, FRUIT_X, FRUIT_Y, SIZES, collect_answers


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (FRUIT_CSV.replace(".5", "%", 11), '"12.5" has no % sign'),
        (FRUIT_CSV.replace("1207", "$7").replace("1214", "€7"), r"is not in \$"),
        (FRUIT_CSV.replace("1207", '"1,207"'), '"1,207" could be 1.207 or 1207.*--decimal'),
        (
            FRUIT_CSV.replace(",", ";").replace(".", ",").replace("1207", "1.207"),
            "could be 1.207 or 1207",
        ),
        (FRUIT_CSV.replace(",12", ",1.2").replace("1.207", "950"), "could be 1.214 or 1214"),
    ],
)
def test_read_table_rejects_mixed_units_and_ambiguous_decimal_mark(write_file, content, message):
    with pytest.raises(ValueError, match=f"^table.csv.*{message}"):
        read_table(write_file(content))


def test_read_table_applies_decimal_option(write_file):
    path = write_file(FRUIT_CSV.replace("1207", '"1,207"'))
    assert read_table(path, decimal="point").X == FRUIT_X
    assert read_table(path, decimal=",", drop="size", label=4).X[0] == ["red", 1.207]


def test_read_table_raises_decimal_and_sentinel_ambiguities_together(write_file):
    lines = [f"{i % 7 + 1},250;1,{i % 3}50;{i % 9 or 999};{CLASSES[i]}\n" for i in range(40)]
    path = write_file("x;w;z;label\n" + "".join(lines))
    expected = [["--decimal comma", "--decimal point"], ["--missing 999", "--missing none"]]
    assert collect_answers(read_table, path) == expected
    assert read_table(path, decimal="comma", missing=999).X[0] == [1.25, 1.05, None]


@pytest.mark.parametrize(
    ("other_values", "cell", "expected"),
    [
        ([278, 1680], "-999", None),
        ([-3, 4], "-9999.0", None),
        ([60, 68], "99", 99),
        ([0, 846], "999", 999),
        ([-800, 900], "-999", -999),
        ([1, 5], "5000", 5000),
    ],
)
def test_read_table_infers_sentinel_only_far_below_range(
    read_columns, other_values, cell, expected
):
    table = read_columns({"x": [cell, *other_values * 20], "label": CLASSES})
    assert table.X[0] == [expected]
    assert table.X.missing == ({} if expected else {"x": (float(cell),)})
    assert any("missing-value sentinels" in note for note in table.notes) == (expected is None)


@pytest.mark.parametrize("sentinel", [99.99, 999, -99])
def test_read_table_raises_ambiguity_for_sentinel_above_minus_999(read_columns, sentinel):
    columns = {"x": [sentinel, *[4.99, 9.99] * 20], "label": CLASSES}
    assert collect_answers(read_columns, columns) == [[f"--missing {sentinel}", "--missing none"]]
    for missing in ([str(sentinel)], sentinel):
        assert read_columns(columns, missing=missing).X[0] == [None]
    for missing in ("none", []):
        assert read_columns(columns, missing=missing).X[0] == [sentinel]


def test_read_table_includes_certain_sentinel_in_both_answers(read_columns):
    columns = {"x": [999, *SIZES], "z": [-999, *SIZES], "label": CLASSES}
    assert collect_answers(read_columns, columns) == [["--missing -999,999", "--missing -999"]]


def test_read_table_applies_missing_option_to_numeric_features_not_classes(read_columns):
    table = read_columns({"x": [0, *SIZES], "z": SIZES, "label": "01" * 20}, missing=[0])
    assert (table.X[0], table.y[0]) == ([None, SIZES[0]], "0")
    assert table.X.missing == {"x": (0,), "z": (0,)}


def test_read_table_rejects_non_numeric_missing_option(read_columns):
    with pytest.raises(ValueError, match='numbers or none; got "unknown"'):
        read_columns({"x": SIZES, "label": CLASSES}, missing="unknown")


def test_read_table_reads_school_grades_as_categories(read_columns):
    grades = ["1", "2", "2-", "3", "3-", "4", "5", "6"] * 5
    expected = [[grade] for grade in grades]
    assert expected == read_columns({"grade": grades, "label": CLASSES}).X


def test_read_table_merges_case_punctuation_and_width_variants(write_file):
    content = (
        FRUIT_CSV.replace("pear", "PEAR", 1).replace("apple", "apple.", 1).replace("red", "Ｒed", 1)
    )
    assert read_table(write_file(content))[:2] == (FRUIT_X, FRUIT_Y)


def test_read_table_notes_merged_spelling(read_columns):
    table = read_columns({"size": SIZES, "vowel": ["hid"] * 37 + ["had"] * 2 + ["HAD"]})
    assert sorted(set(table.y)) == ["had", "hid"]
    assert 'Column vowel: read "HAD" as "had" (1 row).' in table.notes


def test_read_table_keeps_rare_spelling_in_case_sensitive_column(read_columns):
    genotypes = ["AA"] * 19 + ["Aa"] * 19 + ["aa"] * 2
    assert read_columns({"size": SIZES, "genotype": genotypes}).y == genotypes


@pytest.mark.parametrize(
    ("sentinel", "other_values"),
    [
        (-200, SIZES),
        (-1, [size / 99 for size in SIZES]),
        (-9, [1, 2, 3, 4, 5] * 8),
        (-5000, [-3, 4, 9] * 13),
    ],
)
def test_read_table_raises_ambiguity_for_isolated_repeated_negative_minimum(
    read_columns, sentinel, other_values
):
    columns = {"x": [sentinel, sentinel, *other_values], "label": CLASSES}
    assert collect_answers(read_columns, columns) == [[f"--missing {sentinel}", "--missing none"]]
    assert read_columns(columns, missing=sentinel).X[0] == [None]


@pytest.mark.parametrize(
    "values",
    [
        Random(0).choices(range(-3, 20), k=40) + [-3] * 2,
        [-1, 0, 1] * 13,
        [-1, 1] * 20,
        [-200, *SIZES],
        [-200.5, -200.5, *SIZES],
        [-200, -200, *(size - 195 for size in SIZES)],
    ],
    ids=["temperature", "signs", "binary", "single", "fractional", "same magnitude"],
)
def test_read_table_keeps_ordinary_negative_minimum(read_columns, values):
    table = read_columns({"x": values[::-1], "label": "ab" * 30})
    assert [[value] for value in values[::-1]] == table.X


@pytest.mark.parametrize("missing", ["none", [], ["none", -999]])
def test_read_table_with_missing_none_keeps_na_as_category_and_class(read_columns, missing):
    columns = {
        "x": ["NA", *SIZES],
        "region": ["NA", "EU", "?", ""] * 10,
        "label": ["NA", "EU"] * 20,
    }
    table = read_columns(columns, missing=missing)
    assert [row[1] for row in table.X[:4]] == ["NA", "EU", None, None]
    assert (table.X[0][0], table.y[0]) == (None, "NA")


def test_read_table_reads_na_category_as_missing_with_note_by_default(read_columns):
    columns = {"size": SIZES, "region": ["NA", "EU", "AS", "AS"] * 10, "label": CLASSES}
    for options in ({}, {"missing": -999}):
        table = read_columns(columns, **options)
        assert table.X[0][1] is None
        assert "--missing none" in table.notes[0]


def test_read_table_with_missing_none_does_not_add_na_to_numeric_classes(read_columns):
    table = read_columns({"size": SIZES, "label": ["NA", *"01" * 20]}, missing="none")
    assert set(table.y) == {"0", "1"}


def test_read_table_keeps_frequent_spellings_that_differ_in_word_separator(read_columns):
    labels = ["co-op", "co op"] * 20
    assert read_columns({"size": SIZES, "label": labels}).y == labels
