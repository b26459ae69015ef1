"""The `Table` that `read_table` returns, and its groups."""

import pickle
from random import Random

import pytest

from minipnn import PNN, cross_validate
from minipnn.data import NamedLabels, make_dataset, take_rows
from tests.tables.samples import CLASSES, ROW_COUNT, SIZES, SUBJECT_IDS


@pytest.fixture
def visit_columns():
    """Six adjacent rows for each of 80 subjects, whose features are independent of the label."""
    random = Random(0)
    centers = [[random.gauss(0, 1) for _ in "abcd"] for _ in range(80)]
    rows = [[random.gauss(mean, 0.1) for mean in center] for center in centers for _ in range(6)]
    labels = ["xy"[index // 6 % 2] for index in range(480)]
    return dict(zip("abcd", zip(*rows))) | {"label": labels}


@pytest.mark.parametrize(("values", "is_regression"), [([1, 2], True), ([1.0, 2.0], False)])
def test_table_quantity_returns_flag_regardless_of_value_type(read_columns, values, is_regression):
    table = read_columns({"size": SIZES, "label": CLASSES})
    y = NamedLabels(values * 20, "label", is_regression)
    assert table._replace(y=y).quantity is is_regression


def test_table_keeps_groups_after_pickling_and_take_rows(read_columns):
    table = read_columns({"id": SUBJECT_IDS, "size": SIZES, "label": CLASSES})
    assert pickle.loads(pickle.dumps(table)).groups == table.groups
    subset = take_rows(table.X, [39, 0])
    assert [row.group for row in subset] == ["20", "1"]
    assert repr(table) == "<Table of 40 rows grouped by id: label from size>"


def test_read_table_groups_correlated_rows_into_contiguous_blocks(read_columns, visit_columns):
    table = read_columns(visit_columns)
    assert (table.runs, table.group) == (True, None)
    assert "held out in contiguous blocks" in table.notes[0]
    assert cross_validate(PNN(), table.X, table.y).accuracy < 0.75

    ungrouped = read_columns(visit_columns, group=False)
    assert (ungrouped.runs, ungrouped.groups) == (False, None)
    assert cross_validate(PNN(), ungrouped.X, ungrouped.y).accuracy > 0.9


def test_read_table_assigns_blocks_for_regression(read_columns, visit_columns):
    table = read_columns(visit_columns, label="a")
    assert table.groups == [block for block in "12345" for _ in range(96)]


def test_read_table_prefers_group_column_to_blocks_unless_mostly_singletons(
    read_columns, visit_columns
):
    assert not read_columns(visit_columns | {"id": [index // 6 for index in range(480)]}).runs
    assert read_columns(visit_columns | {"id": [0, *range(479)]}).runs


def test_read_table_without_shuffle_assigns_blocks_within_each_class(read_columns):
    columns = {"size": SIZES, "label": CLASSES}
    assert not read_columns(columns).runs
    assert "".join(read_columns(columns, shuffle=False).groups) == "11112222333344445555" * 2


def test_read_table_keeps_subject_in_one_block(read_columns):
    def read_blocks(last_id):
        columns = {"size": SIZES, "label": CLASSES, "id": [*range(ROW_COUNT - 1), last_id]}
        return read_columns(columns, shuffle=False).groups

    assert read_blocks(last_id=0) == [*read_blocks(last_id=19)[:-1], "1"]


def test_read_table_keeps_duplicates_in_one_block(read_columns, visit_columns):
    groups = read_columns({name: [*column] * 2 for name, column in visit_columns.items()}).groups
    assert groups[:480] == groups[480:]


def test_read_table_rejects_no_shuffle_with_no_group(read_columns):
    with pytest.raises(ValueError, match="cannot be combined with --no-group"):
        read_columns({"size": SIZES, "label": CLASSES}, shuffle=False, group=False)


def test_read_table_with_no_group_does_not_group_duplicates(read_columns):
    columns = {"size": SIZES[:20] * 2, "label": "ab" * 20}
    assert len(set(make_dataset(*read_columns(columns)[:2]).groups)) == len(set(SIZES[:20]))
    assert len(set(make_dataset(*read_columns(columns, group=False)[:2]).groups)) == ROW_COUNT
