from itertools import pairwise
from math import exp
from random import Random
from statistics import NormalDist, fmean, pstdev

import pytest

from minipnn import PNN
from minipnn.tuning.ranks import fit_rank_encoder


@pytest.fixture
def skewed_table():
    random = Random(0)
    return [[exp(random.gauss(i % 2, 1))] for i in range(100)], [0, 1] * 50


def test_fit_rank_encoder_recovers_the_z_scores_of_a_lognormal_sample():
    z_scores = [NormalDist().inv_cdf((i + 0.5) / 1000) for i in range(1000)]
    encoder = fit_rank_encoder([exp(z) for z in z_scores], standardize=True)
    expected = [-1.5, 0, 1.1]
    assert [encoder(exp(z))[0] for z in expected] == pytest.approx(expected, abs=0.05)


def test_fit_rank_encoder_gives_tied_values_their_midrank():
    encoder = fit_rank_encoder([0] * 60 + [1] * 30 + [2] * 8 + [900] * 2, standardize=True)
    (low,), (middle,), (high,) = map(encoder, (0, 1, 2))
    z_low, z_middle, z_high = map(NormalDist().inv_cdf, (0.3, 0.75, 0.94))
    expected = (z_high - z_middle) / (z_middle - z_low)
    assert (high - middle) / (middle - low) == pytest.approx(expected)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("standardize", [True, False])
def test_fit_rank_encoder_centers_the_scores_and_scales_them_like_the_column(sign, standardize):
    values = [0] * 50 + [sign * 1.2**i for i in range(50)]
    encoder = fit_rank_encoder(values, standardize)
    scores = [encoder(x)[0] for x in values]
    assert (fmean(scores), *encoder.center) == pytest.approx((0, 0), abs=1e-9)
    assert pstdev(scores) == pytest.approx(1 if standardize else pstdev(values))


def test_fit_rank_encoder_returns_none_for_light_tailed_and_binary_columns(iris):
    rare_flag = [0.0] * 99 + [1.0]
    for column in *zip(*iris[0]), rare_flag:
        assert fit_rank_encoder(list(column), standardize=True) is None


@pytest.mark.parametrize("sign", [1, -1])
def test_fit_rank_encoder_extrapolates_at_the_mean_slope(sign):
    values = [sign * (10 + i**4 / 1e4) for i in range(99)] + [sign * 1e5]
    encoder = fit_rank_encoder(values, standardize=True)
    (boundary,), (nearby,), (outlier,) = (encoder(sign * x) for x in (10, 0, -1e7))
    assert 0 < sign * (boundary - nearby) < 0.01
    assert sign * (boundary - outlier) > 100


@pytest.mark.parametrize("sigma", [0.5, "shared"])
def test_fit_applies_no_rank_transform_unless_sigma_is_auto(skewed_table, sigma):
    inputs = PNN(sigma=sigma).fit(*skewed_table).network_.inputs
    assert inputs([9])[0] - inputs([8])[0] == pytest.approx(inputs([2])[0] - inputs([1])[0])


@pytest.mark.parametrize("standardize", [True, False])
def test_log_likelihood_integrates_to_1_after_a_rank_transform(skewed_table, standardize):
    model = PNN(standardize=standardize).fit(*skewed_table)
    edges = [i / 200 for i in range(-200, 600)] + [3 + i / 10 for i in range(1200)]
    log_densities = model.log_likelihood([[(a + b) / 2] for a, b in pairwise(edges)])
    area = sum(exp(log_p) * (b - a) for (_, log_p), (a, b) in zip(log_densities, pairwise(edges)))
    assert area == pytest.approx(1, abs=0.01)
    tail = [log_p for _, log_p in model.log_likelihood([[1e2], [1e3], [1e6]])]
    assert tail[0] > tail[1] > tail[2]
    (expected,) = PNN().fit(*skewed_table).predict_proba([[2]])
    assert model.predict_proba([[2]]) == [pytest.approx(expected)]
