"""The initial points: the user's table, iris, and four synthetic datasets."""

from collections import Counter
from pathlib import Path
from random import Random

from minipnn import Table, read_table
from minipnn.data.datasets import collect_row_groups
from minipnn.playground.scene import MAX_CLASSES
from minipnn.tables.cells import IRIS_PATH

ROW_SAMPLE_SIZE = 300  # more rows would overlap on the map and slow its rendering
SHAPES_DIRECTORY = Path(__file__).with_name("shapes")


def load_built_in_tables() -> dict[str, Table]:
    """Return iris and the synthetic tables, by display name."""
    path_by_name = {"Iris": IRIS_PATH} | {
        name: SHAPES_DIRECTORY / f"{name.lower()}.csv"
        for name in ("Spirals", "Rings", "XOR", "Rare")
    }
    return {name: read_table(path) for name, path in path_by_name.items()}


def describe_table(name: str, table: Table) -> dict[str, object]:
    """Return the Data panel entry for `table`, with a sample of its first two numeric features."""
    if table.quantity:
        raise ValueError(f"The map requires class labels; {table.label} is a regression target.")
    numeric_features = [
        feature
        for feature, column in zip(table.features, zip(*table.X))
        if float in map(type, column)
    ]
    if len(numeric_features) < 2:
        raise ValueError(f"The map requires two numeric features; got {len(numeric_features)}.")
    exclusion_notes = [f"Excluded {column}: {reason}." for column, reason in table.dropped.items()]
    return {
        "name": name,
        "features": numeric_features,
        "notes": exclusion_notes + table.notes,
        "first": sample_rows(table, numeric_features[:2]),
    }


def sample_rows(table: Table, features: list[str]) -> dict[str, object]:
    """Return a stratified sample of the rows in which neither of the two `features` is missing.

    Only the `MAX_CLASSES` largest classes are sampled, each with at least one row.
    """
    first_column, second_column = map(table.features.index, features)
    class_counts = Counter(table.y)
    classes = sorted(label for label, _ in class_counts.most_common(MAX_CLASSES))
    complete_indices = [
        i for i, row in enumerate(table.X) if None not in (row[first_column], row[second_column])
    ]
    strata = [[i for i in complete_indices if table.y[i] == label] for label in classes]
    usable_count = sum(map(len, strata))
    sample_fraction = ROW_SAMPLE_SIZE / max(usable_count, ROW_SAMPLE_SIZE)
    rng = Random(0)
    sampled_indices = sorted(
        i
        for stratum in filter(None, strata)
        for i in rng.sample(stratum, round(sample_fraction * len(stratum)) or 1)
    )
    groups, positions = collect_row_groups([table.X[i] for i in sampled_indices])
    return {
        "classes": classes,
        "rows": [
            [table.X[i][first_column], table.X[i][second_column], table.y[i]]
            for i in sampled_indices
        ],
        "groups": groups,
        "positions": positions,
        "usable": usable_count,
        "incomplete": len(table.y) - len(complete_indices),
        "all_classes": len(class_counts),
    }
