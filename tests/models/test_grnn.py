from math import exp, sin
from random import Random

import pytest

from minipnn import GRNN, PNN, load, read_table, save


def make_sine_table(row_count, seed):
    """Return X and y, where y depends on the first and third features but not on the second."""
    random = Random(seed)
    X = [[random.uniform(0, 6), random.gauss(0, 1), random.choice("ab")] for _ in range(row_count)]
    return X, [sin(x) + (category == "a") + random.gauss(0, 0.1) for x, _, category in X]


def test_predict_returns_kernel_weighted_mean():
    model = GRNN(sigma=1, standardize=False).fit([[0], [1], [3]], [10, 20, 60])
    weights = [exp(-1 / 2), 1, exp(-2)]
    expected = (10 * weights[0] + 20 * weights[1] + 60 * weights[2]) / sum(weights)
    assert model.predict([[1]]) == [pytest.approx(expected)]
    assert model.predict([[1000], [None]]) == pytest.approx([60, 30])


def test_predict_uses_nearest_neighbor_outside_kernel_support():
    assert GRNN("uniform", 0.1).fit([[0], [1]], [10, 20]).predict([[0.7]]) == [20]


@pytest.mark.parametrize("scale", [1, 1e9])
def test_fit_gives_irrelevant_feature_larger_sigma_at_any_target_scale(scale):
    X_train, y_train = make_sine_table(300, seed=0)
    X_test, y_test = make_sine_table(200, seed=1)
    model = GRNN().fit(X_train, [scale * target for target in y_train])
    assert model.score(X_test, [scale * target for target in y_test]) > 0.95
    assert model.sigma_[1] > 3 * model.sigma_[0]


@pytest.mark.parametrize("sign", [1, -1])
def test_fit_learns_zero_inflated_target(sign):
    random = Random(0)
    X = [[random.random(), random.random()] for _ in range(900)]
    y = [sign * 100.0 * (x > 0.96) for x, _ in X]
    assert GRNN().fit(X[:600], y[:600]).score(X[600:], y[600:]) > 0.75


@pytest.mark.parametrize("row_count", [6, 12, 19])
def test_fit_on_small_sample_follows_trend_but_not_noise(row_count):
    random, X = Random(0), [[x] for x in range(row_count)]
    noise_targets = [[random.gauss(0, 1) for _ in X] for _ in range(20)]
    assert sum(GRNN().fit(X, y).score(X, y) for y in noise_targets) / 20 < 0.4
    linear_target = list(range(row_count))
    assert GRNN().fit(X, linear_target).score(X, linear_target) > 0.9


def test_fit_accepts_target_as_column_vector():
    assert GRNN(sigma=1).fit([[0], [2]], [[10], [20]]).predict([[1]]) == [15]


def test_fit_rejects_non_numeric_target():
    with pytest.raises(TypeError, match=r"y\[0\] must be a number; got 'a'"):
        GRNN().fit([[0], [1]], ["a", "b"])


def test_score_returns_r_squared():
    model = GRNN(sigma=0.01).fit([[0], [1], [2]], [1, 2, 6])
    assert model.score([[0], [1], [2]], [0, 3, 6]) == pytest.approx(1 - 2 / 18)


def test_score_of_constant_target_is_1_within_rounding_error_and_otherwise_0():
    assert GRNN().fit([[0], [1]], [5, 5]).score([[0], [1]], [5, 5]) == 1
    X = [[0], [1], [2], [3]]
    model = GRNN(sigma=1).fit(X, [0.1] * 4)
    assert (model.score(X, [0.1] * 4), model.score(X, [0.2] * 4)) == (1, 0)


def test_explain_returns_weight_of_each_neighbor():
    model = GRNN(sigma=1, standardize=False).fit([[0], [1]], [10, 20])
    explanation, kernel_value = model.explain([0]), exp(-1 / 2)
    neighbors, kernel_sum = explanation.neighbors, 1 + kernel_value
    assert [(neighbor.row, neighbor.label) for neighbor in neighbors] == [(0, 10), (1, 20)]
    weights = [neighbor.share for neighbor in neighbors]
    assert weights == pytest.approx([1 / kernel_sum, kernel_value / kernel_sum])
    assert explanation.sums == pytest.approx([10 + 20 * kernel_value, kernel_sum])
    assert [explanation.estimate] == model.predict([[0]])
    assert repr(explanation).endswith("Estimate: 13.7754")


def test_load_restores_exact_predictions(tmp_path):
    X, y = make_sine_table(40, seed=0)
    X[0][0] = None
    model = GRNN("laplacian").fit(X, y)
    save(model, tmp_path / "model.json")
    assert load(tmp_path / "model.json").predict(X) == model.predict(X)


def test_pnn_fit_recommends_grnn_for_regression_target(write_file):
    content = "x,n\n" + "".join(f"{index % 7},{index * index}\n" for index in range(40))
    table = read_table(write_file(content), label="n")
    with pytest.raises(ValueError, match="GRNN"):
        PNN(sigma=1).fit(table.X, table.y)
    with pytest.raises(ValueError, match="GRNN"):
        PNN(sigma=1).fit([[x] for x in range(100)], [x % 40 + 0.5 for x in range(100)])


def test_pnn_fit_accepts_repeated_fractional_labels():
    model = PNN(sigma=1).fit([[x] for x in range(100)], [x % 25 + 0.5 for x in range(100)])
    assert len(model.classes_) == 25
