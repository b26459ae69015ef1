"""Selection of the feature columns and the group column."""

from itertools import accumulate
from random import Random

import pytest

from minipnn import PNN, cross_validate
from tests.tables.samples import (
    CLASSES,
    PRICES,
    ROW_COUNT,
    SIZES,
    SUBJECT_IDS,
    SUBJECT_NAMES,
    collect_answers,
)

RANDOM = Random(1)
BASE_COLUMNS = {"size": SIZES, "label": CLASSES}


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("Row", range(1, ROW_COUNT + 1), "is a row counter"),
        ("S.No", [float(i) for i in range(ROW_COUNT)], "is a row counter"),
        ("seen", [20240101 + i % 9 for i in range(ROW_COUNT)], "is a date"),
        ("birth_date", [21000.5 + 97 * i for i in range(ROW_COUNT)], "is a date"),
        ("seen", ["2024-03-01", "2024-03-02 10:15"] * 20, "is a date"),
        ("seen", ["1/3/24", "13.03.2024", "6-Aug-09", "March 3 2024"] * 10, "is a date"),
        ("PassengerId", range(0, 7 * ROW_COUNT, 7), "is an identifier"),
        ("name", [f"row {i}x" for i in range(ROW_COUNT)], "is text with mostly unique values"),
        ("site", ["here"] * ROW_COUNT, "has only one value"),
        ("code", [0] * 20 + [1] * 20, "is a recoding of the label"),
    ],
)
def test_read_table_excludes_leaking_column_unless_requested(read_columns, name, values, reason):
    columns = {name: values, **BASE_COLUMNS}
    table = read_columns(columns)
    assert table.dropped == {name: reason}
    assert table.notes[-1] == f"To use an excluded column, give --keep {name}."
    assert read_columns(columns, features=[name, 2]).features == [name, "size"]
    assert read_columns(columns, keep=name).features == [name, "size"]


def test_read_table_excludes_row_counter_in_small_table(read_columns):
    columns = {"Index": range(8), "size": SIZES, "label": "aaaabbbb"}
    assert read_columns(columns).features == ["size"]


def test_read_table_excludes_row_counter_despite_unlabeled_rows(read_columns):
    columns = {"obs": range(ROW_COUNT), "size": SIZES, "label": ["a", "", *CLASSES]}
    assert read_columns(columns).features == ["size"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("week", range(1, ROW_COUNT + 1)),
        ("voltage", range(1000, 3000, 50)),
        ("newest_first", range(1000 + ROW_COUNT, 1000, -1)),
        ("ticket", list(accumulate(RANDOM.choices(range(1, 90), k=ROW_COUNT)))),
        ("Case No.", RANDOM.sample(range(10**6), ROW_COUNT)),
        ("version", ["1.2.10", "1.3.11"] * 20),
        ("Besuch", [45300 + i // 3 for i in range(ROW_COUNT)]),
    ],
)
def test_read_table_raises_ambiguity_for_possible_row_order_column(read_columns, name, values):
    columns = {name: values, **BASE_COLUMNS}
    assert collect_answers(read_columns, columns) == [[f"--drop {name}", f"--keep {name}"]]
    assert read_columns(columns, drop=name).features == ["size"]
    assert read_columns(columns, features="size").features == ["size"]
    assert read_columns(columns, keep=name).features == [name, "size"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("acid", SIZES),
        ("mass", sorted(SIZES)),
        ("rank", RANDOM.sample(range(1, ROW_COUNT + 1), ROW_COUNT)),
        ("rainfall", RANDOM.sample(range(550, 600), ROW_COUNT)),
        ("population", [1000 * (4 - i // 10) + i for i in range(ROW_COUNT)]),
        ("ID_mm", SIZES),
        ("year", [2000 + i // 3 for i in range(ROW_COUNT)]),
        ("hours_on", RANDOM.sample(range(10**4, 10**5), ROW_COUNT)),
        ("days_late", SUBJECT_IDS),
        ("has_id", ["yes", "no"] * 20),
        ("version", ["2.0.14", "1.2.10"] * 20),
        ("sales_to_date", RANDOM.sample(range(10**4, 10**5), ROW_COUNT)),
        ("legs", sorted(RANDOM.choices(range(50), k=ROW_COUNT))),
        ("mileage", RANDOM.choices(range(37000, 49000), k=ROW_COUNT)),
        ("votes", RANDOM.sample(range(10**5), ROW_COUNT)),
        ("month", ["May", "June"] * 20),
        ("band", ["10-19", "20-29"] * 20),
    ],
)
def test_read_table_keeps_feature_that_resembles_leaking_column(read_columns, name, values):
    assert read_columns({name: values, **BASE_COLUMNS}).features == [name, "size"]


def test_read_table_keeps_row_counter_that_is_only_feature(read_columns):
    assert read_columns({"day": range(1, ROW_COUNT + 1), "kind": CLASSES}).features == ["day"]


def test_read_table_keeps_feature_that_determines_regression_target(read_columns):
    columns = {"size": SIZES, "kind": CLASSES, "y": [size * size for size in SIZES]}
    assert not read_columns(columns).dropped


def test_read_table_without_header_excludes_row_counter(read_columns):
    table = read_columns({"": range(ROW_COUNT), **BASE_COLUMNS}, write_header=False)
    assert table.dropped == {"1": "is a row counter"}


def test_read_table_without_header_raises_ambiguity_for_large_integers_only_with_trend(
    read_columns,
):
    integers = Random(1).sample(range(10**6, 10**7), ROW_COUNT)
    table = read_columns({"": integers, **BASE_COLUMNS}, write_header=False)
    assert table.features == ["1", "2"]
    sorted_batches = [x for start in range(0, 40, 8) for x in sorted(integers[start : start + 8])]
    answers = collect_answers(
        read_columns, {"": sorted_batches, **BASE_COLUMNS}, write_header=False
    )
    assert answers == [["--drop 1", "--keep 1"]]


def test_read_table_does_not_suggest_keep_for_dropped_column(read_columns):
    assert not read_columns({"price": PRICES, **BASE_COLUMNS}, drop="price").notes


def test_read_table_suggests_group_for_code_with_letter_among_numbers(read_columns):
    columns = {"household": ["07A", *SUBJECT_IDS[1:]], **BASE_COLUMNS}
    with pytest.raises(ValueError, match=r'"07A" is not a number.*--group household'):
        read_columns(columns)
    assert read_columns(columns, group="household").groups[:3] == ["07A", "1", "2"]


@pytest.mark.parametrize("row_count", [6, ROW_COUNT])
def test_read_table_rejects_unique_text_as_only_feature(read_columns, row_count):
    with pytest.raises(ValueError, match=r"no feature left.*message is text"):
        read_columns({"message": [f"hello {i}!" for i in range(row_count)], "label": "ab" * 20})


@pytest.mark.parametrize(
    ("name", "values"),
    [("id", SUBJECT_IDS), ("patient_no", SUBJECT_NAMES), ("Subject", [*range(10)] * 4)],
)
def test_read_table_uses_subject_column_as_group_not_feature(read_columns, name, values):
    table = read_columns({name: values, **BASE_COLUMNS})
    assert (table.group, table.groups) == (name, list(map(str, values)))
    assert (table.features, table.dropped) == (["size"], {name: "is the group"})
    assert f"Grouped by {name}" in table.notes[0]
    assert "--no-group" in table.notes[0]
    assert f"--keep {name}" in table.notes[0]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", range(ROW_COUNT)),
        ("store_id", [1, 2] * 20),
        ("referrer_id", [0] * 30 + [*range(1, 11)]),
        ("town", [f"town {i % 20}" for i in range(ROW_COUNT)]),
    ],
)
def test_read_table_does_not_group_by_non_subject_column(read_columns, name, values):
    table = read_columns({name: values, **BASE_COLUMNS})
    assert (table.group, table.groups) == (None, None)


@pytest.mark.parametrize(
    ("name", "values"), [("product", SUBJECT_NAMES), ("type_id", [*range(8)] * 5)]
)
def test_read_table_raises_ambiguity_between_subjects_and_categories(read_columns, name, values):
    columns = {name: values, **BASE_COLUMNS}
    assert collect_answers(read_columns, columns) == [[f"--group {name}", f"--keep {name}"]]
    assert read_columns(columns, group=name).group == name
    table = read_columns(columns, keep=name)
    assert (table.features, table.group) == ([name, "size"], None)


@pytest.mark.parametrize(
    "columns",
    [
        {"id": [*range(10)] * 4, "size": SIZES, "label": SUBJECT_NAMES},
        {"id": [*range(10)] * 4, "size": SIZES, "y": PRICES},
        {"id": SUBJECT_IDS, "size": SIZES, "y": [subject_id / 7 for subject_id in SUBJECT_IDS]},
    ],
    ids=["more classes than subjects", "regression", "one regression target per subject"],
)
def test_read_table_groups_by_id_for_any_label_type(read_columns, columns):
    assert read_columns(columns).group == "id"


def test_read_table_does_not_group_by_dropped_column_with_few_values(read_columns):
    assert not read_columns({"type_id": "1234" * 10, **BASE_COLUMNS}, drop=1).group


def test_read_table_does_not_group_by_label_alias(read_columns):
    columns = {"class_id": SUBJECT_IDS, "size": SIZES, "label": SUBJECT_NAMES}
    assert read_columns(columns).group is None


def test_read_table_raises_group_ambiguity_only_for_names_coarser_than_id(read_columns):
    columns = {"dog_id": SUBJECT_IDS, "name": SUBJECT_NAMES, **BASE_COLUMNS}
    assert read_columns(columns).group == "dog_id"
    columns["name"] = [f"litter {i // 4}" for i in range(ROW_COUNT)]
    assert collect_answers(read_columns, columns) == [["--group name", "--keep name"]]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("comments", ["late", *(f"remark {i}" for i in range(12)), "late", *[""] * 26]),
        ("sample_id", [7, 7, *range(100, 138)]),
        ("trial_id", [*range(10)] * 4),
    ],
)
def test_read_table_prefers_subject_id_to_other_repeating_column(read_columns, name, values):
    columns = {name: values, "patient_id": [*range(20)] * 2, **BASE_COLUMNS}
    assert read_columns(columns).group == "patient_id"


def test_read_table_prefers_id_that_determines_label(read_columns):
    columns = {"site_id": [*range(5)] * 8, "dog_id": SUBJECT_IDS, **BASE_COLUMNS}
    assert read_columns(columns).group == "dog_id"


def test_read_table_options_override_inferred_group(read_columns):
    columns = {"who": SUBJECT_NAMES, "site": ["x", "y", "z", ""] * 10, **BASE_COLUMNS}
    assert read_columns(columns, drop="who").group == "who"
    assert read_columns(columns, features="who").group is None
    ungrouped = read_columns(columns, group=False)
    assert (ungrouped.group, ungrouped.features) == (None, ["who", "site", "size"])
    grouped = read_columns(columns, group="Site")
    assert (grouped.features, grouped.groups[:4]) == (["who", "size"], ["x", "y", "z", None])
    with pytest.raises(ValueError, match="only one of"):
        read_columns(columns, group="site", features="site")


def test_read_table_groups_prevent_subject_leakage_in_cross_validation(read_columns):
    random = Random(0)
    subjects = [(i, random.random(), random.random(), random.choice("ab")) for i in range(40)]
    rows = [
        (subject_id, x + visit / 1e4, z, label)
        for subject_id, x, z, label in subjects
        for visit in range(4)
    ]
    columns = dict(zip(["id", "x", "z", "label"], zip(*rows)))
    grouped = read_columns(columns)
    ungrouped = read_columns(columns, group=False)
    assert cross_validate(PNN(sigma=0.01), grouped.X, grouped.y).accuracy < 0.75
    assert cross_validate(PNN(sigma=0.01), ungrouped.X, ungrouped.y).accuracy > 0.95


def test_read_table_rejects_group_position_0(read_columns):
    with pytest.raises(ValueError, match="--group"):
        read_columns(BASE_COLUMNS, group=0)
