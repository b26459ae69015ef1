import json

import pytest


@pytest.fixture
def run_json(run_cli):
    """Return a function that runs the command line with --json and returns the parsed output."""
    return lambda *arguments: json.loads(run_cli(*arguments, "--json").out)
