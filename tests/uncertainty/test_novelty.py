from math import inf
from operator import gt
from random import Random
from statistics import fmean

import pytest

from minipnn import GRNN, PNN, Blend, load, save
from tests.support import ROOT

MODELS = [PNN(), PNN(neurons=20), PNN("epanechnikov"), Blend(), GRNN()]


def sample_table(row_count, seed=0):
    """Return rows of two informative numbers, two of noise and a category, and labels 0 and 1."""
    random = Random(seed)
    y = [random.randrange(2) for _ in range(row_count)]
    X = [
        [*(random.gauss(2 * label * weight, 1) for weight in (1, 1, 0, 0)), "abc"[label + color]]
        for label, color in zip(y, random.choices([0, 1], k=row_count))
    ]
    return X, y


def measure_novel_fraction(model, X):
    return fmean(score > 0.95 for score in model.score_novelty(X))


@pytest.fixture(scope="module", params=MODELS, ids=repr)
def model(request):
    return request.param.clone().fit(*sample_table(400))


def test_score_novelty_matches_a_calculation_by_hand():
    # The distances to the nearest other row are 1, 1, 2, 3, 3 and 3.
    X = [[0], [1], [3], [6], [9], [12]]
    model = PNN(sigma=0.7).fit(X, list("ababab"))
    scores = model.score_novelty([[3], [2], [4.5], [14], [14.5], [15], [16]])
    assert scores == pytest.approx([0, 0, 2 / 6, 2 / 6, 3 / 6, 3 / 6, 1])


def test_score_novelty_flags_few_ordinary_rows(model):
    assert 0.02 < measure_novel_fraction(model, sample_table(800, seed=1)[0]) <= 0.08


def test_score_novelty_flags_few_rows_with_missing_values(model):
    random, (X, _) = Random(0), sample_table(500, seed=1)
    X = [[None if random.random() < 0.3 else value for value in row] for row in X]
    assert 0.01 < measure_novel_fraction(model, X) <= 0.08
    assert model.score_novelty([[None] * 5]) == [0]


@pytest.mark.parametrize("feature", [0, 3], ids=["informative", "noise"])
def test_score_novelty_flags_a_value_a_full_range_beyond_the_maximum(model, feature):
    minimum, maximum = model.columns_[feature].span
    X, _ = sample_table(50, seed=1)
    for index, row in enumerate(X):
        row[feature] = 2 * maximum - minimum
        row[1] = None if index % 2 else row[1]
    assert measure_novel_fraction(model, X) == 1


def test_score_novelty_flags_few_ordinary_rows_that_exceed_heavy_tailed_ranges():
    random, fractions = Random(0), []
    for _ in range(10):
        X = [[random.lognormvariate(0, 3) for _ in range(60)] for _ in range(200)]
        model = PNN(sigma=1).fit(X[:100], [0, 1] * 50)
        limits = [2 * column.span[1] for column in model.columns_]
        assert fmean(any(map(gt, row, limits)) for row in X[100:]) > 0.12
        fractions.append(measure_novel_fraction(model, X[100:]))
    assert fmean(fractions) < 0.08


def test_score_novelty_counts_an_unseen_category_but_not_a_missing_one():
    model = PNN(sigma=0.5).fit(*sample_table(400))
    known, missing, unseen = model.score_novelty(
        [[1, 1, 0, 0, value] for value in ("b", None, "z")]
    )
    assert max(known, missing) < 0.5 < 0.9 < unseen


def test_score_novelty_flags_an_unseen_combination_of_categories():
    X = [["red", "apple"], ["yellow", "banana"]] * 20
    model = PNN().fit(X, [0, 1] * 20)
    assert model.score_novelty([["red", "apple"], ["red", "banana"]]) == [0, 1]


def test_score_novelty_treats_a_new_subject_as_ordinary_only_if_given_groups():
    random, (subjects, labels) = Random(0), sample_table(100)
    X = [[random.gauss(x, 0.01) for x in row[:4]] for row in subjects * 3]
    new_X = [row[:4] for row in sample_table(300, seed=1)[0]]
    grouped = PNN(sigma=0.5).fit(X, labels * 3, groups=[*range(100)] * 3)
    assert measure_novel_fraction(grouped, new_X) < 0.12
    assert measure_novel_fraction(PNN(sigma=0.5).fit(X, labels * 3), new_X) > 0.9


@pytest.mark.parametrize("value", [0.0, 1000.0])
def test_score_novelty_ignores_a_disabled_feature(value):
    X, y = sample_table(100)
    model = PNN(sigma=[1, 1, inf, 1, 1]).fit(X, y)
    assert model.score_novelty([[*X[0][:2], value, *X[0][3:]]]) == [0]


@pytest.mark.parametrize("feature_count", [1, 3])
def test_score_novelty_flags_few_ordinary_rows_if_most_training_values_are_missing(feature_count):
    random = Random(1)
    X = [
        [None if random.random() < 0.6 else random.random() for _ in range(feature_count)]
        for _ in range(400)
    ]
    model = PNN(sigma=0.3).fit(X, [index % 2 for index in range(400)])
    rows = [[random.random(), *[None] * (feature_count - 1)] for _ in range(400)]
    assert fmean(score > 0.95 for score in model.score_novelty(rows)) < 0.1


def test_score_novelty_treats_equal_rows_with_different_labels_as_independent():
    random = Random(0)
    X = [[random.random(), random.random()] for _ in range(40)]
    y, row = [0] * 40 + [1] * 40, [X[0][0] + 1e-4, X[0][1]]
    assert PNN(sigma=1).fit(X * 2, y).score_novelty([row]) == [1]
    assert PNN(sigma=1).fit(X * 2, [0, 1] * 40).score_novelty([row]) == [0]


def test_score_novelty_includes_added_rows():
    model, row = PNN(sigma=0.5).fit(*sample_table(50), groups=[*range(25)] * 2), [9, 9, 0, 0, "a"]
    assert model.score_novelty([row])[0] > 0.95
    assert model.add([row], [1]).score_novelty([row]) == [0]


def test_score_novelty_survives_saving(model, tmp_path):
    X, _ = sample_table(20, seed=1)
    X[0][0] = None
    save(model, tmp_path / "model.json")
    assert load(tmp_path / "model.json").score_novelty(X) == model.score_novelty(X)


@pytest.mark.parametrize(
    "path",
    [path for name in ("PNN", "Blend", "GRNN") for path in ROOT.glob(f"tests/**/v?-{name}*.json")],
    ids=lambda path: path.stem,
)
def test_score_novelty_and_predict_interval_work_on_released_files(path):
    model = load(path)
    row = list(getattr(model, "pnn_", model).training_rows_.original[0])
    minimum, maximum = model.columns_[0].span
    if maximum < 1e150:  # Version 1 accepted larger numbers than a new row may have.
        ordinary, novel = model.score_novelty([row, [3 * maximum - 2 * minimum, *row[1:]]])
        assert ordinary < 0.5 < novel
    if isinstance(model, GRNN):
        ((lower, upper),) = model.predict_interval([row])
        assert lower < model.predict([row])[0] < upper
