from dataclasses import FrozenInstanceError

import pytest

from minipnn import Network, OutputLayer, PatternLayer, SummationLayer

PATTERNS = PatternLayer([(0,), (10,)], "uniform", 1)
NETWORK = Network(list, PATTERNS, SummationLayer("ab"), OutputLayer("ab"))


def test_network_accepts_any_callable_as_layer():
    assert Network(list, PATTERNS, lambda firing: firing.distances, sum)([3]) == 10


def test_network_flags_row_outside_kernel_support():
    verdicts = [NETWORK([1]), NETWORK([8])]
    assert [(verdict.label, verdict.reached) for verdict in verdicts] == [("a", True), ("b", False)]


def test_network_rejects_layer_assignment():
    with pytest.raises(FrozenInstanceError):
        NETWORK.output = sum
