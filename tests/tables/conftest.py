import pytest

from minipnn import read_table


@pytest.fixture
def read_columns(write_file):
    """Return a function that writes a dictionary of columns as CSV and calls `read_table` on it."""

    def read_columns(columns, write_header=True, **options):
        header_rows = [list(columns)] if write_header else []
        rows = [*header_rows, *zip(*columns.values())]
        text = "".join(",".join(map(str, row)) + "\n" for row in rows)
        return read_table(write_file(text), **options)

    return read_columns
