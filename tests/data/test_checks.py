import re
from decimal import Decimal
from math import inf, nan

import pytest

from minipnn import PNN, Blend, Category, NaiveBayes, ParzenWindow, UnivariateGaussianNB
from minipnn.data import checks

X, Y = [[1, "x"], [2, "y"]], ["a", "b"]
NOT_FINITE = "must be a finite number within ±1e+150; got"
parametrize_classifiers = pytest.mark.parametrize("model_class", [PNN, NaiveBayes, Blend])


def assert_rejected(message):
    """Return a context manager that expects an input error containing `message`."""
    return pytest.raises((ValueError, TypeError), match=re.escape(message))


@parametrize_classifiers
@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([], [], "X has no rows"),
        ([[], []], Y, "X has no columns"),
        ([1, 2], Y, "X[0] must be a list; got 1"),
        (["ab", "cd"], Y, "X[0] must be a list; got 'ab'"),
        ([[1, 2], [3]], Y, "X[1] must have 2 values; got 1"),
        (X, ["a"], "X has 2 rows, but y has 1"),
        ([[1], [inf]], Y, f"X[1], column 1 {NOT_FINITE} inf"),
        ([[1], [10**400]], Y, f"X[1], column 1 {NOT_FINITE} 1000"),
        ([[1], ["about 2"]], Y, "X[1], column 1 must be a number; got 'about 2'"),
        ([[1], [[2]]], Y, "X[1], column 1 must be a number; got [2]"),
        ([[1], [1e200]], Y, f"X[1], column 1 {NOT_FINITE} 1e+200"),
        ([[0], [1e-200]], Y, "Column 1 varies by less than 1e-150"),
        ([[1], [2j]], Y, "X[1], column 1 must be a number; got 2j"),
        ([["5.1"], ["4.9"]], Y, "numbers as text, such as '5.1'"),
        (X, ["a", None], "y[1] cannot be missing or infinite; got None"),
        (X, [1.0, nan], "y[1] cannot be missing or infinite; got nan"),
        (X, ["a", 1], "y[1] is 1"),
        (X, [["a", 1], ["b", 2]], "y[0] is ['a', 1]"),
        ([[x] for x in range(30)], [x + 0.5 for x in range(30)], "continuous"),
    ],
)
def test_fit_reports_invalid_value_and_its_index(model_class, X, y, message):
    with assert_rejected(message):
        model_class().fit(X, y)


@parametrize_classifiers
@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([1], "X[0] must have 2 values; got 1"),
        ([-inf, "x"], f"X[0], column 1 {NOT_FINITE} -inf"),
        (["1", "x"], "X[0], column 1 must be a number; got '1'"),
        ([1, 2], "X[0], column 2 must be text, like the rest of its column; got 2"),
    ],
)
def test_predict_reports_invalid_value_and_its_index(model_class, row, message):
    model = model_class().fit(X, Y)
    with assert_rejected(message):
        model.predict([row])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (PNN(sigma=0), "sigma must be above 0; got 0"),
        (PNN(sigma=-1), "sigma must be above 0; got -1"),
        (PNN(sigma=nan), f"sigma {NOT_FINITE} nan"),
        (PNN(sigma=1e-320), "sigma is too small"),
        (PNN(sigma=[1]), "sigma has 1 values, but there are 2"),
        (PNN(sigma=[1, 0]), "sigma[1] must be above 0"),
        (PNN(sigma="best"), """"auto" or "shared"; got 'best'"""),
        (PNN(kernel=len), "kernel must be a name or a Kernel"),
        (PNN(priors={"a": 1, "b": 1, "c": 1}), "priors names 'c'"),
        (PNN(priors={"a": 1}), "no weight to the class 'b'"),
        (PNN(priors={"a": 0, "b": 0}), "some class a weight above 0"),
        (PNN(neurons=1), "each class needs one"),
        (PNN(seed=0.5), "seed must be an integer; got 0.5"),
        (PNN(priors="flat"), "or a mapping; got 'flat'"),
        (PNN(losses={"c": 1}), "losses names 'c'"),
        (PNN(losses={"a": -1}), "losses['a'] must be above 0"),
        (NaiveBayes(smoothing=-1), "smoothing must be at least 0"),
        (Blend(NaiveBayes()), "pnn must be a PNN"),
    ],
)
def test_fit_reports_invalid_parameter(model, message):
    with assert_rejected(message):
        model.fit(X, Y)


@pytest.mark.parametrize(
    ("model", "arguments", "message"),
    [
        (UnivariateGaussianNB(), ([1, nan], Y), f"x[1] {NOT_FINITE} nan"),
        (UnivariateGaussianNB(), ([[1], [2]], Y), "x[0] must be a number; got [1]"),
        (ParzenWindow(), ([],), "x has no values"),
        (ParzenWindow(), ([2, 2],), "Every value is 2.0"),
    ],
)
def test_fit_reports_invalid_univariate_sample(model, arguments, message):
    with assert_rejected(message):
        model.fit(*arguments)


def test_fit_rejects_groups_of_wrong_length():
    with pytest.raises(ValueError, match="X has 2 rows, but groups has 1"):
        PNN().fit(X, Y, groups=[1])


def test_score_rejects_labels_of_another_type():
    model = PNN().fit(X, ["1", "2"])
    with assert_rejected("y[0] is 1"):
        model.score(X, [1, 2])


@parametrize_classifiers
def test_fit_accepts_other_numeric_types_and_iterators(model_class):
    rows = ((Decimal(number), number > 1, Category(f"{number}.0")) for number in (1, 2))
    assert model_class().fit(rows, iter(Y)).predict([(2, True, "2.0")]) == ["b"]


def test_check_pattern_limit_counts_cells_after_encoding(monkeypatch):
    monkeypatch.setattr(checks, "MAX_CELLS", 1000)
    with assert_rejected("50 rows of 32 values exceed the limit of 1,000 cells"):
        PNN().fit([[f"category {index}"] for index in range(50)], Y * 25)
