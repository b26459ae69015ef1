from collections import Counter
from random import Random

import pytest

from minipnn import read_table
from minipnn.playground.datasets import describe_table, load_built_in_tables, sample_rows
from tests.playground.support import make_noise_table


def test_load_built_in_tables_infers_no_groups():
    for table in load_built_in_tables().values():
        sample = sample_rows(table, table.features[:2])
        assert (sample["groups"], sample["positions"]) == (None, None)


def test_sample_rows_returns_named_groups(write_file):
    X, y = make_noise_table(40)
    lines = [f"{x1},{x2},s{i % 8},{y[i]}\n" for i, (x1, x2) in enumerate(X)]
    table = read_table(write_file("p,q,subject,class\n" + "".join(lines)), group="subject")
    assert sample_rows(table, ["p", "q"])["groups"] == [f"s{i % 8}" for i in range(40)]


def test_describe_table_samples_large_table_and_keeps_rare_class(write_file):
    rng = Random(0)
    labels = ["common"] * 2400 + ["other"] * 598 + ["rare"] * 2
    lines = [f"{rng.random()},{rng.choice('uv')},{rng.random()},{label}\n" for label in labels]
    table = read_table(write_file("p,category,q,class\n" + "".join(lines)), group=False)
    description = describe_table("Yours", table)
    assert description["features"] == ["p", "q"]
    class_counts = Counter(label for *_, label in description["first"]["rows"])
    assert class_counts == {"common": 240, "other": 60, "rare": 1}
    assert description["first"]["usable"] == 3000


def test_describe_table_rejects_regression_target(write_file):
    X, _ = make_noise_table(40)
    lines = [f"{x1},{x2},{x1 + x2}\n" for x1, x2 in X]
    table = read_table(write_file("x,y,total\n" + "".join(lines)), label="total")
    with pytest.raises(ValueError, match="total is a regression target"):
        describe_table("Yours", table)


def test_describe_table_requires_two_numeric_features(write_file):
    table = read_table(write_file("size,colour,class\n1.5,red,a\n2.5,red,a\n2,blue,b\n4,red,b\n"))
    with pytest.raises(ValueError, match="requires two numeric features; got 1"):
        describe_table("Yours", table)


def test_sample_rows_excludes_incomplete_rows_before_sampling(write_file):
    rng = Random(0)
    rows = [[rng.random(), rng.random(), rng.random(), "ab"[i % 2]] for i in range(2000)]
    for row in rows[200:]:
        row[2] = ""
    lines = [",".join(map(str, row)) for row in rows]
    table = read_table(write_file("p,q,r,class\n" + "\n".join(lines)))
    sample = sample_rows(table, ["r", "p"])
    assert sample["rows"] == [[r, p, label] for p, _, r, label in rows[:200]]
    assert (sample["usable"], sample["incomplete"]) == (200, 1800)
    assert len(sample_rows(table, ["p", "q"])["rows"]) == 300
