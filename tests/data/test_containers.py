from collections import namedtuple

import pytest

from minipnn import PNN

NAMED_ROWS, Y = [{"a": 0, "b": 50}, {"b": 0, "a": 9}], ["x", "y"]


@pytest.fixture
def model():
    return PNN().fit(iter(NAMED_ROWS), Y)


def test_convert_to_rows_matches_dictionaries_and_named_tuples_by_name(model):
    rows = [{"b": 50, "c": 1, "a": 0}, namedtuple("Row", "b a")(0, 9), [9, 0]]
    assert model.feature_names_in_ == ["a", "b"]
    assert model.predict(rows) == ["x", "y", "y"]
    assert model.explain({"b": 50, "a": 0}) == model.explain([0, 50])


def test_convert_to_rows_reports_missing_columns(model):
    with pytest.raises(ValueError, match=r"X\[0\] is missing the model's columns \['b'\]"):
        model.predict([{"a": 0}])


def test_convert_to_rows_rejects_dictionary_if_model_has_no_feature_names():
    with pytest.raises(TypeError, match="fitted without any"):
        PNN().fit([[0, 50], [9, 0]], Y).predict(NAMED_ROWS)
