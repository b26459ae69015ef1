"""The accuracy and calibration of tuned models, through the public interface."""

from math import exp
from random import Random
from statistics import fmean

import pytest

from minipnn import PNN, Blend, compare, cross_validate
from minipnn.kernels import BUILT_IN
from tests.samples import load_wine, make_xor_table


def compute_pnn_and_blend_accuracy(blend, X, y):
    verdicts = blend.side_by_side(X)
    return [
        fmean(verdict.label == label for verdict, label in zip(verdicts[name], y))
        for name in ("pnn", "blend")
    ]


def make_signal_and_noise_table(row_count, is_noise_categorical, seed):
    random, y = Random(seed), [0, 1] * (row_count // 2)

    def draw_noise():
        return random.choice("abcd") if is_noise_categorical else random.gauss(0, 1)

    return [[random.gauss(1.5 * c, 1), draw_noise()] for c in y], y


def test_fit_finds_the_petal_features_among_noise_columns(iris):
    random = Random(0)
    X = [[*row, *(random.gauss(0, 1) for _ in range(20))] for row in iris[0]]
    assert cross_validate(PNN(), X, iris[1]).accuracy > 0.9
    sigma = PNN().fit(X, iris[1]).sigma_
    assert set(sorted(range(24), key=sigma.__getitem__)[:2]) == {2, 3}


@pytest.mark.parametrize(("noise_count", "weak_effect"), [(0, 0), (6, 0), (0, 0.7)])
@pytest.mark.parametrize("model", [PNN(), Blend()], ids=repr)
def test_fit_learns_xor(model, noise_count, weak_effect):
    model.fit(*make_xor_table(200, noise_count, weak_effect))
    assert model.score(*make_xor_table(300, noise_count, weak_effect, seed=1)) > 0.9


@pytest.mark.parametrize("kernel", ["uniform", "triangular", "epanechnikov"])
def test_fit_keeps_most_rows_within_the_support_of_a_compact_kernel(kernel):
    scores = cross_validate(PNN(kernel), *load_wine())
    assert scores.unreached < 0.05 * 178
    assert scores.accuracy > 0.88


@pytest.mark.parametrize("repeat_count", [1, 3])
def test_compare_scores_shuffled_labels_at_chance(iris, repeat_count):
    X, y = iris[0], Random(0).sample(iris[1], 150)
    for scores in compare(Blend(), X * repeat_count, y * repeat_count).scores.values():
        assert 0.2 < scores.accuracy < 0.45


@pytest.mark.parametrize("rule", ["auto", "shared"])
@pytest.mark.parametrize("feature_count", [1, 3])
def test_fit_does_not_collapse_sigma_on_a_duplicated_class(rule, feature_count):
    random = Random(0)
    y = [i % 3 == 0 for i in range(150)]
    X = [[random.gauss(c, 1) for _ in range(feature_count)] for c in y]
    original_sigma = PNN(sigma=rule).fit(X, y).sigma_
    duplicated_sigma = PNN(sigma=rule).fit(X + X[::3], y + y[::3]).sigma_
    assert min(duplicated_sigma) > min(original_sigma) / 2


def test_cross_validate_treats_rows_equal_by_chance_as_independent():
    random = Random(0)
    X = [[random.choice("abcd"), random.choice("wxyz")] for _ in range(200)]
    y = [(ord(a) + ord(b)) % 2 for a, b in X]
    assert cross_validate(PNN(), X, y).accuracy == 1


def test_cross_validate_does_not_leak_duplicates_of_one_continuous_column():
    random = Random(0)
    X, y = [[random.random()] for _ in range(100)], [random.choice("ab") for _ in range(100)]
    assert cross_validate(PNN(), X * 5, y * 5).accuracy < 0.65


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("unit", [1000, 2.54e-100])
def test_fit_is_invariant_to_the_unit_of_a_column(iris, standardize, unit):
    X, y = iris
    X_rescaled = [[row[0] * unit, *row[1:]] for row in X]
    for model in PNN(standardize=standardize), Blend(PNN(standardize=standardize)):
        expected = [pytest.approx(p, abs=1e-6) for p in model.fit(X, y).predict_proba(X)]
        assert model.fit(X_rescaled, y).predict_proba(X_rescaled) == expected


@pytest.mark.parametrize("outlier", [999, 1e9])
def test_fit_uses_a_feature_despite_one_outlier(iris, outlier):
    random = Random(0)
    X = [[row[2], random.gauss(0, 1)] for row in iris[0]]
    X[0][0] = outlier
    assert cross_validate(PNN(), X, iris[1]).accuracy > 0.9


def test_fit_learns_lognormal_features_as_well_as_their_logarithms():
    random, y, skewed_scores, normal_scores = Random(0), [0, 1] * 400, [], []
    for _ in range(3):
        X_normal = [[random.gauss(1.1 * c, 1) for _ in range(4)] for c in y]
        X_skewed = [[exp(2 * x) for x in row] for row in X_normal]
        for X, scores in (X_skewed, skewed_scores), (X_normal, normal_scores):
            blend = Blend().fit(X[:300], y[:300])
            scores.append(compute_pnn_and_blend_accuracy(blend, X[300:], y[300:]))
    expected = list(map(fmean, zip(*normal_scores)))
    assert list(map(fmean, zip(*skewed_scores))) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("is_noise_categorical", [False, True])
def test_fit_does_not_leak_the_label_through_imputed_values(is_noise_categorical):
    X, y = make_signal_and_noise_table(400, is_noise_categorical, seed=1)
    test_set = make_signal_and_noise_table(600, is_noise_categorical, seed=2)
    X_missing = [
        [signal, None if c and i % 20 > 1 else noise]
        for i, ((signal, noise), c) in enumerate(zip(X, y))
    ]
    blend = Blend().fit(X_missing, y)
    expected = compute_pnn_and_blend_accuracy(Blend().fit(X, y), *test_set)
    assert compute_pnn_and_blend_accuracy(blend, *test_set) == pytest.approx(expected, abs=0.02)
    assert blend.pnn_.sigma_[0] < blend.pnn_.sigma_[1]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("rare_count", [1, 3])
def test_fit_predicts_a_rare_class_far_from_the_majority(seed, rare_count):
    random = Random(seed)
    y = [0] * 500 + [50] * rare_count
    X = [[random.gauss(mean, 1)] for mean in y]
    for verdicts in Blend(PNN(seed=seed)).fit(X, y).side_by_side(X[-1:]).values():
        assert verdicts[0].label == 50


def test_fit_with_shared_sigma_chooses_one_value_near_the_optimum(iris):
    (sigma,) = set(PNN(sigma="shared").fit(*iris).sigma_)
    losses = [cross_validate(PNN(sigma=s), *iris).log_loss for s in (sigma / 4, sigma, sigma * 4)]
    assert min(losses) == losses[1]


@pytest.mark.parametrize("kernel", BUILT_IN)
@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[0], [1]], "ab"),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], "abba"),
        ([[0], [1], [5]], "aba"),
        ([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]], "abbbb"),
        ([[x] for x in range(12)] + [[20]], "a" * 12 + "b"),
        ([[x] for x in [*range(8), *range(20, 28), 40]], "a" * 8 + "b" * 8 + "c"),
    ],
)
def test_fit_reproduces_the_labels_of_tiny_tables_and_single_row_classes(kernel, X, y):
    for model in PNN(kernel), Blend(PNN(kernel)):
        assert model.fit(X, list(y)).predict(X) == list(y)


def test_fit_holds_out_the_rows_of_a_group_together():
    random = Random(0)
    subjects = [(random.gauss(0, 1), random.gauss(0, 1), random.choice("ab")) for _ in range(40)]
    X = [[a + random.gauss(0, 0.01), b + random.gauss(0, 0.01)] for a, b, _ in subjects * 4]
    y = [label for _, _, label in subjects * 4]
    assert max(PNN().fit(X, y).sigma_) < 0.15
    assert min(PNN().fit(X, y, groups=list(range(40)) * 4).sigma_) > 0.3


@pytest.mark.parametrize("seed", range(2))
def test_fit_is_not_overconfident_on_a_wide_table_of_noise(seed):
    random = Random(seed)
    X = [[random.gauss(0, 1) for _ in range(300)] for _ in range(90)]
    model = Blend().fit(X[:40], [random.choice("ab") for _ in range(40)])
    verdicts = model.side_by_side(X[40:])
    for name in "pnn", "blend":
        assert sum(max(verdict.probabilities) >= 0.95 for verdict in verdicts[name]) <= 5


def test_fit_learns_a_signal_in_a_wide_table():
    random, y = Random(0), [0, 1] * 50
    X = [[random.gauss(3 * c * (feature < 4), 1) for feature in range(100)] for c in y]
    model = PNN().fit(X[:50], y[:50])
    assert sum(p[c] > 0.9 for p, c in zip(model.predict_proba(X[50:]), y[50:])) > 40


def test_predict_proba_is_calibrated_for_a_rare_class():
    random = Random(0)
    y = [random.random() < 0.03 for _ in range(4000)]
    X = [[random.gauss(2 * c, 1), random.gauss(0, 1)] for c in y]
    xs = [1, 2, 2.5]
    expected = [1 / (1 + 97 / 3 * exp(2 - 2 * x)) for x in xs]
    actual = [p for _, p in PNN().fit(X, y).predict_proba([[x, 0] for x in xs])]
    assert actual == pytest.approx(expected, rel=0.4)


@pytest.mark.parametrize("seed", range(3))
def test_predict_proba_is_not_overconfident_with_many_categories(seed):
    random = Random(seed)
    X = [[f"town {random.randrange(60)}", random.gauss(0, 1)] for _ in range(1200)]
    y = [random.random() < (0.1, 0.9)[int(town[5:]) % 2] for town, _ in X]
    assert min(map(min, PNN().fit(X, y).predict_proba(X[:200]))) > 1e-5
