"""Parse numbers with either decimal mark, thousands separators, and currency or percent signs."""

import re
from collections.abc import Sequence
from itertools import filterfalse

type Codes = Sequence[str | float] | float  # the missing-value sentinels that --missing lists

# Case-sensitive, because "Na" is sodium. "None" is not included, because it is often a category.
MISSING_TOKENS = frozenset(
    ["", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "NULL"]
)
# With --missing none, these are the only ones in a column of categories.
NON_WORD_MISSING_TOKENS = frozenset(["", "?"])
# In a numeric column, the tokens are case-insensitive.
LOWERCASE_MISSING_TOKENS = frozenset(map(str.lower, MISSING_TOKENS))
BIT_BY_BOOLEAN_TOKEN = {"false": "0", "true": "1", "0": "0", "1": "1"}
CURRENCY_SYMBOLS = "$€£¥₹"
DECIMAL_MARK_BY_OPTION = {None: None, "point": ".", ".": ".", "comma": ",", ",": ","}

# A "plain" number can be passed to `float` unchanged, and is too short to exceed MAX_MAGNITUDE.
PLAIN_NUMBER_PATTERN = re.compile(r"[-+]?+(?=\.?\d)\d{0,30}+(?:\.\d*+)?+(?:[eE][-+]?\d\d?)?+")
# Groups: the sign before a currency symbol, the sign after it, the digits, and a trailing unit.
FORMATTED_NUMBER_PATTERN = (
    rf"(?s)([-+−]?)[{CURRENCY_SYMBOLS}]?\s?([-+−]?)(.*?)\s?([{CURRENCY_SYMBOLS}%]?)"
)
ACCOUNTING_NEGATIVE_PATTERN = r"^([^\w(]*+)\((.+)\)$|^(.+)-$"  # (5) and 5- both mean -5
DIGITS_PATTERN_BY_DECIMAL_MARK = {
    mark: rf"(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{thousands_separator}'’\s]\d{{3}})+)"
    rf"([{mark}]\d*)?([eE][-+]?\d+)?"
    for mark, thousands_separator in (".,", ",.")
}
# A `str.translate` table for the full-width digits and signs of East Asian text.
FULL_WIDTH_TO_ASCII = {code_point + 0xFEE0: code_point for code_point in range(0x21, 0x40)}


def parse_per_decimal_mark(cell: str) -> dict[str, float]:
    """Return the value of `cell` under each decimal mark for which it is a valid number.

    >>> [parse_per_decimal_mark(cell) for cell in ("5,1", "1,234", "$1,234.50")]
    [{',': 5.1}, {'.': 1234.0, ',': 1.234}, {'.': 1234.5}]
    >>> parse_per_decimal_mark("45%"), parse_per_decimal_mark("1_0")
    ({'.': 0.45, ',': 0.45}, {})
    """
    if not any(map(str.isdigit, cell)):
        return {}
    cell = re.sub(ACCOUNTING_NEGATIVE_PATTERN, r"-\1\2\3", cell.translate(FULL_WIDTH_TO_ASCII))
    match = re.fullmatch(FORMATTED_NUMBER_PATTERN, cell)  # the pattern matches every string
    outer_sign, inner_sign, digits, unit = match.groups()  # type: ignore[union-attr]
    sign = -1 if outer_sign + inner_sign in ("-", "−") else 1
    divisor = 100 if unit == "%" else 1
    return {
        mark: sign * float(re.sub(rf"[^\d{mark}eE+-]", "", digits).replace(mark, ".")) / divisor
        for mark, pattern in DIGITS_PATTERN_BY_DECIMAL_MARK.items()
        if re.fullmatch(pattern, digits) and not (outer_sign and inner_sign)
    }


def is_number(cell: str) -> bool:
    """Return whether `cell` is a number under either decimal mark."""
    return bool(PLAIN_NUMBER_PATTERN.fullmatch(cell) or parse_per_decimal_mark(cell))


def is_text(cell: str) -> bool:
    """Return whether `cell` is neither a number nor a missing value."""
    return cell.lower() not in LOWERCASE_MISSING_TOKENS and not is_number(cell)


def is_fractional(cell: str) -> bool:
    """Return whether `cell` is a number that is not an integer."""
    return min(parse_per_decimal_mark(cell).values(), default=0) % 1 != 0


def parse_decimal_option(decimal: str | None) -> str | None:
    """Return the decimal mark that --decimal names, or None if the option is not set."""
    if decimal not in DECIMAL_MARK_BY_OPTION:
        raise ValueError(f"--decimal must be point or comma; got {decimal!r}.")
    return DECIMAL_MARK_BY_OPTION[decimal]


def parse_missing_option(missing: Codes) -> tuple[tuple[float, ...], bool]:
    """Return the sentinels that --missing lists, in ascending order, and whether it has "none"."""
    items = [missing] if isinstance(missing, str | int | float) else missing
    tokens = {str(item).strip().lower() or "none" for item in items}
    numerals = tokens - {"none"}
    if invalid_token := next(filterfalse(PLAIN_NUMBER_PATTERN.fullmatch, numerals), None):
        raise ValueError(
            f'--missing must be numbers or none; got "{invalid_token}". '
            "Clear the cells that contain it."
        )
    return tuple(sorted(map(float, numerals))), not 0 < len(numerals) == len(tokens)
