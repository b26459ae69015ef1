"""How often `score_novelty` exceeds 0.95 on held-out rows: as they are, incomplete, and altered."""

from concurrent.futures import ProcessPoolExecutor
from random import Random

import numpy as np
from sklearn.ensemble import IsolationForest
from sklearn.model_selection import KFold
from threadpoolctl import threadpool_limits

from minipnn import PNN
from tests.benchmarks.accuracy import make_preprocessor
from tests.benchmarks.data import UNSEEN_TABLE_NAMES, load_table, print_table

THRESHOLD = 0.95
MISSING_FRACTION = 0.3
MODEL_NAMES = ["`PNN()`", "`PNN(neurons=30)`", "`IsolationForest()`"]


def make_test_frames(X_train, X_test, seed):
    """Return `X_test`, a copy with missing values, and one with an out-of-range value per row."""
    ranges = X_train.select_dtypes("number").agg(["min", "max"])
    ranges = ranges.loc[:, ranges.loc["min"] < ranges.loc["max"]]
    altered, random = X_test.copy(), Random(seed)
    for index in altered.index:
        name = random.choice(list(ranges))
        altered.loc[index, name] = 2 * ranges.loc["max", name] - ranges.loc["min", name]
    is_missing = np.random.default_rng(seed).random(X_test.shape) < MISSING_FRACTION
    return X_test, X_test.mask(is_missing), altered


def measure_novel_fractions(table_name):
    """Return the fraction of rows above THRESHOLD, by model and by kind of test frame."""
    threadpool_limits(1)
    X, y = load_table(table_name, max_rows=1000)
    fractions = []
    for seed, (train_indices, test_indices) in enumerate(KFold(5).split(X)):
        X_train, y_train = X.iloc[train_indices], y[train_indices]
        frames = make_test_frames(X_train, X.iloc[test_indices], seed)
        models = [model.fit(X_train, y_train) for model in (PNN(), PNN(neurons=30))]
        is_novel = [
            [model.score_novelty(frame) > THRESHOLD for frame in frames] for model in models
        ]
        preprocessor = make_preprocessor().fit(X_train)
        forest = IsolationForest(contamination=1 - THRESHOLD, random_state=0)
        forest.fit(preprocessor.transform(X_train))
        is_novel.append([forest.predict(preprocessor.transform(frame)) < 0 for frame in frames])
        fractions.append(np.mean(is_novel, axis=2))
    return np.mean(fractions, axis=0)


def main():
    with ProcessPoolExecutor() as pool:
        results = np.array(list(pool.map(measure_novel_fractions, UNSEEN_TABLE_NAMES)))
    rows = [
        [name, *(f"{x.mean():.1%} ({x.min():.1%} to {x.max():.1%})" for x in results[:, index].T)]
        for index, name in enumerate(MODEL_NAMES)
    ]
    header = ["Flagged", "ordinary", "30% missing", "one value out of range"]
    print_table(f"Novelty on {len(results)} tables", header, rows)
