"""Every key of every command's --json output.

Programs depend on these keys. Some are the field names of named tuples, so they are literals here:
renaming such a field must not rename its key.
"""

import pytest

TABLE_KEYS = {"label", "features", "dropped", "notes", "group", "runs", "rows", "classes"}
METHOD_KEYS = {"test", "folds", "seed", "scored_rows"}
RESULT_KEYS = {
    "copies",
    "baseline",
    "kernel",
    "sigma",
    "in_ranks",
    "models",
    "unreached",
    "shuffled",
    "shuffled_rows",
}
CLASSIFICATION_SCORE_KEYS = {
    "accuracy",
    "interval",
    "f1_weighted",
    "f1_macro",
    "log_loss",
    "classes",
    "confusion",
    "unreached",
    "precision",
    "recall",
    "auc",
}
REGRESSION_SCORE_KEYS = {"r2", "rmse", "mae"}
INPUT_KEYS = {"feature", "value", "scaled", "sigma", "encoding", "mean", "std"}
NEIGHBOR_KEYS = {
    "row",
    "label",
    "values",
    "distance",
    "share",
    "log_kernel",
    "weight",
    "scaled",
    "feature_distances",
    "is_training_row",
    "imputed",
}
NETWORK_KEYS = {"inputs", "neighbors", "reached", "kernel", "norm", "novelty"}
DECISION_KEYS = {"classes", "priors", "probabilities", "label", "losses"}
IRIS_CLASSES = {"setosa", "versicolor", "virginica"}

# For each command, the keys of the JSON objects at each path. The root's path is "$".
EXPECTED_KEYS = {
    "evaluate iris.csv --drop 1,2,3 --sigma 1 --no-shuffle": {
        "$": TABLE_KEYS | METHOD_KEYS | RESULT_KEYS | {"univariate"},
        "$.dropped": {"sepal_length", "sepal_width", "petal_length"},
        "$.classes": IRIS_CLASSES,
        "$.sigma": {"petal_width"},
        "$.models": {"pnn", "naive-bayes", "blend"},
        "$.models.pnn": CLASSIFICATION_SCORE_KEYS,
        "$.models.naive-bayes": CLASSIFICATION_SCORE_KEYS,
        "$.models.blend": CLASSIFICATION_SCORE_KEYS,
        "$.shuffled": CLASSIFICATION_SCORE_KEYS,
        "$.univariate": {"means", "variances", "accuracy"},
        "$.univariate.means": IRIS_CLASSES,
        "$.univariate.variances": IRIS_CLASSES,
    },
    "evaluate iris.csv --label petal_width --sigma 1 --no-shuffle": {
        "$": TABLE_KEYS | METHOD_KEYS | RESULT_KEYS | {"coverage"},
        "$.dropped": set(),
        "$.baseline": REGRESSION_SCORE_KEYS,
        "$.sigma": {"sepal_length", "sepal_width", "petal_length", "species"},
        "$.models": {"grnn"},
        "$.models.grnn": REGRESSION_SCORE_KEYS,
        "$.shuffled": REGRESSION_SCORE_KEYS,
    },
    "kernels": {"$[]": {"name", "distribution", "support", "shape", "problem"}},
    "explain iris.csv 6,3,5,2 --model pnn": {
        "$": NETWORK_KEYS
        | {"classes", "label", "runner_up", "contrasts", "log_volume", "log_unit_volume"},
        "$.inputs[]": INPUT_KEYS,
        "$.neighbors[]": NEIGHBOR_KEYS,
        "$.classes[]": {
            "label",
            "log_density",
            "prior",
            "loss",
            "probability",
            "log_kernel_sum",
            "log_other_sum",
            "weight",
        },
        "$.contrasts[]": {"feature", "from_chosen", "from_runner_up"},
    },
    "explain iris.csv 6,3,5,2 --model naive-bayes": {
        "$": DECISION_KEYS | {"likelihoods"},
        "$.likelihoods[]": {"feature", "value", "logs", "means", "stds"},
    },
    "explain iris.csv 6,3,5,2 --model blend": {
        "$": DECISION_KEYS | {"base_models", "offsets", "novelty"},
        "$.base_models[]": {"name", "weight", "contributions", "log_ratios"},
    },
    "explain iris.csv 6,3,5,virginica --model grnn --label petal_width": {
        "$": NETWORK_KEYS | {"sums", "other_sums", "estimate", "interval"},
        "$.inputs[]": INPUT_KEYS,
        "$.neighbors[]": NEIGHBOR_KEYS,
    },
}


def iterate_object_keys(value, path="$"):
    """Yield the path and the keys of every JSON object in `value`."""
    if isinstance(value, dict):
        yield path, frozenset(value)
        for key, item in value.items():
            yield from iterate_object_keys(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from iterate_object_keys(item, f"{path}[]")


@pytest.mark.parametrize("command", EXPECTED_KEYS)
def test_json_option_prints_exactly_the_released_keys(run_json, command):
    output = run_json(*command.split())
    expected = {(path, frozenset(keys)) for path, keys in EXPECTED_KEYS[command].items()}
    assert set(iterate_object_keys(output)) == expected
