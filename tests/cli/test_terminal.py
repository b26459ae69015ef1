"""Encodings, failures and progress on the standard streams."""

import errno
import io
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from minipnn.cli import terminal
from minipnn.tables.cells import IRIS_PATH
from tests.cli.support import SIZE_TABLE, requires_posix, run_subprocess
from tests.support import ROOT, run_python


@pytest.mark.parametrize("python_flags", [[], ["-u"]])
def test_main_reads_standard_input_and_escapes_unencodable_output(python_flags):
    table = Path(IRIS_PATH).read_text().replace("setosa", "sétosa")
    status, out, _ = run_python(
        *python_flags, "-m", "minipnn", "-", stdin=table, PYTHONIOENCODING="ascii"
    )
    assert status == 0
    for expected in "standard input: 150 rows", r"s\xe9tosa", r"\u03c3 of the":
        assert expected in out


def test_print_csv_writes_utf_8_to_a_pipe_while_notes_are_escaped(write_file):
    path = write_file(SIZE_TABLE.replace("small", "smäll"))
    status, out, err = run_python("-m", "minipnn", "predict", path, path, PYTHONIOENCODING="ascii")
    assert status == 0
    assert "1,smäll,smäll" in out
    assert r"sm\xe4ll" in err


@requires_posix
@pytest.mark.parametrize("python_flags", [[], ["-u"]])
def test_write_stdout_reports_a_partial_write(write_file, python_flags):
    import resource  # not available on Windows

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    arguments = "predict", "iris.csv", "iris.csv"
    with open("out.csv", "w") as file:
        result = run_subprocess(
            *arguments, python_flags=["-B", *python_flags], stdout=file, preexec_fn=limit_file_size
        )
    assert result == (2, f"minipnn: standard output: {os.strerror(errno.EFBIG)}.")


@requires_posix
def test_write_stdout_reports_a_closed_stream():
    status, message = run_subprocess("kernels", preexec_fn=lambda: os.close(1))
    assert status == 2
    assert "Standard output is closed" in message


def test_print_notes_does_not_fall_back_to_standard_output(run_cli, write_file, monkeypatch):
    arguments = "predict", write_file(SIZE_TABLE), "table.csv"
    expected = run_cli(*arguments).out
    monkeypatch.setattr(sys, "stderr", None)
    assert run_cli(*arguments).out == expected


@requires_posix
def test_main_exits_silently_on_a_broken_pipe():
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    with open(write_descriptor, "wb") as pipe:
        assert run_subprocess("kernels", stdout=pipe) == (141, "")


def test_write_stdout_treats_einval_on_windows_as_a_broken_pipe(run_cli, write_file, monkeypatch):
    class BrokenWindowsPipe(io.TextIOWrapper):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    arguments = "explain", write_file(SIZE_TABLE), "1"
    with (
        open("pipe", "wb") as file,
        BrokenWindowsPipe(file, "utf-8") as pipe,
        monkeypatch.context() as patch,
    ):
        patch.setattr(sys, "stdout", pipe)
        patch.setattr(sys, "platform", "win32")
        assert run_cli(*arguments).status == 141


@requires_posix
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_show_progress_draws_on_a_terminal_and_erases_its_line_on_sigint(jobs):
    master_descriptor, slave_descriptor = os.openpty()
    slow_arguments = ["sweep", "iris.csv", "--sigmas", ",".join(["auto"] * 200), "--jobs", jobs]
    with subprocess.Popen(
        [sys.executable, "-m", "minipnn", *slow_arguments],
        stderr=slave_descriptor,
        cwd=ROOT,
        start_new_session=True,
        # A background job ignores SIGINT, and its child processes would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(slave_descriptor)
        output = os.read(master_descriptor, 1000)
        os.killpg(process.pid, signal.SIGINT)
    with suppress(OSError):
        while chunk := os.read(master_descriptor, 1000):
            output += chunk
    os.close(master_descriptor)
    assert process.returncode == 130
    assert re.fullmatch(rb"(\rFits[^\n]*)+\r +\r", output)


def test_show_progress_writes_nothing_to_a_pipe(run_cli, monkeypatch):
    monkeypatch.setattr(terminal, "PROGRESS_DELAY_SECONDS", 0)
    assert run_cli("iris.csv").err == ""
