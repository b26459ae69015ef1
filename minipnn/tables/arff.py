"""Parse ARFF, the format of Weka and KEEL: attribute declarations, then one row per line.

The declarations are authoritative, so none of the heuristics for delimited text applies.
"""

import re

from minipnn.tables.cells import MAX_CELL_CHARACTERS, WHITESPACE_DELIMITER, check_cell_count
from minipnn.tables.raw_table import RawTable, normalize_column_name

ARFF_START_PATTERN = r"(?i)(?:\s*+%.*+)*+\s*+@(?:relation|attribute)\s"
QUOTED_PATTERN = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
# Groups: the name, the type keyword, and the list of nominal values.
ATTRIBUTE_PATTERN = (
    rf"(?im)^[ \t]*+@attribute\s++({QUOTED_PATTERN}|[^\s{{]++)\s*+"
    rf"(\w*+)(?:\{{((?:{QUOTED_PATTERN}|[^}}])*+))?"
)
# Weka ends a value at a comma or any whitespace. KEEL's values may contain spaces.
WEKA_TOKEN_PATTERN, KEEL_TOKEN_PATTERN = (
    rf"{QUOTED_PATTERN}|%.*|[^\s,%][^{terminators},%]*+" for terminators in (r"\s", r"\t\n")
)
COLUMN_TYPE_BY_KEYWORD = {
    "numeric": "number",
    "real": "number",
    "integer": "number",
    "date": "date",
}
NON_NUMERIC_MISSING_TOKENS = frozenset([""])  # `decode_token` converts an unquoted ? to ""
NUMERIC_MISSING_TOKENS = frozenset(["", "NaN", "nan"])
ESCAPE_SEQUENCES = {"n": "\n", "r": "\r", "t": "\t"}


def parse_arff(source: str, text: str) -> RawTable | None:
    """Return the table with its declared types and roles, or None if `text` is not ARFF."""
    if not re.match(ARFF_START_PATTERN, text):
        return None
    header, *data_sections = re.split(r"(?im)^[ \t]*+@data\b", text, maxsplit=1)
    if not data_sections or not (attributes := re.findall(ATTRIBUTE_PATTERN, header)):
        raise ValueError(f"{source} starts as ARFF, but is missing its @attribute lines or @data.")
    if any(keyword.lower() == "relational" for _, keyword, _ in attributes):
        raise ValueError(f"{source} has a relational attribute. Flatten it into plain columns.")
    data = data_sections[0]
    check_cell_count(source, data, "," if "," in data else WHITESPACE_DELIMITER)

    names = [decode_token(name) for name, _, _ in attributes]
    rows_by_line = {0: names}
    for line_number, line in enumerate(data.split("\n"), start=header.count("\n") + 1):
        if "{" in line and "{" in re.sub(f"{QUOTED_PATTERN}|%.*", "", line):
            reason = "is sparse ARFF" if line.lstrip()[0] == "{" else "has a row weight"
            raise ValueError(
                f"{source}, line {line_number} {reason}. Write every value, without braces."
            )
        if row := split_values(WEKA_TOKEN_PATTERN, line):
            is_keel = len(row) > len(names)
            rows_by_line[line_number] = split_values(KEEL_TOKEN_PATTERN, line) if is_keel else row
    table = RawTable(source, rows_by_line, 0, len(names), ",")
    table.decimal_mark = "."

    for column, (_, keyword, nominal_list) in zip(table.columns.values(), attributes):
        column.declared_type = COLUMN_TYPE_BY_KEYWORD.get(keyword.lower(), "text")
        column.missing_tokens = (
            NUMERIC_MISSING_TOKENS if column.is_numeric else NON_NUMERIC_MISSING_TOKENS
        )
        column.is_literal = True
        column.sentinels = ()
        if len(longest_cell := max(column.cells, key=len)) > MAX_CELL_CHARACTERS:
            raise table.make_cell_error(
                column, longest_cell, f"has over {MAX_CELL_CHARACTERS:,} characters. Shorten it"
            )
        if nominal_list and (
            undeclared_values := column.distinct_cells.difference(
                split_values(WEKA_TOKEN_PATTERN, nominal_list),
                split_values(KEEL_TOKEN_PATTERN, nominal_list),
            )
        ):
            raise table.make_cell_error(
                column, min(undeclared_values), "is not a value that its @attribute line declares"
            )

    unused_names = set(names).difference(parse_column_list(table, header, "inputs") or names)
    table.exclusion_reasons = dict.fromkeys(unused_names, "is not in @inputs")
    class_names = [name for name in names if normalize_column_name(name) == "class"]
    table.declared_labels = parse_column_list(table, header, "outputs") or class_names
    return table


def split_values(token_pattern: str, text: str) -> list[str]:
    """Return the decoded values in `text`, without comments."""
    tokens = re.findall(token_pattern, text)
    return [decode_token(token.strip()) for token in tokens if token[0] != "%"]


def decode_token(token: str) -> str:
    r"""Return `token` unquoted and unescaped. An unquoted ?, or KEEL's <null>, becomes "".

    The empty string keeps its quotes, so that it is a visible category and not a missing value.

    >>> [decode_token(token) for token in ("?", "'?'", r"'it\'s'", '""')]
    ['', '?', "it's", "''"]
    """
    if token[0] in "'\"" and token.endswith(token[0]):
        content = token[1:-1] or "''"
        return re.sub(r"\\(.)", lambda match: ESCAPE_SEQUENCES.get(match[1], match[1]), content)
    return "" if token in ("?", "<null>") else token


def parse_column_list(table: RawTable, header: str, keyword: str) -> list[str]:
    """Return the column names in KEEL's @inputs or @outputs. The keyword's final s is optional."""
    lines = re.findall(rf"(?im)^[ \t]*+@{keyword}?[ \t](.*)", header)
    return table.resolve_names(split_values(KEEL_TOKEN_PATTERN, "\n".join(lines)), f"@{keyword}")
