"""Fitting time and accuracy on tables with hundreds of features."""

from concurrent.futures import ProcessPoolExecutor

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from minipnn import Blend
from tests.benchmarks.accuracy import score_classifiers
from tests.benchmarks.data import WIDE_TABLES, load_table, make_blobs, print_table
from tests.benchmarks.timing import COMPARISON_HEADER, format_comparison, time_call

MODEL_NAMES = ["**`Blend()`**", "**`PNN()`**", "`RandomForestClassifier()`", "`SVC()`"]
SYNTHETIC_SHAPES = [(200, 600), (2000, 100), (2000, 1000)]  # (row count, feature count)


def format_shape(row_count, feature_count):
    return f"{row_count:,} × {feature_count:,}"


def compare_fit_times(table_name, X, y):
    """Return a table row that compares the blend's fitting time with a random forest's."""
    X_array = np.array(X)
    blend_seconds = time_call(lambda: Blend().fit(X, y))
    forest_seconds = time_call(lambda: RandomForestClassifier().fit(X_array, y))
    return format_comparison(
        f"`Blend().fit`, {table_name}", "forest", blend_seconds, forest_seconds
    )


def print_fit_times():
    tables = {format_shape(*shape): make_blobs(*shape) for shape in SYNTHETIC_SHAPES}
    X, y = load_table("modeldata/pd_speech")
    tables["pd_speech"] = X.to_numpy().tolist(), y
    rows = [compare_fit_times(name, *table) for name, table in tables.items()]
    print_table("Fitting wide tables", COMPARISON_HEADER, rows)


def print_accuracies():
    accuracies = {}
    with ProcessPoolExecutor() as pool:
        for table_name, result in zip(WIDE_TABLES, pool.map(score_classifiers, WIDE_TABLES)):
            X, _ = load_table(table_name)
            title = f"{table_name}, {format_shape(*X.shape)}"
            accuracies[title] = [result[model_name][:, 0].mean() for model_name in MODEL_NAMES]
    accuracies["mean"] = np.mean(list(accuracies.values()), axis=0)
    rows = [[title, *(f"{score:.1f}" for score in scores)] for title, scores in accuracies.items()]
    print_table("Wide tables", ["Accuracy, %", *MODEL_NAMES], rows)


def main():
    print_fit_times()
    print_accuracies()
