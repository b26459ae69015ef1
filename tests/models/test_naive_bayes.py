from math import exp, sqrt
from random import Random

import pytest

from minipnn import NaiveBayes


def compute_posterior(X, y, row, **params):
    """Return the probability of the first class at `row`."""
    return NaiveBayes(**params).fit(X, list(y)).predict_proba([row])[0][0]


@pytest.mark.parametrize("irrelevant_value", [0, 1e30])
def test_predict_proba_ignores_irrelevant_feature_with_large_variance(irrelevant_value):
    X = [[0, 1e6], [2, -1e6], [4, 1e6], [6, -1e6]]
    posterior = compute_posterior(X, "aabb", [2.5, irrelevant_value], smoothing=0)
    assert posterior == pytest.approx(0.7310586, abs=5e-8)


def test_fit_floors_variance_at_3_percent_of_pooled_variance():
    # The variances are 1 and 100, so the pooled one is 50.5. At 0, each density is 1 / (σ √2π).
    X = [[-1], [0], [1], [-10], [0], [10]]
    expected = 10 / (10 + sqrt(0.03 * 50.5))
    assert compute_posterior(X, "aaabbb", [0]) == pytest.approx(expected, abs=5e-8)


def test_fit_separates_adjacent_classes_despite_distant_class():
    random = Random(0)
    y = [mean for mean in (0, 5, 500) for _ in range(50)]
    X = [[random.gauss(mean, 1)] for mean in y]
    assert NaiveBayes().fit(X, y).score(X, y) > 0.97


def test_score_matches_scikit_learn_on_iris(iris):
    assert NaiveBayes(ddof=0, smoothing=0).fit(*iris).score(*iris) == 144 / 150


@pytest.mark.parametrize(("smoothing", "expected"), [(0, 2 / 5), (1, 24 / 49)])
def test_predict_proba_multiplies_category_frequencies_by_prior_once(smoothing, expected):
    X, y = [["x", "p"], ["x", "p"], ["y", "q"], ["x", "q"], ["y", "q"]], "aaabb"
    # Without smoothing, the joint probabilities are 3/5 · 2/3 · 1/3 for a and 2/5 · 1/2 · 1 for b.
    assert compute_posterior(X, y, ["x", "q"], smoothing=smoothing) == pytest.approx(expected)


def test_predict_proba_skips_missing_values_unseen_categories_and_constants():
    X = [[0, "x", 1, 5], [2, "y", 3, 5], [4, "y", None, 5], [6, "y", 2, 5]]
    posterior = compute_posterior(X, "aabb", [2.5, "unseen", None, 9], smoothing=0)
    assert posterior == pytest.approx(0.7310586, abs=5e-8)


def test_predict_proba_returns_prior_if_features_are_present_in_only_one_class():
    X = [[1, "x"], [3, "y"], [None, None]]
    assert compute_posterior(X, "aab", [2, "x"]) == pytest.approx(2 / 3)


@pytest.mark.parametrize("params", [{}, {"smoothing": 0}])
def test_predict_proba_matches_textbook_for_unequal_variances(params):
    X = [[1], [2], [3], [4], [8], [12]]
    assert compute_posterior(X, "aaabbb", [4.5], **params) == pytest.approx(0.2049086, abs=5e-8)


@pytest.mark.parametrize(("x", "expected"), [(0, 0.9090909), (3, 0.1041058)])
def test_fit_applies_no_variance_floor_without_smoothing(x, expected):
    X = [[-1], [0], [1], [-10], [0], [10]]
    assert compute_posterior(X, "aaabbb", [x], smoothing=0) == pytest.approx(expected, abs=5e-8)


def test_fit_floors_variance_of_class_whose_values_are_equal():
    model = NaiveBayes().fit([[2], [2], [2], [4], [8], [12]], list("aaabbb"))
    assert model.predict([[2.1]]) == ["a"]


def test_fit_needs_smoothing_0_for_narrow_classes_beside_a_very_wide_one():
    # The counterexample to the floor: the wide class dominates the pooled variance.
    random, parameters = Random(0), [(0, 1)] * 100 + [(8, 1)] * 50 + [(0, 1000)] * 50
    X, y = [[random.gauss(*pair)] for pair in parameters], list(map(str, parameters))
    assert NaiveBayes(smoothing=0).fit(X, y).score(X, y) > 0.97
    assert NaiveBayes().fit(X, y).predict([[8]]) == ["(0, 1)"]


def test_fit_is_accurate_on_rare_flags_that_one_class_never_has():
    random, y = Random(0), [index % 10 == 0 for index in range(600)]
    X = [
        [random.gauss(label, 1), *(int(not label and random.random() < 0.03) for _ in range(8))]
        for label in y
    ]
    assert NaiveBayes().fit(X[:300], y[:300]).score(X[300:], y[300:]) > 0.85


@pytest.mark.parametrize(
    ("value", "expected"), [(10, 8 / 11), (-50, 8 / 11), (14, 8 / 11), (16, 4 / 13), (20, 4 / 13)]
)
def test_predict_proba_counts_the_nearer_value_of_a_binary_feature(value, expected):
    # With Laplace smoothing, P(10 | a) = 4/6 and P(10 | b) = 1/4.
    X, y = [[10], [10], [10], [20], [20], [20]], "aaaabb"
    assert compute_posterior(X, y, [value], priors="equal") == pytest.approx(expected)


def test_fit_models_a_binary_feature_as_normal_without_smoothing():
    # The means are 1/3 and 2/3, and both variances are 1/3. So the log odds at 2 are -3/2.
    X = [[0], [0], [1], [0], [1], [1]]
    assert compute_posterior(X, "aaabbb", [2], smoothing=0) == pytest.approx(1 / (1 + exp(1.5)))


def test_predict_proba_skips_a_binary_feature_at_its_midpoint():
    assert compute_posterior([[0], [0], [2], [2]], "aabb", [1]) == pytest.approx(0.5)
