"""Tests that suit any kernel. In a copy, change the name, the class and the expected profile."""

from itertools import product
from math import exp, inf, sqrt

import pytest
from minipnn_cosine import Cosine

from minipnn import PNN, get_kernel, load, save

KERNEL_NAME = "cosine"
RADIUS = 1  # of the region to integrate over; it must contain nearly all of the kernel's volume


def test_get_kernel_loads_entry_point():
    assert type(get_kernel(KERNEL_NAME)) is Cosine


def test_profile_matches_formula_and_is_zero_outside_support():
    assert [Cosine().profile(u) for u in (0, 0.5, 2)] == pytest.approx([1, sqrt(0.5), 0])


@pytest.mark.parametrize("norm", [1, 2, inf])
def test_density_integrates_to_one_in_two_dimensions(norm):
    model = PNN(Cosine(norm=norm), sigma=1, standardize=False).fit([[0, 0], [9, 9]], ["a", "b"])
    step = RADIUS / 50
    midpoints = [(index + 0.5) * step for index in range(-50, 50)]
    log_densities = model.log_likelihood(list(product(midpoints, repeat=2)))
    integral = sum(exp(log_density) for log_density, _ in log_densities) * step**2
    assert integral == pytest.approx(1, abs=1e-3)


def test_pnn_fits_predicts_and_saves(tmp_path):
    model = PNN(KERNEL_NAME).fit([[x] for x in range(20)], ["low"] * 10 + ["high"] * 10)
    save(model, tmp_path / "model.json")
    assert load(tmp_path / "model.json").predict([[2.5], [16.5]]) == ["low", "high"]
