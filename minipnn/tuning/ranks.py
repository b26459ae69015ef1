"""The rank (quantile) transform, for a column so skewed that no single σ suits all of it."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from math import sqrt, sumprod

from minipnn.core.inputs import Encoder
from minipnn.core.normal import mean, variance
from minipnn.core.types import Pattern

MIN_VALUE_COUNT = 20  # the shape of a smaller sample is mostly noise
MAX_CORRELATION = 0.95  # a column that correlates this well with its normal scores stays linear
MIN_KURTOSIS = 4.0  # so does one with lighter tails than this; the normal distribution has 3
KNOT_Z_SCORES = [k / 4 for k in range(-8, 9)]  # from -2 to 2; outliers lie beyond


class RankEncoder(Encoder):
    """One neuron that outputs a value's normal score: the z-score of its quantile.

    It interpolates linearly between the knots, and extrapolates beyond them. So a value far
    outside the training range is still encoded far from every pattern.

    >>> RankEncoder(knots=[1, 10, 1000], scores=[-1, 0, 1])(505)
    (0.5,)
    """

    def __init__(self, knots: Sequence[float], scores: Sequence[float]) -> None:
        self.knots, self.scores = tuple(knots), tuple(scores)
        super().__init__(center=(0.0,))

    def __call__(self, value: float) -> Pattern:
        k = bisect_left(self.knots, value, 1, len(self.knots) - 1)
        fraction = (value - self.knots[k - 1]) / (self.knots[k] - self.knots[k - 1])
        return (self.scores[k - 1] + fraction * (self.scores[k] - self.scores[k - 1]),)

    def get_unit(self, value: float) -> float:
        """Return the size of one unit of the score, in the data's units, at `value`."""
        k = bisect_left(self.knots, value, 1, len(self.knots) - 1)
        return (self.knots[k] - self.knots[k - 1]) / (self.scores[k] - self.scores[k - 1])


def fit_rank_encoder(values: list[float], standardize: bool) -> RankEncoder | None:
    """Return a rank transform if `values` are heavy-tailed and far from normal, or else None."""
    if len(values) < MIN_VALUE_COUNT or not (std := sqrt(variance(values, ddof=0))):
        return None
    mu = mean(values)
    z_scores = [(x - mu) / std for x in values]
    kurtosis = mean([z**4 for z in z_scores])
    if kurtosis <= MIN_KURTOSIS:
        return None
    encoder = fit_normal_scores(sorted(values))
    scores = [encoder(x)[0] for x in values]
    score_mean, score_std = mean(scores), sqrt(variance(scores, ddof=0))
    correlation = sumprod(z_scores, scores) / len(z_scores) / score_std
    if correlation >= MAX_CORRELATION:
        return None
    scale = (1 if standardize else std) / score_std
    knot_scores = [(score - score_mean) * scale for score in encoder.scores]
    return RankEncoder(extend_range(encoder.knots), extend_range(knot_scores))


def extend_range(xs: Sequence[float]) -> list[float]:
    """Return the sorted `xs` with one more value at each end, a full range further out.

    The encoder then extrapolates at its mean slope. At its last slope, a value just beyond a dense
    end of the data would be encoded far from every training row.
    """
    span = xs[-1] - xs[0]
    return [xs[0] - span, *xs, xs[-1] + span]


def fit_normal_scores(sorted_values: list[float]) -> RankEncoder:
    """Return an encoder with knots at a few quantiles and both extremes, scored by midrank."""
    from statistics import NormalDist  # slow to import, and often not needed

    normal, n = NormalDist(), len(sorted_values)
    quantiles = [sorted_values[int(n * normal.cdf(z))] for z in KNOT_Z_SCORES]
    knots = sorted({sorted_values[0], sorted_values[-1], *quantiles})
    midranks = [(bisect_left(sorted_values, x) + bisect_right(sorted_values, x)) / 2 for x in knots]
    return RankEncoder(knots, [normal.inv_cdf(rank / n) for rank in midranks])
