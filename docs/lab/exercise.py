"""The lab: write a naive Bayes classifier, and then a PNN.

The lab's page has the formula for each step. Replace one `raise`
at a time, and after each press Check, or run check.py. Import what
you like from `math` and `statistics`. A step may call earlier ones.
"""

from collections import Counter

# Part one: naive Bayes on one feature


def bell_curve(x, mean, variance):
    """Return the normal density at x, for this mean and variance."""
    raise NotImplementedError  # step 1


def bayes_rule(likelihoods, priors):
    """Return {class: posterior}, from {class: likelihood} and {class: prior}."""
    raise NotImplementedError  # step 2


def naive_bayes(x, values, labels):
    """Return {class: posterior} for the number x. labels[i] is the class of values[i]."""
    raise NotImplementedError  # step 3


# Part two: a probabilistic neural network


def log_kernel(u):
    """Return log K(u) for the Gaussian kernel, with K(0) = 1."""
    raise NotImplementedError  # step 4


def log_sum_exp(logs):
    """Return the logarithm of a sum, from the list of the logarithms of its terms."""
    raise NotImplementedError  # step 5


def input_layer(rows, training):
    """Return each row standardised by the column statistics of the training rows."""
    raise NotImplementedError  # step 6


def pattern_layer(point, patterns, sigma):
    """Return a list of activations: log K(u) for each pattern, in order."""
    raise NotImplementedError  # step 7


def summation_layer(activations, labels):
    """Return {class: log of its patterns' mean K}. labels[i] is the class of activations[i]."""
    raise NotImplementedError  # step 8


def output_layer(log_means, priors):
    """Return the most probable class, from {class: log of the mean K} and {class: prior}."""
    raise NotImplementedError  # step 9


def classify(point, patterns, labels, sigma):
    """Return the predicted class of a standardised point. This function is provided."""
    priors = {c: count / len(labels) for c, count in Counter(labels).items()}
    activations = pattern_layer(point, patterns, sigma)
    return output_layer(summation_layer(activations, labels), priors)


def leave_one_out(patterns, labels, sigma):
    """Return the fraction of the patterns that the other patterns classify correctly."""
    raise NotImplementedError  # step 10
