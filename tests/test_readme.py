"""The README's two shell commands. Its Python example runs as a doctest."""

import re

from tests.support import ROOT

README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_cli_prints_the_iris_report_in_the_readme(run_cli):
    documented_output = README.partition("$ python -m minipnn iris.csv\n")[2].partition("```")[0]
    excerpts = documented_output.split("...\n")
    pattern = ".*".join(map(re.escape, excerpts))
    assert "accuracy" in documented_output
    assert re.fullmatch(pattern, run_cli("iris.csv").out, re.DOTALL)


def test_ci_script_runs_the_test_command_in_the_readme():
    (test_command,) = re.findall(r"Run the tests: `(.*)`", README)
    assert test_command in (ROOT / ".ci/run").read_text(encoding="utf-8")
