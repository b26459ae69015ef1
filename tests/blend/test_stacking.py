from math import inf, log
from random import Random

import pytest

from minipnn import Blend
from minipnn.blend import stacking
from minipnn.blend.stacking import (
    Stack,
    StackingExample,
    compute_log_ratios,
    make_example,
    optimize_stack,
)


def fit_binary_stack(log_ratios, sample_weights):
    """Return a stack fitted on alternating classes. `log_ratios` has the true class first."""
    examples = [
        StackingExample([i % 2, 1 - i % 2], log_ratios, sample_weight)
        for i, sample_weight in enumerate(sample_weights)
    ]
    model_count = len(log_ratios[0])
    initial = Stack([0.5] * model_count, [1, 1], [])
    return optimize_stack(examples, [0.5, 0.5], initial, [1] * model_count, Random(0))


def test_optimize_stack_gives_an_always_wrong_base_model_zero_weight():
    right_weight, wrong_weight = fit_binary_stack([(0, -1), (-1, 0)], [1 / 200] * 200).weights
    assert right_weight > 1
    assert wrong_weight == 0


def test_optimize_stack_regularizes_toward_the_initial_weights(monkeypatch):
    def fit_weight(regularization):
        monkeypatch.setattr(stacking, "REGULARIZATION", regularization)
        return fit_binary_stack([(0,), (-1,)], [1 / 200] * 200).weights[0]

    # Over 200 rows this is a penalty of 1, so the gradient is 0 where w - 0.5 = 1 / (1 + eʷ).
    assert fit_weight(200) == pytest.approx(0.81, abs=0.08)
    assert fit_weight(0) > 1.3


def test_optimize_stack_corrects_a_shared_bias_with_the_offsets():
    offsets = fit_binary_stack([(0,), (0,)], [3 / 800, 1 / 800] * 200).offsets
    assert offsets[0] - offsets[1] == pytest.approx(log(3), abs=0.15)


def test_compute_log_ratios_subtracts_the_maximum_and_applies_a_soft_cap():
    model_outputs = [[-1, -3], [-51, -1], None, [-inf, -inf], [0, -inf]]
    log_ratios = compute_log_ratios(model_outputs, [0.5, 0.5])
    assert log_ratios == [
        pytest.approx((0, -5 - 5 * log(10), 0, 0, 0)),
        pytest.approx((-2, 0, 0, 0, -5 - 5 * log(2))),
    ]


def test_compute_log_ratios_raises_the_cap_for_imbalanced_classes():
    assert compute_log_ratios([[0, -7]], [0.1, 0.9])[1] == (-7,)  # the cap is 5 + log 9


def test_scale_offsets_responds_to_missing_signal_but_not_to_missing_noise():
    random, y = Random(0), [0, 1] * 200
    X = [[*(random.gauss(0, 1 + c) for _ in range(6)), random.gauss(0, 1)] for c in y]
    blend = Blend().fit(X, y)
    blend.stack_ = blend.stack_._replace(offsets=[0, 1])
    complete, without_noise, without_signal = X[0], [*X[0][:6], None], [None] * 6 + [0]
    offsets = [blend.explain(row).offsets[0] for row in (complete, without_noise, without_signal)]
    assert offsets == pytest.approx([-1, -1, 0], abs=0.05)


def test_make_example_retains_the_true_class_and_the_top_negative_classes(monkeypatch):
    monkeypatch.setattr(stacking, "MAX_RATIOS_PER_EXAMPLE", 5)
    log_ratios = [(-abs(c - 10.2),) for c in range(20)]
    example = make_example(log_ratios, 0, 1, Stack([1], [0] * 20, []), [1 / 20] * 20)
    assert example.classes == [0, 10, 11, 9, 12, 8]
