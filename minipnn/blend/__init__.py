"""The blend: a PNN, naive Bayes, LDA and QDA, combined by stacking.

Start at `model`. `base_models` fits those other than the PNN, using `histograms` and
`discriminants`, and `stacking` learns a weight for each from out-of-fold predictions.
"""

from minipnn.blend.model import Blend

__all__ = ["Blend"]
