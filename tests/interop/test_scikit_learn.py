import re
import warnings

import joblib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from dask.distributed import Client, LocalCluster
from sklearn import config_context
from sklearn.base import clone, is_regressor
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris
from sklearn.ensemble import VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.inspection import DecisionBoundaryDisplay, permutation_importance
from sklearn.metrics import accuracy_score, get_scorer, r2_score
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_predict, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from minipnn import GRNN, PNN, Blend, NaiveBayes, cross_validate, load, make_folds, save
from tests.support import ROOT

X, Y_ENCODED = load_iris(return_X_y=True)
Y = np.array(["setosa", "versicolor", "virginica"])[Y_ENCODED]

KNOWN_FAILURES = set(
    re.findall(r"`(check_(?!estimator`)\w+)`", (ROOT / "docs/scikit-learn.md").read_text("utf-8"))
)


@pytest.fixture(params=[PNN, NaiveBayes, Blend])
def model(request):
    return request.param()


def test_read_table_iris_matches_load_iris(iris):
    assert iris == (X.tolist(), Y.tolist())


def test_naive_bayes_without_smoothing_matches_gaussian_nb():
    expected = GaussianNB(var_smoothing=0).fit(X, Y).predict_proba(X)
    assert NaiveBayes(ddof=0, smoothing=0).fit(X, Y).predict_proba(X) == pytest.approx(expected)


def test_predict_returns_arrays_for_arrays_and_lists_for_lists(model):
    model.fit(X, Y)
    assert model.predict_proba(X).shape == (150, 3)
    assert model.predict(X).dtype.kind == model.classes_.dtype.kind == "U"
    assert model.predict(X.tolist()) == model.predict(X).tolist()
    assert not hasattr(clone(model), "classes_")


def test_save_accepts_numpy_labels_and_parameters(tmp_path):
    model = PNN(sigma=np.full(4, 0.5, "float32"), seed=np.int64(1)).fit(X, list(Y_ENCODED))
    save(model, tmp_path / "model.json")
    assert np.array_equal(load(tmp_path / "model.json").predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize(
    ("scoring", "min_score"), [("accuracy", 0.92), ("neg_log_loss", -0.3), ("roc_auc_ovr", 0.97)]
)
def test_cross_val_score_accepts_model_in_pipeline(model, scoring, min_score):
    pipeline = make_pipeline(StandardScaler(), model)
    assert cross_val_score(pipeline, X, Y, scoring=scoring).mean() > min_score


def test_cross_val_score_computes_binary_roc_auc(model):
    assert cross_val_score(model, X[50:], Y[50:], scoring="roc_auc").mean() > 0.95


def test_grid_search_sets_parameters(model):
    parameter = {PNN: "sigma", NaiveBayes: "smoothing", Blend: "pnn__sigma"}[type(model)]
    search = GridSearchCV(model, {parameter: [1000, 0.3]}, scoring="neg_log_loss").fit(X, Y)
    assert len(set(search.cv_results_["mean_test_score"])) == 2
    assert search.best_estimator_.get_params()[parameter] == search.best_params_[parameter]


def test_calibrated_classifier_accepts_model(model):
    assert CalibratedClassifierCV(model).fit(X, Y).score(X, Y) > 0.92


@pytest.mark.parametrize("voting", ["soft", "hard"])
def test_voting_classifier_accepts_model(model, voting):
    ensemble = VotingClassifier([("minipnn", model), ("sklearn", GaussianNB())], voting=voting)
    assert ensemble.fit(X, Y).score(X, Y) > 0.92


def test_permutation_importance_ranks_petal_features_highest(model):
    importance = permutation_importance(model.fit(X, Y), X, Y, random_state=0).importances_mean
    assert set(np.argsort(importance)[2:]) == {2, 3}


@pytest.mark.parametrize("as_frame", [False, True])
def test_decision_boundary_display_shows_every_class(model, as_frame):
    petals = load_iris(as_frame=True).data.iloc[:, 2:] if as_frame else X[:, 2:]
    display = DecisionBoundaryDisplay.from_estimator(
        model.fit(petals, Y), petals, grid_resolution=12, response_method="predict"
    )
    plt.close(display.figure_)
    assert set(display.response.flat) == {0, 1, 2}


def test_check_estimator_fails_only_documented_checks(model):
    with warnings.catch_warnings(action="ignore"):
        results = check_estimator(model, on_fail=None)
    assert len(results) > 45
    failures = {result["check_name"] for result in results if result["status"] == "failed"}
    assert failures == KNOWN_FAILURES


@pytest.mark.filterwarnings("ignore")
def test_grid_search_on_dask_cluster_matches_serial_search():
    search = GridSearchCV(PNN(), {"sigma": [0.3, 3]}, n_jobs=-1)
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        with joblib.parallel_config(backend="dask"):
            dask_search = clone(search).fit(X, Y)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    serial_search = search.set_params(n_jobs=1).fit(X, Y)
    assert list(dask_search.cv_results_["mean_test_score"]) == list(
        serial_search.cv_results_["mean_test_score"]
    )


@pytest.mark.parametrize("container", [np.array, np.ndarray.tolist])
@pytest.mark.parametrize("labels", [Y, Y_ENCODED])
@pytest.mark.parametrize("scorer", ["roc_auc", "average_precision", "neg_log_loss"])
def test_get_scorer_accepts_loaded_model(model, tmp_path, container, labels, scorer):
    labels = labels[50:] if scorer != "average_precision" else Y_ENCODED[50:] - 1
    expected = get_scorer(scorer)(clone(model).fit(X[50:], labels), X[50:], labels)
    save(model.fit(container(X[50:]), container(labels)), tmp_path / "model.json")
    assert get_scorer(scorer)(load(tmp_path / "model.json"), X[50:], labels) == expected


def test_naive_bayes_with_zero_prior_matches_gaussian_nb():
    with np.errstate(divide="ignore"):
        expected = (
            GaussianNB(priors=[0.5, 0, 0.5], var_smoothing=0).fit(X, Y_ENCODED).predict_proba(X)
        )
    model = NaiveBayes(priors={0: 1, 1: 0, 2: 1}, ddof=0, smoothing=0).fit(X, Y_ENCODED)
    assert model.predict_proba(X) == pytest.approx(expected)


def test_grnn_works_as_sklearn_regressor():
    search = GridSearchCV(make_pipeline(StandardScaler(), GRNN()), {"grnn__sigma": [9, "auto"]})
    order = np.random.default_rng(0).permutation(150)
    rows, targets = X[order, :3], X[order, 3]
    assert search.fit(rows, targets).best_params_ == {"grnn__sigma": "auto"}
    assert search.score(rows, targets) == pytest.approx(r2_score(targets, search.predict(rows)))
    assert is_regressor(GRNN())


@pytest.mark.parametrize("model", [PNN(), GRNN()], ids=repr)
def test_fit_rejects_sample_weights_as_groups(model):
    with pytest.raises(TypeError, match="positional"):
        model.fit(X, Y_ENCODED, np.ones(150))
    with pytest.raises(ValueError, match="one group"):
        model.fit(X, Y_ENCODED, groups=np.ones(150))


@pytest.mark.parametrize("requests_groups", [True, False])
def test_set_fit_request_routes_groups_through_search_and_pipeline(requests_groups):
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(30), 4)
    rows = random.normal(size=(30, 2))[groups] + random.normal(0, 0.01, (120, 2))
    model = PNN() if requests_groups else PNN().set_fit_request(groups=False)
    with config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(StandardScaler(), model)
        search = GridSearchCV(pipeline, {"pnn__seed": [0]}, cv=GroupKFold(3), error_score="raise")
        search.fit(rows, groups % 2, groups=groups)
    assert not np.isnan(search.best_score_)
    assert (min(search.best_estimator_[-1].sigma_) > 0.2) == requests_groups


def test_classes_supports_elementwise_and_list_comparison(iris):
    classes = PNN(sigma=1).fit(*iris).classes_
    assert (classes == "setosa", classes != "setosa") == ([1, 0, 0], [0, 1, 1])
    assert (classes != sorted(set(iris[1])), classes != ["setosa"]) == (False, True)


@pytest.mark.parametrize("scoring", ["neg_log_loss", "roc_auc"])
def test_grid_search_scores_probabilities_on_lists(iris, scoring):
    search = GridSearchCV(PNN(), {"sigma": [50, 0.5]}, scoring=scoring)
    expected = clone(search).fit(X[50:], Y[50:]).cv_results_["mean_test_score"]
    search.fit(iris[0][50:], iris[1][50:])
    assert search.best_params_ == {"sigma": 0.5}
    assert search.cv_results_["mean_test_score"] == pytest.approx(expected)


@pytest.mark.parametrize("start", [0, 50], ids=["three classes", "two classes"])
def test_calibration_and_cross_val_predict_accept_lists(model, iris, start):
    rows, labels = iris[0][start:], iris[1][start:]
    assert CalibratedClassifierCV(model, cv=2).fit(rows, labels).score(rows, labels) > 0.9
    probabilities = cross_val_predict(model, rows, labels, cv=2, method="predict_proba")
    assert probabilities.sum(axis=1) == pytest.approx(np.ones(len(rows)))
    assert type(model.fit(rows, labels).predict_proba(rows)) is list


def test_calibrated_classifier_accepts_arrays_for_model_fitted_on_lists(iris):
    frozen_model = FrozenEstimator(PNN(sigma=0.5).fit(iris[0][50:], iris[1][50:]))
    assert CalibratedClassifierCV(frozen_model).fit(X[50:], Y[50:]).score(X[50:], Y[50:]) > 0.9


def test_make_folds_reproduces_cross_validate_as_cv(iris):
    groups = np.arange(150) // 5
    y_pred = cross_val_predict(GaussianNB(), *iris, cv=make_folds(*iris, groups=groups, seed=2))
    expected = cross_validate(GaussianNB(), *iris, groups=groups, seed=2).accuracy
    assert accuracy_score(Y, y_pred) == pytest.approx(expected)


@pytest.mark.parametrize(("model_type", "metric"), [(PNN, accuracy_score), (GRNN, r2_score)])
def test_score_with_sample_weight_matches_sklearn(model_type, metric):
    model, weights = model_type(sigma=1).fit(X, Y_ENCODED), np.arange(150) % 7
    expected = metric(Y_ENCODED, model.predict(X), sample_weight=weights)
    assert model.score(X, Y_ENCODED, weights) == pytest.approx(expected)
    with config_context(enable_metadata_routing=True):
        search = GridSearchCV(model, {"seed": [0]}).fit(X, Y_ENCODED)
        assert search.score(X, Y_ENCODED, sample_weight=weights) == pytest.approx(expected)


@pytest.mark.parametrize("weights", [[1] * 149, [0] * 150, [-1] + [1] * 149, [np.nan] * 150])
def test_score_rejects_invalid_sample_weight(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        NaiveBayes().fit(X, Y).score(X, Y, sample_weight=weights)
