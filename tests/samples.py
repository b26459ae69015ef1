"""Small seeded tables."""

import csv
from pathlib import Path
from random import Random

# The zero-based indices of the test rows in the PNN article's split of the iris data.
ARTICLE_TEST_ROWS = [
    40, 146, 38, 99, 143, 116, 148, 39, 135, 23, 66, 16, 31, 21, 50,
    125, 108, 61, 6, 72, 1, 71, 126, 78, 24, 145, 77, 90, 11, 41,
]  # fmt: skip


def load_wine():
    """Return the features and the labels of the wine data set."""
    with Path(__file__).with_name("wine.csv").open() as file:
        rows = [row for row in csv.reader(file) if not row[0].startswith("#")]
    return [list(map(float, row[:-1])) for row in rows], [row[-1] for row in rows]


def make_xor_table(row_count, noise=0, hint=0.0, seed=0):
    """Return X and y, where two features determine the label jointly but not individually.

    `noise` is the number of irrelevant features. A nonzero `hint` adds a weakly informative
    feature, whose class means are that many standard deviations apart.
    """
    random, X, y = Random(seed), [], []
    for _ in range(row_count):
        x1, x2 = random.uniform(-1, 1), random.uniform(-1, 1)
        label = x1 * x2 > 0
        row = [x1, x2, *(random.gauss(0, 1) for _ in range(noise))]
        if hint:
            row.append(random.gauss(hint * label, 1))
        X.append(row)
        y.append(label)
    return X, y


def make_mixed_table(row_count=60, seed=0):
    """Return X and y, with a numeric, a categorical and a constant feature.

    Rows 3 and 5 each have one missing value.
    """
    random, colors = Random(seed), ["red", "green", "blue"]
    y = [random.choice([1, 2, 3]) for _ in range(row_count)]
    X = [[round(random.gauss(label, 0.6), 2), random.choice(colors[label - 1 :]), 7] for label in y]
    X[3][0] = X[5][1] = None
    return X, y
