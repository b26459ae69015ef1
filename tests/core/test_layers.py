from math import inf, log, pi

import pytest

from minipnn import Firing, OutputLayer, PatternLayer, SummationLayer


@pytest.fixture
def pattern_layer():
    return PatternLayer([(0, 0, 0)], "gaussian", [1, 0.5, inf])


def test_distances_divides_each_coordinate_by_its_sigma(pattern_layer):
    assert pattern_layer.distances([3, 2, 99]) == [5]


def test_distances_skips_missing_coordinate(pattern_layer):
    assert pattern_layer.distances([None, 2, 99]) == [4]


def test_log_volume_counts_only_present_coordinates_with_finite_sigma(pattern_layer):
    assert pattern_layer.log_volume([3, 2, 99]) == pytest.approx(log(2 * pi * 0.5))
    log_volume = pattern_layer.log_volume([None, 2, 99], units=[9, 4, 9])
    assert log_volume == pytest.approx(log(2 * pi) / 2 + log(2))
    assert pattern_layer.log_volume([None] * 3) == 0


@pytest.mark.parametrize("sigma", [[1], [1, 1, 1]])
def test_pattern_layer_rejects_sigma_of_wrong_length(sigma):
    with pytest.raises(ValueError, match="sigma must have one value per coordinate, 2; got"):
        PatternLayer([(0, 0)], "gaussian", sigma)


def test_pattern_layer_includes_boundary_in_kernel_support():
    layer = PatternLayer([(0,)], "uniform", 2)
    assert (layer([2]).reached, layer([2.01]).reached) == (True, False)


@pytest.mark.parametrize("log_scale", [0, -2000])  # exp(-2000) underflows
def test_summation_layer_computes_weighted_mean(log_scale):
    firing = Firing([], [log_scale + log(0.5), log_scale, log_scale + log(0.1)])
    log_means = SummationLayer("aba", weights=[3, 7, 1])(firing)
    assert log_means == pytest.approx([log_scale + log((3 * 0.5 + 0.1) / 4), log_scale], abs=1e-9)


def test_output_layer_rejects_loss_for_unknown_class():
    with pytest.raises(ValueError, match=r"losses must name only the classes .*; got .*'c'"):
        OutputLayer("ab", losses={"c": 2})


def test_output_layer_defaults_to_loss_of_1():
    output = OutputLayer("ab", losses={"b": 3})
    assert [output([log(odds), 0]).label for odds in (2.9, 3.1)] == ["b", "a"]
