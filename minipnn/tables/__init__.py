"""Parse delimited text and ARFF files into features and labels. docs/your-data.md lists the rules.

1. `cells` splits the text. `headers` locates the header and the data, or `arff` parses their
   declarations.
2. `raw_table` holds the result, as one `raw_column` of strings per column. `values` converts
   those strings to categories or `numbers`.
3. `labels` selects the label column and decides between classification and regression. `leakage`
   selects the features and the group column. A decision that is certain adds a note, and any other
   adds an `ambiguity`, which the user resolves with an option.
4. `training` combines these steps, and records what it inferred. `prediction_input` runs steps 1
   and 2 on new rows, with that record in place of inference.
"""

__lazy_modules__ = ["minipnn.tables.prediction_input"]

from minipnn.tables.ambiguity import Ambiguity, AmbiguousTableError
from minipnn.tables.prediction_input import parse_row, read_prediction_input
from minipnn.tables.raw_table import SourceCells
from minipnn.tables.training import Table, read_table

__all__ = [
    "Ambiguity",
    "AmbiguousTableError",
    "SourceCells",
    "Table",
    "parse_row",
    "read_prediction_input",
    "read_table",
]
