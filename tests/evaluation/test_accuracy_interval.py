from random import Random
from statistics import fmean

import pytest

from minipnn import NaiveBayes, cross_validate
from minipnn.evaluation.accuracy_interval import ScoredRow, compute_accuracy_interval


def compute_interval(groups, cross_validated=False):
    """Return the accuracy interval for `groups`, each given as (correct count, row count)."""
    rows, is_correct = [], []
    for group, (correct_count, row_count) in enumerate(groups):
        rows += [ScoredRow("a", group)] * row_count
        is_correct += [index < correct_count for index in range(row_count)]
    return compute_accuracy_interval(dict(enumerate(rows)), is_correct, cross_validated)


def compute_interval_width(groups, cross_validated=False):
    lower, upper = compute_interval(groups, cross_validated)
    return upper - lower


def test_compute_accuracy_interval_matches_wilson_for_independent_rows():
    groups = [(1, 1)] * 810 + [(0, 1)] * 190
    assert compute_interval(groups) == pytest.approx((0.7845, 0.8331), abs=2e-4)


def test_compute_accuracy_interval_widens_with_between_group_variance():
    independent_width = compute_interval_width([(1, 1)] * 800 + [(0, 1)] * 200)
    uncorrelated_width = compute_interval_width([(4, 5)] * 200)
    correlated_width = compute_interval_width([(5, 5)] * 160 + [(0, 5)] * 40)
    assert uncorrelated_width == pytest.approx(independent_width, rel=0.02)
    assert correlated_width == pytest.approx(independent_width * 5**0.5, rel=0.02)


def test_compute_accuracy_interval_counts_each_group_once_at_perfect_accuracy():
    assert compute_interval([(4, 4)] * 10) == pytest.approx((10 / (10 + 1.96**2), 1))


def test_compute_accuracy_interval_covers_chance_level_if_all_large_groups_are_wrong():
    groups = [(0, 20)] * 5 + [(1, 1)] * 52 + [(0, 1)] * 48  # Five wrong groups have p = 1/32.
    _, upper = compute_interval(groups, cross_validated=True)
    assert upper > 0.5


def test_compute_accuracy_interval_is_wide_for_one_group():
    assert compute_interval_width([(50, 100)]) > 0.85


def test_compute_accuracy_interval_is_close_to_bootstrap_if_large_groups_are_correct():
    groups, random = [(25, 25)] * 8 + [(1, 1)] * 470 + [(0, 1)] * 30, Random(0)
    resamples = (map(sum, zip(*random.choices(groups, k=len(groups)))) for _ in range(400))
    accuracies = sorted(correct_count / row_count for correct_count, row_count in resamples)
    bootstrap_width = accuracies[390] - accuracies[10]
    assert 1 < compute_interval_width(groups, cross_validated=True) / bootstrap_width < 1.6


@pytest.mark.parametrize("group_sizes", [[1] * 60, [3] * 30, [20] * 5 + [1] * 60])
def test_cross_validate_interval_covers_chance_level_on_random_labels(group_sizes):
    random = Random(0)
    groups = [group for group, size in enumerate(group_sizes) for _ in range(size)]

    def simulate_interval():
        centers, labels = zip(
            *[([random.gauss(0, 1) for _ in range(3)], random.choice("ab")) for _ in group_sizes]
        )
        X = [[random.gauss(x, 0.15) for x in centers[group]] for group in groups]
        y = [labels[group] for group in groups]
        return cross_validate(NaiveBayes(), X, y, groups=groups).interval

    intervals = [simulate_interval() for _ in range(200)]
    assert fmean(lower <= 0.5 <= upper for lower, upper in intervals) >= 0.93
