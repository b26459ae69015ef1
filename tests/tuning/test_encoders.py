"""The encoding of categories, constants and missing values that precedes tuning."""

from itertools import combinations
from math import dist, exp, log, pi, sqrt
from random import Random
from statistics import fmean

import pytest

from minipnn import PNN, load, save
from minipnn.data.categories import make_category_encoder
from minipnn.data.imputation import impute_missing_values


def test_impute_missing_values_draws_from_the_same_column():
    rows = [[1, "a", None], [2, "b", None], *[[None, None, None]] * 30]
    numbers, categories, empty = zip(*impute_missing_values(rows, [0] * 32, Random(0))[2:])
    assert (set(numbers), set(categories), set(empty)) == ({1, 2}, {"a", "b"}, {None})


def test_make_category_encoder_is_exact_up_to_33_categories_then_encodes_by_name():
    exact, hashed, larger = (make_category_encoder(list(map(str, range(n)))) for n in (33, 34, 99))
    assert exact.center == hashed.center
    assert exact("9")[:-1] == (0,) * 31
    assert hashed("9") == larger("9")


def test_make_category_encoder_keeps_many_categories_about_equidistant_in_32_dimensions():
    categories = [f"town {i}" for i in range(100)]
    vectors = list(map(make_category_encoder(categories), categories))
    distances = [dist(a, b) for a, b in combinations(vectors, 2)]
    assert set(map(len, vectors)) == {32}
    assert fmean(distances) == pytest.approx(sqrt(2), abs=0.02)
    assert min(distances) > 0.7


def test_add_and_save_support_many_categories(tmp_path):
    X, y = [[f"town {i % 50}"] for i in range(150)], [i % 50 % 3 for i in range(150)]
    save(PNN(sigma=0.2).fit(X, y).add([["new"]], [3]), tmp_path / "model.json")
    assert load(tmp_path / "model.json").predict([*X, ["new"]]) == [*y, 3]


def test_log_likelihood_is_lowest_for_an_unseen_category():
    X = [[i, category] for i, category in enumerate("abcdeabcde")]
    model = PNN(sigma=1, standardize=False).fit(X, [0] * 10)
    (unseen,), *seen = model.log_likelihood([[3, category] for category in "?abcde"])
    assert unseen < min(seen)[0]
    # There are five dimensions, and each pattern is √2 away in the category's four.
    mean_activation = fmean(exp(-((3 - i) ** 2 + 2) / 2) for i in range(10))
    assert unseen == pytest.approx(log(mean_activation) - 5 * log(2 * pi) / 2)


def test_log_likelihood_includes_an_unstandardized_constant_column():
    model = PNN(sigma=1, standardize=False).fit([[0, 0]], ["a"])
    (near,), (far,) = model.log_likelihood([[0, 0], [0, 50]])
    assert (round(near, 3), round(far, 1)) == (-1.838, -1251.8)
