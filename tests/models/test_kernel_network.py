"""The layers in `network_` are the only fitted state, so every method uses a replaced layer."""

import pickle
from copy import deepcopy
from dataclasses import replace
from functools import partial, wraps
from math import exp, log, pi

import pytest

from minipnn import (
    GRNN,
    PNN,
    Blend,
    Firing,
    InputLayer,
    OutputLayer,
    PatternLayer,
    SummationLayer,
    cross_validate,
    load,
    save,
)
from minipnn.core.inputs import Encoder

X, ORIGIN = [[0, 0], [3, 4]], [0, 0]
TARGETS = {PNN: ["a", "b"], GRNN: [10, 20]}
LAYER_NAMES = ["inputs", "patterns", "summation", "output"]
MOVED_PATTERNS = [(0, 0), (6, 8)]
# `distance` is from ORIGIN to the second pattern, in units of σ = 2.
parametrize_patterns = pytest.mark.parametrize(
    ("patterns", "distance"), [(X, 2.5), (MOVED_PATTERNS, 5)], ids=["training rows", "moved"]
)
parametrize_models = pytest.mark.parametrize("model_class", [PNN, GRNN])


def fit_model(model_class):
    """Return a model whose kernel and σ both differ from those of the replacement layers."""
    return model_class("laplacian", 1, standardize=False).fit(X, TARGETS[model_class])


def replace_layers(model, **layers):
    model.network_ = replace(model.network_, **layers)
    return model


def replace_patterns(model, patterns=X):
    return replace_layers(model, patterns=PatternLayer(patterns, "gaussian", 2.0))


def wrap_layer(model, name):
    """Replace a layer with a custom callable that returns the same results."""
    return replace_layers(model, **{name: partial(getattr(model.network_, name))})


def compute_weights(*distances):
    """Return the Gaussian kernel's values at `distances`, normalized to sum to 1."""
    kernel_values = [exp(-u * u / 2) for u in distances]
    return [value / sum(kernel_values) for value in kernel_values]


def make_clustered_table(model_class):
    """Return 20 distinct rows, in one cluster near each row of X."""
    rows = [[x1 + index / 100, x2] for index in range(10) for x1, x2 in X]
    return rows, TARGETS[model_class] * 10


@pytest.fixture
def reload_model(tmp_path):
    """Return a function that saves a model and loads it again."""

    def reload_model(model):
        save(model, tmp_path / "model.json")
        return load(tmp_path / "model.json")

    return reload_model


@parametrize_models
def test_sigma_reads_replaced_pattern_layer(model_class):
    model = fit_model(model_class)
    assert model.sigma_ == [1, 1]
    assert replace_patterns(model).sigma_ == [2.0, 2.0]


def test_sigma_has_one_value_for_categorical_feature():
    model = PNN(sigma=1).fit([[0, "x"], [1, "y"], [2, "z"]], ["a", "b", "b"])
    patterns = model.network_.patterns.patterns
    assert replace_patterns(model, patterns).sigma_ == [2.0, 2.0]
    replace_layers(model, patterns=PatternLayer(patterns, "gaussian", [1, 2, 3]))
    with pytest.raises(ValueError, match=r"network_\.patterns must have one σ per feature"):
        _ = model.sigma_


@parametrize_models
@parametrize_patterns
def test_explain_describes_replaced_pattern_layer(model_class, patterns, distance):
    explanation = replace_patterns(fit_model(model_class), patterns).explain(ORIGIN)
    assert [feature.sigma for feature in explanation.inputs] == [2.0, 2.0]
    assert [neighbor.distance for neighbor in explanation.neighbors] == [0, distance]
    weights = [neighbor.share for neighbor in explanation.neighbors]
    assert weights == pytest.approx(compute_weights(0, distance))


@parametrize_patterns
def test_log_likelihood_uses_replaced_pattern_layer(patterns, distance):
    model = replace_patterns(fit_model(PNN), patterns)
    log_volume = log(2 * pi * 2.0**2)
    expected = [-log_volume, -(distance**2) / 2 - log_volume]
    assert model.log_likelihood([ORIGIN]) == [pytest.approx(expected)]


@parametrize_patterns
def test_save_keeps_replaced_pattern_layer_of_pnn(patterns, distance, reload_model):
    model = replace_patterns(fit_model(PNN), patterns)
    loaded_model = reload_model(model)
    assert loaded_model.sigma_ == [2.0, 2.0]
    assert loaded_model.predict_proba([ORIGIN]) == [pytest.approx(compute_weights(0, distance))]
    assert loaded_model.explain(ORIGIN) == model.explain(ORIGIN)


@parametrize_patterns
def test_save_keeps_replaced_pattern_layer_of_grnn(patterns, distance, reload_model):
    model = replace_patterns(fit_model(GRNN), patterns)
    loaded_model, weights = reload_model(model), compute_weights(0, distance)
    assert loaded_model.sigma_ == [2.0, 2.0]
    assert loaded_model.predict([ORIGIN]) == [pytest.approx(10 * weights[0] + 20 * weights[1])]
    assert loaded_model.explain(ORIGIN) == model.explain(ORIGIN)


def test_add_keeps_kernel_and_sigma_of_replaced_pattern_layer():
    model = replace_patterns(fit_model(PNN)).add([[0, 2]], ["c"])
    assert model.sigma_ == [2.0, 2.0]
    assert model.predict_proba([ORIGIN]) == [pytest.approx(compute_weights(0, 2.5, 1))]


def test_add_rejects_moved_patterns_even_after_load(reload_model):
    moved_model = replace_patterns(fit_model(PNN), MOVED_PATTERNS)
    for model in moved_model, reload_model(moved_model):
        with pytest.raises(ValueError, match=r"add needs network_\.patterns to be the training"):
            model.add([[0, 2]], ["b"])


@pytest.mark.parametrize("operation", ["none", "save", "add", "with_output"])
def test_pnn_keeps_replaced_output_layer(operation, reload_model):
    model = replace_layers(fit_model(PNN), output=OutputLayer("ab", {"a": 3, "b": 1}, {"b": 9}))
    match operation:
        case "save":
            model = reload_model(model)
        case "add":
            model.add(X, TARGETS[PNN])
        case "with_output":
            model = model.with_output()
    midpoint = [1.5, 2]  # where the densities are equal
    assert model.predict_proba([midpoint]) == [pytest.approx([0.75, 0.25])]
    assert model.predict([midpoint]) == ["b"]
    class_scores = model.explain(midpoint).classes
    assert [(score.prior, score.loss) for score in class_scores] == [(0.75, 1), (0.25, 9)]


def test_with_output_keeps_losses_of_replaced_output_layer():
    model = replace_layers(fit_model(PNN), output=OutputLayer("ab", {"a": 3, "b": 1}, {"b": 9}))
    output = model.with_output("equal").network_.output
    assert (output.priors, output.losses) == ((0.5, 0.5), (1, 9))


def test_predict_and_with_output_use_custom_pattern_layer():
    patterns = [[2, 2], [0, 3]]
    model = PNN(sigma=1, standardize=False).fit(patterns, ["diagonal", "axis"])
    kernel = model.network_.patterns.kernel

    def compute_manhattan_firing(point):
        distances = [sum(abs(x - p) for x, p in zip(point, pattern)) for pattern in patterns]
        return Firing(distances, kernel(distances))

    # The Euclidean distances are √8 and 3, and the Manhattan distances are 4 and 3.
    assert model.predict([ORIGIN]) == ["diagonal"]
    replace_layers(model, patterns=compute_manhattan_firing)
    assert model.predict([ORIGIN]) == [model.network_(ORIGIN).label] == ["axis"]
    assert model.with_output(priors="equal").predict([ORIGIN]) == ["axis"]


@parametrize_models
@pytest.mark.parametrize("name", LAYER_NAMES)
def test_predict_accepts_custom_callable_as_any_layer(model_class, name):
    assert wrap_layer(fit_model(model_class), name).predict(X) == fit_model(model_class).predict(X)


@parametrize_models
@pytest.mark.parametrize("name", LAYER_NAMES)
def test_explain_and_save_name_custom_layer_in_error(model_class, name, tmp_path):
    model = wrap_layer(fit_model(model_class), name)
    with pytest.raises(ValueError, match=rf"explain needs network_\.{name} to be minipnn's"):
        model.explain(ORIGIN)
    with pytest.raises(ValueError, match=rf"needs network_\.{name} to be minipnn's"):
        save(model, tmp_path / "model.json")
    assert not (tmp_path / "model.json").exists()


@pytest.mark.parametrize("name", LAYER_NAMES)
def test_add_and_log_likelihood_name_custom_layer_in_error(name):
    model = wrap_layer(fit_model(PNN), name)
    with pytest.raises(ValueError, match=rf"add needs network_\.{name} to be minipnn's"):
        model.add([[1, 1]], ["a"])
    with pytest.raises(ValueError, match=rf"log_likelihood needs network_\.{name} to be minipnn's"):
        model.log_likelihood([ORIGIN])


@parametrize_models
@pytest.mark.parametrize("name", ["inputs", "patterns"])
def test_sigma_names_custom_layer_in_error(model_class, name):
    model = wrap_layer(fit_model(model_class), name)
    with pytest.raises(ValueError, match=rf"sigma_ needs network_\.{name} to be minipnn's"):
        _ = model.sigma_


def test_with_output_names_custom_output_layer_in_error():
    model = wrap_layer(fit_model(PNN), "output")
    with pytest.raises(ValueError, match=r"needs network_\.output to be minipnn's OutputLayer"):
        model.with_output("equal")


def test_save_rejects_subclass_of_standard_layer(reload_model):
    class CustomPatternLayer(PatternLayer):
        pass

    model = replace_layers(fit_model(PNN), patterns=CustomPatternLayer(X, "gaussian", 2.0))
    with pytest.raises(ValueError, match=r"save needs network_\.patterns to be minipnn's"):
        reload_model(model)


def test_save_rejects_custom_encoder(reload_model):
    class NegatingEncoder(Encoder):
        def __call__(self, value):
            return (-value,)

    inputs = InputLayer(X, encoders={0: NegatingEncoder(center=(0.0,))})
    with pytest.raises(ValueError, match=r"save needs network_\.inputs to have minipnn's encoders"):
        reload_model(replace_layers(fit_model(PNN), inputs=inputs))


@parametrize_models
@pytest.mark.parametrize("edit_model", [replace_patterns, partial(wrap_layer, name="output")])
def test_cross_validate_rejects_assigned_network_even_in_copy(model_class, edit_model):
    edited_model = edit_model(fit_model(model_class))
    for model in edited_model, deepcopy(edited_model), pickle.loads(pickle.dumps(edited_model)):
        with pytest.raises(ValueError, match=f"{model_class.__name__}'s network_ was replaced"):
            cross_validate(model, *make_clustered_table(model_class))


@pytest.mark.parametrize(
    "update_model",
    [
        deepcopy,
        lambda model: pickle.loads(pickle.dumps(model)),
        lambda model: model.add([[1, 1]], ["a"]),
        lambda model: model.with_output("equal"),
    ],
)
def test_cross_validate_distinguishes_assigned_network_from_update_by_model(update_model):
    table = make_clustered_table(PNN)
    assert cross_validate(update_model(fit_model(PNN)), *table).accuracy == 1
    with pytest.raises(ValueError, match="network_ was replaced"):
        cross_validate(update_model(replace_patterns(fit_model(PNN))), *table)


def test_cross_validate_accepts_edited_model_after_refit():
    table = make_clustered_table(PNN)
    assert cross_validate(replace_patterns(fit_model(PNN)).fit(*table), *table).accuracy == 1


@parametrize_models
def test_cross_validate_rejects_assigned_network_in_subclass_with_inherited_fit(model_class):
    subclass = type("Subclass", (model_class,), {})
    model = replace_patterns(subclass(sigma=1).fit(X, TARGETS[model_class]))
    with pytest.raises(ValueError, match="Subclass's network_ was replaced"):
        cross_validate(model, *make_clustered_table(model_class))


@pytest.mark.parametrize("uses_wraps", [False, True])
@pytest.mark.parametrize(
    ("model_class", "metric", "expected"), [(PNN, "accuracy", 0), (GRNN, "r2", -3)]
)
def test_cross_validate_scores_network_assigned_in_subclass_fit(
    model_class, metric, expected, uses_wraps
):
    def fit_reflected(self, X, y, *, groups=None):
        """Fit, then reflect each point through the mean, so that it lands in the other cluster."""
        inputs = model_class.fit(self, X, y, groups=groups).network_.inputs
        return replace_layers(self, inputs=lambda row: [-x for x in inputs(row)])

    fit = wraps(model_class.fit)(fit_reflected) if uses_wraps else fit_reflected
    table = make_clustered_table(model_class)
    model = type("Reflected", (model_class,), {"fit": fit})(sigma=0.1).fit(*table)
    assert getattr(cross_validate(model, *table, jobs=1), metric) == pytest.approx(expected)


def test_blend_fit_rejects_pnn_with_assigned_network():
    table = make_clustered_table(PNN)
    assert Blend(fit_model(PNN)).fit(*table).score(*table) == 1
    with pytest.raises(ValueError, match="network_ was replaced"):
        Blend(replace_patterns(fit_model(PNN))).fit(*table)


def test_blend_fit_rejects_pnn_subclass_with_wrapped_fit():
    class WrappedPNN(PNN):
        @wraps(PNN.fit)
        def fit(self, X, y, *, groups=None):
            return wrap_layer(super().fit(X, y, groups=groups), "patterns")

    with pytest.raises(TypeError, match="pnn must be a PNN"):
        Blend(WrappedPNN()).fit(*make_clustered_table(PNN))


def test_cross_validate_rejects_blend_whose_network_was_assigned():
    table = make_clustered_table(PNN)
    blend = Blend().fit(*table)
    wrap_layer(blend.pnn_, "patterns")
    with pytest.raises(ValueError, match="network_ was replaced"):
        cross_validate(blend, *table)


@pytest.mark.parametrize(
    "layers", [{"output": OutputLayer("xy")}, {"summation": SummationLayer("aab")}], ids=repr
)
def test_save_rejects_layers_that_do_not_match(layers, tmp_path):
    model = PNN(sigma=1).fit([[0], [1], [5], [6]], list("aabb"))
    model.network_ = replace(model.network_, **layers)
    with pytest.raises(ValueError, match="summation to match the other layers"):
        save(model, tmp_path / "model.json")


def test_pattern_layer_rejects_deleting_an_attribute():
    with pytest.raises(AttributeError, match="read-only"):
        del PatternLayer([(0.0,)], "gaussian", 1).sigma
