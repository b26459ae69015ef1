"""Locate the installed browsers and their drivers."""

import os
import shutil

import pytest


def find_executable(*commands):
    """Return the path of the first of `commands` on the PATH.

    If there is none, skip the test, or fail it if REQUIRE_BROWSER is set.
    """
    executable_path = next(filter(None, map(shutil.which, commands)), None)
    if executable_path is None:
        fail_or_skip = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        fail_or_skip(f"The PATH has no {' or '.join(commands)}.")
    return executable_path
