from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minipnn import GRNN, read_table, train_test_split
from minipnn.data import make_dataset
from minipnn.evaluation.splits import make_stratified_folds, sample_stratified_rows


def make_index_rows(row_count):
    """Return rows whose only feature is their index."""
    return [[index] for index in range(row_count)]


def test_make_stratified_folds_balances_classes_and_keeps_duplicates_together(iris):
    X, y = iris[0] * 2, iris[1] * 2
    folds = make_stratified_folds(y, make_dataset(X, y).groups, 5, seed=0)
    assert sorted(index for fold in folds for index in fold) == list(range(300))
    for fold in folds:
        assert Counter(y[index] for index in fold) == dict.fromkeys(y, 20)
        assert {(index + 150) % 300 for index in fold} == set(fold)


@pytest.mark.parametrize("seed", range(5))
def test_make_stratified_folds_assigns_mixed_group_by_rarest_class(seed):
    y = [label for group in range(40) for label in ["well"] * 5 + ["ill" if group < 5 else "well"]]
    folds = make_stratified_folds(y, [index // 6 for index in range(240)], 5, seed)
    assert [Counter(y[index] for index in fold) for fold in folds] == [{"well": 47, "ill": 1}] * 5


@pytest.mark.parametrize(
    "y", [[x / 7 for x in range(160)], [3 * x for x in range(160)], make_index_rows(160)]
)
def test_train_test_split_stratifies_regression_target_by_bin(y):
    _, X_test, _, y_test = train_test_split(make_index_rows(160), y)
    assert Counter(index // 10 for (index,) in X_test) == dict.fromkeys(range(16), 2)
    assert y_test == [y[index] for (index,) in X_test]


def test_train_test_split_accepts_regression_target_with_fewer_rows_than_bins():
    _, X_test, _, _ = train_test_split(make_index_rows(10), [x / 7 for x in range(10)])
    assert len(X_test) == 2


def test_train_test_split_keeps_a_training_row_for_each_integer_class():
    X, y = make_index_rows(41), [index // 10 for index in range(41)]
    for seed in range(20):
        *_, y_test = train_test_split(X, y, seed=seed)
        assert Counter(y_test) == dict.fromkeys(range(4), 2)


def test_train_test_split_is_stratified_and_seeded(iris):
    X_train, X_test, y_train, y_test = train_test_split(*iris, seed=1)
    assert Counter(y_test) == dict.fromkeys(y_train, 10)
    assert sorted(zip(X_train + X_test, y_train + y_test)) == sorted(zip(*iris))
    assert X_test == train_test_split(*iris, seed=1)[1] != train_test_split(*iris, seed=2)[1]


def test_train_test_split_keeps_each_group_on_one_side():
    y, groups = [index // 30 for index in range(60)], [index // 3 for index in range(60)]
    X_train, X_test, _, _ = train_test_split(make_index_rows(60), y, groups=groups)
    assert len(X_test) == 12
    assert {groups[index] for (index,) in X_train}.isdisjoint(groups[index] for (index,) in X_test)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test_size": 1}, "test_size must be between 0 and 1"),
        ({"test_size": 0.001}, "must not be empty; got 0 test rows out of 150"),
        ({"test_rows": [0, 0]}, "test_rows must be distinct"),
        ({"test_rows": [150]}, "from 0 to 149"),
    ],
)
def test_train_test_split_rejects_invalid_options(iris, options, message):
    with pytest.raises(ValueError, match=message):
        train_test_split(*iris, **options)


@pytest.mark.parametrize("class_size", [2, 3, 7])
def test_train_test_split_preserves_test_size_with_small_classes(class_size):
    y = [index // class_size for index in range(40)]
    _, X_test, _, _ = train_test_split(iter(make_index_rows(40)), y)
    assert len(X_test) == 8


def test_train_test_split_preserves_regression_flag_of_read_table(write_file):
    text = "x,quality\n" + "".join(f"{index * 7 % 40}.5,{3 + index % 4}\n" for index in range(40))
    X, y, *_ = read_table(write_file(text), label="quality", quantity=True)
    X_train, X_test, y_train, _ = train_test_split(X, y)
    assert len(GRNN(sigma=1).fit(X_train, y_train).predict(X_test)) == 8


def test_sample_stratified_rows_oversamples_rare_classes():
    labels = ["majority"] * 49_490 + ["minority"] * 500 + ["fraud"] * 10
    counts = Counter(labels[index] for index in sample_stratified_rows(labels, 2000, seed=0))
    assert (counts.total(), counts["fraud"]) == (2000, 10)
    assert 200 <= counts["minority"] <= 220


@given(st.lists(st.integers(1, 60), min_size=1, max_size=8), st.integers(1, 300))
def test_sample_stratified_rows_weights_sum_to_class_sizes(class_sizes, sample_size):
    labels = [label for label, size in enumerate(class_sizes) for _ in range(size)]
    row_weights = sample_stratified_rows(labels, sample_size, seed=0)
    totals = [
        sum(weight for index, weight in row_weights.items() if labels[index] == label)
        for label in range(len(class_sizes))
    ]
    assert totals == pytest.approx(class_sizes)
    assert len(row_weights) == min(max(sample_size, len(class_sizes)), len(labels))
