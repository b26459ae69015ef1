from random import Random

from minipnn.blend.histograms import fit_nonparametric_factor


def test_fit_nonparametric_factor_captures_a_bimodal_class():
    random = Random(0)
    bimodal = [random.gauss(mu, 1) for mu in (-5, 5) * 100]
    unimodal = [random.gauss(0, 5) for _ in range(200)]
    factor = fit_nonparametric_factor([bimodal, unimodal], smoothing=1)
    log_ratios = {x: factor(x)[0] - factor(x)[1] for x in (-5, 0, 5)}
    assert min(log_ratios[-5], log_ratios[5]) > 0.3
    assert log_ratios[0] < -1
