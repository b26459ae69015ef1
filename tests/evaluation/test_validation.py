import pickle
import re
from itertools import batched
from random import Random
from typing import ClassVar

import pytest

from minipnn import (
    GRNN,
    PNN,
    Blend,
    NaiveBayes,
    compare,
    cross_validate,
    make_folds,
    read_table,
    sweep,
)
from minipnn.tables.cells import IRIS_PATH
from tests.evaluation.simulation import SyntheticModel
from tests.samples import make_mixed_table


def make_patient_table(patient_count=40, visit_count=4):
    """Return X, y and groups. A patient's rows are nearly equal, and independent of the label."""
    random, X, y, groups = Random(0), [], [], []
    for patient in range(patient_count):
        center = [random.gauss(0, 1) for _ in range(3)]
        X += [[random.gauss(x, 0.01) for x in center] for _ in range(visit_count)]
        y += ["ill" if patient % 2 else "well"] * visit_count
        groups += [f"person {patient}"] * visit_count
    return X, y, groups


def test_cross_validate_compare_and_sweep_prevent_leakage_within_groups():
    X, y, groups = make_patient_table()
    assert cross_validate(PNN(sigma=0.1), X, y).accuracy > 0.95
    assert cross_validate(PNN(sigma=0.1), X, y, groups=groups).accuracy < 0.7
    assert compare(Blend(PNN(sigma=0.1)), X, y, groups=groups).scores["pnn"].accuracy < 0.7
    assert sweep(PNN(), X, y, ["gaussian"], [0.1], groups=groups)[0].scores.accuracy < 0.7


def test_cross_validate_prevents_leakage_within_groups_for_regression():
    X, _, groups = make_patient_table()
    y = [Random(group).random() for group in groups]
    assert cross_validate(GRNN(sigma=0.05), X, y).r2 > 0.9
    assert cross_validate(GRNN(sigma=0.05), X, y, groups=groups).r2 < 0.2


def test_cross_validate_does_not_infer_group_column_from_lists():
    X, y, groups = make_patient_table()
    X = [[*row, group] for row, group in zip(X, groups)]
    scores = cross_validate(NaiveBayes(), X, y)
    assert scores == cross_validate(NaiveBayes(), X, y, groups=range(len(y)))
    assert scores.accuracy > 0.9


def test_cross_validate_rejects_single_group(iris):
    with pytest.raises(ValueError, match="one group"):
        cross_validate(NaiveBayes(), *iris, groups=["all"] * 150)


def test_cross_validate_interval_is_not_narrowed_by_duplicates(iris):
    X, y = iris
    expected = cross_validate(NaiveBayes(), X, y).interval
    assert cross_validate(NaiveBayes(), X * 3, y * 3).interval == pytest.approx(expected, abs=0.015)


def test_cross_validate_max_rows_includes_and_reweights_rare_class():
    random = Random(0)
    X, y = [[random.random()] for _ in range(2000)], ["fine"] * 1990 + ["fraud"] * 10
    scores = cross_validate(NaiveBayes(), X, y, max_rows=100)
    assert (scores.confusion, scores.recall) == ([[90, 0], [10, 0]], [1, 0])
    assert (scores.accuracy, scores.precision[0]) == pytest.approx((0.995, 0.995))


def test_cross_validate_scores_regressor_on_held_out_rows():
    random = Random(0)
    X = [[random.uniform(0, 10)] for _ in range(200)]
    noise = [random.gauss(0, 1) for _ in X]
    assert cross_validate(GRNN(sigma=1e-4), X, noise).r2 < -0.5
    r2, rmse, mae = cross_validate(GRNN(), X, [3 * x + error for (x,), error in zip(X, noise)])
    assert (r2, rmse, mae) == pytest.approx((75 / 76, 1, 0.8), rel=0.2)


@pytest.mark.parametrize(
    ("function", "model", "y", "message"),
    [
        (cross_validate, GRNN(), [2.5] * 4, "y must not be constant; got 2.5"),
        (cross_validate, GRNN(), [1, 2, "tall", 4], "'tall'.* number|number.*'tall'"),
        (cross_validate, PNN, list("abab"), "model must be an instance with fit and predict"),
        (compare, PNN(), list("abab"), "compare requires a Blend or a dict of models"),
        (compare, {}, list("abab"), "dict of models by name; got {}"),
        (sweep, NaiveBayes(), list("abab"), "sweep requires a PNN or a GRNN"),
    ],
)
def test_cross_validate_compare_and_sweep_reject_invalid_arguments(function, model, y, message):
    with pytest.raises((ValueError, TypeError), match=message):
        function(model, [[1], [2], [3], [4]], y)


def test_compare_uses_groups_from_read_table(write_file):
    lines = [f"{group},{row[0]},{label}\n" for row, label, group in zip(*make_patient_table())]
    path = write_file("patient_id,x,class\n" + "".join(lines))
    assert compare(Blend(PNN(sigma=1)), *read_table(path)[:2]).copies == 120
    ungrouped_table = read_table(path, group=False, features=["x"])
    assert compare(Blend(PNN(sigma=1)), *ungrouped_table[:2]).copies == 0


def test_compare_matches_cross_validate_for_each_model():
    X, y = make_mixed_table()
    models = PNN(), NaiveBayes(), Blend()
    expected = [cross_validate(model, X, y, max_rows=40) for model in models]
    assert list(compare(Blend(), X, y, max_rows=40).scores.values()) == expected
    assert sum(map(sum, expected[0].confusion)) == 40


def test_compare_and_sweep_are_independent_of_job_count():
    X, y = make_mixed_table()
    assert compare(Blend(), X, y, jobs=2) == compare(Blend(), X, y)
    assert sweep(PNN(), X, y, sigmas=[1], jobs=3) == sweep(PNN(), X, y, sigmas=[1])


def test_compare_scores_each_named_model_as_cross_validate_does():
    X, y = make_mixed_table()
    models = {"narrow": PNN(sigma=0.1), "bayes": NaiveBayes(), "stack": Blend()}
    comparison = compare(models, iter(X), iter(y), groups=iter(range(60)), folds=3, seed=4)
    assert comparison.scores == {
        name: cross_validate(model, X, y, groups=range(60), folds=3, seed=4)
        for name, model in models.items()
    }


def test_compare_ranks_classifiers_by_accuracy(iris):
    models = {"flat": PNN("uniform", 99), "a": PNN(sigma=0.3), "b": PNN(sigma=0.3)}
    comparison = compare(models, *iris)
    assert (comparison.best, comparison.within_noise) == ("a", ["a", "b"])
    assert " ".join(repr(comparison).split()).endswith("best: a within noise: a, b")


def test_compare_ranks_regressors_by_squared_error(iris):
    X, y = [row[:3] for row in iris[0]], [row[3] for row in iris[0]]
    comparison = compare({"flat": GRNN(sigma=99), "local": GRNN(sigma=0.3)}, X, y)
    assert (comparison.best, comparison.within_noise) == ("local", ["local"])
    assert ["the", "mean", "0.000"] in [line.split()[:3] for line in repr(comparison).splitlines()]


def test_compare_displays_every_name_literally_even_if_titles_collide(iris):
    names = "pnn", "PNN", "majority class", "\x1b[31m"
    text = repr(compare(dict.fromkeys(names, NaiveBayes()), *iris))
    assert text.count("96.0%") == 4
    assert "33.3%" in text
    assert "\x1b" not in text


def test_compare_reports_progress_over_all_models(iris):
    calls = []
    models = {"a": NaiveBayes(), "b": NaiveBayes()}
    compare(models, *iris, folds=3, progress=lambda *counts: calls.append(counts))
    assert calls == [(count, 6) for count in range(1, 7)]


class FailingModel(NaiveBayes):
    def predict(self, X):
        if [5.1, 3.5, 1.4, 0.2] in X:  # in one fold only
            raise ZeroDivisionError("singular matrix")
        return super().predict(X)


@pytest.mark.parametrize(
    ("model", "jobs", "message"),
    [
        (GRNN(), 1, "'first': 'classifier', 'second': 'regressor'"),
        (PNN, 1, "must be an instance"),
        (PNN(losses={"rose": 2}), 1, "'rose'"),
        (SyntheticModel(0, "classifier"), 1, "predict must return a class of y; got 1"),
        (FailingModel(), 1, "ZeroDivisionError: singular matrix"),
        (FailingModel(), 2, "ZeroDivisionError: singular matrix"),
    ],
)
def test_compare_names_the_model_that_fails(iris, model, jobs, message):
    with pytest.raises(ValueError, match=f"Cannot cross-validate 'second'.*{message}"):
        compare({"first": NaiveBayes(), "second": model}, *iris, jobs=jobs)


def test_compare_and_cross_validate_results_keep_their_released_items(iris):
    comparison = compare(Blend(PNN(sigma=1)), *iris)
    scores, baseline, sigma, *counts = comparison
    assert (baseline, sigma, counts) == (pytest.approx(1 / 3), [1] * 4, [5, 150, 1])
    assert len(scores["pnn"]) == 11
    assert pickle.loads(pickle.dumps(comparison)).within_noise == comparison.within_noise


@pytest.mark.parametrize(
    ("make_arguments", "expected"),
    [
        (lambda X: {"X": X, "groups": range(150), "folds": 3}, "3 folds, shuffled"),
        (lambda X: {"X": X}, "5 folds, shuffled, with duplicates grouped"),
        (lambda X: {"X": X, "groups": [0, 1] * 75}, "2 folds, grouped"),
        (
            lambda X: {"X": read_table(IRIS_PATH, shuffle=False).X},
            "5 folds, in contiguous blocks",
        ),
    ],
)
def test_cross_validate_compare_and_sweep_describe_the_split(iris, make_arguments, expected):
    arguments = make_arguments(iris[0]) | {"y": iris[1]}
    cells = sweep(PNN(), kernels=["gaussian"], sigmas=[1], **arguments)
    comparison = compare({"bayes": NaiveBayes()}, **arguments)
    for result in cross_validate(NaiveBayes(), **arguments), comparison, cells, cells[0]:
        assert result.split == expected
        assert re.search(f"split: +{expected}$", repr(result), re.MULTILINE)


def test_cross_validate_describes_the_split_for_regression():
    scores = cross_validate(GRNN(sigma=1), [[1], [2], [3]], [1.5, 2.5, 3.5])
    assert repr(scores).endswith("split:  3 folds, shuffled")


class RecordingModel:
    """Records the first feature of each fold's training rows and test rows."""

    folds: ClassVar[list] = []

    def __init__(self, task):
        self._estimator_type = task

    def fit(self, X, y):
        self.train_indices, self.target = [int(row[0]) for row in X], y[0]

    def predict(self, X):
        self.folds.append((self.train_indices, sorted(int(row[0]) for row in X)))
        return [self.target] * len(X)


def record_folds(task, X, y, **options):
    RecordingModel.folds.clear()
    cross_validate(RecordingModel(task), X, y, **options)
    return RecordingModel.folds


@pytest.mark.parametrize("groups", [None, [index // 3 for index in range(120)]])
@pytest.mark.parametrize(
    ("task", "y"),
    [
        ("classifier", list("aab") * 40),
        ("classifier", list(range(30)) * 4),
        ("regressor", list(range(30)) * 4),  # integers that could be class labels
        ("regressor", [index * index for index in range(120)]),
        ("regressor", [index % 7 / 3 for index in range(120)]),
    ],
)
def test_make_folds_returns_the_folds_of_cross_validate(task, y, groups):
    X, options = [[index] for index in range(120)], {"groups": groups, "folds": 4, "seed": 3}
    assert make_folds(iter(X), iter(y), **options) == record_folds(task, X, y, **options)


@pytest.mark.parametrize("task", ["classifier", "regressor"])
def test_make_folds_returns_the_blocks_of_read_table(write_file, task):
    path = write_file("x,y\n" + "".join(f"{index},{index % 2}\n" for index in range(50)))
    X, y = read_table(path, features=["x"], shuffle=False, quantity=task == "regressor")[:2]
    folds = make_folds(X, y)
    assert folds == record_folds(task, X, y)
    assert sorted(test for _, test in folds) == [
        list(block) for block in batched(range(50), 10, strict=True)
    ]


@pytest.mark.parametrize(("name", "value"), [("folds", 1), ("seed", 0.5)])
def test_make_folds_rejects_invalid_arguments(iris, name, value):
    with pytest.raises(ValueError, match=f"{name} must be an integer"):
        make_folds(*iris, **{name: value})
