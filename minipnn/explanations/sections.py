"""The titled tables in which every explanation prints, and the precision of their numbers."""

from collections.abc import Iterable
from heapq import nlargest
from math import exp, inf, log10
from operator import mul
from sys import float_info
from typing import Any, NamedTuple

from minipnn.core.bayes import TIE_TOLERANCE
from minipnn.core.types import Label
from minipnn.formatting import escape_controls, format_columns

MIN_DIGITS = 4  # significant digits of a result, away from a decision boundary
GUARD_DIGITS = 2  # added for the operands of a distance or a z-score, whose errors accumulate
MAX_EXPONENT = 700  # exp overflows a float above 709, and loses precision below -708


class Section(NamedTuple):
    """One step of an explanation, as strings that a terminal or a web page can lay out.

    Attributes:
        title: The heading.
        rows: A table whose first row is the header, or an empty list.
        alignment: A < or > per column; the last one repeats.
        notes: The lines below the table, such as its formulas.
    """

    title: str
    rows: list[list[str]] = []  # noqa: RUF012 (never mutated)
    alignment: str = "<>"
    notes: list[str] = []  # noqa: RUF012


def format_text(explanation: Any) -> str:
    """Return the sections of `explanation` as terminal-safe text, separated by blank lines."""
    blocks = []
    for title, rows, alignment, notes in explanation.format_sections():
        note_lines = ["  " + escape_controls(note) for note in notes]
        lines = [escape_controls(title), *format_columns(rows, alignment), *note_lines]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def add_digits(digits: int, error_factor: float) -> int:
    """Return the digits that an operand needs if its relative error is multiplied by a factor.

    >>> add_digits(4, error_factor=0), add_digits(4, error_factor=-1000)
    (4, 7)
    """
    return int(min(float_info.dig, digits + log10(1 + abs(error_factor))))


def format_number(value: float, digits: int, error_factor: float = 0) -> str:
    """Return `value` to `digits` significant digits, or more if `error_factor` calls for them."""
    return f"{value:z.{add_digits(digits, error_factor)}g}"


def format_exp(exponent: float, digits: int) -> str:
    """Return exp(exponent) as a number, or as a power of e if it is outside a float's range.

    >>> format_exp(1.0, digits=4), format_exp(-1234.56789, digits=4)
    ('2.718', 'e^-1234.568')
    """
    if MAX_EXPONENT < abs(exponent) < inf:
        return f"e^{exponent:#.{add_digits(digits, exponent)}g}"
    return format_number(exp(exponent), digits)


def format_row(
    name: object, values: Iterable[float], digits: int, format_cell: Any = format_number
) -> list[str]:
    """Return a table row of `name` and its formatted `values`."""
    return [str(name), *(format_cell(value, digits) for value in values)]


def format_feature_name(name: str) -> str:
    """Return `name`, with a prefix if it is only a column number, which would look like a value."""
    return f"feature {name}" if name.isdecimal() else name


def format_novelty(novelty: float | None) -> Section:
    """Return the section for a novelty score, which is None for a network with a custom layer."""
    if novelty is None:
        return Section("Novelty: unavailable for a network with a custom layer")
    note = "The fraction of training rows that are closer to their nearest neighbor."
    return Section(f"Novelty: {novelty:.3f}", notes=[note])


def format_decision(
    label: Label, probabilities: list[float], losses: list[float]
) -> tuple[int, list[list[str]], Section]:
    """Return the digits that separate the two best classes, the posterior rows and the decision."""
    scores = list(map(mul, probabilities, losses))
    best_score, second_score = nlargest(2, [*scores, 0.0])
    margin = 1 - second_score / best_score
    is_tie = margin <= TIE_TOLERANCE
    # One digit more than the first in which the scores differ, so that rounding cannot hide it.
    digits = MIN_DIGITS if is_tie else max(MIN_DIGITS, add_digits(3, 1 / margin))
    rows = [format_row("posterior", probabilities, digits)]
    if set(losses) != {1}:
        rows += [format_row("loss", losses, digits), format_row("posterior × loss", scores, digits)]
    notes = ["A tie, which goes to the first class in sorted order."] if is_tie else []
    return digits, rows, Section(f"Decision:  {label}", notes=notes)


def describe_posterior(log_products: list[float]) -> str:
    """Return the rule by which the posteriors follow from the products prior × likelihood."""
    if max(log_products) == -inf:
        return "Every product is 0, so the posteriors are the priors."
    return "posterior = product / Σ products"
