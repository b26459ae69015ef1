"""Collecting ambiguities into one error."""

import pickle

import pytest

from tests.tables.samples import CLASSES, ROW_COUNT, SIZES, SUBJECT_NAMES, collect_answers

SERIAL_NUMBERS = range(0, 3 * ROW_COUNT, 3)


def test_read_table_raises_all_ambiguities_in_one_error(read_columns):
    columns = {"n": SERIAL_NUMBERS, "who": SUBJECT_NAMES, "size": [999, *SIZES], "kind": CLASSES}
    first_answers = [answers[0] for answers in collect_answers(read_columns, columns)]
    assert first_answers == ["--label kind", "--drop n", "--group who", "--missing 999"]
    table = read_columns(columns, label="kind", drop="n", group="who", missing=999)
    assert table.features == ["size"]


def test_read_table_defers_cell_error_until_ambiguities_are_resolved(read_columns):
    columns = {"n": SERIAL_NUMBERS, "size": ["tall", *SIZES], "label": CLASSES}
    with pytest.raises(ValueError, match="Give --drop n or --keep n"):
        read_columns(columns)
    with pytest.raises(ValueError, match='"tall" is not a number'):
        read_columns(columns, drop="n")


def test_ambiguous_table_error_survives_pickling(read_columns):
    with pytest.raises(ValueError, match="Give --drop n or --keep n") as raised:
        read_columns({"n": SERIAL_NUMBERS, "size": SIZES, "label": CLASSES})
    assert pickle.loads(pickle.dumps(raised.value)).ambiguities == raised.value.ambiguities
