import statistics

import pytest

from minipnn import ParzenWindow


@pytest.fixture
def sepal_lengths(iris):
    X, _ = iris
    return [row[0] for row in X]


@pytest.mark.parametrize(
    ("kernel", "expected"),
    [("gaussian", 0.337626002), ("epanechnikov", 0.387109375), ("triangular", 0.391666667)],
)
def test_density_matches_reference_values_on_iris(sepal_lengths, kernel, expected):
    window = ParzenWindow(kernel, 0.8).fit(sepal_lengths)
    assert window.density([5.8]) == pytest.approx([expected], abs=5e-10)


@pytest.mark.parametrize("kernel", ["uniform", "triangular", "epanechnikov"])
def test_density_matches_statistics_kde(sepal_lengths, kernel):
    xs = [3.01, 4.33, 5.77, 7.91]
    expected = list(map(statistics.kde(sepal_lengths, 0.5, kernel), xs))
    assert ParzenWindow(kernel, 0.5).fit(sepal_lengths).density(xs) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("kernel", "rule", "expected"),
    [
        ("gaussian", "silverman", 0.273583107),
        ("gaussian", "scott", 0.303981230),
        ("epanechnikov", "silverman", 0.611750425),
    ],
)
def test_estimate_bandwidth_matches_reference_values_on_iris(sepal_lengths, kernel, rule, expected):
    window = ParzenWindow(kernel, rule).fit(sepal_lengths)
    assert window.sigma_ == pytest.approx(expected, abs=5e-10)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, 2, 3, 4, 5], 0.973584623),
        ([1000, 2000, 3000, 4000, 5000], 973.584623),
        ([1, 1, 1, 1, 2], 0.2917182),  # the interquartile range is 0
    ],
)
def test_estimate_bandwidth_defaults_to_silvermans_rule(values, expected):
    assert ParzenWindow().fit(values).sigma_ == pytest.approx(expected, rel=2e-7)
