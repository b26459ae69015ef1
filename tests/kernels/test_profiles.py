"""The methods of a kernel that a plugin's author calls directly."""

from abc import ABC
from math import exp, inf, log

import pytest

from minipnn import Kernel, get_kernel
from tests.kernels.samples import make_kernel


class ConeMixin:
    support = 1.0

    def profile(self, u):
        return 1 - u


class MixinCone(ConeMixin, Kernel, ABC):
    pass


class DerivedCone(MixinCone):
    def profile(self, u):
        return super().profile(u)


class StaticCone(Kernel):
    support = 1.0
    profile = staticmethod(lambda u: 1 - u)


class LogCone(Kernel):
    support = 0.9

    def log_profile(self, u):
        return log(1 - u)


@pytest.mark.parametrize(
    ("kernel", "expected"),
    [
        ("uniform", 1),
        ("triangular", 0.5),
        ("epanechnikov", 0.75),
        (make_kernel(lambda u: 1 - u, support=1), 0.5),
        *[(kernel_class(), 0.5) for kernel_class in (MixinCone, DerivedCone, StaticCone, LogCone)],
    ],
)
def test_profile_is_symmetric_and_zero_outside_support(kernel, expected):
    kernel, distances = get_kernel(kernel), [-2, -0.5, 0.5, 2]
    assert list(map(kernel.profile, distances)) == pytest.approx([0, expected, expected, 0])
    assert list(map(kernel.log_profile, distances)) == [-inf, log(expected), log(expected), -inf]
    assert kernel([0.5, 2]) == [log(expected), -inf]


def test_repr_appends_norm_to_custom_repr():
    class NamedCone(MixinCone):
        def __repr__(self):
            return "cone"

    assert [repr(NamedCone()), repr(NamedCone(norm=inf))] == ["cone", "cone:norm=inf"]


def test_profile_has_no_cutoff_if_support_is_infinite():
    assert get_kernel("laplacian").profile(50) == exp(-50)


@pytest.mark.parametrize("name", ["gaussian", "uniform"])
def test_call_rejects_single_distance_and_names_profile(name):
    with pytest.raises(TypeError, match=r"list of distances; got 0.5.*profile"):
        get_kernel(name)(0.5)
