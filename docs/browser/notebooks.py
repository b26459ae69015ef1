"""Convert a walkthrough's Markdown to a Jupyter notebook, with a code cell for each example."""

import json
import re
import sys
from base64 import b64encode
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).resolve().parent.parent.parent

EXAMPLE_FENCE_PATTERN = re.compile(
    r'^( *)```python (run|quiet|figure=".*?")\n(.*?)^\1```\n', re.M | re.S
)
FENCE_OPTIONS_PATTERN = re.compile(r"^( *```\w+) .*", re.M)
HIDDEN_LINE_PATTERN = re.compile(r".*# markdown-exec: hide\n")
INCLUDE_PATTERN = re.compile(r'^--8<-- "(.*?)"\n', re.M)
SVG_PATH_PATTERN = re.compile(r"(?<=\]\()[\w-]+\.svg(?=\))")
ADMONITION_PATTERN = re.compile(r'^(\?\?\?|!!!) (\w+)(?: "(.*)")?\n((?: {4}.*\n|\n)*)', re.M)
PAGE_LINK_PATTERN = re.compile(r"\[([^][]+)\]\(([\w-]+)\.md(#[\w-]+)?\)")
IMPORT_PATTERN = re.compile(r"^(?:from|import) (\w+)", re.M)
DISTRIBUTION_BY_MODULE = {"sklearn": "scikit-learn"}  # where the two names differ


def build_notebook(markdown, wheel_name, site_url):
    """Return the notebook as JSON. It first installs the wheel, from `site_url` if that is set."""
    markdown = SVG_PATH_PATTERN.sub(lambda match: encode_svg(ROOT / "docs" / match[0]), markdown)
    markdown = INCLUDE_PATTERN.sub(
        lambda match: (ROOT / match[1]).read_text(encoding="utf-8"), markdown
    )
    markdown = ADMONITION_PATTERN.sub(convert_admonition, markdown)

    cells, text_start = [], 0
    for example in EXAMPLE_FENCE_PATTERN.finditer(markdown):
        _, mode, source = example.groups()
        cells.append(make_markdown_cell(markdown[text_start : example.start()], site_url))
        cells.append(make_code_cell(source, is_collapsed=mode == "quiet"))
        text_start = example.end()
    cells.append(make_markdown_cell(markdown[text_start:], site_url))
    cells = make_install_cells(cells, wheel_name, site_url) + cells

    kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "cells": [cell for cell in cells if cell["source"]],
        "metadata": {"kernelspec": kernelspec},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    return json.dumps(notebook, indent=1)


def make_install_cells(cells, wheel_name, site_url):
    """Return the cells that install minipnn and the third-party packages that `cells` import."""
    source = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    imported_modules = {"matplotlib", *IMPORT_PATTERN.findall(source)}
    third_party_modules = imported_modules - sys.stdlib_module_names - {"minipnn"}
    requirements = " ".join(
        sorted(DISTRIBUTION_BY_MODULE.get(module, module) for module in third_party_modules)
    )
    if site_url:
        return [make_code_cell(f"%pip install -q {site_url}downloads/{wheel_name} {requirements}")]
    instruction = (
        f"First put `{wheel_name}`, from the site's downloads, in this notebook's directory."
    )
    return [
        make_markdown_cell(instruction, site_url),
        make_code_cell(f"%pip install -q ./{wheel_name} {requirements}"),
    ]


def make_markdown_cell(markdown, site_url):
    """Return a Markdown cell. A link to a page points to `site_url` or, without one, is removed."""
    link_template = rf"[\1]({site_url}\2.html\3)" if site_url else r"\1"
    source = FENCE_OPTIONS_PATTERN.sub(r"\1", PAGE_LINK_PATTERN.sub(link_template, markdown))
    return {"cell_type": "markdown", "metadata": {}, "source": source.strip()}


def make_code_cell(source, is_collapsed=False):
    """Return a code cell, without the hidden lines of `source`, which only the site build runs."""
    return {
        "cell_type": "code",
        "metadata": {"jupyter": {"source_hidden": True}} if is_collapsed else {},
        "execution_count": None,
        "outputs": [],
        "source": dedent(HIDDEN_LINE_PATTERN.sub("", source)).strip(),
    }


def encode_svg(path):
    """Return the SVG file at `path` as a data URL."""
    return f"data:image/svg+xml;base64,{b64encode(path.read_bytes()).decode()}"


def convert_admonition(match):
    """Return a `!!!` admonition as a paragraph, and a collapsible `???` one as <details>."""
    marker, admonition_type, title, body = match.groups()
    title, body = title or admonition_type.title(), dedent(body)
    if marker == "!!!":
        return f"**{title}.**\n{body}"
    body = FENCE_OPTIONS_PATTERN.sub(r"\1", HIDDEN_LINE_PATTERN.sub("", body))
    return f"<details><summary>{title}</summary>\n\n{body.strip()}\n\n</details>\n\n"
