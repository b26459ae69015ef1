"""Functions that run the command line in a subprocess, and that parse its output."""

import csv
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT

SIZE_TABLE = "size,class\n1,small\n2,small\n8,large\n9,large\n"

requires_posix = pytest.mark.skipif(
    os.name != "posix", reason="requires /dev, signals and resource limits"
)


def run_subprocess(*arguments, python_flags=(), **popen_options):
    """Run minipnn in a new process. Return its exit status and its last line on standard error."""
    process = subprocess.run(
        [sys.executable, *python_flags, "-m", "minipnn", *arguments],
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        **popen_options,
    )
    assert "Traceback" not in process.stderr
    assert "Exception ignored" not in process.stderr
    return process.returncode, process.stderr.rstrip().rpartition("\n")[2]


def read_csv_records(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def tokenize_lines(text):
    """Return the whitespace-separated tokens of each line."""
    return [line.split() for line in text.splitlines()]


def unwrap_text(text):
    """Return `text` with each sequence of whitespace replaced by one space."""
    return " ".join(text.split())


def parse_suggested_arguments(text):
    """Return the arguments of the minipnn command on the last line of `text`."""
    return shlex.split(text.splitlines()[-1].partition("minipnn ")[2])
