import sys
from math import inf, log, nan, sqrt
from pathlib import Path

import pytest

from minipnn import (
    PNN,
    InputLayer,
    OutputLayer,
    PatternLayer,
    SummationLayer,
    sweep,
    train_test_split,
)
from tests.samples import ARTICLE_TEST_ROWS, make_mixed_table


def make_unscaled_pnn(sigma=1, kernel="gaussian", **params):
    return PNN(kernel, sigma, standardize=False, **params)


def make_complete_table():
    """Return the mixed table without its missing values, which a PNN would impute at random."""
    X, y = make_mixed_table()
    return X[6:], y[6:]


@pytest.mark.parametrize("kernel", ["gaussian", "triangular"])
def test_fit_matches_manually_constructed_layers(kernel):
    X, y = make_complete_table()
    X_test, _ = make_mixed_table(seed=1)
    inputs = InputLayer(X)
    patterns = PatternLayer(inputs.patterns(X), kernel, sigma=0.1)
    summation = SummationLayer(y)
    output = OutputLayer(y)
    verdicts = [output(summation(patterns(inputs(row)))) for row in X_test]
    model = PNN(kernel, 0.1).fit(X, y)
    assert model.predict(X_test) == [verdict.label for verdict in verdicts]
    assert model.predict_proba(X_test) == [verdict.probabilities for verdict in verdicts]


def test_fit_and_predict_with_fixed_sigma_run_at_most_16_files_and_no_tuning(iris):
    X, y = iris
    paths = set()
    sys.setprofile(lambda frame, *_: paths.add(Path(frame.f_code.co_filename)))
    try:
        PNN(sigma=0.5).fit(X, y).predict(X)
    finally:
        sys.setprofile(None)
    package_paths = [path for path in paths if path.parent.parent.name == "minipnn"]
    assert 10 < len(package_paths) <= 16
    assert "tuning" not in {path.parent.name for path in package_paths}


@pytest.mark.parametrize("sigma", [0.5, "auto"])
def test_fit_ignores_constant_feature(iris, sigma):
    X_train, X_test, y_train, _ = train_test_split(*iris)
    expected = PNN(sigma=sigma).fit(X_train, y_train).predict_proba(X_test)
    model = PNN(sigma=sigma).fit([[*row, 0.1] for row in X_train], y_train)
    assert model.sigma_[-1] == inf
    assert model.predict_proba([[*row, 0.2] for row in X_test]) == expected


def test_fit_with_tuned_sigma_reproduces_tuned_model():
    X, y = make_mixed_table()
    tuned_model = PNN().fit(X, y)
    assert PNN(sigma=tuned_model.sigma_).fit(X, y).predict_proba(X) == tuned_model.predict_proba(X)


def test_sweep_reproduces_article_experiment(iris):
    kernels = ["gaussian", "triangular", "epanechnikov"]
    cells = sweep(make_unscaled_pnn(priors="equal"), *iris, kernels, test_rows=ARTICLE_TEST_ROWS)
    correct_counts = [round(30 * cell.scores.accuracy) for cell in cells]
    assert correct_counts == [29, 29, 28, 28, 28, 29, 29, 29, 29, 29, 29, 29, 29, 29, 28]
    assert [cell.scores.unreached for cell in cells] == [0] * 5 + [30, 3, 0, 0, 0] * 2
    f1_by_correct_count = {29: 0.9666, 28: 0.9333}
    f1_scores = [round(cell.scores.f1_weighted, 4) for cell in cells]
    assert f1_scores == [f1_by_correct_count[count] for count in correct_counts]


def test_score_reproduces_article_experiment(iris):
    X_train, X_test, y_train, y_test = train_test_split(*iris, test_rows=ARTICLE_TEST_ROWS)
    model = make_unscaled_pnn(0.8, priors="equal").fit(X_train, y_train)
    assert model.score(X_test, y_test) == 28 / 30


def test_score_reproduces_neupy_published_result(iris):
    model, correct_count = make_unscaled_pnn(0.1 / sqrt(2), priors="equal"), 0
    for fold in range(10):
        test_indices = [index for index in range(150) if index % 50 // 5 == fold]
        X_train, X_test, y_train, y_test = train_test_split(*iris, test_rows=test_indices)
        correct_count += round(15 * model.fit(X_train, y_train).score(X_test, y_test))
    assert correct_count == 144


def test_predict_log_proba_does_not_underflow_with_small_sigma():
    model = make_unscaled_pnn(0.01).fit([[0], [1]], ["a", "b"])
    ((log_p_a, log_p_b),) = model.predict_log_proba([[0.6]])
    assert log_p_b - log_p_a == pytest.approx(1000)
    assert model.predict([[0.6]]) == ["b"]


def test_verdicts_use_nearest_pattern_outside_kernel_support():
    model = make_unscaled_pnn(1, "epanechnikov").fit([[0], [1]], ["a", "b"])
    assert model.verdicts([[10]]) == [("b", [-inf, 0.0], False)]
    assert model.log_likelihood([[10]]) == [[-inf, -inf]]


def test_predict_proba_counts_all_equidistant_patterns_outside_kernel_support():
    model = make_unscaled_pnn(0.01, "uniform").fit([[0.1], [0.1], [0.3], [9]], ["b", "b", "a", "a"])
    assert model.predict_proba([[0.2]]) == [pytest.approx([1 / 3, 2 / 3])]


@pytest.mark.parametrize(
    ("priors", "expected"), [("empirical", 0.9), ("equal", 0.5), ({"a": 1, "b": 3}, 0.25)]
)
def test_predict_proba_returns_priors_where_densities_are_equal(priors, expected):
    model = make_unscaled_pnn(priors=priors).fit([[1]] * 10, ["a"] * 9 + ["b"])
    assert model.predict_proba([[1]])[0][0] == pytest.approx(expected)


def test_predict_proba_excludes_class_with_zero_prior_even_if_only_its_density_is_positive():
    model = make_unscaled_pnn(1, "uniform", priors={"a": 0, "b": 1}).fit([[0], [9]], ["a", "b"])
    assert model.predict_proba([[0]]) == [[0, 1]]


def test_predict_proba_favors_no_class_for_unseen_category():
    model = make_unscaled_pnn().fit([["red"], ["blue"]], ["a", "b"])
    assert model.predict_proba([["green"]]) == [[0.5, 0.5]]


def test_predict_proba_and_log_likelihood_marginalize_missing_value(iris):
    X, y = iris
    X_dropped = [[*row[:2], row[3]] for row in X]
    X_missing = [[*row[:2], nan, row[3]] for row in X]
    model, reduced_model = PNN(sigma=0.3).fit(X, y), PNN(sigma=0.3).fit(X_dropped, y)
    assert model.predict_proba(X_missing) == reduced_model.predict_proba(X_dropped)
    assert model.log_likelihood(X_missing) == reduced_model.log_likelihood(X_dropped)


def test_predict_depends_on_losses_but_predict_proba_does_not():
    default_model = make_unscaled_pnn().fit([[0], [1]], ["a", "b"])
    cost_sensitive_model = make_unscaled_pnn(losses={"b": 10}).fit([[0], [1]], ["a", "b"])
    assert (default_model.predict([[0]]), cost_sensitive_model.predict([[0]])) == (["a"], ["b"])
    assert default_model.predict_proba([[0]]) == cost_sensitive_model.predict_proba([[0]])


def test_predict_breaks_tie_by_sorted_class_order():
    model = make_unscaled_pnn(1, "uniform").fit([[0], [0], *[[9]] * 8], ["b", "a", *"bbbbbbaa"])
    assert model.predict([[0]]) == ["a"]


def test_predict_preserves_label_type():
    X = [[10], [20], [30]]
    assert repr(make_unscaled_pnn().fit(X, [1, 2, 3]).predict(X)) == "[1, 2, 3]"


def test_log_likelihood_is_in_original_units():
    model = PNN(sigma=0.5).fit([[0], [20]], ["a", "b"])  # the standard deviation is 10, so σ is 5
    assert model.log_likelihood([[5]])[0][0] == pytest.approx(log(0.2419707245 / 5))


def test_add_matches_fit_on_all_rows():
    X, y = make_complete_table()
    X_added, y_added = [[9.0, "pink", 7], [1.0, "red", 7]], [0, 1]
    model = make_unscaled_pnn(0.3).fit(X, y).add(X_added, y_added)
    batch_model = make_unscaled_pnn(0.3).fit(X + X_added, y + y_added)
    X_test = [[None, "pink", 7], [9.0, None, 7], [2.0, "green", 7]]
    assert model.classes_ == [0, 1, 2, 3]
    assert model.predict(X_test)[:2] == [0, 0]
    assert model.predict_proba(X_test) == batch_model.predict_proba(X_test)
    assert (X, y) == make_complete_table()  # the caller's lists are not modified


def test_add_accepts_missing_value():
    model = make_unscaled_pnn(0.1).fit([[0, 0], [1, 1]], ["a", "b"]).add([[9, None]], ["c"])
    assert model.predict([[9, 0], [9, 1]]) == ["c", "c"]


def test_add_keeps_scaling_and_sigma(iris):
    X, y = iris
    model = PNN().fit(X[:100], y[:100])
    sigma, log_likelihoods = model.sigma_, model.log_likelihood(X)
    model.add(X[100:], y[100:])
    assert model.sigma_ == sigma
    assert [row[:2] for row in model.log_likelihood(X)] == log_likelihoods
    assert model.predict([X[105]]) == ["virginica"]


def test_add_and_fit_leave_model_unchanged_on_error():
    X, y = make_mixed_table()
    model = make_unscaled_pnn(priors={1: 1, 2: 1, 3: 2}).fit(X, y)
    expected = model.predict_proba(X)
    with pytest.raises(ValueError, match="no weight to the class 4"):
        model.add([[1, "pink", 7]], [4])
    with pytest.raises(ValueError, match="sigma"):
        model.set_params(sigma=-1).fit([[0], [1], [2]], [1, 2, 3])
    assert model.predict_proba(X) == expected
