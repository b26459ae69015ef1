import pytest

from minipnn import compare
from minipnn.evaluation.accuracy_interval import ScoredRow
from minipnn.evaluation.significance import compute_p_value, rank_models
from tests.evaluation.simulation import (
    GROUP_SIZES,
    NearestNeighborModel,
    SyntheticModel,
    measure_false_positive_rate,
)


def make_rows(row_count, group_size=1):
    return {index: ScoredRow("a", index // group_size) for index in range(row_count)}


@pytest.mark.parametrize(
    ("a_count", "b_count", "inflation", "expected"),
    [(5, 0, 1, 2 / 2**5), (6, 0, 1, 2 / 2**6), (1, 9, 1, 22 / 2**10), (12, 0, 2, 2 / 2**6)],
)
def test_compute_p_value_is_the_binomial_tail_for_independent_rows(
    a_count, b_count, inflation, expected
):
    losses_a, losses_b = [1] * a_count + [0] * b_count, [0] * a_count + [1] * b_count
    ties = [0, 1] * 10
    rows = make_rows(a_count + b_count + len(ties))
    p_value = compute_p_value(rows, losses_a + ties, losses_b + ties, inflation)
    assert p_value == pytest.approx(expected)


def test_compute_p_value_counts_a_group_as_one_observation():
    losses = [1] * 12 + [0] * 36
    assert compute_p_value(make_rows(48), losses, [0] * 48, 1) < 0.001
    assert compute_p_value(make_rows(48, group_size=6), losses, [0] * 48, 1) > 0.1


def test_compute_p_value_does_not_trust_few_groups_that_agree_by_chance():
    losses_a, losses_b = [1, 1, 0, 0] * 3, [0, 0, 1, 0] * 3  # each group differs by exactly 1
    assert compute_p_value(make_rows(12, group_size=4), losses_a, losses_b, 1) > 0.3


@pytest.mark.parametrize(("group_size", "expected"), [(60, 1), (30, 1), (20, 0)])
def test_compute_p_value_needs_three_groups(group_size, expected):
    assert compute_p_value(make_rows(60, group_size), [1] * 60, [0] * 60, 1) == expected


@pytest.mark.parametrize("scale", [1e-280, 1e280])
def test_compute_p_value_is_independent_of_the_target_unit(scale):
    losses, rows = [1, 2, 4, 3, 7], make_rows(5)
    p_value = compute_p_value(rows, [loss * scale for loss in losses], [0] * 5, 1)
    assert p_value == pytest.approx(compute_p_value(rows, losses, [0] * 5, 1))


def test_rank_models_corrects_for_the_number_of_pairs():
    rows, worse, best = make_rows(7), [1] * 7, [0] * 7  # p = 1/64, between 0.05/6 and 0.05/3
    assert rank_models(rows, list("abc"), [worse, best, best], 1) == ("b", list("bc"))
    assert rank_models(rows, list("abcd"), [worse, best, best, best], 1) == ("b", list("abcd"))


def test_rank_models_weights_sampled_rows():
    rows = {0: ScoredRow("a", 0, 5.0), 1: ScoredRow("b", 1), 2: ScoredRow("b", 2)}
    assert rank_models(rows, ["a", "b"], [[1, 0, 0], [0, 1, 1]], 1)[0] == "b"


@pytest.mark.parametrize(("error_count", "expected"), [(10, ["0", "1"]), (11, ["0"])])
def test_compare_halves_the_sample_size_for_overlapping_training_sets(error_count, expected):
    y = [1, -1] * 20  # 2 · 0.5^(10/2) > 0.05 > 2 · 0.5^(11/2)
    X = [[label, index, -label if index < error_count else label] for index, label in enumerate(y)]
    models = {str(index): SyntheticModel(index, "classifier") for index in range(2)}
    assert compare(models, X, y).within_noise == expected


@pytest.mark.parametrize("task", ["classifier", "regressor"])
@pytest.mark.parametrize("design", GROUP_SIZES)
def test_compare_rarely_distinguishes_equally_good_models(design, task):
    assert measure_false_positive_rate(design, task, NearestNeighborModel, 3, 50) <= 0.06
