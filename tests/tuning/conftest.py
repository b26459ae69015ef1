import pytest

from minipnn import InputLayer, get_kernel
from minipnn.data.datasets import encode_labels
from minipnn.tuning.leave_one_out import LeaveOneOut
from minipnn.tuning.objectives import BrierScore, SquaredError


@pytest.fixture
def gaussian():
    return get_kernel("gaussian")


@pytest.fixture
def make_loo():
    """Return a function that makes a `LeaveOneOut` of unstandardized rows."""

    def make_loo(X, y, is_regression=False, groups=None):
        inputs, classes = InputLayer(X, standardize=False), encode_labels(y)
        objective = SquaredError(classes, y) if is_regression else BrierScore(classes)
        points, groups = [inputs(row) for row in X], groups or range(len(X))
        return LeaveOneOut(inputs, objective, points, inputs.patterns(X), classes, groups)

    return make_loo
