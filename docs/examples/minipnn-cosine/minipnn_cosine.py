"""A cosine kernel for minipnn."""

from math import cos, pi

from minipnn import Kernel


class Cosine(Kernel):
    """K(u) = cos(πu/2), out to u = 1."""

    support = 1.0

    def profile(self, u: float) -> float:
        return cos(pi * u / 2)
