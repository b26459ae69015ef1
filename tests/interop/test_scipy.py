"""The distributions and the paired tests, against SciPy's."""

import numpy as np
import pytest
from scipy import stats

from minipnn.evaluation.accuracy_interval import ScoredRow
from minipnn.evaluation.distributions import compute_t_95, compute_t_p_value
from minipnn.evaluation.significance import compute_p_value


@pytest.mark.parametrize("degrees_of_freedom", [1, 1.3, 2, 3, 7.5, 147, 1e4, 1e6])
def test_compute_t_95_and_compute_t_p_value_match_scipy(degrees_of_freedom):
    distribution, t_values = stats.t(degrees_of_freedom), [0, 0.5, 1.7, 1.8, -3, 12, 1e9]
    assert compute_t_95(degrees_of_freedom) == pytest.approx(distribution.isf(0.025), abs=2e-5)
    p_values = [compute_t_p_value(t, degrees_of_freedom) for t in t_values]
    assert p_values == pytest.approx(2 * distribution.sf(np.abs(t_values)), rel=1e-6, abs=1e-300)


@pytest.mark.parametrize(("a_count", "b_count"), [(3, 0), (9, 3), (40, 65), (20_000, 20_400)])
def test_compute_p_value_matches_binomtest_for_independent_rows(a_count, b_count):
    losses = [1] * a_count + [0] * b_count
    rows = {index: ScoredRow("a", index) for index in range(len(losses))}
    p_value = compute_p_value(rows, losses, [1 - loss for loss in losses], 1)
    assert p_value == pytest.approx(stats.binomtest(a_count, len(losses)).pvalue)


@pytest.mark.parametrize("group_size", [1, 5])
def test_compute_p_value_matches_ttest_rel_on_group_totals(group_size):
    group_losses = np.random.default_rng(0).exponential(size=(2, 12))
    rows = {index: ScoredRow(0.0, index // group_size) for index in range(12 * group_size)}
    p_value = compute_p_value(rows, *group_losses.repeat(group_size, axis=1).tolist(), 1)
    assert p_value == pytest.approx(stats.ttest_rel(*group_losses).pvalue)
