"""The project's root, and functions that run other processes."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent


class CommandResult(NamedTuple):
    status: int
    out: str
    err: str


def run_python(*arguments, path=(ROOT,), stdin="", cwd=None, **environment):
    """Run a new interpreter that can import only the standard library and `path`."""
    defaults = {"PYTHONPATH": os.pathsep.join(map(str, path)), "PYTHONIOENCODING": "utf-8"}
    process = subprocess.run(
        [sys.executable, "-S", *map(str, arguments)],
        env=os.environ | defaults | environment,
        input=stdin,
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
    )
    return CommandResult(process.returncode, process.stdout, process.stderr)


def install_with_pip(source, target):
    """Install the project in `source` into the directory `target`, without network access."""
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--target", target]
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", *options, source], check=True)
