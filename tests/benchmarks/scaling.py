"""Time and peak memory as a table grows: ten times the rows should cost about ten times as much."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.data import make_blobs, print_table, write_csv
from tests.benchmarks.timing import measure_process

ROW_COUNTS = 10_000, 100_000
READ_TABLE_SETUP = "import sys, minipnn; X, y, *_ = minipnn.read_table(sys.argv[1])"
STATEMENT_BY_TASK = {
    "`read_table`": "",
    "`read_table`, then `PNN().fit`": "minipnn.PNN().fit(X, y)",
    "`read_table`, then `Blend().fit`": "minipnn.Blend().fit(X, y)",
}

RANDOM_DATA_SETUP = "import minipnn; from random import Random; random = Random(0)"
CATEGORICAL_DATA_TEMPLATE = (
    "X = [[random.random(), f'w{{index % {category_count}}}'] for index in range(4000)]; "
    "y = random.choices('ab', k=4000)"
)
DATA_STATEMENT_BY_SHAPE = {
    "4,000 rows, one column of 20 categories": CATEGORICAL_DATA_TEMPLATE.format(category_count=20),
    "4,000 rows, one column of 2,000 categories": CATEGORICAL_DATA_TEMPLATE.format(
        category_count=2000
    ),
    "1,000 × 300, in 100 classes": (
        "X = [[random.random() for _ in range(300)] for _ in range(1000)]; y = [*range(100)] * 10"
    ),
}


def format_cost(cost):
    return f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB"


def print_cost_by_row_count():
    rows = []
    with TemporaryDirectory() as directory:
        paths = [
            write_csv(Path(directory, f"{row_count}.csv"), *make_blobs(row_count))
            for row_count in ROW_COUNTS
        ]
        for task, statement in STATEMENT_BY_TASK.items():
            program = f"{READ_TABLE_SETUP}; {statement}"
            small_cost, large_cost = (measure_process("-c", program, path) for path in paths)
            ratios = [f"{large / small:.1f}×" for small, large in zip(small_cost, large_cost)]
            rows.append([task, format_cost(small_cost), format_cost(large_cost), *ratios])
    header = ["Task, on 16 features", "10,000 rows", "100,000 rows", "Time", "Memory"]
    print_table("Growth, including process startup", header, rows)


def print_cost_by_shape():
    rows = []
    for shape, data_statement in DATA_STATEMENT_BY_SHAPE.items():
        program = f"{RANDOM_DATA_SETUP}; {data_statement}; minipnn.Blend().fit(X, y)"
        rows.append([shape, format_cost(measure_process("-c", program))])
    print_table("Extreme shapes, including process startup", ["`Blend().fit` on", "Cost"], rows)


def main():
    print_cost_by_row_count()
    print_cost_by_shape()
