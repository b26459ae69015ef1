"""Each printed number follows from the printed numbers above it."""

from math import inf
from random import Random

import pytest

from minipnn import GRNN, PNN, Blend, Kernel, NaiveBayes
from tests.explanations.calculator import (
    check_blend_text,
    check_grnn_text,
    check_naive_bayes_text,
    check_pnn_text,
)

KERNELS = ["gaussian", "laplacian", "uniform", "triangular", "epanechnikov"]
NORMS = ["1", "2", "inf"]
COLORS = ["red", "green", "blue"]
PRIORS = ["empirical", "equal", {"a": 0, "b": 1, "c": 2}]
LOSSES = [None, {"a": 7, "c": 0.3}]
CHECKS = {PNN: check_pnn_text, NaiveBayes: check_naive_bayes_text, Blend: check_blend_text}


class Cauchy(Kernel):
    """Its integral is infinite in two or more dimensions."""

    def profile(self, u):
        return 1 / (1 + u * u)


def sample_row(random, class_index):
    """Return a normal, an offset, a skewed, a categorical, a binary and a constant feature."""
    row = [
        round(random.gauss(class_index, 1), 2),
        round(random.gauss(1e5 + class_index, 2), 1),
        round(random.lognormvariate(class_index, 2), 2),
        random.choice(COLORS[class_index:]),
        float(random.random() < 0.2 + 0.3 * class_index),
        7.0,
    ]
    return [None if random.random() < 0.1 else value for value in row]


def sample_table(random):
    class_indices = [index % 3 for index in range(random.choice([7, 45]))]
    X = [sample_row(random, index) for index in class_indices]
    return X, ["abc"[index] for index in class_indices]


def sample_queries(random, X):
    """Return a training row, new rows, a distant row, an unseen category and an empty row."""
    _, offset, skewed, color, *rest = sample_row(random, 1)
    return [
        X[0],
        *(sample_row(random, index) for index in range(3)),
        [90.5, offset, skewed, color, *rest],
        [0.5, offset, skewed, "unseen", *rest],
        [None] * 6,
    ]


def sample_network_params(random, seed):
    sigma = random.choice(["auto", "auto", "shared", 0.05, 3, [0.7, inf, 2, 1, 4, 1]])
    kernel = f"{KERNELS[seed % len(KERNELS)]}:norm={NORMS[seed % len(NORMS)]}"
    return {"kernel": kernel, "sigma": sigma, "standardize": random.random() < 0.8}


def sample_decision_params(random):
    return {"priors": random.choice(PRIORS), "losses": random.choice(LOSSES)}


@pytest.mark.parametrize("seed", range(45))
def test_pnn_explain_prints_reproducible_arithmetic(seed):
    random = Random(seed)
    X, y = sample_table(random)
    params = sample_network_params(random, seed) | sample_decision_params(random)
    neurons = random.choice([None, None, 6])
    model = PNN(**params, neurons=neurons).fit(X, y)
    for row in sample_queries(random, X):
        check_pnn_text(str(model.explain(row)))


def test_pnn_explain_prints_reproducible_arithmetic_without_finite_integral():
    random = Random(0)
    X, y = sample_table(random)
    text = str(PNN(Cauchy(), 0.5).fit(X, y).explain([0.5, 1e5, 2, "red", 0, 7]))
    assert "no finite integral" in text
    check_pnn_text(text)


@pytest.mark.parametrize("seed", range(15))
def test_grnn_explain_prints_reproducible_arithmetic(seed):
    random = Random(seed)
    X, labels = sample_table(random)
    y = [round(random.uniform(1, 5) + 3 * "abc".index(label), 2) for label in labels]
    model = GRNN(**sample_network_params(random, seed)).fit(X, y)
    for row in sample_queries(random, X):
        check_grnn_text(str(model.explain(row)))


@pytest.mark.parametrize("seed", range(15))
def test_naive_bayes_explain_prints_reproducible_arithmetic(seed):
    random = Random(seed)
    X, y = sample_table(random)
    model = NaiveBayes(smoothing=seed % 2, **sample_decision_params(random)).fit(X, y)
    for row in sample_queries(random, X):
        check_naive_bayes_text(str(model.explain(row)))


@pytest.mark.parametrize("seed", range(10))
def test_blend_explain_prints_reproducible_arithmetic(seed):
    random = Random(seed)
    X, y = sample_table(random)
    pnn = PNN(**sample_network_params(random, seed), **sample_decision_params(random))
    model = Blend(pnn).fit(X, y)
    for row in sample_queries(random, X):
        check_blend_text(str(model.explain(row)))


@pytest.mark.parametrize("losses", [None, {"b": 30}])
@pytest.mark.parametrize("model_type", CHECKS)
def test_explain_prints_enough_digits_to_show_the_winner_near_a_boundary(model_type, losses):
    model = Blend(PNN(losses=losses)) if model_type is Blend else model_type(losses=losses)
    model.fit([[0], [1], [2.5], [3], [5], [6]], list("aaabbb"))
    lower, upper = -1.0, 6.0
    assert model.predict([[lower], [upper]]) == ["a", "b"]
    for _ in range(30):  # bisection, to within 10⁻⁸ of the boundary
        middle = round((lower + upper) / 2, 9)
        lower, upper = (middle, upper) if model.predict([[middle]]) == ["a"] else (lower, middle)
        CHECKS[model_type](str(model.explain([middle])))


@pytest.mark.parametrize("model", [PNN(sigma=1), NaiveBayes()], ids=repr)
def test_explain_reports_an_exact_tie(model):
    text = str(model.fit([[0], [1], [3], [4]], list("aabb")).explain([2]))
    assert "A tie" in text
    CHECKS[type(model)](text)


def test_pnn_explain_reports_that_only_an_excluded_class_is_within_the_support():
    model = PNN("uniform", 1, standardize=False, priors={"a": 0, "b": 1, "c": 3})
    text = str(model.fit([[0], [5], [9]], list("abc")).explain([0.5]))
    assert "Every product is 0" in text
    check_pnn_text(text)


@pytest.mark.parametrize("row_name", ["d feature 1", "u", "K(u)", "share", "a"])
def test_check_pnn_text_rejects_an_altered_number(row_name):
    text = str(PNN(sigma=1).fit([[0], [1], [3], [4]], list("aabb")).explain([1.7]))
    line = next(line for line in text.split("\n") if line.startswith(f"  {row_name}  "))
    with pytest.raises(AssertionError):
        check_pnn_text(text.replace(line, line[: line.rindex(".")] + ".999" + "%" * ("%" in line)))
