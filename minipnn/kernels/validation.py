"""The checks that a user-defined kernel must pass when it is looked up."""

from copy import copy
from math import inf, log

from minipnn.kernels.base import Kernel, compute_fingerprint, validate_norm
from minipnn.kernels.builtin import BUILT_IN

PROBE_DISTANCES = [0.0] + [2 ** (k / 4) for k in range(-80, 81)]  # from 10⁻⁶ to 10⁶
TAIL_PROBE_COUNT = 8  # the last probes, at which an infinite tail must have decayed
MAX_LOG_VALUE = 300  # sums of larger kernel values could overflow
TRIAL_SUPPORT = 1e-3  # so short that any formula for a compact kernel is still valid there
SUPPORT_HINT = " If it should end somewhere, say where, as in support = 1.0."


def validate_kernel(kernel: Kernel) -> Kernel:
    """Return the kernel, or raise an error that says what is wrong with it."""
    if any(base in BUILT_IN.values() for base in type(kernel).__bases__):
        raise TypeError("Subclass Kernel itself: a built-in's constants fit only its own profile.")
    try:
        check_profile(kernel)
    except (Exception, SystemExit) as error:  # a plugin may raise anything
        cause = f"it calls sys.exit({error})" if isinstance(error, SystemExit) else error
        hint = SUPPORT_HINT if is_caused_by_support(kernel, error) else ""
        raise ValueError(f"The kernel {kernel!r} is invalid: {cause}.{hint}") from error
    validate_norm(kernel.norm)  # it may have been assigned
    return kernel


def is_caused_by_support(kernel: Kernel, error: BaseException) -> bool:
    """Return whether `error` is an invalid value, which a finite support would have prevented."""
    try:
        truncated_kernel = copy(kernel)
        vars(truncated_kernel)["support"] = TRIAL_SUPPORT
        check_profile(truncated_kernel)
    except Exception, SystemExit:
        return False
    return kernel.support == inf and isinstance(error, ValueError | TypeError)


def check_profile(kernel: Kernel) -> None:
    """Raise an error unless the profile is finite, positive somewhere, and decays."""
    kernel_class = type(kernel)
    if kernel_class.profile is Kernel.profile and kernel_class.log_profile is Kernel.log_profile:
        raise TypeError("it defines neither profile nor log_profile")
    if kernel_class.log_volume is not Kernel.log_volume and kernel.norm != 2:
        raise TypeError("its own log_volume holds only for norm 2. Override log_moment instead")
    if not isinstance(kernel.support, int | float) or not kernel.support > 0:
        raise ValueError(f"its support must be above 0; got {kernel.support!r}")
    log_values = compute_fingerprint(kernel) + kernel(PROBE_DISTANCES)
    if not sum(log_values) < inf:
        raise ValueError("its log_profile returns NaN or +inf")
    if max(log_values) == -inf:
        raise ValueError("it is 0 at every distance that was tested")
    if max(log_values) > MAX_LOG_VALUE:
        raise ValueError("its values are too large to sum. Remove any constant factor")
    if max(log_values[-TAIL_PROBE_COUNT:]) > max(log_values) - log(2):
        raise ValueError("it grows without bound or never decays, so far rows outweigh near ones")
