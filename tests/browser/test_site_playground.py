"""The site's playground, on Pyodide. Startup is slow, so each test covers several steps."""

import re
from math import inf
from random import Random
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from minipnn import read_table
from tests.browser.support import (
    POINT_SELECTOR,
    copy_link_fragment,
    get_pixel_color,
    run_copied_code,
    select_radio,
    wait_until_ready,
)
from tests.support import ROOT

PLAYGROUND_PATH = "/play/index.html"
DROP_FILE_SCRIPT = """(body, [name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def drop_file(page, file_name, content):
    page.locator("body").evaluate(DROP_FILE_SCRIPT, [file_name, content])


def get_report(page):
    page.wait_for_selector("#table[aria-busy=false]")
    return page.text_content("#report")


def apply_kernel(page, profile_body):
    source = (
        "from minipnn import Kernel\n"
        "class Custom(Kernel):\n"
        "  def profile(self, u):\n"
        f"    {profile_body}\n"
    )
    page.evaluate("(source) => ace.edit('kernel-code').setValue(source)", source)
    page.click("#apply")


def test_site_playground_differs_from_package_page_only_in_host_script(site_directory):
    changed_names = [
        path.name
        for path in (ROOT / "minipnn" / "playground" / "page").iterdir()
        if path.read_bytes() != (site_directory / "play" / path.name).read_bytes()
    ]
    assert changed_names == ["host.js"]


def test_site_playground_shows_progress_then_matches_package_results(
    open_page, pyodide_site_url, capsys
):
    page = open_page(pyodide_site_url, "/index.html")
    pending_routes = []
    page.context.route("**/minipnn.zip", lambda route: pending_routes.append(route))
    fragment = "#data=Iris&feature=sepal_length&feature=sepal_width&sigma=0.5"
    page.goto(pyodide_site_url + PLAYGROUND_PATH + fragment)
    expect(page.locator("#progress")).to_have_text(re.compile(r"Loading Python: 1\d of 1\d MB"))
    expect(page.locator(POINT_SELECTOR)).to_have_count(150)
    page.context.unroute("**/minipnn.zip")  # resumes the pending request
    wait_until_ready(page).select_option("#up", "petal_width")
    assert run_copied_code(page)["X"][0] == [5.1, 0.2]
    *_, prediction_line, accuracy_line = capsys.readouterr().out.splitlines()
    assert prediction_line.split()[-1] == page.inner_text("#decision bdi")
    displayed_accuracies = [page.inner_text("#training"), page.inner_text("#left-out")]
    assert displayed_accuracies == [f"{float(value):.1%}" for value in accuracy_line.split()]
    expect(page.locator("#progress")).to_be_empty()


@pytest.mark.usefixtures("pyodide_site_url")
def test_runtime_includes_stdlib_bytecode(site_directory):
    with ZipFile(site_directory / "runtime" / "pyodide" / "python_stdlib.zip") as archive:
        file_names = set(archive.namelist())
    assert {"typing.pyc", "statistics.pyc", "pyodide/ffi/__init__.pyc"} <= file_names


def test_site_playground_names_failed_download(open_page, pyodide_site_url):
    page = open_page(pyodide_site_url, "/index.html")
    page.context.route("**/minipnn.zip", lambda route: route.fulfill(status=404))
    page.goto(pyodide_site_url + PLAYGROUND_PATH)
    expect(page.get_by_role("alert")).to_contain_text("minipnn.zip did not come")


def test_site_playground_shows_ambiguities_report_and_map_of_user_table(
    open_page, pyodide_site_url, write_file, run_cli
):
    rng = Random(0)
    labels = [rng.choice(["<b>", "ill"]) for _ in range(40)]
    rows = [[rng.gauss(label == "ill", 1), rng.random(), rng.random(), label] for label in labels]
    lines = [f"{p:.3f},{q:.3f},{r:.3f},{label},{rng.choice('uv')}\n" for p, q, r, label in rows]
    file_name = write_file("p,q,r,the state,site\n" + "".join(lines), "my table.csv")
    page = open_page(pyodide_site_url, PLAYGROUND_PATH)
    requests = []
    page.context.on("request", lambda request: requests.append((request.method, request.url)))
    page.set_input_files("#file", file_name)
    expect(page.locator("#table")).to_contain_text("Nothing leaves your computer")
    select_radio(page, "--label 'the state'")
    page.click("#read")
    assert get_report(page) == run_cli(file_name, "--label", "the state", "--jobs", "1").out

    page.get_by_role("button", name="See the map").click()
    page.select_option("#up", "r")
    table = read_table(file_name, label="the state")
    assert sorted(run_copied_code(page)["X"]) == sorted([p, r] for p, _, r, _ in table.X)
    expect(page).to_have_url(re.compile("&data=Yours&feature=p&feature=r"))
    assert "points=" not in page.url
    assert "points=" in copy_link_fragment(page)
    expect(page.locator("#notice")).to_contain_text("It holds the 40 points of your table.")

    arff_header = (
        "@relation r\n@attribute p real\n@attribute q real\n@attribute class real\n@data\n"
    )
    arff_data = "".join(f"{p:.3f},{q:.3f},{p + q:.3f}\n" for p, q, *_ in rows)
    drop_file(page, "sums.arff", arff_header + arff_data)
    expect(page.locator("#table-status")).to_have_text(
        "The map requires class labels; class is a regression target."
    )
    assert "RMSE" in get_report(page)

    drop_file(page, "bad.csv", "p,class\n1,a\n2,b,c\n")
    expect(page.locator("#table-status")).to_contain_text("bad.csv, line 3")
    assert all(method == "GET" and "?" not in url for method, url in requests)


def test_site_playground_plots_applies_restores_and_stops_user_kernel(open_page, pyodide_site_url):
    page = open_page(pyodide_site_url, PLAYGROUND_PATH)
    status = page.locator("#kernel-status")

    def get_corner_alpha():
        return get_pixel_color(wait_until_ready(page), 0.97, 0.03)[3]

    page.select_option("#kernel", label="your own…")
    expect(page.locator("#own-kernel .series")).to_be_visible()
    assert get_corner_alpha() == 255

    apply_kernel(page, "return 2 * (u < 1)")
    expect(page.locator("#own-kernel .tick.end")).to_have_text(["0", "2"])
    assert get_corner_alpha() < 50  # outside the kernel's support
    assert repr(run_copied_code(page)["model"].kernel) == "Custom()"
    assert not re.search("kernel|Custom", copy_link_fragment(page))

    select_radio(page, "∞")
    assert run_copied_code(page)["model"].kernel.norm == inf
    expect(page.locator("polygon.window")).to_be_visible()

    page.reload()
    expect(page.locator("#own-kernel .tick.end")).to_have_text(["0", "2"])
    expect(page.locator("#code")).to_contain_text("return 2 * (u < 1)")

    apply_kernel(page, "return hight")
    expect(status).to_have_text(re.compile("Line 4: .*name 'hight' is not defined"))
    expect(status).to_contain_text("The map uses the gaussian kernel.")
    expect(page.locator("#own-kernel .series")).to_have_count(0)
    assert get_corner_alpha() == 255
    apply_kernel(page, "while True: pass")
    expect(status).to_have_text("Trying it…")
    page.click("#stop-kernel")
    expect(page.locator("#kernel")).to_have_value("gaussian")
    expect(wait_until_ready(page).get_by_role("alert")).to_have_text("")
    assert get_corner_alpha() == 255

    page.reload()  # restores the infinite loop's code without running it
    expect(page.locator("#kernel-code")).to_contain_text("while True: pass")
    assert get_corner_alpha() == 255


@pytest.mark.parametrize("page_name", ["index", "playground", "lab"])
def test_site_loads_pyodide_lazily(open_page, site_url, page_name):
    page = open_page(site_url, "/teaching.html")
    requested_urls = []
    page.context.on("request", lambda request: requested_urls.append(request.url))
    page.goto(f"{site_url}/{page_name}.html", wait_until="networkidle")
    assert not [url for url in requested_urls if "/pyodide/" in url or "runtime/worker" in url]


def test_playground_guide_links_to_playground(open_page, site_url):
    page = open_page(site_url, "/playground.html")
    page.get_by_role("link", name="Open the playground").click()
    expect(page.locator(POINT_SELECTOR)).to_have_count(150)
