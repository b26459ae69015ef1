import pytest

from minipnn.tuning.descent import minimize_with_adam


def test_minimize_with_adam_decays_the_step_linearly_for_any_gradient_magnitude():
    # 96 rows give 12 steps, whose sizes sum to 0.1 · (12 + 11 + ... + 1) / 12.
    parameters = minimize_with_adam(
        lambda *_: [1e3, -1e-2, 0, 1], [0, 0, 0, -0.6], list(range(96)), 0.1, lower_bound=-1
    )
    assert parameters == pytest.approx([-0.65, 0.65, 0, -1], abs=1e-4)
