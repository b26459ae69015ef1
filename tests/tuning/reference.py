"""Brute-force leave-one-out with a Gaussian kernel, independent of the package. `i` is held out."""

from math import exp
from statistics import fmean, pstdev


def compute_squared_difference(a, b):
    """A missing value contributes nothing, and two different categories are √2 apart."""
    if a is None:
        return 0
    return 2 * (a != b) if isinstance(a, str) else (a - b) ** 2


def compute_activations(X, sigma, i):
    squared_distances = [
        sum(compute_squared_difference(a, b) / s**2 for a, b, s in zip(X[i], row, sigma))
        for row in X
    ]
    return [0 if k == i else exp(-square / 2) for k, square in enumerate(squared_distances)]


def compute_posterior(X, y, sigma, i):
    activations = compute_activations(X, sigma, i)
    return [
        sum(activation for activation, label in zip(activations, y) if label == c)
        / sum(activations)
        for c in sorted(set(y))
    ]


def compute_brier_score(X, y, sigma, i):
    posterior = compute_posterior(X, y, sigma, i)
    return sum((p - (c == y[i])) ** 2 for c, p in zip(sorted(set(y)), posterior))


def compute_squared_error(X, y, sigma, i):
    prediction = fmean(y, compute_activations(X, sigma, i))
    return ((prediction - y[i]) / pstdev(y)) ** 2
