"""The four layers in sequence. Every prediction passes through them."""

from collections.abc import Callable
from dataclasses import dataclass

from minipnn.core.layers import Firing, Verdict
from minipnn.core.types import Point, Row


@dataclass(frozen=True)
class Network[Output]:
    """Row -> verdict. Any callable with the same argument and result can be a layer.

    Args:
        inputs: Turns a row into a point.
        patterns: Turns a point into a `Firing`.
        summation: Turns a firing into a log density for each class, in sorted order.
        output: Turns those into a `Verdict`.

    Layers are immutable: swap one with `dataclasses.replace`. Given σ, constructing them is all
    the training there is:

    >>> from minipnn import InputLayer, Network, OutputLayer, PatternLayer, SummationLayer
    >>> rows, labels = [[1.0], [1.5], [4.0], [5.0]], ["low", "low", "high", "high"]
    >>> inputs = InputLayer(rows)
    >>> patterns = PatternLayer(inputs.patterns(rows), "gaussian", sigma=0.5)
    >>> network = Network(inputs, patterns, SummationLayer(labels), OutputLayer(labels))
    >>> network([4.2]).label
    'high'
    >>> print(network)
    Network(
        inputs=InputLayer(1 features -> 1 neurons),
        patterns=PatternLayer(4 neurons, Gaussian()),
        summation=SummationLayer(classes=['high', 'low']),
        output=OutputLayer(priors={'high': 0.5, 'low': 0.5}),
    )
    """

    inputs: Callable[[Row], Point]
    patterns: Callable[[Point], Firing]
    summation: Callable[[Firing], list[float]]
    output: Callable[[list[float]], Output]

    def __call__(self, row: Row) -> Output:
        firing = self.patterns(self.inputs(row))
        result = self.output(self.summation(firing))
        if isinstance(result, Verdict) and not firing.reached:
            return result._replace(reached=False)
        return result

    def __repr__(self) -> str:
        layers = "".join(f"    {name}={layer!r},\n" for name, layer in vars(self).items())
        return f"Network(\n{layers})"
