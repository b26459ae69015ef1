"""The files that -o and --plot write."""

import csv
import errno
import io
import os
from pathlib import Path

import pytest

from tests.cli.support import SIZE_TABLE, requires_posix, run_subprocess
from tests.support import run_python


@pytest.fixture
def predict_to_file_and_stdout(run_cli, write_file):
    """Return a function that returns a table's predictions as -o writes them, and as printed."""

    def predict_to_file_and_stdout(table):
        arguments = "predict", write_file(SIZE_TABLE), write_file(table, "new.csv")
        assert run_cli(*arguments, "-o", "out.csv").status == 0
        return Path("out.csv").read_bytes(), run_cli(*arguments).out

    return predict_to_file_and_stdout


def test_write_predictions_uses_the_input_dialect_only_for_a_file(predict_to_file_and_stdout):
    content, out = predict_to_file_and_stdout("name;size\nZoë;1,5\n")
    assert content.startswith(b"\xef\xbb\xbfname;size;prediction;p_large;p_small;novelty\n")
    *cells, p_large, p_small, novelty = content.decode().splitlines()[1].split(";")
    assert cells == ["Zoë", "1,5", "small"]
    assert "." not in p_large + p_small + novelty
    probabilities = ",".join(text.replace(",", ".") for text in (p_large, p_small, novelty))
    assert out == f'name,size,prediction,p_large,p_small,novelty\nZoë,"1,5",small,{probabilities}\n'


def test_write_spreadsheet_csv_omits_the_byte_order_mark_for_ascii(predict_to_file_and_stdout):
    content, _ = predict_to_file_and_stdout("name\tsize\nZoe\t1.5\n")
    assert content.startswith(b"name\tsize\tprediction")


@pytest.mark.parametrize("delimiter", ",;\t")
def test_write_spreadsheet_csv_escapes_formulas_for_any_assumed_delimiter(
    predict_to_file_and_stdout, delimiter
):
    content, _ = predict_to_file_and_stdout(f'note{delimiter}size\n"x;=1+1;,@a\t+b"{delimiter}1\n')
    for assumed_delimiter in ",;\t":
        rows = csv.reader(io.StringIO(content.decode()), delimiter=assumed_delimiter)
        assert not any(cell.startswith(("=", "@", "+")) for row in rows for cell in row)


@pytest.mark.parametrize("command", [["fit"], ["evaluate"], ["predict", "iris.csv"]])
def test_check_output_path_rejects_a_read_only_file(run_cli, write_file, command):
    Path(write_file("original", "out")).chmod(0o444)
    result = run_cli(*command, "iris.csv", "-o", "out")
    assert result == (2, "", "minipnn: out: The file is read-only.\n")
    assert Path("out").read_text() == "original"


@requires_posix
@pytest.mark.parametrize("command", ["fit iris.csv -o loop", "loop", "predict loop iris.csv"])
def test_main_reports_a_symlink_loop(run_cli, command):
    os.symlink("loop", "loop")
    assert run_cli(*command.split()) == (2, "", f"minipnn: loop: {os.strerror(errno.ELOOP)}.\n")


@requires_posix
@pytest.mark.parametrize("output_path", ["/dev/stdout", "/dev/fd/1", "link"])
def test_write_atomically_appends_to_a_stream_given_by_path(write_file, output_path):
    os.symlink("/dev/stdout", "link")
    arguments = "predict", write_file(SIZE_TABLE), "table.csv", "-o", output_path
    with open(write_file("earlier\n", "log"), "a") as log_file:
        status, _ = run_subprocess(*arguments, stdout=log_file)
    assert status == 0
    assert Path("log").read_text().startswith("earlier\nsize,class,prediction")


def test_import_plots_reports_missing_matplotlib_before_the_table_is_read():
    status, _, err = run_python("-m", "minipnn", "nonexistent.csv", "--plot", "plot.png")
    assert status == 2
    assert "pip install matplotlib" in err
