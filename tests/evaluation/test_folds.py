"""What each fold's model receives: its groups, priors and losses."""

from functools import wraps

import pytest

from minipnn import PNN, Blend, NaiveBayes, cross_validate
from minipnn.evaluation.folds import CrossValidator

SINGLETON_CLASS_TABLE = [[0], [1], [2], [10], [11], [12], [30]], list("aaabbbc")


@pytest.mark.parametrize(
    "fit",
    [
        lambda self, X, y, groups=None: PNN.fit(self, X, y, groups=groups),
        lambda self, X, y, **kwargs: PNN.fit(self, X, y, **kwargs),
    ],
)
def test_cross_validate_passes_groups_to_overridden_fit(iris, fit):
    X, y, groups = list(iris[0]), iris[1], [index // 5 for index in range(150)]
    model = type("Subclass", (PNN,), {"fit": fit})(sigma="shared")
    expected = cross_validate(PNN(sigma="shared"), X, y, groups=groups)
    assert cross_validate(model, X, y, groups=groups) == expected


@pytest.mark.parametrize("decorator", [lambda fit: fit, wraps(NaiveBayes.fit)])
def test_cross_validate_keeps_priors_of_overridden_fit_that_resamples(decorator):
    class OversampledNaiveBayes(NaiveBayes):
        @decorator
        def fit(self, X, y, *, groups=None):
            return super().fit(X + [[0.0]] * 50, y + ["minority"] * 50)

    y = ["minority"] * 5 + ["majority"] * 15
    scores = cross_validate(OversampledNaiveBayes(), [[0.0]] * 20, y)
    assert scores.recall[scores.classes.index("minority")] == 1


@pytest.mark.parametrize("model", [PNN(sigma=99), NaiveBayes(), Blend()])
def test_cross_validate_leave_one_out_does_not_bias_priors(model):
    X = [[0.0]] * 20  # constant, so that only the priors determine the prediction
    assert cross_validate(model, X, ["a", "b"] * 10, folds=20).accuracy == 0.5


def test_cross_validate_counts_singleton_class_as_error_despite_its_prior():
    model = Blend(PNN(priors={"a": 1, "b": 1, "c": 1}, losses={"c": 2}))
    scores = cross_validate(model, *SINGLETON_CLASS_TABLE)
    assert scores.confusion == [[3, 0, 0], [0, 3, 0], [0, 1, 0]]


def test_cross_validate_rejects_loss_for_unknown_class():
    with pytest.raises(ValueError, match=r"losses.*'d'"):
        cross_validate(PNN(losses={"d": 2}), *SINGLETON_CLASS_TABLE)


@pytest.mark.parametrize("make_model", [PNN, NaiveBayes, lambda priors: Blend(PNN(priors=priors))])
def test_cross_validate_never_predicts_class_with_zero_prior(make_model):
    scores = cross_validate(make_model(priors={"a": 1, "b": 0, "c": 1}), *SINGLETON_CLASS_TABLE)
    assert [row[1] for row in scores.confusion] == [0, 0, 0]
    with pytest.raises(ValueError, match="One fold holds out every row"):
        cross_validate(make_model(priors={"a": 0, "b": 0, "c": 1}), *SINGLETON_CLASS_TABLE)


def test_choose_job_count_uses_workers_only_for_large_table_within_memory_limit(iris, monkeypatch):
    monkeypatch.setattr("os.process_cpu_count", lambda: 2)
    X, y = iris
    assert CrossValidator(PNN(), X, y).choose_job_count(5) == 1
    large_validator = CrossValidator(PNN(), X * 5, y * 5)
    assert large_validator.choose_job_count(5) == 3
    monkeypatch.setattr("minipnn.data.checks.MAX_CELLS", 5000)  # too low for a second copy
    assert large_validator.choose_job_count(5) == 1
