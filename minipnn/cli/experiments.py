"""A training table and the rows to score on: its cross-validation folds, or a test file."""

__lazy_modules__ = ["minipnn.tables.prediction_input"]

from collections import Counter
from dataclasses import replace
from typing import Any

from minipnn.cli.sources import Source, select_options
from minipnn.data import make_dataset, take_rows
from minipnn.data.groups import assign_group_ids
from minipnn.evaluation.folds import CrossValidator
from minipnn.formatting import format_count, format_truncated_list
from minipnn.models import NaiveBayes, UnivariateGaussianNB
from minipnn.tables import Table
from minipnn.tables.numbers import MISSING_TOKENS
from minipnn.tables.prediction_input import read_prediction_input


class Experiment:
    """The train/test splits that the command-line options specify.

    Attributes:
        validator: The folds. A test file is a single fold.
        source_cells: The original cells of the file that contains the scored rows.
        source_indices: For each row of `validator`, its row index in the file that it came from.
    """

    def __init__(self, source: Source, table: Table, model: Any) -> None:
        self.source, self.table = source, table
        self.test_path = source.scoring_options.get("test")
        self.source_cells = table.X.source_cells
        self.source_indices = list(range(len(table.y)))
        if self.test_path is None:
            self.validator = self.make_validator(model, table.X)
        else:
            self.validator = self.load_test_file(model, self.test_path)

    def make_validator(self, model: Any, X: object) -> CrossValidator:
        """Return stratified folds of `X`."""
        return CrossValidator(
            model, X, self.table.y, seed=self.source.seed, **self.source.scoring_options
        )

    def load_test_file(self, model: Any, path: str) -> CrossValidator:
        """Append the test file's labeled rows to the table's, and return one fold of those rows."""
        table, train_count = self.table, len(self.table.y)
        train = make_dataset(table.X, table.y, None, table.quantity)
        self.source_cells, X, y, notes = read_prediction_input(
            path, train.schema, table.y, table.quantity, **self.source.format_options
        )
        labeled_indices = [index for index, label in enumerate(y or []) if label is not None]
        if not labeled_indices:
            raise ValueError(
                f"{path} has no values for the label, {table.label}. See minipnn predict --help."
            )
        y_test = take_rows(y, labeled_indices)
        if not table.quantity and (unseen_classes := sorted(set(y_test) - set(table.y))):
            raise ValueError(
                f"{path} has a class that is not in {self.source.path}: "
                f"{format_truncated_list(unseen_classes)}."
            )

        if unlabeled_count := len(X) - len(y_test):
            notes.append(f"Excluded {format_count(unlabeled_count, 'row')} with no label.")
        if duplicates := set(map(tuple, X)).intersection(map(tuple, train.rows)):
            notes.append(
                f"Found {format_count(len(duplicates), 'row')} duplicated in the training table, "
                "which may be leakage."
            )
        table.notes.extend(f"In {path}: {note}" for note in notes)

        group_ids = assign_group_ids(X, self.get_test_groups(len(X)))
        combined = replace(
            train, rows=train.rows + take_rows(X, labeled_indices), targets=train.targets + y_test
        )
        combined.positions = None
        # The offset keeps the test file's group IDs distinct from the table's.
        combined.groups = train.groups + [
            train_count + group_ids[index] for index in labeled_indices
        ]
        self.source_indices += labeled_indices
        test_indices = range(train_count, len(combined.rows))
        return CrossValidator(model, combined, combined.targets, test_rows=test_indices)

    def get_test_groups(self, row_count: int) -> object:
        """Return the `groups` argument for the test file: its group column, if it has one."""
        if self.table.group in self.source_cells.names:
            group_index = self.source_cells.names.index(self.table.group)
            return [
                None if cells[group_index] in MISSING_TOKENS else cells[group_index]
                for cells in self.source_cells.rows()
            ]
        # --no-group gives each row its own group; None groups the duplicates.
        return range(row_count) if self.source.column_options.get("group") is False else None

    def make_shuffled_validator(self, model: Any) -> CrossValidator | None:
        """If the folds are contiguous blocks, return shuffled ones: for a large table, only one."""
        if self.test_path or not self.table.runs:
            return None
        validator = self.make_validator(model, replace(self.validator.data, positions=None))
        if len(validator.scored_rows) < len(self.table.y):
            validator.keep_first_fold()
        return validator

    def evaluate_univariate(self) -> dict[str, Any]:
        """Return univariate naive Bayes statistics, if the only feature is numeric; else {}."""
        table, validator = self.table, self.validator
        column_kinds = [column.kind for column in validator.data.schema.columns]
        if table.quantity or column_kinds != ["number"]:
            return {}
        samples = [(x, label) for (x,), label in zip(table.X, table.y) if x is not None]
        model = UnivariateGaussianNB().fit(*zip(*samples))
        # This is the same model, but it accepts the rows of a table and missing values.
        naive_bayes = NaiveBayes(smoothing=0, **select_options(self.source.model_options, "priors"))
        predictions = validator.run([naive_bayes], 1, None)[0].predictions
        return {
            "means": dict(zip(model.classes_, model.means_)),
            "variances": dict(zip(model.classes_, model.variances_)),
            "accuracy": validator.score(predictions).accuracy,
        }

    def get_metadata(self) -> dict[str, Any]:
        """Return the --json fields that describe the table and the scoring method."""
        table_fields = "label", "features", "dropped", "notes", "group", "runs"
        return {name: getattr(self.table, name) for name in table_fields} | {
            "rows": len(self.table.y),
            "classes": self.validator.classes and dict(sorted(Counter(self.table.y).items())),
            "test": self.test_path,
            "folds": len(self.validator.test_indices),
            "seed": self.source.seed,
            "scored_rows": len(self.validator.scored_rows),
        }
