"""Cross-validation of one model, and comparison of several on the same folds."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from minipnn.blend import Blend
from minipnn.data.task import is_regression_task
from minipnn.evaluation.display import format_score_table, join_with_footer
from minipnn.evaluation.folds import CrossValidator, FoldResult, Progress
from minipnn.evaluation.scores import Predictions
from minipnn.evaluation.splits import materialize_iterator


class ComparisonFields(NamedTuple):
    """The items of a `Comparison`. Its other attributes are not unpacked or compared."""

    scores: dict[str, Any]
    baseline: Any
    sigma: list[float]
    folds: int
    scored: int
    copies: int


class Comparison(ComparisonFields):
    """The result of `compare`. The first six attributes are the items of the tuple.

    Attributes:
        scores: Each model's `Scores` or `RegressionScores`, by name.
        baseline: The accuracy of always predicting the majority class, or the `RegressionScores`
            of always predicting the mean.
        sigma: If a blend was compared with its components, each feature's median σ over the folds.
        folds: The number of folds.
        scored: The number of held-out rows that were scored.
        copies: The number of rows that share a fold with an earlier duplicate or group member.
        split: How the rows were held out, such as "5 folds, grouped".
        best: The name with the highest accuracy or the lowest RMSE; the first, if several tie.
        within_noise: The names that a paired test cannot distinguish from `best`, and `best`.
    """

    split: str = ""
    best: str = ""
    within_noise: Sequence[str] = ()

    def __repr__(self) -> str:
        return join_with_footer(
            format_score_table(self.scores, self.baseline),
            split=self.split,
            best=str(self.best),
            within_noise=", ".join(map(str, self.within_noise)),
        )


def cross_validate(
    model: Any,
    X: object,
    y: object,
    *,
    groups: object = None,
    folds: int = 5,
    seed: int = 0,
    jobs: int | None = 1,
    max_rows: int | None = None,
) -> Any:
    """Score a model by stratified cross-validation. Each group or set of duplicates is in one fold.

    Args:
        model: Any classifier or regressor with `fit`, `predict` and optionally `predict_proba`:
            minipnn's, scikit-learn's or your own. Each fold fits a clone. Any class but
            minipnn's own gets its rows in the container type of X.
        X: The rows.
        y: Their labels or regression targets.
        groups: Each row's group, such as a patient. By default, the groups that `read_table` found.
            `range(len(y))` disables grouping. A `fit` that accepts `groups` receives them.
        folds: The number of folds.
        seed: Shuffles the rows into folds.
        jobs: The number of processes, or None to choose it from the table's size. The result is
            the same. A script that uses more than one needs `if __name__ == "__main__":`.
        max_rows: Score only a sample of this many rows, but still train on all. Rare classes are
            oversampled, and the scores are weighted to compensate.

    Returns:
        The `Scores` of the pooled out-of-fold predictions, or a regressor's `RegressionScores`.
    """
    validator = CrossValidator(model, X, y, groups, folds, seed, max_rows)
    (result,) = validator.run([model], jobs, None)
    return validator.score(result.predictions)


def compare(
    blend: Mapping[str, Any] | Blend,
    X: object,
    y: object,
    *,
    groups: object = None,
    folds: int = 5,
    seed: int = 0,
    jobs: int | None = 1,
    max_rows: int | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Cross-validate models on the same folds, and test which are worse than the best.

    Args:
        blend: The models by name: any classifiers, or any regressors, as for `cross_validate`. A
            `Blend` alone gives "pnn", "naive-bayes" and "blend", from one fit per fold.
        X: The rows.
        y: Their labels or regression targets.
        groups: Each row's group, as for `cross_validate`.
        folds: The number of folds.
        seed: Shuffles the rows into folds.
        jobs: The number of processes, as for `cross_validate`.
        max_rows: Score only a sample of this many rows, as for `cross_validate`.
        progress: Called after each fit with the completed and the total fit counts.

    Returns:
        Each model's scores, the baseline, the best model and those within noise of it.
    """
    models = {"blend": blend} if isinstance(blend, Blend) else blend
    if not (isinstance(models, Mapping) and models):
        raise ValueError(f"compare requires a Blend or a dict of models by name; got {blend!r}.")
    X, y, groups = map(materialize_iterator, [X, y, groups])
    predictions_by_model: dict[str, Predictions] = {}
    type_by_model = {}

    def report_progress(fit_count: int, fold_count: int) -> None:
        if progress:
            progress(len(predictions_by_model) * fold_count + fit_count, len(models) * fold_count)

    for name, model in models.items():
        try:
            type_by_model[name] = "regressor" if is_regression_task(y, model) else "classifier"
            if len(set(type_by_model.values())) > 1:
                raise ValueError(f"The models must all be of one type; got {type_by_model}.")
            # For one type of model, the folds depend only on the other arguments.
            validator = CrossValidator(model, X, y, groups, folds, seed, max_rows)
            (result,) = validator.run([model], jobs, report_progress)
        except Exception as error:
            raise ValueError(
                f"Cannot cross-validate {name!r}. {type(error).__name__}: {error}"
            ) from error
        predictions_by_model[name] = result.predictions
    if models is blend:
        result = FoldResult(predictions_by_model, [], [])

    comparison = make_comparison(validator, result)
    losses = list(map(validator.compute_losses, result.predictions_by_model.values()))
    comparison.best, comparison.within_noise = validator.rank_models(
        list(comparison.scores), losses
    )
    comparison.split = validator.split
    return comparison


def make_comparison(validator: CrossValidator, result: FoldResult) -> Comparison:
    """Return the scores of `result`, with no ranking and no `split`, so they display as a table."""
    baseline = validator.score(validator.predict_baseline())
    return Comparison(
        scores={
            name: validator.score(predictions)
            for name, predictions in result.predictions_by_model.items()
        },
        baseline=baseline.accuracy if validator.classes else baseline,
        sigma=result.sigma,
        folds=len(validator.test_indices),
        scored=len(validator.scored_rows),
        copies=len(validator.data.rows) - len(set(validator.data.groups)),
    )
