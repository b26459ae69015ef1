"""A probabilistic neural network and naive Bayes, small enough to read, in plain Python.

The lesson is three packages. Start at `PNN.fit`, in `models/pnn.py`.

- `kernels`: the kernel, the five built-in ones, and plugins.
- `core`: Bayes' rule, the normal distribution, the four layers and their network.
- `models`: `PNN`, `GRNN`, `NaiveBayes`, `UnivariateGaussianNB` and `ParzenWindow`.

The rest is the tool that makes them useful on real tables.

- `data` validates input, `tuning` chooses the bandwidth, and `explanations` traces a prediction.
- `uncertainty` has prediction intervals and novelty scores.
- `blend` stacks several models, and `evaluation` cross-validates any.
- `tables` reads files, and `storage` saves models. `plots`, `playground` and `cli` show results.
"""

__lazy_modules__ = [
    "minipnn.evaluation.sweeps",
    "minipnn.explanations.layers",
    "minipnn.explanations.sums",
    "minipnn.storage",
    "minipnn.tables",
]

import sys

if sys.version_info < (3, 14):  # noqa: UP036 (a clone is run without pip, which would check this)
    raise SystemExit("minipnn needs Python 3.14 or later, and this is " + sys.version.split()[0])

from minipnn.blend import Blend
from minipnn.core import (
    Firing,
    InputLayer,
    Network,
    OutputLayer,
    PatternLayer,
    SummationLayer,
    Verdict,
)
from minipnn.data import Category, Column
from minipnn.evaluation.scores import RegressionScores, Scores
from minipnn.evaluation.splits import make_folds, train_test_split
from minipnn.evaluation.sweeps import Cell, Sweep, sweep
from minipnn.evaluation.validation import Comparison, compare, cross_validate
from minipnn.explanations.layers import (
    ClassScore,
    Contrast,
    Explanation,
    Input,
    Neighbor,
    WeightedMean,
)
from minipnn.explanations.sums import (
    BaseModelContribution,
    BayesTable,
    BlendExplanation,
    Likelihood,
)
from minipnn.kernels import Kernel, get_kernel
from minipnn.models import GRNN, PNN, Classifier, NaiveBayes, ParzenWindow, UnivariateGaussianNB
from minipnn.storage import load, save
from minipnn.tables import Table, read_table

__version__ = "0.4.0"
__all__ = [
    "GRNN",
    "PNN",
    "BaseModelContribution",
    "BayesTable",
    "Blend",
    "BlendExplanation",
    "Category",
    "Cell",
    "ClassScore",
    "Classifier",
    "Column",
    "Comparison",
    "Contrast",
    "Explanation",
    "Firing",
    "Input",
    "InputLayer",
    "Kernel",
    "Likelihood",
    "NaiveBayes",
    "Neighbor",
    "Network",
    "OutputLayer",
    "ParzenWindow",
    "PatternLayer",
    "RegressionScores",
    "Scores",
    "SummationLayer",
    "Sweep",
    "Table",
    "UnivariateGaussianNB",
    "Verdict",
    "WeightedMean",
    "compare",
    "cross_validate",
    "get_kernel",
    "load",
    "make_folds",
    "read_table",
    "save",
    "sweep",
    "train_test_split",
]
