"""Run ESLint on the repository, and check which paths its configuration covers.

Without npm these tests are skipped, unless REQUIRE_NPM is set.
"""

import os
import shutil
import subprocess

import pytest

from tests.support import ROOT, CommandResult

NPM_DIRECTORY = ROOT / "docs" / "browser"


@pytest.fixture(scope="module", autouse=True)
def install_eslint():
    if npm := shutil.which("npm"):
        subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd=NPM_DIRECTORY, check=True)
    elif os.environ.get("REQUIRE_NPM"):
        pytest.fail("REQUIRE_NPM is set, and npm is not on the PATH.")
    else:
        pytest.skip("npm is not on the PATH.")


def run_eslint(*arguments, stdin=""):
    """Run ESLint in the project's root. A warning gives status 1, as an error does."""
    script = NPM_DIRECTORY / "node_modules/eslint/bin/eslint.js"
    options = ["--config", NPM_DIRECTORY / "eslint.config.mjs", "--max-warnings=0"]
    process = subprocess.run(
        ["node", script, *options, *arguments],
        input=stdin,
        cwd=ROOT,
        capture_output=True,
        encoding="utf-8",
    )
    return CommandResult(process.returncode, process.stdout, process.stderr)


def test_eslint_accepts_the_repository():
    result = run_eslint(".")
    assert result.status == 0, result.out + result.err


@pytest.mark.parametrize(
    ("path", "defined_name", "undefined_name"),
    [
        ("minipnn/playground/page/new.js", "document", "process"),
        ("docs/browser/runtime/new.js", "document", "process"),
        ("tests/new.mjs", "process", "document"),
    ],
)
def test_eslint_rejects_only_the_undefined_name_in_a_new_file(path, defined_name, undefined_name):
    source = f"export default [{defined_name}, {undefined_name}];"
    result = run_eslint("--stdin", "--stdin-filename", path, stdin=source)
    assert result.status == 1
    assert f"'{undefined_name}' is not defined" in result.out
    assert f"'{defined_name}'" not in result.out
