from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from minipnn import read_table
from minipnn.cli import main
from minipnn.tables.cells import IRIS_PATH
from tests.support import CommandResult

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def iris():
    return read_table(IRIS_PATH)[:2]


@pytest.fixture
def write_file(tmp_path, monkeypatch):
    """Return a function that writes a file in an empty working directory and returns its name."""
    monkeypatch.chdir(tmp_path)

    def write_file(content, name="table.csv"):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write_file


@pytest.fixture
def run_cli(write_file, capsys):
    """Return a function that runs the command line in this process, in an empty directory."""
    return lambda *arguments: CommandResult(main(list(arguments)), *capsys.readouterr())
