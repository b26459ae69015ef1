"""The mathematics of a probabilistic neural network (PNN), and of naive Bayes.

A PNN centers a kernel on each training row, averages each class's kernels into a density, and
applies Bayes' rule. It is drawn as layers of *neurons*, each of which computes one number.
Read in this order:

1. `types`: what a row, a point and a pattern are.
2. `bayes`: Bayes' rule, in logarithms.
3. `normal`: a normal distribution for each class, which is naive Bayes.
4. `inputs`: the input layer.
5. `layers`: the pattern, summation and output layers.
6. `network`: the four layers in sequence.

The core receives validated values. Validating input, tuning σ and reading files happen elsewhere.
"""

from minipnn.core.inputs import InputLayer
from minipnn.core.layers import Firing, OutputLayer, PatternLayer, SummationLayer, Verdict
from minipnn.core.network import Network

__all__ = [
    "Firing",
    "InputLayer",
    "Network",
    "OutputLayer",
    "PatternLayer",
    "SummationLayer",
    "Verdict",
]
