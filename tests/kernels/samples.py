"""User-defined kernels."""

from math import inf

from minipnn import Kernel


def make_kernel(profile, support=inf, norm=2):
    """Return an instance of a new `Kernel` subclass, where K(u) = profile(u)."""
    namespace = {"profile": lambda _, u: profile(u), "support": support}
    return type("Custom", (Kernel,), namespace)(norm=norm)
