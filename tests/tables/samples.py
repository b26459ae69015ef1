"""Sample tables and support functions for the tests of `minipnn.tables`."""

from random import Random

import pytest

from minipnn import GRNN
from minipnn.tables import AmbiguousTableError

# Columns for a table that is sorted by class.
ROW_COUNT = 40
RANDOM = Random(0)
SIZES = [round(RANDOM.uniform(1, 9), 2) for _ in range(ROW_COUNT)]
PRICES = [round(3 * size + index % 7, 2) for index, size in enumerate(SIZES)]
CLASSES = ["a"] * 20 + ["b"] * 20
SUBJECT_IDS = [index // 2 + 1 for index in range(ROW_COUNT)]  # 20 subjects, each with one class
SUBJECT_NAMES = [f"person {subject_id}" for subject_id in SUBJECT_IDS]

# A well-formed file, and the X and y that it holds.
COLORS = ["pâle green", "red", "blue"]
FRUIT_HEADER = "size,color,weight,kind\n"
FRUIT_BODY = "".join(
    f"{i}.5,{COLORS[i % 3]},{1200 + 7 * i},{['apple', 'pear'][i % 2]}\n" for i in range(1, 13)
)
FRUIT_CSV = FRUIT_HEADER + FRUIT_BODY
FRUIT_X = [[i + 0.5, COLORS[i % 3], 1200 + 7 * i] for i in range(1, 13)]
FRUIT_Y = ["pear", "apple"] * 6


def format_lines(template, text):
    """Return `text` with each line substituted into `template`."""
    return "".join(template.format(line) + "\n" for line in text.splitlines())


def collect_answers(read_function, *arguments, **options):
    """Return the answers to each ambiguity that `read_function` raises, as command-line text."""
    with pytest.raises(AmbiguousTableError) as raised:
        read_function(*arguments, **options)
    return [list(map(" ".join, ambiguity.answers)) for ambiguity in raised.value.ambiguities]


def get_schema_and_targets(model):
    """Return the positional arguments after `path` of `read_prediction_input` for `model`."""
    targets = model.network_.summation.targets if isinstance(model, GRNN) else model.classes_
    return model.schema_, targets, isinstance(model, GRNN)
