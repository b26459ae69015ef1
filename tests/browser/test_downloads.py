"""The site's downloads, and its messages when Pyodide is unavailable."""

import json
import os
import re
import shutil
import subprocess
import sys
from runpy import run_path
from urllib.request import urlopen
from zipfile import ZipFile

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

from tests.lab_support import LAB_DIRECTORY
from tests.playground.support import serve_directory
from tests.support import ROOT, install_with_pip, run_python

FIGURE_FENCE = "\n```python figure="
MARKDOWN_BY_PAGE = {
    path.stem: path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md")
}
WALKTHROUGH_NAMES = sorted(
    name for name, markdown in MARKDOWN_BY_PAGE.items() if FIGURE_FENCE in markdown
)

build_notebook = run_path(str(ROOT / "docs" / "browser" / "notebooks.py"))["build_notebook"]


def execute_notebook(notebook, working_directory):
    """Execute `notebook`, and return its number of figures. It must install minipnn."""
    nbformat.validate(notebook)
    # The first code cell runs pip. Restrict it to the wheel, with no index, in a new directory.
    install_directory = working_directory / "installed"
    install_directory.mkdir()
    pip_environment = {"PIP_TARGET": "installed", "PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1"}
    install_cell = next(cell for cell in notebook.cells if cell.cell_type == "code")
    install_cell.source = install_cell.source.partition(".whl")[0] + ".whl"

    client = NotebookClient(
        notebook, startup_timeout=300, resources={"metadata": {"path": working_directory}}
    )
    client.execute(env=os.environ | pip_environment | {"PYTHONPATH": str(install_directory)})
    assert (install_directory / "minipnn").is_dir()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return sum("image/png" in output.get("data", {}) for output in outputs)


def test_teaching_page_links_every_download(open_page, site_directory, site_url):
    linked_names = open_page(site_url, "/teaching.html").locator("td a[download]").all_inner_texts()
    file_names = [path.name for path in (site_directory / "downloads").iterdir()]
    assert sorted(linked_names) == sorted(file_names)
    assert {"pnn.ipynb", "uncertainty.ipynb", "minipnn-lab.zip"} <= set(linked_names)


def test_wheel_installs_and_runs(site_directory, tmp_path):
    install_with_pip(*site_directory.glob("downloads/*.whl"), tmp_path)
    assert "150 rows" in run_python("-m", "minipnn", "iris.csv", path=[tmp_path], cwd=tmp_path).out


def test_lab_archive_is_self_contained(site_directory, tmp_path):
    with ZipFile(site_directory / "downloads" / "minipnn-lab.zip") as archive:
        archive.extractall(tmp_path)

    def run_checker(*arguments):
        return run_python("check.py", *arguments, path=[], cwd=tmp_path / "minipnn-lab").out

    assert run_checker().endswith("0 of 10 steps pass.\n")
    assert run_checker(LAB_DIRECTORY / "solution.py").endswith("every flower.\n")


@pytest.mark.parametrize("page_name", WALKTHROUGH_NAMES)
def test_notebook_installs_from_site_url_and_shows_each_figure(site_directory, page_name, tmp_path):
    notebook = nbformat.read(site_directory / "downloads" / f"{page_name}.ipynb", as_version=4)
    assert execute_notebook(notebook, tmp_path) == MARKDOWN_BY_PAGE[page_name].count(FIGURE_FENCE)
    notebook_source = "\n".join(cell.source for cell in notebook.cells)
    for mkdocs_syntax in "markdown-exec", "--8<--", "??? ", ".md)", ".md#":
        assert mkdocs_syntax not in notebook_source


def test_notebook_links_resolve_at_site_url(site_directory, site_url):
    notebooks_json = "".join(
        path.read_text(encoding="utf-8") for path in site_directory.glob("downloads/*.ipynb")
    )
    links = set(re.findall(rf"\]\(({re.escape(site_url)}[^#)]*)#?([^)]*)\)", notebooks_json))
    assert links
    for page_url, anchor in links:
        with urlopen(page_url) as response:
            assert not anchor or f'id="{anchor}"' in response.read().decode()


def test_notebook_without_site_url_installs_adjacent_wheel(site_directory, tmp_path):
    (wheel_path,) = site_directory.glob("downloads/*.whl")
    shutil.copy(wheel_path, tmp_path)
    markdown = MARKDOWN_BY_PAGE["uncertainty"]
    notebook_json = build_notebook(markdown, wheel_path.name, site_url=None)
    assert ".md#" not in notebook_json
    notebook = nbformat.reads(notebook_json, as_version=4)
    assert execute_notebook(notebook, tmp_path) == markdown.count(FIGURE_FENCE)


def test_build_notebook_installs_imported_packages_and_links_to_site_url():
    markdown = (
        "See [σ](tuning.md#why).\n\n```python run\nimport math\nfrom sklearn import svm\n```\n"
    )
    cells = json.loads(build_notebook(markdown, "a.whl", "https://school.example/pnn/"))["cells"]
    assert [cell["source"] for cell in cells] == [
        "%pip install -q https://school.example/pnn/downloads/a.whl matplotlib scikit-learn",
        "See [σ](https://school.example/pnn/tuning.html#why).",
        "import math\nfrom sklearn import svm",
    ]


def test_lock_file_has_integrity_hashes_and_no_urls():
    lock_json = (ROOT / "docs" / "browser" / "package-lock.json").read_text(encoding="utf-8")
    assert "://" not in lock_json
    packages = json.loads(lock_json)["packages"]
    assert all("integrity" in package for name, package in packages.items() if name)


def test_site_builds_without_npm_and_reports_missing_runtime(open_page, tmp_path):
    for directory in "minipnn", "docs/browser", "docs/lab":
        shutil.copytree(ROOT / directory, tmp_path / directory, ignore=lambda *_: ["node_modules"])
    for file_name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / file_name, tmp_path)
    (tmp_path / "docs" / "lab.md").write_text("# The lab\n\n<!-- lab -->\n")
    config = {
        "site_name": "x",
        "use_directory_urls": False,
        "hooks": ["docs/browser/hook.py"],
        "theme": {"name": "material", "font": False},
    }
    (tmp_path / "mkdocs.yml").write_text(json.dumps(config))

    def build_site(require_npm):
        environment = os.environ | {"PATH": "", "REQUIRE_NPM": require_npm}
        command = [sys.executable, "-m", "mkdocs", "build", "--strict"]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    assert "npm is not on the PATH" in build_site(require_npm="1").stderr
    assert build_site(require_npm="").returncode == 0
    with serve_directory(tmp_path / "site") as url:
        lab_status = open_page(url, "/lab.html").locator("#lab-status")
        expect(lab_status).to_contain_text("built without npm")
        expect(open_page(url, "/play/").get_by_role("alert")).to_contain_text("built without npm")


@pytest.mark.parametrize(
    ("page_name", "message_selector"), [("lab", "#lab-status"), ("play/index", "#unstarted")]
)
def test_interactive_page_at_file_url_reports_that_it_needs_server(
    open_page, site_directory, page_name, message_selector
):
    page = open_page(site_directory.as_uri(), f"/{page_name}.html")
    expect(page.locator(message_selector)).to_contain_text("cannot be opened from a disk")
