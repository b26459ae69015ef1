"""Input is validated here, once, so that the mathematics can rely on it. Start at `datasets`."""

from minipnn.data.containers import Category, take_rows
from minipnn.data.datasets import Dataset, make_dataset
from minipnn.data.schema import Column, Schema
from minipnn.data.table_rows import NamedLabels, NamedRows

__all__ = [
    "Category",
    "Column",
    "Dataset",
    "NamedLabels",
    "NamedRows",
    "Schema",
    "make_dataset",
    "take_rows",
]
