"""The GRNN's R² and intervals beside the baselines', on the same five folds of each table."""

import warnings
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from probabilisticnn.grnn import GRNN as BaselineGRNN
from probnet import GrnnRegressor
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from threadpoolctl import threadpool_limits

from minipnn import GRNN
from tests.benchmarks.accuracy import KNN_PARAMETER_GRID, make_preprocessor
from tests.benchmarks.data import REGRESSION_TABLES, load_table, print_table

BASELINE_FACTORIES = {
    "forest": lambda: RandomForestRegressor(random_state=0),
    "tuned k-NN": lambda: GridSearchCV(KNeighborsRegressor(), KNN_PARAMETER_GRID),
    "probnet": GrnnRegressor,
    "ProbabilisticNN": BaselineGRNN,
}
LEVEL = 0.9
INTERVAL_METHODS = ["`predict_interval`", "constant width", "quantile boosting"]


def score_regressors(table_name):
    """Return the mean R² of the GRNN, followed by that of each baseline."""
    warnings.simplefilter("ignore")
    threadpool_limits(1)
    X, y = load_table(table_name, max_rows=1000, r_tables=REGRESSION_TABLES)
    y = y.astype(float)
    fold_scores = []
    for train_indices, test_indices in KFold(5).split(X):
        X_train, X_test = X.iloc[train_indices], X.iloc[test_indices]
        y_train, y_test = y[train_indices], y[test_indices]
        predictions = [GRNN().fit(X_train, y_train).predict(X_test)]
        preprocessor = make_preprocessor().fit(X_train)
        X_train, X_test = preprocessor.transform(X_train), preprocessor.transform(X_test)
        for make_baseline in BASELINE_FACTORIES.values():
            predictions.append(make_baseline().fit(X_train, y_train).predict(X_test))
        fold_scores.append([r2_score(y_test, np.nan_to_num(y_pred)) for y_pred in predictions])
    return np.mean(fold_scores, axis=0)


def score_intervals(table_name):
    """Return each method's coverage, and its mean width in standard deviations of the target."""
    warnings.simplefilter("ignore")
    threadpool_limits(1)
    X, y = load_table(table_name, max_rows=1000, r_tables=REGRESSION_TABLES)
    y = y.astype(float)
    intervals = np.empty((len(INTERVAL_METHODS), len(y), 2))
    for train_indices, test_indices in KFold(5).split(X):
        X_train, X_test, y_train = X.iloc[train_indices], X.iloc[test_indices], y[train_indices]
        model = GRNN().fit(X_train, y_train)
        intervals[0, test_indices] = model.predict_interval(X_test, LEVEL)

        residuals = abs(y_train - cross_val_predict(GRNN(), X_train, y_train))
        half_width = np.quantile(residuals, LEVEL * (1 + 1 / len(residuals)), method="higher")
        intervals[1, test_indices] = np.add.outer(model.predict(X_test), [-half_width, half_width])

        preprocessor = make_preprocessor().fit(X_train)
        for side, alpha in enumerate([(1 - LEVEL) / 2, (1 + LEVEL) / 2]):
            booster = GradientBoostingRegressor(loss="quantile", alpha=alpha, random_state=0)
            booster.fit(preprocessor.transform(X_train), y_train)
            intervals[2, test_indices, side] = booster.predict(preprocessor.transform(X_test))
    lower, upper = intervals[..., 0], intervals[..., 1]
    coverages = ((lower <= y) & (y <= upper)).mean(axis=1)
    return np.column_stack([coverages, (upper - lower).mean(axis=1) / y.std()])


def score_tables(score_table):
    """Return the result of `score_table` for each table, and their mean."""
    with ProcessPoolExecutor() as pool:
        results = dict(zip(REGRESSION_TABLES, pool.map(score_table, REGRESSION_TABLES)))
    return results | {"mean": np.mean(list(results.values()), axis=0)}


def main():
    results = score_tables(score_regressors)
    rows = [[name, *(f"{score:.3f}" for score in scores)] for name, scores in results.items()]
    print_table("Regression", ["R²", "`GRNN()`", *BASELINE_FACTORIES], rows)
    rows = [
        [name, *(f"{coverage:.3f} ({width:.2f})" for coverage, width in scores)]
        for name, scores in score_tables(score_intervals).items()
    ]
    print_table(f"Intervals at level {LEVEL}", ["Coverage (width)", *INTERVAL_METHODS], rows)
