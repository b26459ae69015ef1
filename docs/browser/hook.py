"""MkDocs hooks that generate the files that run in the browser, and the downloads.

    play/        the package's page, overlaid with the files of docs/browser/play/
    runtime/     Pyodide and the editor from npm, minipnn, and the scripts that load them
    downloads/   the wheel, the lab's files, and each walkthrough as a notebook

A page marks an insertion point with a comment such as `<!-- playground -->`, which is invisible
where the Markdown is rendered without these hooks.
"""

import html
import io
import json
import logging
import os
import re
import shutil
import subprocess
from contextlib import chdir
from pathlib import Path
from runpy import run_path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from flit_core.buildapi import build_wheel
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File

from minipnn.kernels import BUILT_IN
from minipnn.playground.answers import sample_kernel_profiles
from minipnn.playground.datasets import describe_table, load_built_in_tables

logger = logging.getLogger("mkdocs.hooks")

BROWSER_DIRECTORY = Path(__file__).resolve().parent
ROOT = BROWSER_DIRECTORY.parent.parent
LAB_DIRECTORY = ROOT / "docs" / "lab"
NODE_MODULES = BROWSER_DIRECTORY / "node_modules"
COMPILED_STDLIB = NODE_MODULES / "python_stdlib.zip"  # compile.mjs writes it; `npm ci` deletes it

PYODIDE_FETCHED_FILES = ["pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"]
ACE_SCRIPTS = ["ace", "mode-python", "theme-github_dark", "theme-github_light_default"]
NPM_SOURCE_BY_RUNTIME_PATH = {
    **{f"pyodide/{name}": f"pyodide/{name}" for name in PYODIDE_FETCHED_FILES},
    "pyodide/python_stdlib.zip": COMPILED_STDLIB,
    # Renamed to .js, because many hosts serve .mjs with a content type that browsers reject.
    **{f"pyodide/{name}.js": f"pyodide/{name}.mjs" for name in ("pyodide", "pyodide.asm")},
    **{f"ace/{name}.js": f"ace-builds/src-min-noconflict/{name}.js" for name in ACE_SCRIPTS},
    "ace/LICENSE.txt": "ace-builds/LICENSE",
}
FIGURE_FENCE_PATTERN = re.compile(r"^```python figure=", re.M)  # identifies a walkthrough

build_notebook = run_path(str(BROWSER_DIRECTORY / "notebooks.py"))["build_notebook"]
download_descriptions = {}  # by file name, for the page that lists downloads/


def ensure_npm_packages():
    """Install the locked npm packages if necessary, and return whether they are available."""
    required_versions = read_json(BROWSER_DIRECTORY / "package.json")["dependencies"]
    installed_versions = {
        path.parent.name: read_json(path)["version"] for path in NODE_MODULES.glob("*/package.json")
    }
    if required_versions.items() <= installed_versions.items() and COMPILED_STDLIB.exists():
        return True
    if npm := shutil.which("npm"):
        subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd=BROWSER_DIRECTORY, check=True)
        subprocess.run(
            ["node", "compile.mjs", ROOT, COMPILED_STDLIB], cwd=BROWSER_DIRECTORY, check=True
        )
        return True
    if os.environ.get("REQUIRE_NPM"):
        raise PluginError("REQUIRE_NPM is set, and npm is not on the PATH.")
    logger.info("npm is not on the PATH, so the site's playground and lab are disabled.")
    return False


def read_json(path):
    return json.loads(path.read_bytes())


def read_files(*paths):
    """Return the bytes of each of `paths`, by file name."""
    return {path.name: path.read_bytes() for path in paths}


def build_zip(files, prefix=""):
    """Return the bytes of a ZIP archive of `files`, with `prefix` before each name."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(prefix + name, content)
    return buffer.getvalue()


def build_playground_files():
    """Return the files of play/, with the setup.json that `minipnn play` serves without plugins."""
    datasets = [describe_table(name, table) for name, table in load_built_in_tables().items()]
    profiles = {
        name: profile for name, profile in sample_kernel_profiles().items() if name in BUILT_IN
    }
    package_page = read_files(*(ROOT / "minipnn/playground/page").iterdir())
    site_overlay = read_files(*(BROWSER_DIRECTORY / "play").iterdir())
    setup_json = json.dumps({"datasets": datasets, "kernels": profiles})
    return package_page | site_overlay | {"setup.json": setup_json}


def build_runtime_files(package_files):
    """Return the files of runtime/. Its manifest has the download size, or null without npm."""
    files = read_files(*(BROWSER_DIRECTORY / "runtime").iterdir())
    download_size = None
    if ensure_npm_packages():
        for runtime_path, npm_source in NPM_SOURCE_BY_RUNTIME_PATH.items():
            files[runtime_path] = (NODE_MODULES / npm_source).read_bytes()
        scripts = read_files(BROWSER_DIRECTORY / "bridge.py", LAB_DIRECTORY / "check.py")
        files["minipnn.zip"] = build_zip(package_files | scripts)
        pyodide_size = sum(len(files[f"pyodide/{name}"]) for name in PYODIDE_FETCHED_FILES)
        download_size = len(files["minipnn.zip"]) + pyodide_size
    return files | {"manifest.json": json.dumps({"bytes": download_size})}


def build_and_read_wheel():
    """Return the wheel's file name, its bytes, and the package's files in it."""
    with TemporaryDirectory() as output_directory, chdir(ROOT):
        wheel_path = Path(output_directory, build_wheel(output_directory))
        with ZipFile(wheel_path) as wheel:
            package_files = {
                name: wheel.read(name) for name in wheel.namelist() if name.startswith("minipnn/")
            }
        return wheel_path.name, wheel_path.read_bytes(), package_files


def on_files(files, config):
    wheel_name, wheel_bytes, package_files = build_and_read_wheel()
    lab_files = package_files | read_files(
        LAB_DIRECTORY / "exercise.py", LAB_DIRECTORY / "check.py", ROOT / "LICENSE"
    )
    download_files = {
        wheel_name: wheel_bytes,
        "minipnn-lab.zip": build_zip(lab_files, "minipnn-lab/"),
    }
    download_descriptions.clear()
    download_descriptions[wheel_name] = "the package, for `pip install`"
    download_descriptions["minipnn-lab.zip"] = "the lab and its checker, with nothing to install"
    for page in files.documentation_pages():
        markdown = page.content_string
        if FIGURE_FENCE_PATTERN.search(markdown):
            notebook_name = f"{page.name}.ipynb"
            title = markdown.partition("\n")[0].removeprefix("# ")
            download_files[notebook_name] = build_notebook(markdown, wheel_name, config.site_url)
            download_descriptions[notebook_name] = f"[{title}]({page.src_uri})"

    files_by_directory = {
        "downloads": download_files,
        "play": build_playground_files(),
        "runtime": build_runtime_files(package_files),
    }
    for directory, generated_files in files_by_directory.items():
        for name, content in generated_files.items():
            files.append(File.generated(config, f"{directory}/{name}", content=content))


def on_page_markdown(markdown, page, config, **_):
    if search_boost := config.extra.get("search_boost", {}).get(page.file.name):
        page.meta["search"] = {"boost": search_boost}
    notebook_name = f"{page.file.name}.ipynb"
    if notebook_name in download_descriptions:
        title, _, body = markdown.partition("\n")
        link = f"[Download this page as a notebook](downloads/{notebook_name})"
        markdown = f"{title}\n\n{link}.\n{body}"
    if "<!-- lab -->" in markdown:
        page.meta["hide"] = ["navigation", "toc"]  # the editor needs the sidebars' width
    table_rows = "".join(
        f"| [{name}](downloads/{name}) | {description} |\n"
        for name, description in download_descriptions.items()
    )
    replacements = {
        "downloads": f"| File | Contents |\n|---|---|\n{table_rows}",
        "lab files": "Without a clone, [download them](downloads/minipnn-lab.zip).",
        "playground": '<a class="md-button md-button--primary" href="play/index.html">'
        "Open the playground</a>",
    }
    return re.sub(r"<!-- (.*?) -->", lambda match: replacements.get(match[1], match[0]), markdown)


def on_page_content(content, **_):
    exercise = html.escape((LAB_DIRECTORY / "exercise.py").read_text(encoding="utf-8"))
    editor_template = (BROWSER_DIRECTORY / "lab.html").read_text(encoding="utf-8")
    # Without the `download` attribute, the browser displays a notebook's JSON on some hosts.
    content = content.replace('<a href="downloads/', '<a download href="downloads/')
    return content.replace("<!-- lab -->", editor_template.replace("{exercise}", exercise))
