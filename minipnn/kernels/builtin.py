"""The five built-in kernels.

Each gives its `log_moment` in closed form. A plugin need not: `Kernel` integrates the profile.
"""

from collections.abc import Sequence
from math import lgamma, log

from minipnn.kernels.base import Kernel


class Uniform(Kernel):
    """K(u) = 1: every row within the support has the same weight."""

    support = 1.0

    def profile(self, u: float) -> float:
        return 1.0

    def log_moment(self, d: int) -> float:
        return -log(d)


class Triangular(Kernel):
    """K(u) = 1 - u: a cone."""

    support = 1.0

    def profile(self, u: float) -> float:
        return 1 - u

    def log_moment(self, d: int) -> float:
        return -log(d * (d + 1))


class Gaussian(Kernel):
    """K(u) = exp(-u²/2): the normal distribution."""

    def _compute_log_values(self, distances: Sequence[float]) -> list[float]:
        # The default kernel is evaluated once per training row, so it avoids a call for each.
        return [-0.5 * u * u for u in distances]

    def log_profile(self, u: float) -> float:
        return self([u])[0]

    def log_moment(self, d: int) -> float:
        return (d / 2 - 1) * log(2) + lgamma(d / 2)


class Laplacian(Kernel):
    """K(u) = exp(-u): a sharp peak with a long tail."""

    def log_profile(self, u: float) -> float:
        return -u

    def log_moment(self, d: int) -> float:
        return lgamma(d)


class Epanechnikov(Kernel):
    """K(u) = 1 - u²: a dome."""

    support = 1.0

    def profile(self, u: float) -> float:
        return 1 - u * u

    def log_moment(self, d: int) -> float:
        return log(2 / (d * (d + 2)))


BUILT_IN: dict[str, type[Kernel]] = {
    kernel.__name__.lower(): kernel
    for kernel in (Uniform, Triangular, Gaussian, Laplacian, Epanechnikov)
}
