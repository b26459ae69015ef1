"""Selection of the label column, and of classification or regression."""

from random import Random

import pytest

from minipnn import read_table
from tests.tables.samples import (
    CLASSES,
    FRUIT_CSV,
    FRUIT_X,
    FRUIT_Y,
    PRICES,
    ROW_COUNT,
    SIZES,
    collect_answers,
)


@pytest.mark.parametrize(
    "columns",
    [
        {"hours": range(1, 9), "result": ["fail"] * 4 + ["pass"] * 4},
        {"weight": [150, 170, 140, 130, 120, 110], "color": "rrooyy", "fruit": "aaaabb"},
        {
            "outlook": "ssorrrossrsoor",
            "heat": "hhhmcccmcmmmhm",
            "wind": "wswwwsswwwssws",
            "play": ["yes" if letter == "y" else "no" for letter in "nnyyynynyyyyyn"],
        },
    ],
)
def test_read_table_keeps_all_columns_of_small_teaching_table(read_columns, columns):
    table = read_columns(columns)
    assert [*table.features, table.label] == list(columns)


@pytest.mark.parametrize(
    ("columns", "expected_label"),
    [
        ({"species": CLASSES, "size": SIZES}, "species"),
        ({"size": SIZES, "Target": CLASSES, "sex": "mf" * 20}, "Target"),
        ({"a": [0, 1] * 20, "b": [0, 0, 1, 1] * 10, "y": [0, 1, 1, 0] * 10}, "y"),
        ({"age": [*range(20, 40)] * 2, "size": SIZES, "kind": CLASSES}, "kind"),
        ({"size": SIZES, "remark": ["late", "rude", "", "", ""] * 8, "kind": CLASSES}, "kind"),
        ({"x": SIZES, "y": SIZES, "kind": CLASSES}, "kind"),
        ({"y": PRICES, "x1": SIZES}, "y"),
        ({"y": CLASSES, "x1": SIZES}, "y"),
        ({"size": SIZES, "class": PRICES, "kind": CLASSES}, "kind"),
        ({"size": SIZES, "class_id": [1, 2] * 20}, "class_id"),
    ],
)
def test_read_table_infers_label_column(read_columns, columns, expected_label):
    assert read_columns(columns).label == expected_label


@pytest.mark.parametrize(
    ("columns", "expected_option"),
    [
        ({"size": SIZES, "species": CLASSES, "sex": "mf" * 20}, "--label sex"),
        ({"class": CLASSES, "size": SIZES, "passed": "yn" * 20}, "--label passed"),
    ],
)
def test_read_table_notes_alternative_if_label_is_not_last(read_columns, columns, expected_option):
    assert expected_option in read_columns(columns).notes[0]


@pytest.mark.parametrize("first_column", [[*range(1, 11)] * 4, "01" * 20])
def test_read_table_without_header_prefers_last_column_to_scale_or_flag(read_columns, first_column):
    columns = {"first": first_column, "size": SIZES, "kind": CLASSES}
    table = read_columns(columns, write_header=False)
    assert (table.label, table.y) == ("3", CLASSES)
    assert "--label 1" in table.notes[0]


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"kind": CLASSES, "target": SIZES}, {"quantity": False}, "is a measurement"),
        ({"size": SIZES, "who": [f"no {size}" for size in SIZES]}, {"label": "who"}, "or a name"),
        ({"sex": "mf" * 20, "size": SIZES, "kind": "a" * ROW_COUNT}, {}, "single class"),
        ({"size": SIZES, "label": "a" * ROW_COUNT}, {}, "single class"),
        ({"size": SIZES, "a": "100" * 14, "b": "010" * 14, "c": "001" * 14}, {}, "one-hot"),
        ({"size": SIZES, "kind": CLASSES}, {"label": "king"}, "no such column. It has size, kind"),
        ({"size": SIZES, "kind": CLASSES}, {"drop": "size"}, "no feature left"),
        ({"size": SIZES, "kind": CLASSES}, {"label": 2, "features": "kind"}, "only one of"),
    ],
)
def test_read_table_rejects_invalid_label(read_columns, columns, options, message):
    with pytest.raises(ValueError, match=message):
        read_columns(columns, **options)


@pytest.mark.parametrize(
    ("columns", "write_header", "expected_names"),
    [
        ({"size": SIZES, "quit": "yn" * 20, "years": [*range(5)] * 8}, True, "years quit size"),
        ({"rooms": [*range(5)] * 8, "quit": "yn" * 20, "size": SIZES}, True, "size quit rooms"),
        ({"stars": [*range(10)] * 4, "size": SIZES, "new": "01" * 20}, True, "new stars size"),
        ({"size": SIZES, "class": "123" * 14, "kind": CLASSES}, True, "kind class size"),
        ({"size": SIZES, "price": SIZES, "id": range(ROW_COUNT)}, True, "price size"),
        ({"y": [*range(10, 30)] * 2, "x1": SIZES, "is_train": "01" * 20}, True, "is_train y x1"),
        ({"edible": CLASSES, "cap": "xbsf" * 10, "home": "ugm" * 14}, False, "3 1 2"),
        ({"stage": "1234" * 10, "size": SIZES, "side": CLASSES}, False, "3 1 2"),
        ({"rpm": [1000, 2000] * 20, "size": SIZES, "noise": PRICES}, True, "noise rpm size"),
        ({"kind": CLASSES, "x": SIZES, "y": SIZES}, True, "y kind x"),
        ({"kind": "abc" * 4, "size": SIZES, "sex": "mf" * 6}, True, "sex kind size"),
    ],
)
def test_read_table_lists_label_candidates_last_column_first_then_by_distinct_count(
    read_columns, columns, write_header, expected_names
):
    expected = [[f"--label {name}" for name in expected_names.split()]]
    assert collect_answers(read_columns, columns, write_header) == expected


def test_read_table_describes_each_label_candidate(read_columns):
    message = r'price \(regression target\), "a pool" \(2 classes\).*--label'
    with pytest.raises(ValueError, match=message):
        read_columns({"size": SIZES, "a pool": "yn" * 20, "price": SIZES})


def test_read_table_preserves_label_text_and_notes_unlabeled_rows(read_columns):
    table = read_columns({"size": SIZES, "grade": ["01", "02", "", "NA", *["01", "02"] * 18]})
    assert table.y == ["01", "02"] * 19
    assert table.notes[-1] == "Excluded 2 rows with no label, or only a label: line 4, 5."


def test_read_table_does_not_convert_cells_of_unlabeled_row(write_file):
    assert read_table(write_file(FRUIT_CSV + "rest,,9999,\n"))[:2] == (FRUIT_X, FRUIT_Y)


def test_read_table_excludes_class_without_feature_values(read_columns):
    table = read_columns({"size": ["", "", *SIZES], "kind": ["class", "a", *CLASSES]})
    assert (table.X[0], table.y) == ([None], ["a", *CLASSES])
    assert "line 2." in table.notes[0]


@pytest.mark.parametrize(
    ("name", "options"), [("price", {"label": "price"}), ("target", {}), ("y", {})]
)
def test_read_table_infers_regression_for_named_continuous_label(read_columns, name, options):
    table = read_columns({"kind": CLASSES, "size": SIZES, name: PRICES}, **options)
    assert (table.quantity, table.y, table.features) == (True, PRICES, ["kind", "size"])


def test_read_table_infers_classification_for_few_values_unless_overridden(read_columns):
    columns = {"size": SIZES, "quality": "3456" * 10}
    classification = read_columns(columns)
    assert (classification.quantity, classification.y[:2]) == (False, ["3", "4"])
    regression = read_columns(columns, quantity=True)
    assert (regression.quantity, regression.y[:2]) == (True, [3.0, 4.0])


def test_read_table_does_not_infer_text_or_first_column_as_regression_target(read_columns):
    columns = {"rooms": "1234" * 10, "kind": CLASSES, "price": PRICES}
    answers = collect_answers(read_columns, columns, quantity=True)
    assert answers == [["--label price", "--label rooms"]]


@pytest.mark.parametrize(
    ("targets", "message"),
    [
        ([1.5, "about 2", *PRICES], 'line 3, column target: "about 2" is not a number'),
        (CLASSES, '"a" is not a number'),
        (["2", "2.0"] * 20, "has the constant value"),
    ],
)
def test_read_table_rejects_invalid_regression_target(read_columns, targets, message):
    with pytest.raises(ValueError, match=message):
        read_columns({"size": SIZES, "target": targets}, quantity=True)


def test_read_table_excludes_missing_regression_target_but_keeps_zero(read_columns):
    table = read_columns({"size": SIZES, "target": ["", -999, 0, *PRICES[3:]]})
    assert (table.X[0], table.y[0]) == ([SIZES[2]], 0)
    assert len(list(table.X.source_cells.rows())) == ROW_COUNT - 2


def test_read_table_lists_sorted_column_among_label_candidates(read_columns):
    columns = {"price": range(900, 4900, 100), "size": SIZES, "age": PRICES}
    label_answers, order_answers = collect_answers(read_columns, columns)
    assert "--label price" in label_answers
    assert order_answers == ["--drop price", "--keep price"]
    assert read_columns(columns, label="price").features == ["size", "age"]


def make_integer_label_columns(distinct_count, repeat_count):
    labels = [*range(distinct_count)] * repeat_count
    return {"size": Random(0).choices(SIZES, k=len(labels)), "target": labels}


@pytest.mark.parametrize(
    ("distinct_count", "repeat_count", "expected"),
    [
        (11, 3, ["--model grnn", "--text target"]),
        (100, 3, ["--model grnn", "--text target"]),
        (11, 5, ["--text target", "--model grnn"]),
        (101, 5, ["--text target", "--model grnn"]),
    ],
)
def test_read_table_raises_task_ambiguity_for_many_integer_labels(
    read_columns, distinct_count, repeat_count, expected
):
    columns = make_integer_label_columns(distinct_count, repeat_count)
    assert collect_answers(read_columns, columns) == [expected]
    assert read_columns(columns, quantity=True).y[:2] == [0.0, 1.0]
    assert read_columns(columns, quantity=False).y[:2] == ["0", "1"]
    assert read_columns(columns, text="target").y[:2] == ["0", "1"]


@pytest.mark.parametrize(
    ("distinct_count", "repeat_count", "is_regression"),
    [(10, 3, False), (101, 3, True), (40, 1, True)],
)
def test_read_table_infers_task_for_few_or_rare_integer_labels(
    read_columns, distinct_count, repeat_count, is_regression
):
    columns = make_integer_label_columns(distinct_count, repeat_count)
    assert read_columns(columns).quantity is is_regression
