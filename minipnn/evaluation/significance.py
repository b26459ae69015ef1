"""Paired tests of whether two models that predicted the same rows differ in mean loss."""

from math import comb, dist, fsum, inf, sqrt, sumprod

from minipnn.evaluation.accuracy_interval import ScoredRows, sum_by_group
from minipnn.evaluation.distributions import compute_beta_cdf, compute_t_p_value

SIGNIFICANCE_LEVEL = 0.05
# In cross-validation, two rows each train the model that predicts the other, so their losses are
# correlated. For mutual nearest neighbors, the worst case measured, that doubles the variance.
PAIRED_VARIANCE_INFLATION = 2
MIN_GROUP_COUNT = 3  # two groups only predict each other, which is a single observation


def rank_models[Name](
    rows: ScoredRows, names: list[Name], losses: list[list[float]], variance_inflation: float
) -> tuple[Name, list[Name]]:
    """Return the name with the lowest mean loss, and the names not significantly worse than it.

    `losses` has a list for each of `names`, with a value for each of `rows`. The best model is
    selected after the fact, so any pair could have been tested: Bonferroni's correction multiplies
    each p-value by the number of pairs.
    """
    weights = [row.weight for row in rows.values()]
    best_losses = min(losses, key=lambda model_losses: sumprod(weights, model_losses))
    return names[losses.index(best_losses)], [
        name
        for name, model_losses in zip(names, losses)
        if model_losses == best_losses
        or compute_p_value(rows, model_losses, best_losses, variance_inflation)
        > SIGNIFICANCE_LEVEL / comb(len(names), 2)
    ]


def compute_p_value(
    rows: ScoredRows, losses_a: list[float], losses_b: list[float], variance_inflation: float
) -> float:
    """Return the two-sided p-value for the hypothesis that A and B have the same expected loss.

    If the rows on which they differ are independent and count equally, this is McNemar's exact
    test. Otherwise it is the paired t-test on the groups' totals. In both, the effective sample
    size is the actual one divided by `variance_inflation`.
    """
    differences = [a - b for a, b in zip(losses_a, losses_b)]
    row_differences = [row.weight * d for row, d in zip(rows.values(), differences)]
    discordant_groups = [row.group for row, d in zip(rows.values(), differences) if d]
    discordant_count = len(discordant_groups)
    magnitudes = set(map(abs, row_differences)) - {0}
    if len(magnitudes) == 1 and len(set(discordant_groups)) == discordant_count:
        a_count = sum(d > 0 for d in differences)
        fewer, more = sorted([a_count, discordant_count - a_count])
        # P(at least `more` heads in `more + fewer` tosses) = I(1/2; more, fewer + 1)
        return 2 * compute_beta_cdf(0.5, more / variance_inflation, fewer / variance_inflation + 1)

    group_differences = sum_by_group(rows, differences)
    if len(group_differences) < MIN_GROUP_COUNT:
        return 1.0
    # A few groups can agree by chance, so the error for independent rows is a lower bound.
    error = max(map(estimate_sum_error, [group_differences, row_differences]))
    t = fsum(row_differences) / error / sqrt(variance_inflation) if error else inf
    return compute_t_p_value(t, len(group_differences) - 1)


def estimate_sum_error(values: list[float]) -> float:
    """Return the standard error of the sum of n independent `values`: √n · standard deviation."""
    n = len(values)
    return dist(values, [fsum(values) / n] * n) * sqrt(n / (n - 1))
