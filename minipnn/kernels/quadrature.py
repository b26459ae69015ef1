"""Numerical integration, for a kernel whose volume has no closed form."""

from collections.abc import Callable
from math import exp, fsum, inf, log

MAX_RADIUS = 1e15  # where the integral over an infinite support is truncated
STEP = 1 / 256  # in t; narrower than the integrand's peak up to 10,000 dimensions
TAIL_TOLERANCE = 1e-6  # with a larger fraction of the integral near MAX_RADIUS, it diverges


def integrate_log_moment(
    kernel: Callable[[list[float]], list[float]], support: float, d: int
) -> float:
    """Return log ∫ K(u) u^(d-1) du by the rectangle rule. `kernel` maps distances to log K.

    The nodes are equally spaced in t, where u = radius / (1 + e⁻ᵗ). That concentrates them at both
    ends and spaces them geometrically in between, so a kernel of any width is resolved.
    """
    radius = min(support, MAX_RADIUS)
    nodes = [index * STEP for index in range(round(-64 / STEP), round(32 / STEP))]
    distances = [radius / (1 + exp(-t)) for t in nodes]
    log_terms = [  # du = u / (1 + eᵗ) dt
        log_k + d * log(u) + log(STEP / (1 + exp(t)))
        for t, u, log_k in zip(nodes, distances, kernel(distances))
    ]
    shift = max(log_terms)  # the terms are scaled to at most 1, so that they cannot overflow
    terms = [exp(log_term - shift) for log_term in log_terms]
    tail = fsum(term for term, u in zip(terms, distances) if u > radius / 2)
    if shift == -inf or (support > MAX_RADIUS and tail > TAIL_TOLERANCE * fsum(terms)):
        raise ValueError(
            f"The kernel {kernel!r} has no finite integral in {d} dimension(s), "
            "so it can classify but gives no density."
        )
    return shift + log(fsum(terms))
