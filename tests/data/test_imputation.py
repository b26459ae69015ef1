"""Imputed training values must not bias a class's density. These tests go through the models."""

from random import Random

import pytest

from minipnn import GRNN, PNN, Blend


def mask_first_feature(X, missing_rate, random):
    """Return the rows, with the first feature missing completely at random."""
    return [[None if random.random() < missing_rate else row[0], *row[1:]] for row in X]


@pytest.mark.parametrize("is_categorical", [False, True])
@pytest.mark.parametrize("model", [PNN(), PNN(sigma=0.3), PNN(neurons=20), Blend()], ids=repr)
def test_impute_missing_values_keeps_classes_separated(model, is_categorical):
    random, y = Random(0), [index % 5 == 0 for index in range(400)]
    X = [
        ["ab"[label] if is_categorical else random.gauss(5 * label, 1), random.gauss(0, 1)]
        for label in y
    ]
    model.fit(mask_first_feature(X, 0.6, random), y)
    assert model.predict_proba([["b" if is_categorical else 5, 0]])[0][1] > 0.9


def test_impute_missing_values_keeps_classes_separated_after_add():
    model = PNN(sigma=0.2).fit([[0]] * 40 + [[9]] * 10, [0] * 40 + [1] * 10)
    assert model.add([[None]] * 200, [0] * 200).predict_proba([[9]])[0][1] > 0.8


def test_impute_missing_values_does_not_shrink_regression_toward_mean():
    random = Random(0)
    X = [[random.uniform(0, 10), random.uniform(0, 10)] for _ in range(600)]
    model = GRNN().fit(mask_first_feature(X, 0.4, random), [10 * x for x, _ in X])
    assert model.predict([[9, 5], [1, 5]]) == pytest.approx([90, 10], abs=4)


def test_impute_missing_values_samples_entire_column_if_class_has_no_values():
    model = PNN(sigma=0.2).fit([[0], [9]] * 50 + [[None]] * 100, [0] * 100 + [1] * 100)
    assert model.predict_proba([[0], [9]]) == [pytest.approx([0.5, 0.5], abs=0.1)] * 2
