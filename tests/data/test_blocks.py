"""Contiguous blocks: when they are inferred, and what they may affect."""

import pickle
from copy import deepcopy
from math import sin
from random import Random

import pytest

from minipnn import GRNN, PNN, cross_validate, read_table, train_test_split
from minipnn.data import make_dataset
from minipnn.data.blocks import compute_von_neumann_ratio, has_serial_correlation


def sample_noise(row_count, column_count=3, seed=0):
    random = Random(seed)
    return [[random.gauss(0, 1) for _ in range(column_count)] for _ in range(row_count)]


def format_csv(header, rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [header, *rows])


@pytest.fixture
def visits():
    """Rows of (subject, features, label), whose features identify the subject but not the label."""
    random = Random(0)
    return [
        [f"P{subject}", *(round(random.gauss(x, 0.1), 3) for x in center), "ab"[subject % 2]]
        for subject, center in enumerate(sample_noise(60, 5))
        for _ in range(6)
    ]


def test_compute_von_neumann_ratio_uses_ranks():
    # The ranks of 1, 10, 100 and 1000 are 0 to 3: adjacent rows differ by 1, and distant ones by 2.
    triples = [(1.0, 10.0, 100.0), (10.0, 1.0, 1000.0), (100.0, 1000.0, 1.0), (1000.0, 100.0, 10.0)]
    assert compute_von_neumann_ratio(triples) == pytest.approx(1 / 4)


@pytest.mark.parametrize(
    ("subject_count", "visit_count", "class_count"), [(60, 6, 2), (30, 4, 10), (900, 3, 2)]
)
def test_has_serial_correlation_detects_subjects_until_shuffled(
    subject_count, visit_count, class_count
):
    pairs = [
        (row, str(subject % class_count))
        for subject, row in enumerate(sample_noise(subject_count))
        for _ in range(visit_count)
    ]
    assert has_serial_correlation(*zip(*pairs), False)
    assert not has_serial_correlation(*zip(*Random(0).sample(pairs, len(pairs))), False)


@pytest.mark.parametrize("row_count", [4, 12, 24, 60, 300])
def test_has_serial_correlation_ignores_sorting_by_class(row_count):
    labels = sorted("ab" * (row_count // 2))
    for seed in range(30):
        noise = sample_noise(row_count, 1, seed)
        rows = [[x + 9 * (label == "a")] for (x,), label in zip(noise, labels)]
        assert not has_serial_correlation(rows, labels, False)


def test_has_serial_correlation_ignores_sorting_by_a_feature_or_the_target():
    assert not has_serial_correlation(sorted(sample_noise(300, 1)), "ab" * 150, False)
    rows = sorted(sample_noise(300, 2), reverse=True)
    assert not has_serial_correlation([[x + z / 100] for x, z in rows], [x for x, _ in rows], True)


def test_has_serial_correlation_skips_categories_and_missing_values():
    noise = sample_noise(60, 1) * 5
    rows = [[None if index % 9 == 0 else x, "w"] for index, (x,) in enumerate(noise)]
    assert not has_serial_correlation(rows, "a" * 300, False)
    assert has_serial_correlation([row for row in rows[:60] for _ in range(5)], "a" * 300, False)


def test_fit_ignores_inferred_blocks_but_not_requested_ones(write_file):
    random = Random(0)
    xs = [*(index / 10 for index in range(200)), 7.25]
    path = write_file(format_csv(["x", "target"], [[x, random.gauss(sin(x), 0.1)] for x in xs]))
    table = read_table(path)
    assert table.runs
    sigma = GRNN().fit(table.X, table.y).sigma_
    assert sigma == GRNN().fit([[x] for x in xs], list(table.y)).sigma_
    assert GRNN().fit(*read_table(path, shuffle=False)[:2]).sigma_[0] > 3 * sigma[0]
    assert cross_validate(GRNN(), table.X, table.y).r2 < 0.5


TRANSFORMS = {
    "copy": lambda X, y: (X[:], y[:]),
    "slice": lambda X, y: (X[:300], y[:300]),
    "shuffle": lambda X, y: zip(*Random(0).sample(list(zip(X, y)), len(y))),
    "split": lambda X, y: train_test_split(X, y)[::2],
    "pickle": lambda X, y: (pickle.loads(pickle.dumps(X[:])), y),
    "deepcopy": lambda X, y: (deepcopy(X[:]), y),
    "remove a column": lambda X, y: ([row[:4] for row in X], y),
    "add columns": lambda X, y: ([[0.0] + row.copy() + [1.0] for row in X], y),  # noqa: RUF005
}


@pytest.mark.parametrize("transform", TRANSFORMS.values(), ids=TRANSFORMS)
@pytest.mark.parametrize("first_column", [0, 1], ids=["subjects", "blocks"])
def test_cross_validate_keeps_subjects_together_after_a_transform(
    visits, write_file, transform, first_column
):
    header = ["patient_id", *"abcde", "target"][first_column:]
    X, y, *_ = read_table(write_file(format_csv(header, [row[first_column:] for row in visits])))
    X, y = transform(X, y)
    assert cross_validate(PNN(sigma=0.3), X, y).accuracy < 0.72
    assert cross_validate(PNN(sigma=0.3), [list(row) for row in X], y).accuracy > 0.95


def test_make_dataset_lets_explicit_groups_override_blocks(visits, write_file):
    X, y, *_ = read_table(write_file(format_csv([*"abcde", "target"], [v[1:] for v in visits])))
    assert len(set(make_dataset(X, y).fold_groups)) == 5
    assert len(set(make_dataset(X[:120], y[:120]).fold_groups)) == 5
    assert len(set(make_dataset(X, y, [visit[0] for visit in visits]).fold_groups)) == 60


def test_grnn_fit_does_not_average_away_rare_large_targets():
    random, scores = Random(5), []
    for _ in range(6):
        X = [[random.random() for _ in range(3)] for _ in range(1400)]
        y = [100 * (u > 0.97) + random.gauss(10 * v, 0.5) for u, v, _ in X]
        scores.append(GRNN().fit(X[:1000], y[:1000]).score(X[1000:], y[1000:]))
    assert sum(scores) / 6 > 0.8
