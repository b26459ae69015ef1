"""One column of unconverted cells, and the inference of whether it is numeric."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from math import hypot
from unicodedata import normalize

from minipnn.data.checks import MAX_MAGNITUDE
from minipnn.tables.numbers import (
    LOWERCASE_MISSING_TOKENS,
    MISSING_TOKENS,
    PLAIN_NUMBER_PATTERN,
    is_number,
    is_text,
)

# Matches "5.1 cm" and "CHF 20", but not "5th" or "30s". The groups capture the unit.
NUMBER_WITH_UNIT_PATTERN = r"[-+]?[\d.,]++\s*+(?!th$|s$)([^\d\s.,+-]\D*)|([A-Z]{3}) [\d.,'’]+"
GRADE_PATTERN = r"(\d|10)[-+]?"  # a school grade, such as 2, 2- or 3+
WORD_SEPARATOR_PATTERN = r"(?<=\w)_(?=\w)|(?<=[^\W\d])-(?=[^\W\d])"  # very_poor, very-poor
MIN_INFERENCE_ROWS = 30  # in smaller tables, tests on a column's values give false positives


@dataclass(eq=False)
class RawColumn:
    """The cells of one column, as strings.

    An attribute that is None is inferred from the cells. For new rows, the model's schema sets it.

    Attributes:
        declared_type: "number", "text" or "date" from an ARFF file, "category" from --text, or
            the feature's kind from a fitted model.
        missing_tokens: The cells that denote a missing value.
        is_literal: Whether all other cells are read as written, as in ARFF: Aa differs from AA.
        sentinels: The numbers that denote a missing value.
        unit: The currency symbol or the percent sign of its numbers, or "" for neither.
        categories: The spellings that its cells are matched to.
    """

    name: str
    cells: tuple[str, ...]
    declared_type: str | None = None
    missing_tokens: frozenset[str] = MISSING_TOKENS
    is_literal: bool = False
    sentinels: tuple[float, ...] | None = None
    unit: str | None = None
    categories: frozenset[str] | None = None

    @property
    def tokenized_name(self) -> str:
        """The name as lowercase words: "passenger id" for PassengerId or passenger_id."""
        spaced_name = re.sub(r"(?<=[a-z\d])(?=[A-Z])", " ", self.name)
        return " ".join(re.findall(r"[^\W_]+|#", spaced_name)).lower()

    @cached_property
    def joined_cells(self) -> str:
        """The cells joined by NUL, which is fast to search and takes a tenth of the memory."""
        return "\0".join(self.cells)

    @cached_property
    def plain_numbers(self) -> list[float]:
        """The cells as floats if all are plain numbers, which is the common case; else empty."""
        try:
            numbers = list(map(float, self.cells))
        except ValueError:
            return []
        # `float` also accepts "inf", "nan" and "1_0".
        return numbers if hypot(*numbers) <= MAX_MAGNITUDE and "_" not in self.joined_cells else []

    @cached_property
    def filled_cells(self) -> tuple[str, ...]:
        """The cells that are not missing."""
        if self.plain_numbers:
            return self.cells
        return tuple(filterfalse(self.missing_tokens.__contains__, self.cells))

    @cached_property
    def distinct_cells(self) -> set[str]:
        """The distinct cells that are not missing."""
        return set(self.filled_cells)

    @property
    def distinct_count(self) -> int:
        """The number of distinct cells that are not missing."""
        return len(self.distinct_cells)

    def has_distinct_count_up_to(self, max_count: float) -> bool:
        """Return whether the column has at most `max_count` distinct values."""
        # The first rows usually exceed the limit already, which avoids hashing the whole column.
        return len(set(self.filled_cells[:100])) <= max_count and self.distinct_count <= max_count

    @cached_property
    def non_plain_cells(self) -> Counter[str]:
        """The cells that are neither missing nor plain numbers, with their counts."""
        candidates = () if self.plain_numbers else self.distinct_cells
        non_plain = set(filterfalse(PLAIN_NUMBER_PATTERN.fullmatch, candidates))
        return Counter(filter(non_plain.__contains__, self.filled_cells) if non_plain else ())

    def has_grades(self) -> bool:
        """Return whether all the numbers are school grades, in which case 2- does not mean -2."""
        has_signed_grade = any(re.fullmatch(GRADE_PATTERN, cell) for cell in self.non_plain_cells)
        return has_signed_grade and all(
            re.fullmatch(GRADE_PATTERN, cell) for cell in filter(is_number, self.distinct_cells)
        )

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the column is numeric. Invalid cells must be reported, not become categories."""
        if self.declared_type or self.plain_numbers:
            return self.declared_type in (None, "number")
        counts = self.non_plain_cells
        texts = list(filter(is_text, counts))
        missing_variants = [cell for cell in counts if cell.lower() in LOWERCASE_MISSING_TOKENS]
        distinct_number_count = self.distinct_count - len(texts) - len(missing_variants)
        filled_count = len(self.filled_cells) - sum(counts[cell] for cell in missing_variants)
        text_count = sum(counts[cell] for cell in texts)

        max_typo_count = max(0.1 * filled_count, 1 if filled_count > 2 else 0)
        is_mostly_numbers = distinct_number_count > 0 and text_count <= max_typo_count

        decimals = (cell for cell in self.filled_cells if "." in cell and cell not in counts)
        has_varied_numbers = distinct_number_count >= 4 and (
            len(texts) <= max(3, distinct_number_count / 4) or any(decimals)
        )

        unit_matches = (re.fullmatch(NUMBER_WITH_UNIT_PATTERN, cell) for cell in texts)
        unit_counts = Counter(match.groups() for match in unit_matches if match)
        has_common_unit = max(unit_counts.values(), default=0) >= max(4, 0.9 * len(texts))

        looks_numeric = is_mostly_numbers or has_varied_numbers or has_common_unit
        return looks_numeric and not self.has_grades()


def normalize_formatting(cell: str) -> str:
    """Return `cell` in NFKC with single spaces, without a final period or an integer's ".0"."""
    return re.sub(r"(?<=\d)\.0+$|(?<=\w)\.$", "", " ".join(normalize("NFKC", cell).split()))


def normalize_category(cell: str) -> str:
    """Return a key that is equal for all spellings of one category.

    >>> [normalize_category(cell) for cell in ("SETOSA", "setosa.", "01", "1.0", "Very_Poor", "A-")]
    ['setosa', 'setosa', '1', '1', 'very poor', 'a-']
    """
    words = re.sub(WORD_SEPARATOR_PATTERN, " ", normalize_formatting(cell).casefold())
    return re.sub(r"^0+(?=\d)", "", words)
