"""The lab's source files and its checker."""

from runpy import run_path
from types import SimpleNamespace

from tests.support import ROOT

LAB_DIRECTORY = ROOT / "docs" / "lab"
EXERCISE_SOURCE = (LAB_DIRECTORY / "exercise.py").read_text(encoding="utf-8")
SOLUTION_SOURCE = (LAB_DIRECTORY / "solution.py").read_text(encoding="utf-8")

checker = SimpleNamespace(**run_path(str(LAB_DIRECTORY / "check.py")))  # docs/ is not a package
