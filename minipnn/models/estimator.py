"""The base classes of the models that take tables: validated rows in, predictions out."""

from collections.abc import Mapping
from copy import copy
from math import sumprod
from operator import eq
from typing import Any, Self

from minipnn.core import OutputLayer, Verdict
from minipnn.core.types import Label, Priors, Row
from minipnn.data import Column, Schema, checks
from minipnn.data.containers import ClassList, as_array, is_array
from minipnn.data.scikit_learn import ScikitLearnMixin
from minipnn.models.parameters import Parameters


class Estimator(Parameters, ScikitLearnMixin):
    """A model of tables. Its `fit` sets the attributes whose names end in an underscore."""

    schema_: Schema

    def fit(self, X: object, y: object, *, groups: object = None) -> Self:
        """Fit the model. Each subclass implements this."""
        raise NotImplementedError

    @property
    def columns_(self) -> list[Column]:
        """Each feature's name, kind and categories."""
        return self.schema_.columns

    @property
    def n_features_in_(self) -> int:
        """The number of features."""
        return len(self.columns_)

    @property
    def feature_names_in_(self) -> Any:
        """The features' names. A model that was fitted without names lacks this attribute."""
        if self.schema_.layout is None:
            raise AttributeError("feature_names_in_")
        return as_array([column.name for column in self.columns_], self.schema_.arrays, object)

    def convert_output(self, values: list[Any], X: object) -> Any:
        """Return `values` as an array if X is one, and else as a list."""
        return as_array(values, self._returns_arrays or is_array(X))


class Classifier(Estimator):
    """The methods of `PNN`, `NaiveBayes` and `Blend`.

    X is rows of numbers, strings, and None or NaN for a missing value. Named values are matched to
    the training columns by name. Lists in give lists out; an array or a data frame gives arrays.
    """

    _estimator_type = "classifier"

    def classify_row(self, row: Row) -> Verdict:
        """Return the verdict for one validated row. Each subclass implements this."""
        raise NotImplementedError

    def get_output_layer(self) -> OutputLayer:
        """Return the layer that holds the classes, priors and losses."""
        raise NotImplementedError

    def set_output_layer(self, output: OutputLayer, **params: object) -> None:
        """Replace that layer, and set the matching constructor parameters."""
        raise NotImplementedError

    def get_classes(self) -> tuple[Label, ...]:
        """Return the labels in sorted order."""
        return self.get_output_layer().classes

    @property
    def classes_(self) -> Any:
        """The labels in sorted order, which is also the order of the probabilities."""
        return as_array(ClassList(self.get_classes()), self._returns_arrays or self.schema_.arrays)

    def verdicts(self, X: object) -> list[Verdict]:
        """Compute the labels and the probabilities in one pass.

        Args:
            X: The rows.

        Returns:
            For each row, its label, its probabilities and whether it was reached.
        """
        return [self.classify_row(row) for row in self.schema_.validate_rows(X)]

    def predict(self, X: object) -> Any:
        """Classify rows.

        Args:
            X: The rows.

        Returns:
            The label of each row.
        """
        return self.convert_output([verdict.label for verdict in self.verdicts(X)], X)

    def predict_proba(self, X: object) -> Any:
        """Compute the posterior probabilities.

        Args:
            X: The rows.

        Returns:
            P(c | row) for each row and class.
        """
        return self.convert_output([verdict.probabilities for verdict in self.verdicts(X)], X)

    def predict_log_proba(self, X: object) -> Any:
        """Compute the log posteriors, which stay exact where a probability would round to 0.

        Args:
            X: The rows.

        Returns:
            log P(c | row) for each row and class.
        """
        return self.convert_output([verdict.log_posterior for verdict in self.verdicts(X)], X)

    def score(self, X: object, y: object, sample_weight: object = None) -> float:
        """Compute the accuracy.

        Args:
            X: The rows.
            y: Their true labels.
            sample_weight: Each row's weight in the score, or None for equal weights.

        Returns:
            The fraction of rows that are classified correctly.
        """
        y_pred = checks.convert_to_list(self.predict(X), "the predictions")
        y_true = checks.validate_labels(y, len(y_pred))
        if isinstance(y_true[0], str) != isinstance(y_pred[0], str):
            raise TypeError(f"y[0] is {y_true[0]!r}, but the classes are like {y_pred[0]!r}.")
        weights = checks.validate_sample_weights(sample_weight, len(y_true))
        return sumprod(weights, map(eq, y_pred, y_true)) / sum(weights)

    def with_output(
        self, priors: Priors | None = None, losses: Mapping[Label, float] | None = None
    ) -> Self:
        """Change only the output layer, which needs no training.

        Args:
            priors: New priors, or None to keep them.
            losses: New losses, or None to keep them.

        Returns:
            A fitted copy of the model.
        """
        counts, old_priors, old_losses = self.get_output_layer().get_arguments()
        priors, losses = checks.validate_decision_rule(
            counts,
            old_priors if priors is None else priors,
            old_losses if losses is None else losses,
        )
        if priors == "empirical" and not counts.total():  # format version 1 may lack the counts
            raise ValueError("The saved model does not record its class sizes. Fit it again.")
        model, output = copy(self), OutputLayer(counts, priors, losses)
        model.set_output_layer(output, priors=priors, losses=losses or None)
        return model
