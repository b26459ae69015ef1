"""Groups and duplicates, each beside a table that only resembles them."""

from itertools import product
from random import Random

import pytest

from minipnn import GRNN, PNN
from minipnn.data import make_dataset
from minipnn.data.duplicates import assign_duplicate_ids
from minipnn.data.groups import assign_group_ids


def sample_noise(row_count, column_count=3):
    random = Random(0)
    return [[round(random.gauss(0, 1), 5) for _ in range(column_count)] for _ in range(row_count)]


def test_assign_group_ids_joins_a_duplicate_unless_it_has_its_own_group():
    rows = sample_noise(10)
    groups = assign_group_ids([*rows, rows[0], rows[2], rows[3]], [*"aaccefghij", "k", "l", "l"])
    assert groups[0] == groups[1] == groups[10] != groups[2] != groups[11] == groups[12]


def test_assign_group_ids_joins_a_duplicate_that_comes_later():
    rows = sample_noise(12)
    groups = assign_group_ids([*rows, rows[0]], [None, *"aabbccddeeff"])
    assert groups[0] == groups[11] == groups[12] != groups[10]


@pytest.mark.parametrize("multiplicity", [2, 8])
def test_assign_group_ids_ignores_duplicates_if_every_group_differs(multiplicity):
    rows = sample_noise(20) * multiplicity
    assert assign_group_ids(rows, None) == [*range(20)] * multiplicity
    assert assign_group_ids(rows, range(len(rows))) == [*range(len(rows))]


def test_assign_duplicate_ids_ignores_many_orders_of_each_product():
    orders = Random(0).choices(sample_noise(40), k=1000)
    assert assign_duplicate_ids(orders) == [*range(1000)]


def test_assign_duplicate_ids_ignores_equal_rows_whose_labels_differ():
    random = Random(0)
    orders = random.choices(sample_noise(60), k=200)
    assert len(set(make_dataset(orders, [row[0] > 0 for row in orders]).groups)) <= 60
    labels = [(row[0] > 0) != (random.random() < 0.1) for row in orders]
    assert len(set(make_dataset(orders, labels).groups)) == 200


@pytest.mark.parametrize(
    "make_row",
    [
        lambda item, size: ["ABCDEFGH"[item], "VWXYZ"[size]],
        lambda item, size: [float(item), 10.0**size],
        lambda item, size: [str(item), str(size), f"aisle {item // 2}", 0.25 * 2**size, item % 3],
        lambda item, size: [f"{item}-{size}"],
        lambda item, size: [5.0 * item + size],
    ],
    ids=["categories", "numbers", "dependent columns", "one category", "one integer"],
)
def test_assign_duplicate_ids_ignores_rows_of_a_price_list_that_are_equal_by_chance(make_row):
    keys = Random(0).choices(list(product(range(8), range(5))), k=160)
    assert assign_duplicate_ids([make_row(*key) for key in keys]) == [*range(160)]


@pytest.mark.parametrize("measurement_count", [1, 2, 6])
def test_assign_duplicate_ids_finds_repeated_measurements_even_in_one_column(measurement_count):
    rows = [[*row, row[0] > 0] for row in sample_noise(100, measurement_count)]
    assert assign_duplicate_ids(rows * 3) == [*range(100)] * 3


def test_assign_duplicate_ids_finds_repeated_rows_of_a_large_discrete_space():
    random = Random(0)
    rows = [[random.choice("abcd") for _ in range(12)] for _ in range(100)]
    assert assign_duplicate_ids(rows * 2) == [*range(100)] * 2


def test_fit_learns_a_price_list_and_a_parity_table():
    random = Random(0)
    prices = {key: random.uniform(5, 50) for key in product("ABCDEFGH", "VWXYZ")}
    X = random.choices(list(prices), k=160)
    y = [prices[key] for key in X]
    assert GRNN().fit(X, y).score(X, y) > 0.9
    X = [[random.randrange(2) for _ in range(5)] for _ in range(120)]
    y = [sum(row) % 2 for row in X]
    assert PNN().fit(X, y).score(X, y) > 0.9
