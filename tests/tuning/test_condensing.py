from math import cos, dist, exp, log, sin, tau
from random import Random

import pytest

from minipnn import PNN, Blend, load, save
from minipnn.data import make_dataset
from minipnn.kernels import BUILT_IN
from minipnn.tuning import condensing
from minipnn.tuning.condensing import (
    Prototypes,
    allocate_neurons,
    compute_log_weight_gradient,
    initialize_prototypes,
    optimize_prototypes,
    run_k_means,
)
from tests.samples import make_mixed_table, make_xor_table


def count_neurons(model):
    return len(model.network_.patterns.scaled_patterns)


@pytest.mark.parametrize("kernel", BUILT_IN)
def test_condense_neurons_learns_xor_with_any_kernel(kernel):
    model = PNN(kernel, neurons=16).fit(*make_xor_table(500))
    assert 12 < count_neurons(model) <= 16
    assert model.score(*make_xor_table(300, seed=1)) > 0.85


def test_condense_neurons_preserves_every_class_and_its_prior():
    random = Random(0)
    y = [0] * 296 + [20] * 3 + [40]
    model = PNN(sigma=0.5, neurons=3).fit([[random.gauss(c, 1)] for c in y], y)
    assert model.predict([[0], [20], [40]]) == [0, 20, 40]
    assert model.predict_proba([[None]]) == [pytest.approx([296 / 300, 0.01, 1 / 300])]


def test_condense_neurons_preserves_each_cluster_of_a_rare_class():
    random = Random(0)
    rare_means = [[6 * cos(k * tau / 6), 6 * sin(k * tau / 6)] for k in range(6)]
    means = [[0, 0]] * 2000 + rare_means * 4
    X = [[random.gauss(x, 0.3 if any(mean) else 1) for x in mean] for mean in means]
    assert PNN(neurons=90).fit(X, [0] * 2000 + [1] * 24).predict(rare_means) == [1] * 6


def test_condense_neurons_preserves_a_fixed_sigma():
    assert PNN(sigma=0.7, neurons=6).fit(*make_mixed_table()).sigma_[:2] == [0.7, 0.7]


def test_condense_neurons_preserves_a_fixed_sigma_in_a_blend():
    model = Blend(PNN("triangular", 0.9, neurons=8)).fit(*make_xor_table(150))
    assert model.pnn_.sigma_ == [0.9, 0.9]
    assert model.score(*make_xor_table(100, seed=1)) > 0.85


def test_condense_neurons_does_not_train_on_validation_groups(monkeypatch):
    train_indices = []

    def record_train_indices(loo, indices, *arguments):
        train_indices.extend(indices)
        return initialize_prototypes(loo, indices, *arguments)

    monkeypatch.setattr(condensing, "initialize_prototypes", record_train_indices)
    groups = [i // 2 for i in range(200)]
    dataset = make_dataset(*make_xor_table(200), groups)
    PNN(neurons=8).fit(dataset, dataset.targets)
    validation_indices = dataset.tuning.validation.indices
    assert train_indices
    assert len(validation_indices) >= 16
    assert {groups[i] for i in validation_indices}.isdisjoint(groups[i] for i in train_indices)


def test_fit_does_not_condense_if_neurons_equals_the_row_count():
    X, y = make_mixed_table()
    assert PNN(neurons=60).fit(X, y).verdicts(X) == PNN().fit(X, y).verdicts(X)


def test_explain_and_save_support_a_condensed_blend_with_priors_and_losses(tmp_path):
    (X, y), (X_test, y_test) = make_mixed_table(200), make_mixed_table(seed=1)
    blend = Blend(PNN(neurons=9, priors="equal", losses={1: 1.1})).fit(X, y)
    assert count_neurons(blend.pnn_) <= 9
    assert min(blend.score(X_test, y_test), blend.pnn_.score(X_test, y_test)) > 0.65
    explanation = blend.pnn_.explain(X_test[0])
    (expected,) = blend.pnn_.predict_proba(X_test[:1])
    assert [score.probability for score in explanation.classes] == expected
    assert sum(neighbor.share for neighbor in explanation.neighbors) == pytest.approx(1, abs=0.1)
    assert not any(neighbor.is_training_row for neighbor in explanation.neighbors)
    save(blend, tmp_path / "model.json")
    assert load(tmp_path / "model.json").verdicts(X_test) == blend.verdicts(X_test)


def test_save_of_a_condensed_model_has_a_bounded_size(tmp_path):
    for row_count in 300, 3000:  # it retains at most 300 training rows
        save(PNN(neurons=10).fit(*make_xor_table(row_count)), tmp_path / str(row_count))
    assert (tmp_path / "3000").stat().st_size < 1.3 * (tmp_path / "300").stat().st_size


def test_add_and_log_likelihood_reject_a_condensed_model():
    model = PNN(neurons=4).fit(*make_xor_table(50))
    for call in lambda: model.add([[0, 0]], [True]), lambda: model.log_likelihood([[0, 0]]):
        with pytest.raises(ValueError, match="needs a neuron for every row"):
            call()


def test_allocate_neurons_reassigns_those_that_a_small_class_cannot_use():
    assert allocate_neurons(250, [290, 10]) == [240, 10]


def test_run_k_means_finds_small_distant_clusters():
    points = [(i / 100,) for i in range(100)] + [(50.0,), (100.0,), (150.0,)]
    assert sorted(map(len, run_k_means(points, 4, Random(0)))) == [1, 1, 1, 100]


def test_optimize_prototypes_lowers_log_loss(monkeypatch):
    def compute_log_loss():
        X_test, y_test = make_xor_table(400, seed=1)
        log_probabilities = PNN(neurons=12).fit(*make_xor_table(800)).predict_log_proba(X_test)
        return -sum(log_p[c] for log_p, c in zip(log_probabilities, y_test)) / 400

    optimized_loss = compute_log_loss()
    monkeypatch.setattr(condensing, "MAX_DESCENT_ROWS", 0)
    assert optimized_loss < 0.8 * compute_log_loss()


def test_optimize_prototypes_downweights_a_misplaced_neuron_and_preserves_class_totals(make_loo):
    loo = make_loo([[0]] * 40 + [[3]] * 40, [0] * 40 + [1] * 40)
    initial = Prototypes([(0,), (3,), (3,)], [0, 0, 1], [20, 20, 40])
    weights = optimize_prototypes(initial, loo, [*range(80)], [1], Random(0)).weights
    assert (weights[0] + weights[1], weights[2]) == pytest.approx((40, 40))
    assert weights[0] > 3 * weights[1]


def test_optimize_prototypes_steps_along_the_log_loss_gradient(monkeypatch, make_loo):
    monkeypatch.setattr(condensing, "MAX_DESCENT_ROWS", 8)
    monkeypatch.setattr(condensing, "LEARNING_RATE", 1e-6)
    loo = make_loo([[0]] * 4 + [[2]] * 4, [0] * 4 + [1] * 4)
    initial = Prototypes([(0,), (1.5,), (2,)], [0, 0, 1], [3, 1, 4])
    weights = optimize_prototypes(initial, loo, [*range(8)], [1], Random(0)).weights

    def compute_log_loss(log_weight_ratio):
        fraction = 1 / (1 + exp(-log_weight_ratio))
        loss = 0
        for x, true_class in (0, 0), (2, 1):
            activations = [exp(-((x - center) ** 2) / 2) for center in (0, 1.5, 2)]
            densities = fraction * activations[0] + (1 - fraction) * activations[1], activations[2]
            loss -= 4 * log(densities[true_class] / sum(densities))
        return loss

    derivative = (compute_log_loss(log(3) + 1e-6) - compute_log_loss(log(3))) / 1e-6
    change = log(weights[0] / weights[1]) - log(3)
    assert change / 1e-6 == pytest.approx(-2 * derivative, rel=1e-3)


def test_compute_log_weight_gradient_matches_finite_differences():
    point, centers = (0.5, 0), [(0, 0), (1, 1), (2, 0)]

    def compute_log_loss(log_weights):
        terms = [
            exp(log_weight - dist(point, center) ** 2 / 2)
            for log_weight, center in zip(log_weights, centers)
        ]
        return -log(sum(terms[:2]) / sum(terms))

    expected = [
        (compute_log_loss([1e-7 * (j == k) for j in range(3)]) - compute_log_loss([0] * 3)) / 1e-7
        for k in range(3)
    ]
    gradient = compute_log_weight_gradient(point, centers, [0] * 3, true_neurons=[0, 1])
    assert list(gradient.values()) == pytest.approx(expected, abs=1e-6)


def test_condense_neurons_ignores_a_feature_with_infinite_sigma(iris):
    model = PNN(sigma=[0.5, float("inf"), 0.5, 0.5], neurons=6).fit(*iris)
    assert model.score(*iris) > 0.9
