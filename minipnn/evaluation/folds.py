"""The cross-validation loop. Each fold fits a new model, so tuning never sees its test rows."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial
from inspect import signature
from itertools import chain, islice
from math import ceil, fsum
from typing import Any, NamedTuple

from minipnn.blend import Blend
from minipnn.core.types import Label
from minipnn.data import checks, make_dataset, take_rows
from minipnn.data.task import is_regression_task
from minipnn.evaluation import parallel, significance, splits
from minipnn.evaluation.accuracy_interval import ScoredRow
from minipnn.evaluation.predictions import (
    Prediction,
    add_interval,
    get_kernel_model,
    is_builtin_method,
    predict_by_model,
)
from minipnn.evaluation.scores import Predictions, compute_scores
from minipnn.models import GRNN, PNN, Classifier, NaiveBayes
from minipnn.tuning.ranks import RankEncoder
from minipnn.uncertainty.calibration import SAMPLE_SIZE
from minipnn.uncertainty.intervals import InsufficientDataError, calibrate_intervals

type Progress = Callable[[int, int], None]  # called with the completed and the total fit counts
type ClassWeights = dict[str, Mapping[Label, float]]  # priors or losses, by parameter name

CALIBRATION_ROWS = 750  # for intervals, over all folds; their errors average out in the coverage
ROW_OVERHEAD_CELLS = 10  # the fixed cost of fitting a row, as an equivalent number of cells
MIN_PARALLEL_CELLS = 20_000  # summed over all fits: about 0.5 s, the start-up time of five workers


class FoldResult(NamedTuple):
    """A model's results on one fold, or on all folds merged.

    Attributes:
        predictions_by_model: The out-of-fold predictions. A blend's PNN and naive Bayes come
            first, and the model itself is last.
        sigma: Each feature's σ, or its median over the folds. Empty if the model has no σ.
        is_rank_transformed: Whether each feature is rank-transformed, in the majority of the folds.
    """

    predictions_by_model: dict[str, Predictions]
    sigma: list[float]
    is_rank_transformed: list[bool]

    @property
    def predictions(self) -> Predictions:
        """The predictions of the model itself."""
        return list(self.predictions_by_model.values())[-1]


class CrossValidator:
    """A dataset split into folds, on which to fit and score models of the same type as `model`.

    The arguments are those of `sweep`.

    Attributes:
        data: The validated dataset. Built-in models get subsets of it, with no second validation.
        raw_inputs: X and y as they were passed, for any other model; None for a built-in one.
        classes: The sorted labels, or None for regression.
        test_indices: For each fold, the indices of the rows that it holds out.
        split: A description of the folds, for display.
        scored_rows: The held-out rows to score, by index: all of them, or a sample of `max_rows`.
        interval_level: If set, a GRNN's predictions get intervals, where it has enough rows.
    """

    interval_level: float | None = None

    def __init__(
        self,
        model: Any,
        X: object,
        y: object,
        groups: object = None,
        folds: int = 5,
        seed: int = 0,
        max_rows: int | None = None,
        test_rows: Sequence[int] | None = None,
    ) -> None:
        if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
            raise TypeError(f"model must be an instance with fit and predict; got {model!r}.")
        X, y = splits.materialize_iterator(X), splits.materialize_iterator(y)
        self.raw_inputs = None if type(model) in (PNN, NaiveBayes, Blend, GRNN) else (X, y)
        self.data = data = make_dataset(X, y, groups, is_regression_task(y, model))
        self.classes = None if data.is_regression else sorted(set(data.targets))
        if data.is_regression and len(set(data.targets)) == 1:
            raise ValueError(f"y must not be constant; got {data.targets[0]:g} in every row.")
        for name, class_weights in get_class_weights(model).items():
            checks.validate_class_weights(
                class_weights, self.classes or [], name.split("__")[-1], or_zero=True
            )

        row_count = len(data.rows)
        if test_rows is None:
            self.test_indices = splits.split_dataset(data, y, folds, seed)
            self.split = f"{len(self.test_indices)} folds, {splits.describe_grouping(data)}"
            sample_size = (
                row_count if max_rows is None else checks.validate_positive(max_rows, "max_rows")
            )
            row_weights = splits.sample_stratified_rows(data.strata, ceil(sample_size), int(seed))
        else:
            self.test_indices = [splits.partition_indices(test_rows, row_count)[1]]
            self.split = "a fixed test set"
            row_weights = dict.fromkeys(self.test_indices[0], 1.0)
        checks.check_cell_limit(
            len(row_weights), len(self.classes or []), "y has too many classes."
        )
        self.scored_rows = {
            index: ScoredRow(data.targets[index], data.fold_groups[index], weight)
            for index, weight in row_weights.items()
        }

    def run(
        self, models: list[Any], jobs: int | None, progress: Progress | None
    ) -> list[FoldResult]:
        """Fit each model on each fold, and return one merged result per model."""
        return run_validators([(self, model) for model in models], jobs, progress)

    def keep_first_fold(self) -> None:
        """Reduce the cross-validation to a single split."""
        del self.test_indices[1:]
        test_indices = self.scored_rows.keys() & self.test_indices[0]
        self.scored_rows = {index: self.scored_rows[index] for index in sorted(test_indices)}

    def choose_job_count(self, fit_count: int) -> int:
        """Return how many processes to use: 1 if starting workers would cost more than it saves."""
        cell_count = len(self.data.rows) * (len(self.data.schema.columns) + ROW_OVERHEAD_CELLS)
        if fit_count * cell_count < MIN_PARALLEL_CELLS:
            return 1
        return parallel.compute_job_count(fit_count, cell_count)

    def fit_fold(self, model: Any, test_indices: list[int]) -> FoldResult:
        """Fit a clone of `model` on the other rows, and predict the scored `test_indices`."""
        train_indices, _ = splits.partition_indices(test_indices, len(self.data.rows))
        scored_indices = [index for index in test_indices if index in self.scored_rows]
        train_data = self.data.subset(train_indices)
        train_classes = self.classes and sorted(set(train_data.targets))
        model = self.clone_model(model, train_classes or [])
        if self.raw_inputs:
            X, y = self.raw_inputs
            model.fit(
                take_rows(X, train_indices),
                take_rows(y, train_indices),
                **make_fit_params(model, train_data.groups),
            )
            X_test = take_rows(X, scored_indices)
        else:
            model.fit(train_data, train_data.targets)
            X_test = [self.data.rows[index] for index in scored_indices]

        outputs = predict_by_model(model, X_test, train_classes) if scored_indices else {}
        if outputs and self.interval_level:
            sample_size = min(SAMPLE_SIZE, CALIBRATION_ROWS // len(self.test_indices))
            with suppress(InsufficientDataError):
                calibration = calibrate_intervals(model, self.interval_level, sample_size)
                outputs["grnn"] = [add_interval(result, calibration) for result in outputs["grnn"]]
        predictions_by_model = {
            name: dict(zip(scored_indices, output)) for name, output in outputs.items()
        }
        for prediction in chain(*outputs.values()):
            if self.classes and prediction.value not in self.classes:
                raise ValueError(
                    f"predict must return a class of y; got {prediction.value!r}. "
                    'For regression, set _estimator_type = "regressor" on the model.'
                )
        if not (kernel_model := get_kernel_model(model)):
            return FoldResult(predictions_by_model, [], [])
        encoders = kernel_model.network_.inputs.encoders
        is_rank_transformed = [isinstance(encoder, RankEncoder) for encoder in encoders]
        return FoldResult(predictions_by_model, kernel_model.sigma_, is_rank_transformed)

    def clone_model(self, model: Any, train_classes: list[Label]) -> Any:
        """Return an unfitted copy of `model`, with priors and losses for `train_classes` only."""
        if not isinstance(model, Classifier | GRNN):
            return getattr(model, "__sklearn_clone__", partial(deepcopy, model))()
        params = {}
        for name, weights in (self.get_empirical_priors(model) | get_class_weights(model)).items():
            params[name] = {label: weights[label] for label in train_classes if label in weights}
            if "priors" in name and any(weights.values()) and not any(params[name].values()):
                raise ValueError(
                    "One fold holds out every row of the classes with a nonzero prior; "
                    f"got priors={weights}."
                )
        return model.clone().set_params(**params)

    def get_empirical_priors(self, model: Any) -> ClassWeights:
        """Return the whole dataset's class counts, for each priors parameter set to "empirical".

        Holding rows out makes their class rarer in training, so a fold's own priors are biased
        against its test rows, and leave-one-out scores far below chance level. An overridden `fit`
        may resample the classes deliberately, so its priors are not replaced.
        """
        if len(self.test_indices) == 1 or not is_builtin_method(model, "fit"):
            return {}
        params = model.get_params()
        if isinstance(model, Blend):  # A base model that is None has the default priors.
            params = dict.fromkeys(["pnn__priors", "naive_bayes__priors"], "empirical") | params
        return {
            name: Counter(self.data.targets)
            for name, value in params.items()
            if "priors" in name and value == "empirical"
        }

    def score(self, predictions: Predictions) -> Any:
        """Return the `Scores` or `RegressionScores` of `predictions`."""
        scores = compute_scores(
            self.scored_rows, predictions, self.classes, cross_validated=len(self.test_indices) > 1
        )
        scores.split = self.split
        return scores

    def predict_baseline(self) -> Predictions:
        """Return the majority class, or the mean target, as the prediction for every scored row."""
        targets = self.data.targets
        if len(self.test_indices) == 1:  # The baseline must not be fitted on a fixed test set.
            targets = [y for index, y in enumerate(targets) if index not in self.scored_rows]
        value = (
            Counter(targets).most_common()[0][0] if self.classes else fsum(targets) / len(targets)
        )
        return dict.fromkeys(self.scored_rows, Prediction(value, {}))

    def compute_losses(self, predictions: Predictions) -> list[float]:
        """Return each scored row's squared error or, for a classifier, 1 if it is wrong, else 0."""
        pairs = [(predictions[index].value, row.target) for index, row in self.scored_rows.items()]
        return [y_pred != y if self.classes else (y_pred - y) ** 2 for y_pred, y in pairs]

    def rank_models[Name](
        self, names: list[Name], losses: list[list[float]]
    ) -> tuple[Name, list[Name]]:
        """Return the best of `names` and those within noise of it, given each one's `losses`."""
        variance_inflation = (
            significance.PAIRED_VARIANCE_INFLATION if len(self.test_indices) > 1 else 1
        )
        return significance.rank_models(self.scored_rows, names, losses, variance_inflation)


def run_validators(
    pairs: list[tuple[CrossValidator, Any]], jobs: int | None, progress: Progress | None
) -> list[FoldResult]:
    """Return the merged result of each (validator, model), with all the fits in one set of jobs."""
    tasks = [
        partial(validator.fit_fold, model, test_indices)
        for validator, model in pairs
        for test_indices in validator.test_indices
    ]
    job_count = (
        pairs[0][0].choose_job_count(len(tasks))
        if jobs is None
        else checks.validate_integer(jobs, "jobs", 1)
    )
    results: list[FoldResult] = []
    for result in parallel.run_tasks(tasks, job_count, serial_fallback=jobs is None):
        results.append(result)
        if progress:
            progress(len(results), len(tasks))
    remaining = iter(results)
    return [
        merge_fold_results(list(islice(remaining, len(validator.test_indices))))
        for validator, _ in pairs
    ]


def get_class_weights(model: Any) -> ClassWeights:
    """Return the priors and losses of a minipnn classifier that are given as mappings."""
    params = model.get_params() if isinstance(model, Classifier) else {}
    return {
        name: value
        for name, value in params.items()
        if name.endswith(("priors", "losses")) and isinstance(value, Mapping)
    }


def make_fit_params(model: Any, groups: list[int]) -> dict[str, list[int]]:
    """Return the keyword arguments for `model.fit`: `groups`, if it accepts them.

    In a subclass of a built-in model, a `**kwargs` parameter is assumed to forward them.
    """
    parameters = signature(model.fit).parameters
    has_kwargs = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    accepts_groups = "groups" in parameters or (has_kwargs and isinstance(model, Classifier | GRNN))
    return {"groups": groups} if accepts_groups and len(set(groups)) > 1 else {}


def merge_fold_results(results: Sequence[FoldResult]) -> FoldResult:
    """Return the union of the folds' predictions, and the medians of the other fields."""
    predictions_by_model: dict[str, Predictions] = {}
    for result in results:
        for name, predictions in result.predictions_by_model.items():
            predictions_by_model.setdefault(name, {}).update(predictions)
    return FoldResult(
        predictions_by_model,
        compute_column_medians([result.sigma for result in results]),
        compute_column_medians([result.is_rank_transformed for result in results]),
    )


def compute_column_medians[T: float](rows: list[list[T]]) -> list[T]:
    """Return the upper median of each column."""
    return [sorted(column)[len(rows) // 2] for column in zip(*rows)]
