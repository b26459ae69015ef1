"""The built site: its copy buttons, its search, and its layout on a phone."""

import base64
import json
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import minipnn
from tests.support import ROOT

PAGE_NAMES = sorted(path.stem for path in (ROOT / "docs").glob("*.md"))
PHONE_VIEWPORT = {"width": 390, "height": 844}
MIN_CODE_FONT_PX = 12
MIN_FIGURE_FONT_PX = 9


@pytest.fixture
def page(browser):
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        yield context.new_page()


def load_page(page, site_url, page_name):
    """Navigate to `page_name`, and expand all its <details> elements."""
    page.goto(f"{site_url}/{page_name}.html")
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")


def copy_block(page, code_block):
    """Click the copy button of `code_block`, and return the clipboard's text."""
    code_block.locator("[data-md-type=copy]").click()
    return page.evaluate("navigator.clipboard.readText()").replace("\r\n", "\n")


def test_copy_button_copies_first_command_without_prompt(page, site_url):
    load_page(page, site_url, "index")
    assert copy_block(page, page.locator(".highlight").first) == "python -m minipnn iris.csv"


@pytest.mark.parametrize("file_name", ["fruit.csv", "basket.csv"])
def test_copy_button_copies_entire_example_table(page, site_url, file_name):
    load_page(page, site_url, "your-data")
    code_block = page.locator(".highlight", has=page.locator(".filename", has_text=file_name))
    expected_text = (ROOT / "docs" / "examples" / file_name).read_text(encoding="utf-8")
    assert copy_block(page, code_block) == expected_text.rstrip()


def test_copy_button_omits_doctest_prompts_and_output(page, site_url):
    load_page(page, site_url, "api")
    code_blocks = page.locator(".language-pycon").all()
    assert code_blocks
    for code_block in code_blocks:
        lines = code_block.locator("code").inner_text().splitlines()
        input_lines = [line[4:] for line in lines if line.startswith((">>>", "..."))]
        assert copy_block(page, code_block).splitlines() == input_lines


@pytest.mark.parametrize("page_name", PAGE_NAMES)
def test_copy_button_omits_shell_prompts_and_output(page, site_url, page_name):
    load_page(page, site_url, page_name)
    expect(page.locator(".language-output [data-md-type=copy]:visible")).to_have_count(0)
    for code_block in page.locator(".language-console").all():
        lines = code_block.locator("code").inner_text().splitlines()
        commands = [line.removeprefix("$ ") for line in lines if line.startswith("$ ")]
        assert copy_block(page, code_block).splitlines() == commands


@pytest.mark.parametrize("page_name", ["index", "pnn", "plugins"])
def test_copy_button_does_not_overlap_code_on_phone(page, site_url, page_name):
    page.set_viewport_size(PHONE_VIEWPORT)
    load_page(page, site_url, page_name)
    overlap_script = """pre => {
        const codeRange = document.createRange();
        codeRange.selectNodeContents(pre.querySelector('code'));
        const buttonBox = pre.querySelector('[data-md-type=copy]').getBoundingClientRect();
        return buttonBox.bottom - codeRange.getBoundingClientRect().top;
    }"""
    code_blocks = page.locator("pre:has([data-md-type=copy]:visible)").all()
    assert max(code_block.evaluate(overlap_script) for code_block in code_blocks) <= 0


def test_api_examples_run_standalone(page, site_url, tmp_path):
    load_page(page, site_url, "api")
    for code_block in page.locator(".language-pycon").all():
        source = copy_block(page, code_block)
        subprocess.run([sys.executable, "-c", source], cwd=tmp_path, check=True)


def test_api_table_of_contents_lists_exports_and_qualifies_plots(page, site_url):
    load_page(page, site_url, "api")
    entries = page.locator(".md-sidebar--secondary .md-nav__link").all_text_contents()
    assert {entry.strip() for entry in entries} >= {*minipnn.__all__, "plots.sweep"}
    expect(page.locator("[id='minipnn.plots.sweep']")).to_contain_text("plots.sweep")


@pytest.mark.parametrize("file_name", ["minipnn_cosine.py", "pyproject.toml"])
def test_plugins_page_matches_example_files(file_name):
    content = (ROOT / "docs/examples/minipnn-cosine" / file_name).read_text(encoding="utf-8")
    assert f'{file_name}"\n{content}```' in (ROOT / "docs/plugins.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page_name", ["pnn", "naive-bayes", "change-a-layer", "tuning", "evaluation", "uncertainty"]
)
def test_walkthrough_runs_as_script_and_shows_each_figure(page, site_url, page_name, tmp_path):
    load_page(page, site_url, page_name)
    preamble = (
        "import matplotlib.pyplot as plt; plt.switch_backend('agg')\n"
        "plt.show = lambda: print('<shown>', plt.close('all'))"
    )
    examples = page.locator(".language-python code").all_inner_texts()
    (tmp_path / "walkthrough.py").write_text("\n".join([preamble, *examples]), encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "walkthrough.py"]
    output = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
    assert output.count("<shown>") == page.locator(".figure").count() > 0


@pytest.mark.parametrize(
    ("query", "href_pattern"),
    [
        ("PNN.explain", r"api\.html.*#minipnn\.PNN\.explain$"),
        ("--decimal", "your-data|command-line"),
    ],
)
def test_search_finds_method_and_option(page, site_url, query, href_pattern):
    load_page(page, site_url, "index")
    page.get_by_role("textbox", name="Search").press_sequentially(query)
    top_link = page.locator(".md-search-result__item").first.locator("> a").last
    expect(top_link).to_have_attribute("href", re.compile(href_pattern), timeout=20_000)


@pytest.mark.parametrize(
    ("query", "href_pattern"),
    [
        ("LDA", "naive-bayes.*#correlated"),
        ("QDA", "naive-bayes.*#correlated"),
        ("Mahalanobis", "naive-bayes.*#correlated"),
        ("Laplace smoothing", "naive-bayes.*#laplace"),
        ("stacking", "tuning.*#blending"),
        ("overfitting", "tuning.*#overfitting"),
        ("Nadaraya-Watson", "change-a-layer.*#regression"),
        ("Nadaraya–Watson", "change-a-layer.*#regression"),
        ("bandwidth", "pnn.*#parzen"),
        ("cross-validation", "evaluation.*#cross-validation"),
        ("cross validation", "evaluation.*#cross-validation"),
        ("confusion matrix", "evaluation.*#.*confusion-matrix"),
        ("Excel", "your-data.*#.*excel"),
        ("imputed", "tuning.*#.*imputation"),  # without search_boost, the API page ranks first
        ("losses", "pnn.*#the-bayes-strategy"),
    ],
)
def test_search_finds_section_that_teaches_term(page, site_url, query, href_pattern):
    load_page(page, site_url, "index")
    page.get_by_role("textbox", name="Search").press_sequentially(query)
    links = page.locator(".md-search-result__item").first.locator("> a")
    section_link = links.nth(1)  # the first link is the page's title
    expect(section_link).to_have_attribute("href", re.compile(href_pattern), timeout=20_000)


def test_search_index_excludes_source_listings_but_not_prose(site_directory):
    search_index = json.loads((site_directory / "search/search_index.json").read_bytes())
    indexed_text = " ".join(
        entry["text"] for entry in search_index["docs"] if entry["location"].startswith("source")
    )
    assert "kernel" in indexed_text
    assert "def log_sum_exp" not in indexed_text


@pytest.mark.parametrize("width", [390, 1280])
def test_site_at_file_url_hides_search_and_keeps_copy_button(page, site_directory, width):
    page.set_viewport_size({"width": width, "height": 800})
    load_page(page, site_directory.as_uri(), "index")
    expect(page.locator(".md-search:visible, [for=__search]:visible")).to_have_count(0)
    page.keyboard.press("/")
    expect(page.locator("#__search")).not_to_be_checked()
    assert copy_block(page, page.locator(".highlight").first) == "python -m minipnn iris.csv"


def test_formula_has_no_gap_between_terms_of_sum(page, site_url):
    load_page(page, site_url, "source")
    gap_script = """e => e.getBoundingClientRect().left
                         - e.previousElementSibling.getBoundingClientRect().right"""
    for segment in page.locator("div.formula > math + math").all():
        continues_sum = segment.text_content().startswith(("+", "−"))
        assert segment.evaluate(gap_script) < 5 or not continues_sum


@pytest.mark.parametrize("page_name", PAGE_NAMES)
def test_page_fits_phone_viewport(page, site_url, page_name):
    page.set_viewport_size(PHONE_VIEWPORT)
    load_page(page, site_url, page_name)
    unscrollable_elements = page.locator(
        "html, .md-content__inner > p, div.formula, .language-python + .language-output code"
    )
    overflow_script = """elements => elements.filter(e => e.scrollWidth > e.clientWidth + 1)
                                             .map(e => e.textContent.trim().slice(0, 80))"""
    assert unscrollable_elements.evaluate_all(overflow_script) == []
    font_sizes = page.locator("pre > code").evaluate_all(
        "elements => elements.map(e => parseFloat(getComputedStyle(e).fontSize))"
    )
    assert all(font_size >= MIN_CODE_FONT_PX for font_size in font_sizes)


@pytest.mark.parametrize("page_name", PAGE_NAMES)
def test_figure_labels_are_legible_on_phone(page, site_url, page_name):
    page.set_viewport_size(PHONE_VIEWPORT)
    load_page(page, site_url, page_name)
    for image in page.locator(".figure img").all():
        svg = base64.b64decode(image.get_attribute("src").partition(",")[2]).decode()
        svg_width = float(re.search(r'viewBox="0 0 (\S+)', svg)[1])
        display_scale = image.bounding_box()["width"] / svg_width
        # matplotlib draws text at 100 points, and scales it down.
        font_sizes = [100 * float(scale) for scale in re.findall(r"scale\(([\d.]+) -\1\)", svg)]
        assert min(font_sizes) * display_scale >= MIN_FIGURE_FONT_PX, image.get_attribute("alt")
