"""One solution to the lab. Write your own in exercise.py before you read on."""

from collections import Counter
from math import dist, exp, log, pi, sqrt
from statistics import fmean, pstdev, variance

# Part one: naive Bayes on one feature


def bell_curve(x, mean, variance):
    """Return the normal density at x, for this mean and variance."""
    stdev = sqrt(variance)
    z = (x - mean) / stdev
    return exp(-z * z / 2) / (stdev * sqrt(2 * pi))


def bayes_rule(likelihoods, priors):
    """Return {class: posterior}, from {class: likelihood} and {class: prior}."""
    joint = {c: likelihoods[c] * priors[c] for c in priors}
    evidence = sum(joint.values())
    return {c: joint[c] / evidence for c in joint}


def naive_bayes(x, values, labels):
    """Return {class: posterior} for the number x. labels[i] is the class of values[i]."""
    likelihoods, priors = {}, {}
    for c in sorted(set(labels)):
        class_values = [value for value, label in zip(values, labels) if label == c]
        likelihoods[c] = bell_curve(x, fmean(class_values), variance(class_values))
        priors[c] = len(class_values) / len(values)
    return bayes_rule(likelihoods, priors)


# Part two: a probabilistic neural network


def log_kernel(u):
    """Return log K(u) for the Gaussian kernel, with K(0) = 1."""
    return -u * u / 2


def log_sum_exp(logs):
    """Return the logarithm of a sum, from the list of the logarithms of its terms."""
    max_log = max(logs)
    return max_log + log(sum(exp(a - max_log) for a in logs))


def input_layer(rows, training):
    """Return each row standardised by the column statistics of the training rows."""
    column_stats = [(fmean(column), pstdev(column)) for column in zip(*training)]
    return [[(x - mean) / stdev for x, (mean, stdev) in zip(row, column_stats)] for row in rows]


def pattern_layer(point, patterns, sigma):
    """Return a list of activations: log K(u) for each pattern, in order."""
    return [log_kernel(dist(point, pattern) / sigma) for pattern in patterns]


def summation_layer(activations, labels):
    """Return {class: log of its patterns' mean K}. labels[i] is the class of activations[i]."""
    log_means = {}
    for c in sorted(set(labels)):
        class_activations = [a for a, label in zip(activations, labels) if label == c]
        log_means[c] = log_sum_exp(class_activations) - log(len(class_activations))
    return log_means


def output_layer(log_means, priors):
    """Return the most probable class, from {class: log of the mean K} and {class: prior}."""
    return max(log_means, key=lambda c: log_means[c] + log(priors[c]))


def classify(point, patterns, labels, sigma):
    """Return the predicted class of a standardised point."""
    priors = {c: count / len(labels) for c, count in Counter(labels).items()}
    activations = pattern_layer(point, patterns, sigma)
    return output_layer(summation_layer(activations, labels), priors)


def leave_one_out(patterns, labels, sigma):
    """Return the fraction of the patterns that the other patterns classify correctly."""
    correct_count = 0
    for i, pattern in enumerate(patterns):
        other_patterns = patterns[:i] + patterns[i + 1 :]
        other_labels = labels[:i] + labels[i + 1 :]
        correct_count += classify(pattern, other_patterns, other_labels, sigma) == labels[i]
    return correct_count / len(patterns)
