from random import Random

import pytest

from minipnn import get_kernel
from minipnn.tuning import leave_one_out
from tests.tuning import reference


def test_compute_posterior_approximates_the_exact_posterior(iris, make_loo, gaussian):
    X, y = iris
    validation = make_loo(X, y).make_validation_set([0.25] * 4, range(150))
    for i in range(0, 150, 4):
        expected = reference.compute_posterior(X, y, [0.5] * 4, i)
        assert validation.compute_posterior(i, gaussian, 2) == pytest.approx(expected, abs=0.03)


def test_compute_posterior_returns_none_outside_kernel_support(make_loo):
    validation = make_loo([[0], [5], [9], [20]], "aabb").make_validation_set([1], range(4))
    assert validation.compute_posterior(0, get_kernel("uniform"), 1) is None


def test_compute_posterior_is_defined_when_all_rows_form_one_group(make_loo, gaussian):
    validation = make_loo([[0], [1]], "ab", groups=[0, 0]).make_validation_set([1], [0])
    assert validation.compute_posterior(0, gaussian, 1)


def test_compute_neighborhood_includes_the_row_only_in_a_single_group_class(make_loo, gaussian):
    validation = make_loo([[0], [1], [30]], "aab").make_validation_set([1], range(3))
    assert min(validation.get_neighborhood(0).distances) == 1
    assert validation.compute_posterior(2, gaussian, 1) == pytest.approx([0, 1])


def test_select_reference_rows_undersamples_without_changing_the_posterior(
    monkeypatch, make_loo, gaussian
):
    monkeypatch.setattr(leave_one_out, "MAX_REFERENCE_PATTERNS", 100)
    loo = make_loo([[0]] * 1000, ["common"] * 990 + ["rare"] * 10)
    assert list(map(len, loo.select_reference_rows().indices_by_class.values())) == [50, 10]
    posterior = loo.make_validation_set([1], [995]).compute_posterior(995, gaussian, 1)
    assert posterior == pytest.approx([990 / 999, 9 / 999])


def test_take_stratified_sample_oversamples_a_rare_class_and_reweights_it(make_loo):
    y = ["common"] * 980 + ["rare"] * 20
    weights = make_loo([[i] for i in range(1000)], y).take_stratified_sample(range(1000), 80)
    rare_weights = [weight for i, weight in weights.items() if y[i] == "rare"]
    assert len(rare_weights) == 10
    assert sum(rare_weights) == pytest.approx(0.02)
    assert sum(weights.values()) == pytest.approx(1)


def test_sample_rows_oversamples_only_a_rare_class(make_loo):
    def sample_classes(y):
        loo = make_loo([[i] for i in range(1000)], y)
        return loo.sample_rows(80, Random(0), first_indices=[]).classes

    assert 9 <= sample_classes([0] * 990 + [1] * 10).count(1) <= 10
    assert len(sample_classes([0] * 800 + [1] * 200)) == 80
