"""The kernel: the weight K(u) that a training row contributes to the density at a distance u.

The default is the Gaussian, K(u) = exp(-u²/2). Distances are in units of the bandwidth σ, which
textbooks also call h. `builtin` has five kernels.

Kernels are radial: K depends only on u = ‖(x - pattern) / σ‖. The kernel's `norm` says which
distance that is, and so whether its contours are diamonds (1), circles (2) or squares (∞).
"""

from abc import ABCMeta
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from inspect import signature
from math import exp, inf, lgamma, log, pi
from typing import TYPE_CHECKING, Any

from minipnn.kernels.quadrature import integrate_log_moment
from minipnn.plugins import restrict_profiles, show_norm_in_repr

NORMS = 1, 2, inf  # city-block, Euclidean and maximum
ROUNDING_TOLERANCE = 1e-12  # a profile that ends at 0 may be rounded this far below it
MAX_DISTANCE = 1e150  # no profile is evaluated beyond this, so that u² stays finite
get_cached_signature = lru_cache(signature)  # tuning constructs a kernel at each step


class KernelMeta(ABCMeta):
    """Gives every kernel a `norm` argument and a profile that is 0 outside its support.

    This is plumbing that spares a plugin's author both. The mathematics starts at `Kernel`.
    """

    def __init__(cls, *args: Any, **kwargs: Any) -> None:
        restrict_profiles(cls)
        show_norm_in_repr(cls)

    def __call__(cls, *args: object, norm: float = 2, **kwargs: object) -> Any:
        # A plugin's own `norm`, such as a normalizing constant, must not be read as a distance.
        namespaces = [get_cached_signature(cls.__init__).parameters, *map(vars, cls.__mro__)]  # type: ignore[misc]
        is_redefined = sum("norm" in names for names in namespaces) > 1  # one is `Kernel.norm`
        if is_redefined or "norm" in vars(kernel := super().__call__(*args, **kwargs)):
            raise TypeError(f"{cls.__name__} defines `norm`, which every kernel has. Rename it.")
        # A frozen dataclass rejects assignment.
        vars(kernel).update(norm=validate_norm(norm), _arguments=(args, kwargs))
        return kernel


def validate_norm(norm: Any) -> float:
    """Return the member of `NORMS` that equals `norm`."""
    if norm not in NORMS or norm is True:
        raise ValueError(f"norm must be 1, 2 or inf; got {norm!r}.")
    return NORMS[NORMS.index(norm)]


class Kernel(metaclass=KernelMeta):
    """A radial kernel K(u), where u ≥ 0 is a distance in units of σ.

    Subclass it and define `profile`, or `log_profile` if the tail would underflow. A constant
    factor does not matter, since the normalizing constant is computed from the profile.
    The arguments of `__init__`, or a dataclass's fields, are the kernel's parameters.

    Args:
        norm: 1, 2 or inf. Every subclass accepts this keyword argument, without declaring it.

    >>> class Cone(Kernel):
    ...     support = 1.0
    ...
    ...     def profile(self, u):
    ...         return 1 - u
    >>> Cone()([0.0, 2.0])
    [0.0, -inf]
    >>> Cone(norm=1)
    Cone(norm=1)
    """

    support: float = inf
    """K is 0 beyond this distance, and the profile is never evaluated there."""

    norm: float = 2
    """The norm of the distance u = ‖z‖: 1 for Σ|z|, 2 for √Σz², or ∞ for max|z|."""

    _unrestricted_profile: Callable[[float], float]
    _unrestricted_log_profile: Callable[[float], float]

    if TYPE_CHECKING:

        def __init__(self, *, norm: float = 2) -> None: ...

    def __call__(self, distances: Sequence[float]) -> list[float]:
        """Return log K(u) for each distance: -∞ outside the support."""
        if not hasattr(distances, "__iter__"):
            raise TypeError(
                f"A kernel takes a list of distances; got {distances!r}. For K(u), call profile(u)."
            )
        return self._compute_log_values(distances)

    def _compute_log_values(self, distances: Sequence[float]) -> list[float]:
        support, log_profile = min(self.support, MAX_DISTANCE), self._unrestricted_log_profile
        return [log_profile(u) if u <= support else -inf for u in distances]

    def profile(self, u: float) -> float:
        """Return the kernel's value.

        Args:
            u: A distance in units of σ. An override receives only those from 0 to `support`.

        Returns:
            K(u), which must be finite and non-negative. It is 0 outside the support.
        """
        return exp(self.log_profile(u))

    def log_profile(self, u: float) -> float:
        """Return the logarithm of the kernel's value.

        Args:
            u: A distance in units of σ. An override receives only those from 0 to `support`.

        Returns:
            log K(u), or -∞ where K is 0.
        """
        try:
            value = self._unrestricted_profile(u)
        except OverflowError:  # as in 1 / cosh(u), far out in the tail
            return -inf
        if not -ROUNDING_TOLERANCE <= value < inf:
            raise ValueError(f"profile({u:g}) must be finite and non-negative; got {value}")
        return log(value) if value > 0 else -inf

    def log_volume(self, d: int) -> float:
        """Return log ∫ K(‖x‖) dx. Dividing K by this volume makes it a density.

        K is constant on each sphere of the norm. If the unit ball has volume B, the shell at radius
        u has volume d · B · u^(d-1) du. B is 2^d / d! in norm 1, π^(d/2) / Γ(d/2 + 1) in norm 2,
        and 2^d in norm ∞.

        Args:
            d: The number of dimensions.

        Returns:
            The logarithm of the volume under the kernel, with σ = 1.
        """
        if d == 0:  # every coordinate is missing, so the space is a single point
            return self.log_profile(0.0)
        log_shell_factors = {  # log(d · B)
            1: d * log(2) - lgamma(d),
            2: log(2) + d / 2 * log(pi) - lgamma(d / 2),
            inf: d * log(2) + log(d),
        }
        return log_shell_factors[self.norm] + self.log_moment(d)

    def log_moment(self, d: int) -> float:
        """Return the radial integral in the volume. Override it if it has a closed form.

        Args:
            d: The number of dimensions.

        Returns:
            log ∫ K(u) u^(d-1) du, from 0 to the support.
        """
        cache: dict[object, float] = vars(self).setdefault("_log_moments", {})
        key = d, *compute_fingerprint(self)  # a kernel's parameters may change
        if key not in cache:
            cache[key] = integrate_log_moment(self, self.support, d)
        return cache[key]

    def deviation(self) -> float:
        """Return the kernel's standard deviation in one dimension.

        Returns:
            √(∫ u² K du / ∫ K du).
        """
        try:
            return exp((self.log_moment(3) - self.log_moment(1)) / 2)
        except ValueError as error:
            raise ValueError(f"{self!r} has no finite variance. Give σ as a number.") from error

    def __reduce__(self) -> tuple[object, ...]:
        # Copy through the constructor: a dataclass with slots has only its fields as state.
        args, kwargs = vars(self)["_arguments"]
        return partial(type(self), norm=self.norm, **kwargs), args, self.__getstate__()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(format_arguments(self, repr))})"


def get_kernel_parameters(kernel: Kernel) -> dict[str, Any]:
    """Return `norm` and each constructor parameter: the attribute of that name, or its argument."""
    args, kwargs = vars(kernel)["_arguments"]
    constructor = signature(kernel.__init__)  # type: ignore[misc]
    arguments = constructor.bind_partial(*args, **kwargs).arguments
    return {
        name: getattr(kernel, name, arguments.get(name, parameter.default))
        for name, parameter in constructor.parameters.items()
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    } | {"norm": kernel.norm}


def format_arguments(kernel: Kernel, format_value: Callable[[object], str]) -> list[str]:
    """Return NAME=VALUE for each parameter of `kernel`, except the default norm."""
    return [
        f"{name}={format_value(value)}"
        for name, value in get_kernel_parameters(kernel).items()
        if name != "norm" or value != 2
    ]


def compute_fingerprint(kernel: Kernel) -> list[float]:
    """Return log K at 17 distances, which is enough to distinguish two kernels."""
    return kernel([min(kernel.support, 8) * step / 16 for step in range(17)])
