"""Holdout accuracy on large tables: a random forest, the blend, and a full and a condensed PNN."""

from concurrent.futures import ProcessPoolExecutor

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline

from minipnn import PNN, Blend
from tests.benchmarks.accuracy import make_preprocessor
from tests.benchmarks.data import list_keel_tables, load_table, print_table

LARGE_ROW_COUNT = 4000  # a table with more rows than this is large
MAX_TEST_ROWS = 2000


def score_on_holdout(table_name):
    """Return each model's accuracy in percent on a fifth of the rows, after fitting the rest."""
    X, y = load_table(table_name)
    test_count = min(len(y) // 5, MAX_TEST_ROWS)
    X_train, y_train = X[test_count:], y[test_count:]
    X_test, y_test = X[:test_count], y[:test_count]
    forest = make_pipeline(make_preprocessor(), RandomForestClassifier(random_state=0))
    accuracies = [forest.fit(X_train, y_train).score(X_test, y_test)]
    verdicts_by_model = Blend().fit(X_train, y_train).side_by_side(X_test)
    for model_key in "blend", "pnn":
        y_pred = [verdict.label for verdict in verdicts_by_model[model_key]]
        accuracies.append(np.mean(y_test == y_pred))
    accuracies.append(PNN(neurons=250).fit(X_train, y_train).score(X_test, y_test))
    return 100 * np.array(accuracies)


def main():
    keel_names = [name for name in list_keel_tables() if len(load_table(name)[1]) > LARGE_ROW_COUNT]
    table_names = ["ggplot2/diamonds", *keel_names]
    with ProcessPoolExecutor() as pool:
        results = dict(zip(table_names, pool.map(score_on_holdout, table_names)))
    for title, names in [
        (f"mean of the {len(keel_names)} from KEEL", keel_names),
        (f"mean of all {len(table_names)}", table_names),
    ]:
        results[title] = np.mean([results[name] for name in names], axis=0)
    header = ["Accuracy, %", "forest", "`Blend()`", "`PNN()`", "`PNN(neurons=250)`"]
    rows = [[name, *(f"{score:.1f}" for score in scores)] for name, scores in results.items()]
    print_table("Large tables", header, rows)
