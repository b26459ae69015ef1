"""MkDocs hooks that run every example, render every figure, and convert LaTeX to MathML.

A code fence marked `run` is shown above its output, one marked `figure="alt text"` above its
figure, and one marked `quiet` is replaced by the Markdown that it prints. `fails` is `run` for a
command that must exit with status 1. The examples of a page share a Python session and a
temporary working directory. A warning from an example is an error.
"""

import base64
import html
import inspect
import io
import logging
import os
import re
import shutil
import sys
import warnings
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

import matplotlib
from latex2mathml.converter import convert
from matplotlib import pyplot

logger = logging.getLogger("mkdocs.hooks")  # a warning fails a strict build

ROOT = Path(__file__).resolve().parent.parent
TEMPORARY_DIRECTORY = TemporaryDirectory()

EXAMPLE_FENCE_PATTERN = re.compile(
    r'^( *)```(python|console) (run|fails|quiet|figure="(.*?)")\n(.*?)^\1```', re.M | re.S
)
FORMULA_PATTERN = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>', re.S)
# latex2mathml or Chromium renders these incorrectly.
UNSUPPORTED_LATEX_PATTERN = re.compile(r"aligned|operatorname\*|\\bar\b|\\overline")
SESSION_BLOCK_PATTERN = re.compile(
    r'<div (class="language-(console|pycon) .*?<code>(.*?)</code>)', re.S
)
SOURCE_LISTING_PATTERN = re.compile(
    r'<div (?=class="language-python highlight"><span class="filename">minipnn/)'
)
INPUT_PATTERN_BY_LANGUAGE = {
    "console": re.compile(r"^\$ (.*)", re.M),
    "pycon": re.compile(r"^>>> (.*(?:\n\.\.\..*)*)", re.M),
}

matplotlib.use("agg")
matplotlib.rcParams["font.size"] = 12  # legible when a 6-inch figure is scaled to a phone's width
os.environ |= {
    # The plugin page runs pip, which must install offline into that page's working directory.
    "PIP_TARGET": "installed",
    "PIP_NO_INDEX": "1",
    "PIP_NO_BUILD_ISOLATION": "0",
    "PIP_ROOT_USER_ACTION": "ignore",
    "PYTHONPATH": os.pathsep.join(["installed", str(ROOT)]),
    "COLUMNS": "80",
}
page_context = ExitStack()  # open while a page's examples run
captured_figures = []  # as base64-encoded SVG


def capture_figure():
    """Replace `plt.show`, so that a page has only the figures that a script would show."""
    svg_buffer = io.BytesIO()
    pyplot.savefig(svg_buffer, format="svg", metadata={"Date": None})
    pyplot.close("all")
    captured_figures.append(base64.b64encode(svg_buffer.getvalue()).decode())


def render_figure(alt_text):
    """Return the last captured figure as an inline HTML image."""
    if not captured_figures:
        raise ValueError("A figure example must end with plt.show(), or a script shows nothing.")
    data_url = f"data:image/svg+xml;base64,{captured_figures.pop()}"
    return f'<p class="figure"><img alt="{html.escape(alt_text)}" src="{data_url}"></p>'


def format_source_listing(*definitions):
    """Return the source of `definitions`, classes or functions of one module, as a code fence."""
    module_path = inspect.getmodule(definitions[0]).__name__.replace(".", "/")
    source, previous_class_name = "", ""
    for definition in definitions:
        class_name = definition.__qualname__.rpartition(".")[0]
        if class_name and class_name != previous_class_name:
            source += f"class {class_name}:\n    ...\n\n"
        source += inspect.getsource(definition) + "\n"
        previous_class_name = class_name
    return f'```python title="{module_path}.py"\n{source}```\n'


def on_page_markdown(markdown, page, **_):
    """Create the page's working directory, and convert its examples to markdown-exec fences."""
    if EXAMPLE_FENCE_PATTERN.search(markdown):
        page_context.enter_context(warnings.catch_warnings(action="error"))
    pyplot.show = capture_figure
    # Examples import these two functions from `hooks`.
    sys.modules["hooks"] = ModuleType("hooks")
    vars(sys.modules["hooks"]).update(render_figure=render_figure, listing=format_source_listing)

    working_directory = Path(TEMPORARY_DIRECTORY.name, page.file.name)
    shutil.rmtree(working_directory, ignore_errors=True)
    shutil.copytree(ROOT / "docs/examples", working_directory)
    shutil.copytree(ROOT / "docs/lab", working_directory / "docs/lab")

    def convert_fence(match):
        indent, language, mode, alt_text, source = match.groups()
        options = f'exec="on" session="{page.file.name}" workdir="{working_directory}"'
        if language == "console":
            # Without `set -e`, only the last command of a block could fail the build.
            setup = "set -e; export PYTHONWARNINGS=error"
            source = f"{indent}$ {setup}  # markdown-exec: hide\n{source}"
            options += f' source="above" result="output" returncode="{int(mode == "fails")}"'
        elif alt_text:
            print_statement = f"import hooks; print(hooks.render_figure({alt_text!r}))"
            source += f"{indent}{print_statement}  # markdown-exec: hide\n"
            options += ' source="above" html="on"'
        elif mode == "run":
            options += ' source="above" result="output"'
        return f"{indent}```{language} {options}\n{source}{indent}```"

    return EXAMPLE_FENCE_PATTERN.sub(convert_fence, markdown)


def convert_to_mathml(match):
    """Return the matched formula as MathML, with one <math> element per unbreakable segment.

    A browser does not wrap a <math> element. So the formula is split at \\qquad, which separates
    two equations after a comma, and at \\allowbreak, inside a sum.
    """
    tag, latex = match[1], html.unescape(match[2])
    latex = re.sub(r"(?<=[A-Z] )\\log", r"\\,\\log", latex).replace(r"\log ", r"\log\, ")
    display = "block" if tag == "div" else "inline"
    segments = re.split(r"\\qquad|\\allowbreak", latex.replace(r"\allowbreak", r"\allowbreak {}"))
    mathml = "".join(convert(segment, display=display) for segment in segments)
    if "\\" in mathml or UNSUPPORTED_LATEX_PATTERN.search(latex):
        logger.warning(f"This formula uses unsupported LaTeX: {latex}")
    css_classes = "formula apart" if r", \qquad" in latex else "formula"
    return f'<{tag} class="{css_classes}">{mathml}</{tag}>'


def add_copy_attribute(match):
    """Return the matched session block with its input, less prompts and output, in `data-copy`."""
    block_html, language, code_html = match.groups()
    session_text = html.unescape(re.sub(r"<.*?>", "", code_html))
    input_text = "\n".join(INPUT_PATTERN_BY_LANGUAGE[language].findall(session_text))
    input_text = re.sub(r"(?m)^\.\.\. ?", "", input_text)  # continuation prompts
    return f'<div data-copy="{html.escape(input_text)}" {block_html}'


def on_page_content(content, **_):
    page_context.close()
    # In search results, the source listings would rank above the prose.
    content = SOURCE_LISTING_PATTERN.sub("<div data-search-exclude ", content)
    content = FORMULA_PATTERN.sub(convert_to_mathml, content)
    return SESSION_BLOCK_PATTERN.sub(add_copy_attribute, content)
