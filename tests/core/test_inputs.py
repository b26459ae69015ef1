from itertools import combinations
from math import dist, nan, sqrt

import pytest

from minipnn import InputLayer


def test_input_layer_standardizes_by_present_values():
    inputs = InputLayer([[1, None], [5, None], [nan, None]])
    assert inputs([7, 3]) == [2]


def test_input_layer_keeps_units_without_standardize():
    assert InputLayer([[1, 7], [5, 7]], standardize=False)([7, 3]) == [7, 3]


def test_input_layer_rejects_row_of_wrong_length():
    with pytest.raises(ValueError, match="longer"):
        InputLayer([[0], [1]])([1, 2])


@pytest.mark.parametrize(("row", "message"), [([1.0], "shorter"), ([1.0, 2.0, 3.0], "longer")])
def test_patterns_rejects_row_of_wrong_length(row, message):
    with pytest.raises(ValueError, match=message):
        InputLayer([[0.0, 1.0], [2.0, 3.0]]).patterns([row])


def test_patterns_accepts_empty_list():
    assert InputLayer([[0.0, 1.0], [2.0, 3.0]]).patterns([]) == []


def test_patterns_encodes_missing_value_as_center():
    rows = [[2.0, "x"], [4.0, "y"], [nan, None]]
    assert InputLayer(rows, standardize=False).patterns(rows)[2] == (3.0, 0.0)


@pytest.mark.parametrize("category_count", [2, 3, 7])
def test_patterns_encodes_categories_as_regular_simplex(category_count):
    rows = [[f"category {index}"] for index in range(category_count)]
    vertices = InputLayer(rows).patterns(rows)
    assert {len(vertex) for vertex in vertices} == {category_count - 1}
    assert all(dist(*edge) == pytest.approx(sqrt(2)) for edge in combinations(vertices, 2))
