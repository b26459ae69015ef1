"""How often `compare` distinguishes models that are equally good by symmetry.

Each model reads its own two features: the target plus noise, and pure noise.
`python -m tests.evaluation.simulation` prints the rates that docs/evaluation.md summarizes.
"""

from itertools import product
from math import dist, sumprod
from random import Random
from statistics import fmean, linear_regression

from minipnn import compare
from minipnn.data.table_rows import GroupedRow

GROUP_SIZES = {
    "rows": [1] * 60,
    "20 groups": [3] * 20,
    "3 groups": [20] * 3,
    "6 unequal groups": [25, 15, 10, 5, 3, 2],
    "blocks": [1] * 60,
}
CORRELATION = 0.8  # between two rows of a group, or two adjacent rows of a block


class SyntheticModel:
    """Predicts its first feature, so its errors do not depend on the training rows."""

    def __init__(self, index, task):
        self.columns, self._estimator_type = slice(2 * index, 2 * index + 2), task

    def fit(self, X, y):
        self.points, self.targets = [row[self.columns] for row in X], y

    def predict_point(self, point):
        return point[0]

    def predict(self, X):
        values = [self.predict_point(row[self.columns]) for row in X]
        if self._estimator_type == "regressor":
            return values
        return [1 if value > 0 else -1 for value in values]


class NearestNeighborModel(SyntheticModel):
    def predict_point(self, point):
        distances = [dist(point, neighbor) for neighbor in self.points]
        return self.targets[distances.index(min(distances))]


class LinearModel(SyntheticModel):
    def fit(self, X, y):
        self.coefficients = linear_regression([row[self.columns][0] for row in X], y)

    def predict_point(self, point):
        return sumprod(self.coefficients, [point[0], 1])


def sample_column(design, random):
    """Return standard normal values, correlated as `design` specifies."""
    values = []
    for size in GROUP_SIZES[design]:
        center = random.gauss()
        if design == "blocks" and values:
            values.append(CORRELATION * values[-1] + (1 - CORRELATION**2) ** 0.5 * center)
        else:
            mean, deviation = CORRELATION**0.5 * center, (1 - CORRELATION) ** 0.5
            values += [random.gauss(mean, deviation) for _ in range(size)]
    return values


def sample_table(design, task, model_count, random):
    """Return X, y and groups. A table with only one class is sampled again."""
    groups = [group for group, size in enumerate(GROUP_SIZES[design]) for _ in range(size)]
    targets, columns = sample_column(design, random), []
    for _ in range(model_count):
        columns.append([y + noise for y, noise in zip(targets, sample_column(design, random))])
        columns.append(sample_column(design, random))
    X = list(map(list, zip(*columns)))
    y = targets if task == "regressor" else [1 if target > 0 else -1 for target in targets]
    if len(set(y)) == 1:
        return sample_table(design, task, model_count, random)
    if design != "blocks":
        return X, y, groups
    return [GroupedRow(row, None, position) for position, row in enumerate(X)], y, None


def measure_false_positive_rate(design, task, model_type, model_count, table_count):
    """Return the fraction of tables on which any model is not within noise of the best."""
    random = Random(0)
    models = {str(index): model_type(index, task) for index in range(model_count)}
    tables = (sample_table(design, task, model_count, random) for _ in range(table_count))
    return fmean(
        len(compare(models, X, y, groups=groups).within_noise) < model_count
        for X, y, groups in tables
    )


if __name__ == "__main__":
    for model_count, design, task in product([2, 5], GROUP_SIZES, ["classifier", "regressor"]):
        rates = []
        for model_type in SyntheticModel, NearestNeighborModel, LinearModel:
            rate = measure_false_positive_rate(design, task, model_type, model_count, 400)
            rates.append(f"{model_type.__name__} {rate:.1%}")
        print(f"{model_count} {task}s, {design}:", ", ".join(rates), flush=True)
