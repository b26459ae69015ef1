"""Properties that hold for any table."""

from math import dist, isnan

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from minipnn import PNN, Blend, NaiveBayes, cross_validate
from minipnn.kernels import BUILT_IN

SMALL_NUMBERS = st.integers(-50, 50).map(lambda tenths: tenths / 10)
EXTREME_NUMBERS = st.floats(-1e150, 1e150).filter(lambda x: x == 0 or abs(x) > 1e-130)
OPTIONAL_NUMBERS = st.none() | SMALL_NUMBERS | EXTREME_NUMBERS
CATEGORIES = st.sampled_from("xyz")
KERNELS = st.sampled_from(list(BUILT_IN))


@st.composite
def draw_table(draw, *feature_strategies):
    """Return X, y and one test row."""
    rows = st.tuples(*feature_strategies).map(list)
    examples = draw(st.lists(st.tuples(rows, st.sampled_from("abc")), min_size=1, max_size=16))
    return [row for row, _ in examples], [label for _, label in examples], draw(rows)


@given(
    table=draw_table(OPTIONAL_NUMBERS, OPTIONAL_NUMBERS, st.none() | CATEGORIES),
    kernel=KERNELS,
    sigma=st.sampled_from(["auto", "shared", 1e-6, 1e150]),
    smoothing=st.sampled_from([0, 1]),
)
def test_side_by_side_probabilities_sum_to_1_for_any_values(table, kernel, sigma, smoothing):
    X, y, test_row = table
    blend = Blend(PNN(kernel, sigma), NaiveBayes(smoothing=smoothing)).fit(X, y)
    for verdicts in blend.side_by_side([test_row, *X]).values():
        assert all(sum(verdict.probabilities) == pytest.approx(1) for verdict in verdicts)
    assert not any(map(isnan, blend.pnn_.log_likelihood([test_row])[0]))


@given(
    table=draw_table(SMALL_NUMBERS, SMALL_NUMBERS, CATEGORIES),  # imputation depends on row order
    kernel=st.sampled_from(["gaussian", "laplacian"]),
    random=st.randoms(use_true_random=False),
    scale=st.sampled_from([1e-9, 2.54, 1e12]),
)
def test_predict_proba_is_invariant_to_permutation_and_scale(table, kernel, random, scale):
    X, y, test_row = table
    permutation = random.sample(range(len(X)), len(X))

    def transform_row(row):
        return [row[2], row[1], row[0] * scale]

    (expected,) = PNN(kernel, 0.7).fit(X, y).predict_proba([test_row])
    X_permuted = [transform_row(X[index]) for index in permutation]
    model = PNN(kernel, 0.7).fit(X_permuted, [y[index] for index in permutation])
    assert model.predict_proba([transform_row(test_row)]) == [pytest.approx(expected, abs=1e-7)]


@given(table=draw_table(SMALL_NUMBERS, SMALL_NUMBERS), kernel=KERNELS)
def test_predict_with_tiny_sigma_matches_nearest_neighbor(table, kernel):
    X, y, test_row = table
    max_distance = min(dist(test_row, row) for row in X) + 1e-6
    nearest_labels = {label for row, label in zip(X, y) if dist(test_row, row) < max_distance}
    assume(len(nearest_labels) == 1)
    model = PNN(kernel, 1e-6, standardize=False).fit(X, y)
    assert set(model.predict([test_row])) == nearest_labels


def test_cross_validate_with_tiny_sigma_matches_nearest_neighbor_accuracy_on_iris(iris):
    model = PNN(sigma=0.001, standardize=False)
    assert cross_validate(model, *iris).accuracy == pytest.approx(0.96, abs=0.014)
