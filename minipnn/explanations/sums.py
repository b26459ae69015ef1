"""The explanations of naive Bayes and the blend: sums of logarithms, with a column per class."""

from typing import NamedTuple

from minipnn.core.bayes import safe_log
from minipnn.core.types import Label
from minipnn.explanations.sections import (
    GUARD_DIGITS,
    Section,
    add_digits,
    describe_posterior,
    format_decision,
    format_exp,
    format_feature_name,
    format_novelty,
    format_number,
    format_row,
    format_text,
)
from minipnn.formatting import format_value


class Likelihood(NamedTuple):
    """One factor of naive Bayes.

    Attributes:
        feature: The feature's name.
        value: The row's value.
        logs: log p(value | c) for each class, or None if the feature was excluded.
        means: Each class's mean, or None for a categorical feature.
        stds: Each class's standard deviation, or None for a categorical feature.
    """

    feature: str
    value: float | str | None
    logs: list[float] | None
    means: list[float] | None = None
    stds: list[float] | None = None


class BayesTable(NamedTuple):
    """How naive Bayes classified one row.

    Attributes:
        classes: The labels, in the order of the other fields.
        priors: P(c).
        likelihoods: One for each feature.
        probabilities: P(c | row).
        label: The decision.
        losses: The cost of misclassifying each class.
    """

    classes: list[Label]
    priors: list[float]
    likelihoods: list[Likelihood]
    probabilities: list[float]
    label: Label
    losses: list[float]

    @property
    def log_products(self) -> list[float]:
        """log(prior × every likelihood), for each class."""
        factors = [likelihood.logs for likelihood in self.likelihoods if likelihood.logs]
        return list(map(sum, zip(map(safe_log, self.priors), *factors)))

    def format_sections(self) -> list[Section]:
        """Format the explanation as `print` shows it.

        Returns:
            Named tuples of strings, with the fields title, rows, alignment and notes.
        """
        digits, posterior_rows, decision = format_decision(
            self.label, self.probabilities, self.losses
        )
        rows = [
            ["", *map(str, self.classes)],
            format_row("prior", self.priors, digits),
        ]
        notes = [describe_posterior(self.log_products)]
        for name, value, logs, means, stds in self.likelihoods:
            name, value_text = format_feature_name(name), format_value(value)
            if logs and means and stds and isinstance(value, float):
                # The normal density multiplies a relative error in z by about its logarithm.
                z_digits = [add_digits(digits + GUARD_DIGITS, log_p) for log_p in logs]
                error_factors = [mean / std for mean, std in zip(means, stds)]
                rows.append(
                    [f"mean of {name}", *map(format_number, means, z_digits, error_factors)]
                )
                rows.append([f"std of {name}", *map(format_number, stds, z_digits)])
                value_text = format_number(value, max(z_digits), value / min(1, *stds))
                notes[:-1] = [
                    "likelihood = exp(-z²/2) / (std √(2π)), with z = (value - mean) / std"
                ]
            cells = [format_exp(log_p, digits) for log_p in logs or []]
            rows.append([f"× {name} = {value_text}", *(cells or ["excluded"] * len(self.classes))])
        rows.append(format_row("product", self.log_products, digits, format_exp))
        title = "Naive Bayes: prior × each feature's likelihood"
        return [Section(title, rows + posterior_rows, notes=notes), decision]

    def __repr__(self) -> str:
        return format_text(self)


class BaseModelContribution(NamedTuple):
    """One base model of the blend.

    Attributes:
        name: The PNN, LDA, QDA, or a feature with its value.
        weight: Its coefficient in the stack.
        contributions: What it adds to each class's log score: `weight` × `log_ratios`.
        log_ratios: Each class's log likelihood minus the largest, softly capped.
    """

    name: str
    weight: float
    contributions: list[float]
    log_ratios: list[float]


class BlendExplanation(NamedTuple):
    """How the blend classified one row.

    Attributes:
        classes: The labels, in the order of the other fields.
        priors: P(c).
        base_models: The PNN, each feature, and then LDA and QDA.
        offsets: Added to each class's log score, to correct a bias that the base models share.
        probabilities: P(c | row), as `predict_proba` gives them.
        label: The decision.
        losses: The cost of misclassifying each class.
        novelty: As `score_novelty` gives it, or None if the PNN has a custom layer.
    """

    classes: list[Label]
    priors: list[float]
    base_models: list[BaseModelContribution]
    offsets: list[float]
    probabilities: list[float]
    label: Label
    losses: list[float]
    novelty: float | None

    def format_sections(self) -> list[Section]:
        """Format the explanation as `print` shows it.

        Returns:
            Named tuples of strings, with the fields title, rows, alignment and notes.
        """
        digits, posterior_rows, decision = format_decision(
            self.label, self.probabilities, self.losses
        )

        ratio_rows, terms = [["base model", "weight", *map(str, self.classes)]], []
        for name, weight, contributions, log_ratios in self.base_models:
            operands = weight, *log_ratios
            ratio_rows.append(format_row(name, operands, digits + GUARD_DIGITS, format_decimals))
            terms.append((name, contributions))
        terms += [("offset", self.offsets), ("log prior", list(map(safe_log, self.priors)))]
        terms.append(("sum", list(map(sum, zip(*(values for _, values in terms))))))
        sum_rows = [
            ["term", *map(str, self.classes)],
            *(format_row(name, values, digits, format_decimals) for name, values in terms),
            *posterior_rows,
        ]
        sum_notes = ["posterior = exp(sum) / Σ exp(sum)"]
        return [
            Section(
                "Base models: log-likelihood ratios to the likeliest class, capped", ratio_rows
            ),
            Section(
                "Blend: each base model adds its weight × its ratio", sum_rows, notes=sum_notes
            ),
            format_novelty(self.novelty),
            decision,
        ]

    def __repr__(self) -> str:
        return format_text(self)


def format_decimals(logarithm: float, decimals: int) -> str:
    """Return `logarithm` in fixed point, since its absolute error is the product's relative one."""
    return f"{logarithm:z.{decimals}f}"
