"""Formatting of values as terminal-safe text, aligned columns, shell arguments and JSON data."""

__lazy_modules__ = ["shlex"]

import os
import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from math import isfinite
from unicodedata import combining, east_asian_width

# The C0 and C1 control codes, and Unicode's bidirectional embeddings, overrides and isolates.
CONTROL_CHARACTER_PATTERN = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def escape_controls(value: object, allowed: str = "") -> str:
    r"""Return `str(value)` with each control character that is not in `allowed` escaped.

    >>> print(escape_controls("\x1b[31mred"))
    \x1b[31mred
    """
    return CONTROL_CHARACTER_PATTERN.sub(
        lambda match: match[0] if match[0] in allowed else ascii(match[0])[1:-1], str(value)
    )


def format_columns(
    rows: Iterable[Sequence[object]], alignments: str, indent: str = "  "
) -> list[str]:
    """Return `rows` as aligned lines. `alignments` has a < or > per column; the last one repeats.

    >>> format_columns([["a", 1], ["bcd", 23]], "<>", indent="")
    ['a     1', 'bcd  23']
    """
    text_rows = [[escape_controls(cell) for cell in row] for row in rows]
    column_widths = [max(map(measure_display_width, column)) for column in zip(*text_rows)]
    alignments = alignments.ljust(len(column_widths), alignments[-1])
    lines = []
    for row in text_rows:
        padded_cells = map(pad_cell, row, column_widths, alignments)
        lines.append((indent + "  ".join(padded_cells)).rstrip())
    return lines


def pad_cell(cell: str, width: int, alignment: str) -> str:
    """Return `cell` padded with spaces to a display width of `width`."""
    padding = " " * (width - measure_display_width(cell))
    return cell + padding if alignment == "<" else padding + cell


def measure_display_width(text: str) -> int:
    """Return the number of terminal columns: 2 per wide character, and 0 per combining mark."""
    return sum(2 if east_asian_width(char) in "WF" else not combining(char) for char in text)


def format_count(count: int, singular: str, plural: str = "") -> str:
    """Return `count` followed by the singular or the plural noun.

    >>> format_count(1, "row"), format_count(2000, "class", "classes")
    ('1 row', '2,000 classes')
    """
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def format_truncated_list(items: Sequence[object], max_count: int = 6) -> str:
    """Return the first `max_count` items, followed by the number of omitted items.

    >>> format_truncated_list([1, 2, 3, 4], max_count=2)
    '1, 2 and 2 more'
    """
    suffix = f" and {len(items) - max_count:,} more" if len(items) > max_count else ""
    return ", ".join(map(str, items[:max_count])) + suffix


def quote_argument(argument: str) -> str:
    """Return `argument` quoted for this platform's shell. cmd.exe supports only double quotes.

    >>> print(quote_argument("size"), quote_argument("petal width"))
    size "petal width"
    """
    if re.fullmatch(r"[\w@+=:,./-]+", argument):
        return argument
    # A POSIX shell interprets these characters even inside double quotes.
    if os.name != "nt" and re.search(r'["$`\\!]', argument):
        return shlex.quote(argument)
    return '"' + argument.replace('"', '""') + '"'


def format_value(value: float | str | None) -> str:
    """Return a category unchanged, a number to 10 significant digits, or "?" for None."""
    return "?" if value is None else value if isinstance(value, str) else f"{value:.10g}"


def convert_to_json(
    value: object, convert_non_finite: Callable[[float], object] = lambda _: None
) -> object:
    """Return `value` as JSON-serializable data, with each named tuple as a dict.

    JSON has no ±∞ or NaN, so those are passed to `convert_non_finite`.

    >>> from math import inf
    >>> convert_to_json((1.5, inf)), convert_to_json((1.5, inf), str)
    ([1.5, None], [1.5, 'inf'])
    """
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: convert_to_json(item, convert_non_finite) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [convert_to_json(item, convert_non_finite) for item in value]
    return convert_non_finite(value) if isinstance(value, float) and not isfinite(value) else value
