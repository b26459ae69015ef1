"""Timings of the other public methods and commands, on a small table and a large one."""

from collections import defaultdict
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import joblib
import numpy as np
import pandas as pd
from scipy.stats import gaussian_kde
from sklearn import model_selection
from sklearn.ensemble import (
    HistGradientBoostingRegressor,
    IsolationForest,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVR

import minipnn
from minipnn import GRNN, PNN, Blend, NaiveBayes, ParzenWindow, UnivariateGaussianNB
from tests.benchmarks.data import make_blobs, print_table, write_csv
from tests.benchmarks.timing import (
    format_comparison,
    measure_minipnn,
    measure_process,
    measure_sklearn_script,
    time_call,
)

ROW_COUNTS = 200, 5000
FEATURE_COUNT = 8


def generate_call_pairs(X, y, directory):
    """Yield (task, baseline name, minipnn's call, the baseline's call).

    minipnn receives lists and each baseline receives arrays, so that neither converts its input.
    """
    X_test, _ = make_blobs(100, FEATURE_COUNT, seed=1)
    X_array, y_array, X_test_array = np.array(X), np.array(y), np.array(X_test)
    first_feature, test_first_feature = [row[0] for row in X], [row[0] for row in X_test]

    for model_class, baseline_class in [
        (PNN, RandomForestClassifier),
        (Blend, RandomForestClassifier),
        (NaiveBayes, GaussianNB),
    ]:
        model, baseline = model_class().fit(X, y), baseline_class().fit(X_array, y_array)
        yield (
            f"`{model_class.__name__}.fit`",
            f"`{baseline_class.__name__}`",
            partial(model.fit, X, y),
            partial(baseline.fit, X_array, y_array),
        )
        yield (
            f"`{model_class.__name__}.predict_proba`",
            f"`{baseline_class.__name__}`",
            partial(model.predict_proba, X_test),
            partial(baseline.predict_proba, X_test_array),
        )

    grnn = GRNN().fit(X, first_feature)
    forest = RandomForestRegressor().fit(X_array, first_feature)
    yield (
        "`GRNN.fit`",
        "`RandomForestRegressor`",
        lambda: grnn.fit(X, first_feature),
        lambda: forest.fit(X_array, first_feature),
    )
    yield (
        "`GRNN.predict`",
        "`RandomForestRegressor`",
        lambda: grnn.predict(X_test),
        lambda: forest.predict(X_test_array),
    )
    yield (
        "`cross_validate(GRNN())`",
        "`RandomForestRegressor`",
        lambda: minipnn.cross_validate(grnn, X, first_feature),
        lambda: model_selection.cross_val_score(forest, X_array, first_feature),
    )

    pnn = PNN().fit(X, y)
    knn = KNeighborsClassifier().fit(X_array, y_array)
    for model in pnn, grnn:
        yield (
            f"`{type(model).__name__}.explain`",
            "`KNeighborsClassifier`",
            partial(model.explain, X_test[0]),
            lambda: knn.kneighbors(X_test_array[:1]),
        )
    yield (
        "`PNN.add`, one row",
        "`KNeighborsClassifier` refit",
        lambda: copy(pnn).add(X_test[:1], y[:1]),
        lambda: knn.fit(X_array, y_array),
    )
    class_kdes = [gaussian_kde(X_array[y_array == label].T) for label in "abc"]
    yield (
        "`PNN.log_likelihood`",
        "`gaussian_kde`",
        lambda: pnn.log_likelihood(X_test),
        lambda: [kde.logpdf(X_test_array.T) for kde in class_kdes],
    )
    yield (
        "`ParzenWindow`, fit and `density`",
        "`gaussian_kde`",
        lambda: ParzenWindow().fit(first_feature).density(test_first_feature),
        lambda: gaussian_kde(first_feature)(test_first_feature),
    )
    yield (
        "`UnivariateGaussianNB`, fit and `posterior`",
        "`GaussianNB`",
        lambda: UnivariateGaussianNB().fit(first_feature, y).posterior(test_first_feature),
        lambda: GaussianNB().fit(X_array[:, :1], y_array).predict_proba(X_test_array[:, :1]),
    )
    yield (
        "`cross_validate(PNN())`",
        "`RandomForestClassifier`",
        lambda: minipnn.cross_validate(pnn, X, y),
        lambda: model_selection.cross_val_score(RandomForestClassifier(), X_array, y_array),
    )
    yield (
        "`train_test_split`",
        "scikit-learn's",
        lambda: minipnn.train_test_split(X, y),
        lambda: model_selection.train_test_split(X_array, y_array, stratify=y_array),
    )

    train_path = directory / "train.csv"
    model_path, pickle_path = directory / "model.json", directory / "model.pickle"
    yield (
        "`read_table`",
        "`pandas.read_csv`",
        lambda: minipnn.read_table(train_path),
        lambda: pd.read_csv(train_path),
    )
    yield (
        "`save`",
        "joblib, `KNeighborsClassifier`",
        lambda: minipnn.save(pnn, model_path),
        lambda: joblib.dump(knn, pickle_path),
    )
    yield (
        "`load`",
        "joblib, `KNeighborsClassifier`",
        lambda: minipnn.load(model_path),
        lambda: joblib.load(pickle_path),
    )


def generate_uncertainty_and_comparison_pairs(X, y):
    """Yield more such pairs. Uncertainty is timed on first use, so it includes the calibration."""
    X_test, _ = make_blobs(100, FEATURE_COUNT, seed=1)
    X_array, X_test_array = np.array(X), np.array(X_test)
    targets = [x0 * x1 + x2 for x0, x1, x2, *_ in X]
    pnn, grnn = PNN().fit(X, y), GRNN().fit(X, targets)
    boosters = [HistGradientBoostingRegressor(loss="quantile", quantile=q) for q in (0.05, 0.95)]
    yield (
        "`predict_interval`, first use",
        "quantile boosting",
        lambda: copy_without_calibration(grnn).predict_interval(X_test),
        lambda: [booster.fit(X_array, targets).predict(X_test_array) for booster in boosters],
    )
    yield (
        "`score_novelty`, first use",
        "`IsolationForest`",
        lambda: copy_without_calibration(pnn).score_novelty(X_test),
        lambda: IsolationForest().fit(X_array).score_samples(X_test_array),
    )
    for norm in "1", "inf":
        model = PNN(f"gaussian:norm={norm}").fit(X, y)
        yield (
            f"`PNN.predict`, `norm={norm}`",
            "`norm=2`",
            partial(model.predict, X_test),
            partial(pnn.predict, X_test),
        )
    models = {"bayes": GaussianNB(), "logistic": LogisticRegression()}
    yield (
        "`compare`, two scikit-learn models",
        "`cross_val_score`",
        lambda: minipnn.compare(models, X_array, y),
        lambda: [model_selection.cross_val_score(model, X_array, y) for model in models.values()],
    )
    search = model_selection.GridSearchCV(SVR(), {"gamma": [0.03, 0.1, 0.3]}, refit=False)
    yield (
        "`sweep(GRNN())`, three σ",
        "`GridSearchCV(SVR())`",
        lambda: minipnn.sweep(GRNN(), X, targets, ["gaussian"], [0.3, 0.5, 1], max_rows=2000),
        lambda: search.fit(X_array, targets),
    )


def copy_without_calibration(model):
    """Return a copy whose network has a new output layer, so that nothing is cached for it."""
    model = copy(model)
    model.network_ = replace(model.network_, output=copy(model.network_.output))
    return model


def compare_commands(directory):
    """Yield a table row for each command. `predict` and `explain` load what `fit` last saved."""
    train_path, test_path = directory / "train.csv", directory / "test.csv"
    regression_path = directory / "regression.csv"
    model_path, pickle_path = directory / "model.json", directory / "model.pickle"
    for task, arguments, script_arguments in [
        ("`minipnn evaluate`", ["evaluate", train_path], ["forest", train_path]),
        ("`minipnn sweep`", ["sweep", train_path], ["SVC", train_path, "sweep"]),
        (
            "`minipnn fit`",
            ["fit", train_path, "-o", model_path],
            ["forest", train_path, "fit", pickle_path],
        ),
        (
            "`minipnn predict`",
            ["predict", model_path, train_path],
            ["forest", train_path, "predict", pickle_path],
        ),
        (
            "`minipnn explain`",
            ["explain", model_path, "0,0,0,0,0,0,0,0"],
            ["forest", train_path, "predict", pickle_path],
        ),
        (
            "`minipnn evaluate --test`",
            [train_path, "--test", test_path],
            ["forest", train_path, "test", test_path],
        ),
        (
            "`minipnn evaluate`, regression",
            [regression_path, "--label", "class"],
            ["regressor", regression_path],
        ),
        (
            "`minipnn fit`, regression",
            ["fit", regression_path, "--label", "class", "-o", model_path],
            ["regressor", regression_path, "fit", pickle_path],
        ),
        (
            "`minipnn predict`, regression",
            ["predict", model_path, regression_path],
            ["regressor", regression_path, "predict", pickle_path],
        ),
    ]:
        yield format_comparison(
            task,
            "SVC script" if script_arguments[0] == "SVC" else "forest script",
            measure_minipnn(*arguments).seconds,
            measure_sklearn_script(*script_arguments).seconds,
        )
    yield format_comparison(
        "`minipnn kernels`",
        "`import sklearn`",
        measure_minipnn("kernels").seconds,
        measure_process("-c", "import sklearn").seconds,
    )


def compare_all_tasks(row_count, directory):
    """Yield a table row for each method and command, on synthetic data with `row_count` rows."""
    X, y = make_blobs(row_count, FEATURE_COUNT)
    regression_targets = [round(x0 * x1 + x2, 3) for x0, x1, x2, *_ in X]
    write_csv(directory / "train.csv", X, y)
    write_csv(directory / "test.csv", *make_blobs(row_count // 4, FEATURE_COUNT, seed=2))
    write_csv(directory / "regression.csv", X, regression_targets)
    pairs = chain(
        generate_call_pairs(X, y, directory), generate_uncertainty_and_comparison_pairs(X, y)
    )
    for task, baseline_name, call, baseline_call in pairs:
        yield format_comparison(task, baseline_name, time_call(call), time_call(baseline_call))
    yield from compare_commands(directory)


def main():
    cells_by_task = defaultdict(list)
    for row_count in ROW_COUNTS:
        with TemporaryDirectory() as directory:
            comparisons = compare_all_tasks(row_count, Path(directory))
            for task, baseline_name, duration, _, speedup in comparisons:
                cells_by_task[task, baseline_name].append(f"{duration}, {speedup}")
    header = ["Task", "Baseline", *(f"{row_count:,} rows" for row_count in ROW_COUNTS)]
    rows = [[*titles, *cells] for titles, cells in cells_by_task.items()]
    print_table("Every method and command", header, rows)
