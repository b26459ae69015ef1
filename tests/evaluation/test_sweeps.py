from random import Random

import pytest

from minipnn import GRNN, PNN, Kernel, cross_validate, sweep


def make_imbalanced_table():
    """Return 400 rows, of which one in ten is True. Only the first feature is informative."""
    random, y = Random(0), [index % 10 == 0 for index in range(400)]
    return [[random.gauss(label), *(random.gauss() for _ in range(5))] for label in y], y


def test_sweep_distinguishes_kernels_by_parameters(iris):
    class Student(Kernel):
        def __init__(self, nu):
            self.nu = nu

        def profile(self, u):
            return (1 + u * u / self.nu) ** (-(self.nu + 1) / 2)

    cells = sweep(PNN(), *iris, [Student(1), Student(30), "Gaussian"], [1])
    assert [cell.kernel for cell in cells] == ["Student(nu=1)", "Student(nu=30)", "gaussian"]


@pytest.mark.parametrize("params", [{"priors": "equal"}, {"losses": {True: 9}}])
def test_sweep_ranks_by_expected_cost_instead_of_accuracy(params):
    narrow, wide = cells = sweep(PNN(**params), *make_imbalanced_table(), ["gaussian"], [0.05, 1.2])
    assert narrow.scores.accuracy > wide.scores.accuracy
    assert cells.best == ("gaussian", 1.2)
    assert cells.best in cells.within_noise


@pytest.mark.parametrize("max_rows", [None, 100])
@pytest.mark.parametrize(
    ("priors", "expected_priors"),
    [("empirical", (0.9, 0.1)), ("equal", (0.5, 0.5)), ({False: 1, True: 3}, (0.25, 0.75))],
)
def test_sweep_cost_weights_each_error_rate_by_prior_and_loss(priors, expected_priors, max_rows):
    model = PNN(priors=priors, losses={True: 2})
    cells = sweep(model, *make_imbalanced_table(), ["gaussian"], [0.5], max_rows=max_rows)
    (false_prior, true_prior), scores = expected_priors, cells[0].scores
    expected = false_prior * (1 - scores.recall[0]) + 2 * true_prior * (1 - scores.recall[1])
    assert scores.cost == pytest.approx(expected)
    assert cells.baseline.cost == pytest.approx(2 * true_prior)
    assert f"cost {expected:.3f}" in " ".join(repr(cells).split())


def test_sweep_shows_baseline_and_auto_outside_the_grid(iris):
    cells = sweep(PNN("laplacian"), *iris, ["uniform"], [99])
    assert cells.auto == ("laplacian", "auto", cross_validate(PNN("laplacian"), *iris))
    assert cells.within_noise == [cells.best] == [("uniform", 99)]
    text = " ".join(repr(cells).split())
    assert f"accuracy weighted F1 laplacian at σ = auto {cells.auto.scores.accuracy:.1%}" in text
    assert "majority class 33.3% 0.167" in text
    assert "cost" not in text


def test_sweep_ranks_a_grnn_by_squared_error(iris):
    X, y = [row[:3] for row in iris[0]], [row[3] for row in iris[0]]
    cells = sweep(GRNN(), X, y, ["uniform"], [99, 0.001])
    assert cells[1].scores == cross_validate(GRNN("uniform", 0.001), X, y)
    assert cells.within_noise == [cells.best] == [("uniform", 0.001)]
    assert cells[0].scores.unreached == 0 < cells[1].scores.unreached
    assert "the mean 0.000" in " ".join(repr(cells).split())


def test_sweep_does_not_correct_for_folds_on_a_fixed_test_set():
    X, y = [[0]] * 10 + [[9]] * 9, ["a"] * 10 + ["b"] * 9
    options = {"groups": range(19), "test_rows": range(13, 19)}  # p = 2 / 2⁶
    cells = sweep(PNN(), X, y, ["uniform"], [0.1, 99], **options)
    assert (cells.split, cells.within_noise) == ("a fixed test set", [("uniform", 0.1)])


def test_sweep_distinguishes_kernels_by_norm(iris):
    kernels = ["uniform", "uniform:norm=1", "uniform:norm=inf"]
    cells = sweep(PNN(), *iris, kernels, ["shared"], folds=2)
    assert [cell.kernel for cell in cells] == list(cells.tuned_sigma) == kernels


def test_sweep_rejects_an_empty_grid(iris):
    with pytest.raises(ValueError, match="kernels and sigmas must not be empty"):
        sweep(PNN(), *iris, sigmas=[])
