"""Cross-validation of a PNN or a GRNN over a grid of kernels and σ."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from operator import mul
from typing import Any, NamedTuple

from minipnn.core.bayes import compute_priors
from minipnn.data import checks
from minipnn.evaluation import display
from minipnn.evaluation.accuracy_interval import ScoredRows
from minipnn.evaluation.folds import CrossValidator, Progress
from minipnn.evaluation.scores import Predictions, compute_weighted_mean
from minipnn.formatting import format_value
from minipnn.kernels import BUILT_IN, Kernel, format_kernel_name
from minipnn.models import GRNN, PNN

SIGMAS = (0.05, 0.5, 0.8, 1.0, 1.2)  # the default grid, from the PNN article


class Cell(NamedTuple):
    """One kernel and σ in a sweep, with their scores.

    Attributes:
        kernel: The kernel's name, with any parameters.
        sigma: σ as it was passed: a number, "shared" or "auto".
        scores: The model's `Scores` or `RegressionScores` with these parameters.
    """

    kernel: str
    sigma: float | str
    scores: Any

    @property
    def split(self) -> str:
        """How the rows were held out."""
        return str(self.scores.split)

    def __repr__(self) -> str:
        return repr(Sweep([self]))


class Sweep(list[Cell]):
    """A list of cells, which displays as a grid of kernels and σ.

    Attributes:
        tuned_sigma: For each kernel, the σ that "shared" selected: the median over the folds.
        best: The kernel and σ of the cell with the lowest expected cost or squared error.
        within_noise: The kernel and σ of each cell that a paired test cannot distinguish from
            `best`, and `best`.
        auto: For reference, the cell of the model's own kernel with `sigma="auto"`.
        baseline: The scores of always predicting the majority class, or the mean.
    """

    best: tuple[str, float | str]
    auto: Cell | None = None
    baseline: Any = None

    def __init__(self, cells: Iterable[Cell] = ()) -> None:
        super().__init__(cells)
        self.tuned_sigma: dict[str, float] = {}
        self.within_noise: list[tuple[str, float | str]] = []

    @property
    def split(self) -> str:
        """How the rows were held out."""
        return self[0].split if self else ""

    def format_tables(self) -> list[str]:
        """Return the lines of the grid, then of the `auto` and `baseline` scores."""
        grid: dict[str, dict[str, Any]] = {}
        for kernel, sigma, scores in self:
            grid.setdefault(kernel, {})[format_value(sigma)] = scores
        lines = display.format_sweep_table(grid, self.tuned_sigma)
        if self.auto:
            scores_by_title = {f"{self.auto.kernel} at σ = auto": self.auto.scores}
            lines += [
                "",
                *display.format_score_table(
                    scores_by_title, self.baseline, display.format_sweep_cells
                ),
            ]
        return lines

    def __repr__(self) -> str:
        best = self.auto and " at σ = ".join(map(format_value, self.best))
        return display.join_with_footer(self.format_tables(), split=self.split, best=best)


def sweep(
    pnn: PNN | GRNN,
    X: object,
    y: object,
    kernels: Iterable[str | Kernel] = tuple(BUILT_IN),
    sigmas: Sequence[float | str] = SIGMAS,
    *,
    groups: object = None,
    folds: int = 5,
    seed: int = 0,
    jobs: int | None = 1,
    max_rows: int | None = None,
    progress: Progress | None = None,
    test_rows: Sequence[int] | None = None,
) -> Sweep:
    """Cross-validate a PNN or a GRNN with each kernel and each σ, all on the same folds.

    A PNN is ranked by its expected cost under its own priors and losses, which by default is the
    error rate. A GRNN is ranked by its mean squared error.

    Args:
        pnn: The PNN or GRNN, which supplies the other parameters. Each fold fits a clone.
        X: The rows.
        y: Their labels or regression targets.
        kernels: Names, as in "student:nu=3", or `Kernel` instances.
        sigmas: Numbers, or "shared" or "auto" to tune σ in each fold. To compare kernels, include
            one of those two: with many features, a compact kernel needs a large σ.
        groups: Each row's group, as for `cross_validate`.
        folds: The number of folds.
        seed: Shuffles the rows into folds.
        jobs: The number of processes, as for `cross_validate`.
        max_rows: Score only a sample of this many rows, as for `cross_validate`.
        progress: Called after each fit with the completed and the total fit counts.
        test_rows: Zero-based indices of one test set to use instead of folds.

    Returns:
        A cell for each combination: the first kernel at every σ, then the next.
    """
    if not isinstance(pnn, PNN | GRNN):
        raise TypeError(f"sweep requires a PNN or a GRNN; got {pnn!r}.")
    validator = CrossValidator(pnn, X, y, groups, folds, seed, max_rows, test_rows)
    return run_sweep(validator, pnn, kernels, sigmas, jobs, progress)


def run_sweep(
    validator: CrossValidator,
    model: PNN | GRNN,
    kernels: Iterable[str | Kernel],
    sigmas: Sequence[float | str],
    jobs: int | None,
    progress: Progress | None,
) -> Sweep:
    """Return the sweep of `kernels` × `sigmas` on the folds of `validator`."""
    kernels = checks.convert_to_list(kernels, "kernels")
    sigmas = checks.convert_to_list(sigmas, "sigmas")
    if not (kernels and sigmas):
        raise ValueError(f"kernels and sigmas must not be empty; got {kernels} and {sigmas}.")
    grid = [*product(kernels, sigmas), (model.kernel, "auto")]
    models = [model.clone().set_params(kernel=kernel, sigma=sigma) for kernel, sigma in grid]
    results = validator.run(models, jobs, progress)
    rows = validator.scored_rows
    error_costs = compute_error_costs(rows, model)

    def evaluate_predictions(predictions: Predictions) -> tuple[Any, list[float]]:
        scores, losses = validator.score(predictions), validator.compute_losses(predictions)
        if error_costs:
            losses = list(map(mul, losses, error_costs))
            scores.cost = compute_weighted_mean(losses, [row.weight for row in rows.values()])
        return scores, losses

    cells, cell_losses = Sweep(), []
    for (kernel, sigma), result in zip(grid, results):
        scores, losses = evaluate_predictions(result.predictions)
        cells.append(Cell(format_kernel_name(kernel), sigma, scores))
        cell_losses.append(losses)
        if sigma == "shared" and result.sigma:
            # min skips constant features, whose σ is infinite.
            cells.tuned_sigma[cells[-1].kernel] = min(result.sigma)
    cells.auto = cells.pop()
    cells.baseline, _ = evaluate_predictions(validator.predict_baseline())
    cells.best, cells.within_noise = validator.rank_models(
        [cell[:2] for cell in cells], cell_losses[:-1]
    )
    return cells


def compute_error_costs(rows: ScoredRows, model: PNN | GRNN) -> list[float] | None:
    """Return the cost of misclassifying each row: loss · prior / frequency, for its class.

    The result is None if `model` sets neither priors nor losses, so that every error costs 1.
    """
    if isinstance(model, GRNN) or (model.priors == "empirical" and not model.losses):
        return None
    counts: Any = Counter()
    for row in rows.values():
        counts[row.target] += row.weight
    prior_by_label = dict(zip(sorted(counts), compute_priors(counts, model.priors)))
    loss_by_label, total = model.losses or {}, counts.total()
    return [
        loss_by_label.get(label, 1) * prior_by_label[label] * total / counts[label]
        for label, _, _ in rows.values()
    ]
