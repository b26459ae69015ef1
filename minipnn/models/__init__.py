"""The models, one per file. Start at `pnn`.

`estimator` has their base classes, and `kernel_network` what the PNN and the GRNN have in common.
"""

from minipnn.models.estimator import Classifier
from minipnn.models.grnn import GRNN
from minipnn.models.naive_bayes import NaiveBayes
from minipnn.models.parzen import ParzenWindow
from minipnn.models.pnn import PNN
from minipnn.models.univariate import UnivariateGaussianNB

__all__ = ["GRNN", "PNN", "Classifier", "NaiveBayes", "ParzenWindow", "UnivariateGaussianNB"]
