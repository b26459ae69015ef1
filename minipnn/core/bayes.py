"""Bayes' rule, in logarithms.

A density can be as small as e⁻¹⁰⁰⁰, which a float rounds to 0. Its logarithm, -1000, is an
ordinary number. So every model here adds logarithms where the formula multiplies.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import exp, fsum, inf, log

from minipnn.core.types import Label, Priors

TIE_TOLERANCE = 1e-12  # log scores this close differ only by rounding


def safe_log(x: float) -> float:
    """Return log x, with log 0 = -∞ instead of an error."""
    return log(x) if x else -inf


def log_sum_exp(log_terms: Sequence[float]) -> float:
    """Return log Σ exp(a) as m + log Σ exp(a - m). With m = max a, the sum cannot underflow.

    >>> round(log_sum_exp([-1000.0, -1000.0]), 3)
    -999.307
    """
    maximum = max(log_terms)
    if maximum == -inf:
        return -inf
    return maximum + log(sum([exp(log_term - maximum) for log_term in log_terms]))


def group_indices_by_label(labels: Iterable[Label]) -> dict[Label, list[int]]:
    """Return the indices at which each label occurs.

    >>> group_indices_by_label("aba")
    {'a': [0, 2], 'b': [1]}
    """
    indices_by_label: dict[Label, list[int]] = {}
    for index, label in enumerate(labels):
        indices_by_label.setdefault(label, []).append(index)
    return indices_by_label


def compute_priors(labels: Iterable[Label], priors: Priors = "empirical") -> list[float]:
    """Return P(c) for each class, in sorted order. `labels` may also be a Counter of labels.

    >>> labels = ["a", "b", "b", "b"]
    >>> [compute_priors(labels, priors) for priors in ("empirical", "equal", {"a": 4, "b": 1})]
    [[0.25, 0.75], [0.5, 0.5], [0.8, 0.2]]
    """
    counts = Counter(labels)
    weights_by_rule = {"empirical": dict(counts), "equal": dict.fromkeys(counts, 1)}
    weights = weights_by_rule[priors] if isinstance(priors, str) else priors
    total = fsum(weights.values())
    return [weights[label] / total for label in sorted(counts)]


def log_joint(log_likelihoods: Sequence[float], priors: Sequence[float]) -> list[float]:
    """Return log p(x | c) + log P(c), for each class c."""
    return [log_p + safe_log(prior) for log_p, prior in zip(log_likelihoods, priors)]


def log_posterior(log_likelihoods: Sequence[float], priors: Sequence[float]) -> list[float]:
    """Return Bayes' rule, log P(c | x) = log p(x | c) + log P(c) - log p(x), for each class c.

    The evidence p(x) is the sum of p(x | c) P(c) over the classes.

    >>> [round(exp(log_p), 2) for log_p in log_posterior([log(0.2), log(0.6)], [0.5, 0.5])]
    [0.25, 0.75]
    """
    maximum = max([log_p for log_p, prior in zip(log_likelihoods, priors) if prior > 0])
    if maximum == -inf:  # x has likelihood 0 under every class, so the posterior is the prior
        return [safe_log(prior) for prior in priors]
    # Only likelihood ratios matter. Without the shift, adding -10²⁰ would round the prior away.
    log_joints = log_joint([log_p - maximum for log_p in log_likelihoods], priors)
    log_evidence = log_sum_exp(log_joints)
    return [log_p - log_evidence for log_p in log_joints]


def argmax(scores: Sequence[float]) -> int:
    """Return the index of the highest score, or of the first of several that are tied.

    >>> argmax([-2.0, -1.0, -1.0])
    1
    """
    threshold = max(scores) - TIE_TOLERANCE
    return [score >= threshold for score in scores].index(True)
