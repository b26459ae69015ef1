from math import cos, cosh, exp, log, pi

import pytest

import minipnn.kernels.base
from minipnn import PNN, Kernel, ParzenWindow, get_kernel
from minipnn.kernels import BUILT_IN
from tests.kernels.samples import make_kernel


def compute_peak_log_density(kernel, dimension):
    """Return the log density at the only pattern of a class, with σ = 1."""
    origin, distant_point = [0] * dimension, [1000] * dimension
    model = PNN(kernel, 1, standardize=False).fit([origin, distant_point], ["a", "b"])
    return model.log_likelihood([origin])[0][0]


@pytest.mark.parametrize(
    ("kernel", "expected"),
    [
        ("uniform", [-0.693147, -1.144730, -1.596313]),
        ("triangular", [0, -0.046118, 0.013125]),
        ("epanechnikov", [-0.287682, -0.451583, -0.497700]),
        ("gaussian", [-0.918939, -1.837877, -3.675754]),
        ("laplacian", [-0.693147, -1.837877, -4.774366]),
        (make_kernel(lambda u: cos(pi * u / 2), 1), [-0.241564, -0.373989, -0.380003]),
    ],
)
def test_log_volume_normalizes_kernel_in_1_2_and_4_dimensions(kernel, expected):
    log_densities = [compute_peak_log_density(kernel, dimension) for dimension in (1, 2, 4)]
    assert log_densities == pytest.approx(expected, abs=5e-7)


@pytest.mark.parametrize("kernel", ["gaussian", make_kernel(lambda u: exp(-u * u / 2))])
def test_log_volume_does_not_overflow_in_400_dimensions(kernel):
    assert compute_peak_log_density(kernel, 400) == pytest.approx(-367.575413, abs=5e-7)


@pytest.mark.parametrize(
    "kernel", [*BUILT_IN, make_kernel(lambda u: 1 / cosh(u)), make_kernel(lambda u: 9 - u * u, 3)]
)
def test_log_volume_makes_density_integrate_to_1(kernel):
    midpoints = [(index + 0.5) / 100 for index in range(-2000, 2000)]
    densities = ParzenWindow(kernel, 0.7).fit([0, 1]).density(midpoints)
    assert sum(densities) / 100 == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("dimension", [1, 3, 50])
def test_log_moment_closed_form_matches_quadrature(name, dimension):
    kernel = get_kernel(name)
    numerical_log_moment = Kernel.log_moment(kernel, dimension)
    assert kernel.log_moment(dimension) == pytest.approx(numerical_log_moment, abs=1e-8)


def test_kernel_with_divergent_integral_classifies_but_has_no_density(iris):
    X, y = iris
    cauchy = make_kernel(lambda u: 1 / (1 + u * u))
    assert cauchy.log_volume(1) == pytest.approx(log(pi))
    model = PNN(cauchy).fit(X, y)
    assert model.score(X, y) > 0.9
    assert model.explain(X[0]).label == "setosa"
    with pytest.raises(ValueError, match="no finite integral in 4"):
        model.log_likelihood(X)


@pytest.mark.parametrize("support", [0.01, 1, 300])
def test_kernel_support_rescales_tuned_sigma(iris, support):
    model = PNN(make_kernel(lambda u: 1 - u / support, support)).fit(*iris)
    expected = PNN("triangular").fit(*iris).sigma_
    assert [sigma * support for sigma in model.sigma_] == pytest.approx(expected, rel=0.3)


def test_log_profile_rejects_negative_value_that_validation_did_not_probe():
    kernel = make_kernel(lambda u: -1 if u == 500 else 1 / (1 + u))
    model = PNN(kernel, 1, standardize=False).fit([[0], [1]], ["a", "b"])
    with pytest.raises(ValueError, match=r"profile\(500\) must be finite and non-negative; got -1"):
        model.predict([[500]])


def test_kernel_is_exported_from_base_module():
    assert Kernel is minipnn.kernels.base.Kernel
