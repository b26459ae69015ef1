"""From each released format version to the next. A migrated model gives the same predictions."""

from collections import Counter
from math import dist, sqrt
from typing import Any

from minipnn.core.normal import mean
from minipnn.core.types import Row
from minipnn.storage.values import MIN_POSITIVE, Json, require_condition

BLEND_KEYS = "pnn", "naive_bayes"  # the models inside a blend


def migrate_version_3(old: Json) -> Json:
    """Version 3 had no groups or file format, and did not impute a condensed network's rows."""
    if old["model"] == "Blend":
        return old | {key: migrate_version_3(old[key] | {"model": key}) for key in BLEND_KEYS}
    if "schema" in old:
        # The features' sentinels also applied to a true regression target.
        sentinels = {sentinel for column in old["schema"]["columns"] for sentinel in column[-1]}
        file_format: Json = {
            "units": {},
            "decimal_mark": None,
            "sentinels": sorted(sentinels) or None,
            "excluded_rows": [],
        }
        old = old | {"schema": old["schema"] | {"file_format": file_format}}
    if "neurons" not in old:
        return old
    neurons = old["neurons"] | {"groups": None}
    if neurons["weights"] is not None:
        neurons["fills"] = [None] * sum(row.count(None) for row in neurons["rows"])
    return old | {"neurons": neurons}


def migrate_version_2(old: Json) -> Json:
    """Version 2 had no missing-value sentinels. Its blend had a hard cap, and fixed offsets."""
    if old["model"] == "Blend":
        models = {key: migrate_version_2(old[key] | {"model": key}) for key in BLEND_KEYS}
        return old | models | {"tail": 0, "relevance": [0] * len(old["pnn"]["schema"]["columns"])}
    if "schema" not in old:
        return old
    columns: list[Any] = [[*column, []] for column in old["schema"]["columns"]]
    return old | {"schema": old["schema"] | {"columns": columns}}


def migrate_version_1(old: Json) -> Json:
    """Version 1 stored a blend's models under one schema, and rebuilt the layers from the rows."""
    if old["model"] == "UnivariateGaussianNB":
        return old | {"params": migrate_params(old["params"])}
    if old["model"] == "PNN":
        return migrate_pnn(old)
    if old["model"] == "NaiveBayes":
        return migrate_naive_bayes(old)
    # Such a blend used naive Bayes's own factors. With no axes, LDA and QDA have no effect.
    class_count = len(old["classes"])
    mean_counts = [class_count] + [1] * class_count
    return {
        "pnn": migrate_pnn(old),
        "naive_bayes": migrate_naive_bayes(old),
        "witnesses": {
            "factors": old["naive_bayes"]["factors"],
            "inputs": [{"kind": "none"}] * len(old["columns"]),
            "axes": [],
            "ellipses": [{"covariance": [], "means": [[]] * count} for count in mean_counts],
        },
        "weights": [*old["weights"], 0, 0],
        "offsets": old["offsets"],
    }


def migrate_params(params: Json) -> Json:
    """Version 1 wrote a mapping as a list of pairs, with no enclosing object."""
    keys = [key for key in ("priors", "losses") if isinstance(params.get(key), list)]
    return params | {key: {"pairs": params[key]} for key in keys}


def migrate_classifier(old: Json, key: str, counts: list[float]) -> Json:
    """Return what a PNN and a naive Bayes of version 1 have in common."""
    params = migrate_params(old[key]["params"])
    decision_rule = {"priors": params["priors"], "losses": params.get("losses")}
    return {
        "params": params,
        "schema": {name: old[name] for name in ("columns", "layout", "label")} | {"arrays": False},
        "strategy": {"classes": old["classes"], "counts": counts} | decision_rule,
    }


def migrate_naive_bayes(old: Json) -> Json:
    """Version 1 stored no class counts, but empirical priors are proportional to them."""
    model = old["naive_bayes"]
    is_empirical = model["params"]["priors"] == "empirical"
    counts = model["priors"] if is_empirical else [0] * len(old["classes"])
    return migrate_classifier(old, "naive_bayes", counts) | {"factors": model["factors"]}


def migrate_pnn(old: Json) -> Json:
    """Version 1 scaled each number linearly, by the first rows, and imputed the mean."""
    model = old["pnn"]
    rows, scaling_row_count, counts = model["rows"], model["scaling_rows"], Counter(model["labels"])
    require_condition(0 < scaling_row_count <= len(rows), "scaling_rows is out of range")
    standardize = model["params"]["standardize"]
    neurons = {
        "kernel": model["params"]["kernel"],
        "sigma": model["sigma"],
        "inputs": [
            migrate_encoder(column, scaling_row_count, standardize) for column in zip(*rows)
        ],
        "rows": rows,
        "targets": model["labels"],
        "weights": None,
        "centres": None,
        "fills": [None] * sum(row.count(None) for row in rows),
    }
    class_counts: list[float] = [counts[label] for label in old["classes"]]
    return migrate_classifier(old, "pnn", class_counts) | {"neurons": neurons}


def migrate_encoder(column: Row, scaling_row_count: int, standardize: bool) -> Json:
    """Return a column's encoder. Version 1 accepted numbers up to 10³⁰⁰, which `dist` handles."""
    values = [value for value in column[:scaling_row_count] if value is not None]
    if values and isinstance(values[0], str):
        return {"kind": "corners", "categories": sorted(set(column) - {None})}
    if len(set(values)) < 2:
        return {"kind": "none"}
    mu = mean(values)
    std = max(dist(values, [mu] * len(values)) / sqrt(len(values)), MIN_POSITIVE)
    shift, unit = (mu, std) if standardize else (0.0, 1.0)
    return {"kind": "linear", "mean": mu, "shift": shift, "unit": unit}


MIGRATIONS = [migrate_version_1, migrate_version_2, migrate_version_3]
