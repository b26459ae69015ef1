"""The files that the source distribution and the wheel contain."""

import tarfile
import zipfile

import pytest
from flit_core import buildapi

from tests.support import ROOT

GENERATED_DIRECTORIES = {"__pycache__", "node_modules"}


def list_source_files(*directories):
    """Return the path, relative to the project's root, of each source file in `directories`."""
    return {
        path.relative_to(ROOT).as_posix()
        for directory in directories
        for path in (ROOT / directory).rglob("*")
        if path.is_file() and GENERATED_DIRECTORIES.isdisjoint(path.parts)
    }


@pytest.fixture(autouse=True)
def use_project_root(monkeypatch):
    monkeypatch.chdir(ROOT)


def test_build_sdist_includes_all_that_the_tests_and_docs_need(tmp_path):
    with tarfile.open(tmp_path / buildapi.build_sdist(tmp_path)) as sdist:
        archived_paths = {name.partition("/")[2] for name in sdist.getnames()}
    assert archived_paths >= list_source_files("minipnn", "tests", "docs", ".ci")
    assert archived_paths >= {"README.md", "mkdocs.yml", "tox.ini", ".gitignore", ".python-version"}
    assert not [path for path in archived_paths if "node_modules" in path]


def test_build_wheel_includes_the_playground_page_and_data_files(tmp_path):
    with zipfile.ZipFile(tmp_path / buildapi.build_wheel(tmp_path)) as wheel:
        archived_paths = {name for name in wheel.namelist() if ".dist-info" not in name}
    assert "minipnn/playground/page/index.html" in archived_paths
    assert archived_paths == list_source_files("minipnn")
