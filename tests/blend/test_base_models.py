from math import inf
from random import Random

import pytest

from minipnn import PNN, Blend


def test_fit_out_of_fold_excludes_the_group_of_the_validation_row():
    # Each pair of rows has a unique category, which leaks its label to a model fitted on either.
    random = Random(0)
    y = [random.choice("ab") for _ in range(120)]
    X = [[f"category {i // 2}", random.random()] for i in range(120)]
    y[1::2] = y[::2]
    blend = Blend(PNN(sigma=[inf, inf]))  # the PNN ignores both features, so it explains nothing
    _, grouped_weight, _ = blend.fit(X, y, groups=[i // 2 for i in range(120)]).weights_
    _, leaked_weight, _ = blend.fit(X, y).weights_
    assert grouped_weight == pytest.approx(0.25 * 2 / 2**0.5)  # the initial weight
    assert leaked_weight > 1.2 * grouped_weight
