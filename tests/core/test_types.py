"""The layers and the encoders are immutable, so they cannot become internally inconsistent."""

import pickle
from copy import deepcopy

import pytest

from minipnn import InputLayer, OutputLayer, PatternLayer, SummationLayer
from minipnn.core.inputs import CategoryEncoder, Encoder, NumberEncoder
from minipnn.data.categories import RandomCodeEncoder
from minipnn.models.grnn import TargetSummationLayer
from minipnn.tuning.ranks import RankEncoder

LAYERS = [
    InputLayer([[0, "x"], [1, "y"]]),
    PatternLayer([[0], [1]], "gaussian", [1]),
    SummationLayer(["a", "b"], [1, 2]),
    OutputLayer(["a", "b"], {"a": 1, "b": 2}, {"a": 3}),
    TargetSummationLayer([10, 20]),
]
ENCODERS = [
    Encoder(),
    NumberEncoder(0.0),
    CategoryEncoder(["x", "y"]),
    RandomCodeEncoder(["x", "y"]),
    RankEncoder([0, 1], [-1, 1]),
]


def get_class_name(instance):
    return type(instance).__name__


@pytest.mark.parametrize("original", LAYERS + ENCODERS, ids=get_class_name)
def test_immutable_rejects_assignment_even_in_copy(original):
    assert vars(original)
    for instance in original, deepcopy(original), pickle.loads(pickle.dumps(original)):
        for name in vars(original):
            message = rf"{get_class_name(original)}\.{name} is read-only.*dataclasses\.replace"
            with pytest.raises(AttributeError, match=message):
                setattr(instance, name, None)


@pytest.mark.parametrize("layer", LAYERS, ids=get_class_name)
def test_layer_holds_no_mutable_container(layer):
    for value in vars(layer).values():
        assert isinstance(hash(value), int)  # raises for a list, dictionary or set, at any depth


def test_layer_copies_its_arguments():
    patterns, sigma, labels, losses = [[0.0], [3.0]], [1.0], ["a", "b"], {"b": 2}
    pattern_layer = PatternLayer(patterns, "gaussian", sigma)
    summation, output = SummationLayer(labels), OutputLayer(labels, losses=losses)
    patterns[0][0], sigma[0], labels[0], losses["b"] = 9.0, 9.0, "z", 9
    assert (pattern_layer.patterns, pattern_layer.sigma) == (((0,), (3,)), (1,))
    assert (summation.labels, output.losses) == (("a", "b"), (1, 2))
