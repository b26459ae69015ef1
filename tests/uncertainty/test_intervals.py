from dataclasses import replace
from math import nan, sin, sqrt
from random import Random
from statistics import fmean

import pytest

from minipnn import GRNN, PatternLayer, load, save
from minipnn.uncertainty import calibration, intervals


def sample_curve(row_count, seed=0):
    """Return a sine whose noise grows from 0.05 at x = 0 to 1.05 at x = 10."""
    random = Random(seed)
    X = [[random.uniform(0, 10)] for _ in range(row_count)]
    return X, [random.gauss(sin(x), 0.05 + x / 10) for (x,) in X]


def sample_subjects(subject_count, seed):
    """Return five nearly equal rows of each subject, whose target has a subject's own offset."""
    random, X, y, groups = Random(seed), [], [], []
    for subject in range(subject_count):
        center, offset = [random.gauss(0, 1) for _ in range(3)], random.gauss(0, 1)
        for _ in range(5):
            X.append([random.gauss(x, 0.02) for x in center])
            y.append(random.gauss(center[0] + offset, 0.05))
            groups.append(subject)
    return X, y, groups


def measure_coverage(model, X, y, level=0.9):
    pairs = zip(model.predict_interval(X, level), y)
    return fmean(lower <= target <= upper for (lower, upper), target in pairs)


def test_predict_interval_matches_a_calculation_by_hand():
    # With the uniform kernel, each held-out row is predicted as the mean of its neighbors.
    # The residuals are 2, 2, 3, 5, 6, the deviations 0, 0, 1, 1, 0, and the median residual is 3.
    model = GRNN("uniform", 1.0, standardize=False).fit([[x] for x in range(5)], [0, 2, 0, 4, -2])
    # The factors are 2/3, 2/3, 3/4, 5/4 and 2. Level 0.6 needs the fourth: 0.6 · (5 + 1) = 3.6.
    half_width = 5 / 4 * (sqrt(8 / 9) + 3)  # 0, 2 and 0 have mean 2/3 and variance 8/9
    expected = 2 / 3 - half_width, 2 / 3 + half_width
    assert model.predict_interval([[1]], level=0.6) == [pytest.approx(expected)]


@pytest.mark.parametrize("level", [0.5, 0.9, 0.99])
def test_predict_interval_covers_the_requested_fraction(level):
    model = GRNN().fit(*sample_curve(600))
    tolerance = 3 * sqrt(level * (1 - level) * (1 / 500 + 1 / 1000))
    coverage = measure_coverage(model, *sample_curve(1000, seed=1), level)
    assert coverage == pytest.approx(level, abs=tolerance)


def test_predict_interval_is_wider_where_the_noise_is_larger():
    quiet, noisy = GRNN().fit(*sample_curve(400)).predict_interval([[1.5], [8]])
    assert noisy[1] - noisy[0] > 1.8 * (quiet[1] - quiet[0])


def test_predict_interval_covers_new_subjects_only_if_given_groups():
    X, y, groups = sample_subjects(80, seed=0)
    new_X, new_y, _ = sample_subjects(100, seed=1)
    assert measure_coverage(GRNN(sigma=0.2).fit(X, y, groups=groups), new_X, new_y) > 0.82
    assert measure_coverage(GRNN(sigma=0.2).fit(X, y), new_X, new_y) < 0.7


def test_predict_interval_holds_out_duplicates_together():
    X, y = sample_curve(100)
    model = GRNN(sigma=0.001).fit(X * 2, y * 2)
    assert measure_coverage(model, *sample_curve(300, seed=1)) > 0.82


@pytest.mark.parametrize("level", [0, 1, -0.5, 90, nan])
def test_predict_interval_rejects_a_level_that_is_no_probability(level):
    with pytest.raises(ValueError, match="level must be"):
        GRNN().fit(*sample_curve(30)).predict_interval([[1]], level)


@pytest.mark.parametrize(
    ("level", "required_count"), [(0.9, 9), (0.95, 19), (0.999, 999), (0.1, 2)]
)
def test_predict_interval_needs_enough_rows_for_the_level(level, required_count):
    ((lower, upper),) = (
        GRNN(sigma=1).fit(*sample_curve(required_count)).predict_interval([[1]], level)
    )
    assert lower < upper
    with pytest.raises(ValueError, match=f"at least {required_count} .* got {required_count - 1}"):
        GRNN(sigma=1).fit(*sample_curve(required_count - 1)).predict_interval([[1]], level)


def test_predict_interval_counts_groups_not_rows():
    X, y, groups = sample_subjects(8, seed=0)
    with pytest.raises(ValueError, match="got 8"):
        GRNN().fit(X, y, groups=groups).predict_interval(X)


def test_predict_interval_is_independent_of_the_targets_origin_and_unit():
    X, y = sample_curve(60)
    (expected,) = GRNN(sigma=0.2).fit(X, y).predict_interval([[3]])
    (interval,) = GRNN(sigma=0.2).fit(X, [1e9 + 10 * t for t in y]).predict_interval([[3]])
    assert [(bound - 1e9) / 10 for bound in interval] == pytest.approx(expected, abs=1e-5)


def test_predict_interval_handles_constant_and_mostly_zero_targets():
    X = [[x] for x in range(100)]
    assert GRNN(sigma=1).fit(X, [0.0] * 100).predict_interval([[3]]) == [(0, 0)]
    y = [float(x % 10 == 0) * (x > 60) for x in range(100)]
    assert measure_coverage(GRNN("uniform", 0.05).fit(X, y), X, y) >= 0.9


def test_predict_interval_survives_saving_with_groups_and_missing_values(tmp_path):
    X, y, groups = sample_subjects(20, seed=0)
    X[0][0] = X[7][2] = None
    model = GRNN(sigma=0.2).fit(X, y, groups=groups)
    save(model, tmp_path / "model.json")
    assert load(tmp_path / "model.json").predict_interval(X[:9]) == model.predict_interval(X[:9])


def test_predict_interval_follows_a_replaced_pattern_layer():
    X, y = sample_curve(60)
    model = GRNN(sigma=0.1).fit(X, y)
    model.predict_interval(X)
    layer = PatternLayer(model.network_.patterns.patterns, "gaussian", 2.0)
    model.network_ = replace(model.network_, patterns=layer)
    assert model.predict_interval(X) == GRNN(sigma=2.0).fit(X, y).predict_interval(X)


def test_predict_interval_calibrates_once_on_a_bounded_sample(monkeypatch):
    calls, estimate = [], intervals.compute_local_estimate
    monkeypatch.setattr(
        intervals, "compute_local_estimate", lambda *a: calls.append(1) or estimate(*a)
    )
    model = GRNN(sigma=0.1).fit(*sample_curve(700))
    assert not calls
    model.predict_interval([[1]])
    model.predict_interval([[2]])
    assert len(calls) == calibration.SAMPLE_SIZE + 2


def test_predict_interval_reaches_its_level_if_most_values_are_missing():
    random, is_covered = Random(0), []
    for _ in range(24):
        complete_rows = [[random.gauss(0, 1) for _ in range(10)] for _ in range(200)]
        y = [random.gauss(3 * row[0], 1) for row in complete_rows]
        X = [[None if random.random() < 0.8 else x for x in row] for row in complete_rows]
        bounds = GRNN(sigma=0.1).fit(X[:100], y[:100]).predict_interval(X[100:])
        is_covered += [lower <= target <= upper for (lower, upper), target in zip(bounds, y[100:])]
    assert fmean(is_covered) > 0.87
