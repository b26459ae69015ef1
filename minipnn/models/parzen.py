"""The Parzen window by itself: a pattern layer, and a summation layer with a single class."""

from math import exp, inf, sqrt
from typing import Self

from minipnn.core import PatternLayer, SummationLayer
from minipnn.core.normal import variance
from minipnn.data import checks
from minipnn.kernels import Kernel, get_kernel
from minipnn.models.kernel_network import check_overflow
from minipnn.models.parameters import Parameters


class ParzenWindow(Parameters):
    """A kernel density estimate of one variable: p(x) = (1/n) Σ K(|x - xᵢ| / σ) / volume.

    Args:
        kernel: A kernel's name, or a `Kernel` instance.
        sigma: The bandwidth in the data's own units, or the rule "silverman" or "scott".

    >>> window = ParzenWindow("triangular", sigma=1).fit([0, 4])
    >>> window
    ParzenWindow(2 values, Triangular(), σ = 1)
    >>> [round(p, 3) for p in window.density([0.5, 2])]
    [0.25, 0.0]
    """

    def __init__(self, kernel: str | Kernel = "gaussian", sigma: float | str = "silverman") -> None:
        self.kernel, self.sigma = kernel, sigma

    def fit(self, x: object) -> Self:
        """Center a kernel on each value.

        Args:
            x: A flat list of numbers.

        Returns:
            The estimate.
        """
        values, kernel = checks.validate_numbers(x, "x"), get_kernel(self.kernel)
        if not values:
            raise ValueError("x has no values.")
        if isinstance(self.sigma, str):
            sigma = estimate_bandwidth(self.sigma, values) / kernel.deviation()
        else:
            sigma = checks.validate_positive(self.sigma, "sigma")
        patterns = PatternLayer([(value,) for value in values], kernel, sigma)
        check_overflow(patterns)
        self.patterns_, self.summation_ = patterns, SummationLayer([0] * len(values))
        return self

    @property
    def sigma_(self) -> float:
        """The bandwidth, in the data's own units."""
        return self.patterns_.sigma[0]

    def log_density(self, xs: object) -> list[float]:
        """Compute the log density, which stays exact far out in a tail.

        Args:
            xs: A flat list of numbers.

        Returns:
            log p(x) for each x.
        """
        log_volume = self.patterns_.log_volume([0.0])
        firings = (self.patterns_([x]) for x in checks.validate_numbers(xs, "xs"))
        return [
            self.summation_(firing)[0] - log_volume if firing.reached else -inf
            for firing in firings
        ]

    def density(self, xs: object) -> list[float]:
        """Compute the density.

        Args:
            xs: A flat list of numbers.

        Returns:
            p(x) for each x.
        """
        return [exp(log_p) for log_p in self.log_density(xs)]

    def __repr__(self) -> str:
        if not hasattr(self, "patterns_"):
            return super().__repr__()
        value_count, kernel = len(self.patterns_.patterns), self.patterns_.kernel
        return f"ParzenWindow({value_count} values, {kernel!r}, σ = {self.sigma_:.3g})"


def estimate_bandwidth(rule: str, values: list[float]) -> float:
    """Return the standard deviation that a rule of thumb gives the kernel.

    Scott's is std · n^(-1/5). Silverman's is 0.9 · min(std, IQR / 1.34) · n^(-1/5), which an
    outlier cannot inflate.
    """
    from statistics import quantiles  # slow to import

    if rule not in ("silverman", "scott"):
        raise ValueError(f'sigma must be a number, "silverman" or "scott"; got {rule!r}.')
    minimum, maximum = checks.validate_range(values, "x")
    if minimum == maximum:
        raise ValueError(f"Every value is {minimum}, so no rule can find a σ. Give a number.")
    scale = sqrt(variance(values))
    if rule == "silverman":
        first_quartile, _, third_quartile = quantiles(values, method="inclusive")
        scale = 0.9 * (min(scale, (third_quartile - first_quartile) / 1.34) or scale)
    return scale * float(len(values) ** (-1 / 5))
