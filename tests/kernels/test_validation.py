from math import cos, cosh, exp, inf, log, sqrt

import pytest

from minipnn import PNN, Kernel, get_kernel
from minipnn.kernels import BUILT_IN
from tests.kernels.samples import make_kernel


def test_validate_kernel_rejects_profile_that_is_negative_only_in_tail():
    with pytest.raises(ValueError, match=r"Custom.*profile\(107.*\) must .*; got -7.*support = 1"):
        get_kernel(make_kernel(lambda u: 100 - u))


@pytest.mark.parametrize(
    "profile",
    [lambda u: (1 - u * u) ** 2, lambda u: abs(1 - u), lambda u: 1, lambda u: cos(u) ** 2, cosh],
)
def test_validate_kernel_requires_finite_support_if_profile_does_not_decay(profile):
    with pytest.raises(ValueError, match="as in support = 1"):
        PNN(make_kernel(profile)).fit([[0], [1]], ["a", "b"])
    assert get_kernel(make_kernel(profile, support=1))([2]) == [-inf]


@pytest.mark.parametrize("profile", [lambda u: exp(-((u - 20) ** 2)), lambda u: (1 + u) ** -0.1])
def test_validate_kernel_accepts_off_center_peak_and_heavy_tail(profile):
    assert get_kernel(make_kernel(profile))([20]) == [pytest.approx(log(profile(20)))]


def test_validate_kernel_rejects_subclass_of_built_in():
    with pytest.raises(TypeError, match="Subclass Kernel"):
        get_kernel(type("Narrow", (BUILT_IN["gaussian"],), {})())


@pytest.mark.parametrize("profile", [lambda u: sqrt(1 - u), lambda u: (1 - u) ** 0.5])
def test_validate_kernel_suggests_support_if_formula_is_undefined_in_tail(profile):
    with pytest.raises(ValueError, match="as in support = 1"):
        get_kernel(make_kernel(profile))


@pytest.mark.parametrize(
    ("profile", "support", "cause"),
    [
        (lambda u: undefined_name, inf, "undefined_name"),  # noqa: F821
        (lambda u: 1 if u < 1 else undefined_name, inf, "undefined_name"),  # noqa: F821
        (lambda u: None, inf, "NoneType"),
        (lambda u: -1, inf, "non-negative"),
        (lambda u: 0, inf, "is 0 at every distance"),
        (lambda u: 1e300 * exp(-u), inf, "too large"),
        (lambda u: 1 - u, 2, "non-negative"),
    ],
)
def test_validate_kernel_omits_support_hint_for_other_causes(profile, support, cause):
    with pytest.raises(ValueError, match=cause) as error_info:
        get_kernel(make_kernel(profile, support))
    assert "support = " not in str(error_info.value)


def test_validate_kernel_rejects_own_log_volume_in_other_norm():
    class Cone(Kernel):
        support = 1.0

        def profile(self, u):
            return 1 - u

        def log_volume(self, d):
            return 0.0

    assert get_kernel(Cone()).log_volume(1) == 0
    with pytest.raises(ValueError, match="log_volume holds only for norm 2"):
        get_kernel(Cone(norm=1))


def test_validate_kernel_rejects_assigned_invalid_norm():
    kernel = get_kernel("gaussian")
    kernel.norm = 3
    with pytest.raises(ValueError, match="norm must be 1, 2 or inf; got 3"):
        get_kernel(kernel)
