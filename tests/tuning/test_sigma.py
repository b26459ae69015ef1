"""The steps that choose σ, run directly or observed during `PNN.fit`."""

from math import inf
from random import Random

import pytest

from minipnn import PNN
from minipnn.tuning import gradient, sigma
from minipnn.tuning.gradient import compute_error_gradient
from minipnn.tuning.leave_one_out import LeaveOneOut
from minipnn.tuning.scale import find_best_scale
from tests.samples import make_xor_table


def test_estimate_initial_sigma_decreases_with_eta_squared(make_loo):
    # The first feature's sum of squares is 20, of which 16 is between classes. The second has 0.
    loo = make_loo([[0, 0], [2, 10], [4, 0], [6, 10]], "aabb")
    expected = [3 / (0.8 + 1 / 4) ** 0.25, 7 / (1 / 4) ** 0.25]
    assert sigma.estimate_initial_sigma(loo, [3, 7]) == pytest.approx(expected)


def test_tune_relative_sigma_starts_from_the_initial_estimate(monkeypatch):
    monkeypatch.setattr(gradient, "LEARNING_RATE", 0)
    random, y = Random(0), [0, 1] * 50
    X = [[random.gauss(4 * c, 1), random.random()] for c in y]
    signal_sigma, noise_sigma = PNN().fit(X, y).sigma_
    assert noise_sigma > 2 * signal_sigma


def test_choose_sigma_scales_by_standard_deviation_for_auto_but_not_for_shared():
    X, y = [[0, "a", 0, 5], [2, "b", 200, 5]], ["a", "b"]
    unit_sigma, *other_sigmas = PNN(standardize=False).fit(X, y).sigma_
    assert other_sigmas == pytest.approx([unit_sigma, 100 * unit_sigma, inf])
    assert len(set(PNN(sigma="shared", standardize=False).fit(X, y).sigma_[:3])) == 1


def test_choose_sigma_validates_the_final_scale_on_rows_unused_by_the_descent(monkeypatch):
    descent_points, validation_samples = set(), []

    def record_batch(loo, current_sigma, batch):
        descent_points.update(tuple(loo.points[i]) for i in batch)
        return compute_error_gradient(loo, current_sigma, batch)

    def record_validation_sample(validation, kernel, sample_weights, **options):
        validation_samples.append({tuple(validation.loo.points[i]) for i in sample_weights})
        return find_best_scale(validation, kernel, sample_weights, **options)

    monkeypatch.setattr(gradient, "compute_error_gradient", record_batch)
    monkeypatch.setattr(sigma, "find_best_scale", record_validation_sample)
    PNN().fit(*make_xor_table(2500))
    assert descent_points
    assert len(validation_samples[-1]) >= 200
    assert validation_samples[-1].isdisjoint(descent_points)


def test_choose_sigma_subsamples_a_large_table(monkeypatch):
    pattern_counts, compute_distances = [], LeaveOneOut.compute_distances

    def record_pattern_count(loo, *arguments):
        pattern_counts.append(len(loo.patterns))
        return compute_distances(loo, *arguments)

    monkeypatch.setattr(LeaveOneOut, "compute_distances", record_pattern_count)
    tuned_sigma = PNN().fit(*make_xor_table(3000, noise=2)).sigma_
    assert 2 * max(tuned_sigma[:2]) < min(tuned_sigma[2:])
    # Only the final validation rows are compared with every pattern.
    assert sum(count > 1100 for count in pattern_counts) <= 202


def test_choose_sigma_validates_each_row_of_a_wide_table_out_of_fold(
    monkeypatch, make_loo, gaussian
):
    training_folds, random = [], Random(0)

    def record_training_fold(loo, *_):
        training_folds.append({point[0] for point in loo.points})  # feature 0 is the row index
        return [len(training_folds)] * 2 + [1e9] * 2  # a different σ for each fold

    X, y = [[i, *(random.random() for _ in range(3))] for i in range(24)], [0, 1] * 12
    monkeypatch.setattr(sigma, "tune_relative_sigma", record_training_fold)
    validation = sigma.choose_sigma("auto", make_loo(X, y), gaussian, random).validation
    assert [len(fold) for fold in training_folds] == [16] * 3
    assert all(sum(i not in fold for fold in training_folds) == 1 for i in range(24))
    # Each fold's σ is normalized, so the nearest neighbor is at a similar distance in all folds.
    min_distances = [min(validation.get_neighborhood(i).distances) for i in range(24)]
    assert max(min_distances) < 1.5 * min(min_distances)


def test_tune_with_nested_validation_runs_one_fold_on_a_large_table(monkeypatch, make_loo):
    training_folds, random = [], Random(0)

    def record_training_fold(loo, stds, *_):
        training_folds.append(loo)
        return stds

    monkeypatch.setattr(sigma, "tune_relative_sigma", record_training_fold)
    loo = make_loo([[random.random() for _ in range(120)] for _ in range(900)], [0, 1] * 450)
    indices = loo.draw_validation_indices(random)
    _, validation = sigma.tune_with_nested_validation(loo, [1] * 120, indices, random)
    assert len(training_folds) == 1
    assert len(validation.indices) == 300
