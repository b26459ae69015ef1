from math import exp
from random import Random

import pytest

from minipnn import UnivariateGaussianNB


def compute_posterior(sample_a, sample_b, x, **params):
    """Return P(a | x), from one sample of each of the classes a and b."""
    labels = ["a"] * len(sample_a) + ["b"] * len(sample_b)
    return UnivariateGaussianNB(**params).fit(sample_a + sample_b, labels).posterior([x])[0][0]


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-7, 0), (1, 1e6), (1e-140, 0), (1e140, 0)])
@pytest.mark.parametrize(("ddof", "expected"), [(1, 0.7310586), (0, 0.8807971)])
def test_posterior_is_invariant_to_scale_and_shift(scale, shift, ddof, expected):
    *values, x = (value * scale + shift for value in (0, 2, 4, 6, 2.5))
    posterior = compute_posterior(values[:2], values[2:], x, ddof=ddof)
    assert posterior == pytest.approx(expected, abs=5e-8)


@pytest.mark.parametrize(("x", "expected"), [(0, 0.9090909), (3, 0.1041058)])
def test_posterior_distinguishes_variance_from_standard_deviation(x, expected):
    assert compute_posterior([-1, 0, 1], [-10, 0, 10], x) == pytest.approx(expected, abs=5e-8)


def test_posterior_returns_prior_for_constant_feature():
    assert compute_posterior([5, 5, 5], [5], 1e9) == pytest.approx(0.75)


def test_predict_returns_nearer_class_where_both_densities_underflow():
    model = UnivariateGaussianNB().fit([0, 2, 4, 6], list("aabb"))
    assert (model.predict([100]), model.posterior([100])[0][1]) == (["b"], 1)


def test_predict_has_decision_boundary_near_0_in_article_example():
    random = Random(0)
    x = [random.gauss(mean, 1) for mean in (-2, 2) for _ in range(1000)]
    assert UnivariateGaussianNB().fit(x, [0] * 1000 + [1] * 1000).predict([-0.15, 0.15]) == [0, 1]


def test_fit_exposes_each_term_of_bayes_rule():
    model = UnivariateGaussianNB(priors={"a": 1, "b": 3}).fit([-1, 0, 1, 1, 2, 3], list("aaabbb"))
    assert model.means_ == [0, 2]
    assert model.variances_ == pytest.approx([1, 1])
    assert model.priors_ == [0.25, 0.75]
    density_at_0, density_at_2 = 0.3989422804, 0.0539909665  # of the standard normal distribution
    likelihoods = list(map(exp, model.log_likelihood([0])[0]))
    assert likelihoods == pytest.approx([density_at_0, density_at_2])
    evidence = exp(model.log_evidence([0])[0])
    assert evidence == pytest.approx(0.25 * density_at_0 + 0.75 * density_at_2)
    assert model.predict([0.9]) == ["b"]  # a has the higher likelihood, and b the higher prior


@pytest.mark.parametrize(
    ("values", "labels", "expected"),
    [([0, 2, 4, 8, 9], "aabbc", [2, 8, 5]), ([0, 4], "ab", [8, 8])],
)
def test_fit_uses_pooled_variance_for_singleton_class(values, labels, expected):
    assert UnivariateGaussianNB().fit(values, list(labels)).variances_ == pytest.approx(expected)


def test_fit_floors_zero_variance_in_proportion_to_overall_variance():
    small_variance, large_variance = (
        UnivariateGaussianNB().fit([scale, scale, 0, 4 * scale], list("aabb")).variances_[0]
        for scale in (0.1, 100)
    )
    assert 0 < small_variance == pytest.approx(large_variance / 1e6)


def test_fit_scales_variance_floor_by_smoothing():
    # The sums of squares are 2 and 200, so the pooled variance is 202 / 4.
    model = UnivariateGaussianNB(smoothing=4).fit([-1, 0, 1, -10, 0, 10], list("aaabbb"))
    assert model.variances_ == pytest.approx([4 * 0.03 * 50.5, 100])
