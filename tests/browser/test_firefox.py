"""The site, the lab and both hosts of the playground, in Firefox.

These tests use Selenium, because Playwright requires its own patched build of Firefox: its
WebDriver BiDi mode sends emulation.setMediaFeaturesOverride, which Firefox 157 does not implement.
They are skipped without Firefox and geckodriver, or fail if REQUIRE_BROWSER is set.
"""

import os
from contextlib import suppress

import pytest
from selenium.common.exceptions import StaleElementReferenceException, TimeoutException
from selenium.webdriver import ActionChains, Firefox, FirefoxOptions, FirefoxService, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.executables import find_executable
from tests.browser.support import POINT_SELECTOR
from tests.lab_support import EXERCISE_SOURCE, SOLUTION_SOURCE
from tests.playground.support import READY_SELECTOR, TIMEOUT_MS, run_playground
from tests.support import ROOT

PAGE_NAMES = sorted(path.stem for path in (ROOT / "docs").glob("*.md"))
# geckodriver already disables updates, telemetry uploads and most background requests.
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,  # the test servers' URLs have IP addresses
    "network.proxy.type": 0,
    "network.trr.mode": 5,  # disables DNS over HTTPS
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.events.testing.asyncClipboard": True,  # lets a script read the clipboard
    "browser.download.folderList": 2,  # selects browser.download.dir
}


class GeckodriverService(FirefoxService):
    def send_remote_shutdown_command(self):
        """Do nothing: geckodriver has no /shutdown, and Selenium leaks the error response."""


@pytest.fixture(scope="module")
def download_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def firefox(download_directory):
    """Yield a WebDriver for a headless Firefox."""
    options = FirefoxOptions()
    options.binary_location = find_executable("firefox-esr", "firefox")
    options.add_argument("--headless")
    options.enable_bidi = True
    options.preferences.update(FIREFOX_PREFERENCES)
    options.set_preference("browser.download.dir", str(download_directory))
    # With an explicit path, Selenium downloads no driver and sends no usage statistics.
    service = GeckodriverService(
        find_executable("geckodriver"),
        env=os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},  # enables services.settings.server
    )
    with Firefox(options, service) as driver:
        yield driver


@pytest.fixture
def driver(firefox):
    """Yield `firefox` on a new tab. The test fails if a script throws an error."""
    first_tab, script_errors = firefox.current_window_handle, []
    firefox.switch_to.new_window("tab")
    set_viewport(firefox, 1440, 900)
    handler_id = firefox.script.add_javascript_error_handler(script_errors.append)
    yield firefox
    firefox.script.remove_javascript_error_handler(handler_id)
    firefox.execute_script("localStorage.clear()")
    firefox.close()
    firefox.switch_to.window(first_tab)
    # Firefox also logs an error if it lays out a formula that it has only partly parsed.
    assert [error.text for error in script_errors if "Invalid markup" not in error.text] == []


@pytest.fixture(params=["package", "site"])
def playground_url(request):
    if request.param == "site":
        yield request.getfixturevalue("pyodide_site_url") + "/play/index.html"
    else:
        with run_playground() as process:
            yield process.url


def set_viewport(driver, width, height):
    driver.browsing_context.set_viewport(
        context=driver.current_window_handle, viewport={"width": width, "height": height}
    )


def wait_until(driver, predicate):
    """Return the first true result of `predicate()`."""
    wait = WebDriverWait(driver, TIMEOUT_MS / 1000, 0.1, [StaleElementReferenceException])
    return wait.until(lambda _: predicate())


def find_element(driver, selector):
    """Wait for an element that matches the CSS `selector`, and return it."""
    return wait_until(driver, lambda: driver.find_element(By.CSS_SELECTOR, selector))


def get_text(driver, selector):
    return find_element(driver, selector).get_property("textContent")


def assert_contains_text(driver, selector, expected_text):
    with suppress(TimeoutException):  # the assertion's message has the actual text
        wait_until(driver, lambda: expected_text in get_text(driver, selector))
    assert expected_text in get_text(driver, selector)


def read_clipboard(driver):
    return driver.execute_script("return navigator.clipboard.readText()")


def set_editor_source(driver, editor_id, source):
    driver.execute_script("ace.edit(arguments[0]).setValue(arguments[1])", editor_id, source)


def count_points(driver):
    find_element(driver, READY_SELECTOR)
    return len(driver.find_elements(By.CSS_SELECTOR, POINT_SELECTOR))


def test_pages_fit_phone_viewport_and_have_valid_mathml(driver, site_url):
    set_viewport(driver, 390, 844)
    overflow_script = """
        document.querySelectorAll("details").forEach(details => details.open = true);
        return [...document.querySelectorAll("html, .md-content__inner > p, div.formula")]
            .filter(element => element.scrollWidth > element.clientWidth + 1)
            .map(element => element.textContent.trim().slice(0, 80))"""
    invalid_mathml_selector = ":is(msub, msup, mfrac):not(:has(> :nth-child(2):last-child))"
    for page_name in PAGE_NAMES:
        driver.get(f"{site_url}/{page_name}.html")
        assert driver.execute_script(overflow_script) == [], page_name
        assert driver.find_elements(By.CSS_SELECTOR, invalid_mathml_selector) == [], page_name
    assert driver.execute_script("return innerWidth") == 390


def test_copy_button_copies_command_and_search_finds_option(driver, site_url):
    driver.get(f"{site_url}/index.html")
    find_element(driver, "[data-md-type=copy]").click()
    assert read_clipboard(driver) == "python -m minipnn iris.csv"
    find_element(driver, ".md-search__input").send_keys("--decimal")
    assert_contains_text(driver, ".md-search-result__item", "--decimal")


def test_lab_stops_infinite_loop_and_checks_solution(driver, pyodide_site_url):
    driver.get(f"{pyodide_site_url}/lab.html")
    check_button = find_element(driver, "#lab-check:enabled")
    set_editor_source(driver, "lab-editor", "while True: print(1)")
    check_button.click()
    assert_contains_text(driver, "#lab-student-output", "1\n\n[Output truncated]")
    assert get_text(driver, "#lab-status") == "Checking…"
    find_element(driver, "#lab-stop").click()
    assert_contains_text(driver, "#lab-status", "Python is stopped.")

    printing_source = SOLUTION_SOURCE.replace("return -u", "print(u); return -u")
    set_editor_source(driver, "lab-editor", printing_source)
    check_button.click()
    assert_contains_text(driver, "#lab-status", "All steps and the iris comparison pass.")
    assert get_text(driver, "#lab-output").endswith("The two agree on every flower.\n")


def test_lab_editor_persists_and_downloads_source(driver, pyodide_site_url, download_directory):
    driver.get(f"{pyodide_site_url}/lab.html")
    find_element(driver, "#lab-check:enabled")
    driver.execute_script("ace.edit('lab-editor').focus()")
    ActionChains(driver).send_keys("# σ is typed", Keys.ENTER).perform()
    driver.refresh()
    find_element(driver, "#lab-download:enabled").click()
    path = download_directory / "exercise.py"
    wait_until(driver, lambda: path.exists() and path.stat().st_size)
    assert path.read_text(encoding="utf-8") == "# σ is typed\n" + EXERCISE_SOURCE


def test_playground_copied_code_reproduces_displayed_results(driver, playground_url, capsys):
    driver.get(playground_url)
    assert count_points(driver) == 150
    Select(find_element(driver, "#kernel")).select_by_value("laplacian")
    find_element(driver, READY_SELECTOR)
    find_element(driver, "#copy").click()
    assert_contains_text(driver, "#copy", "Copied")
    source = read_clipboard(driver)
    assert "laplacian" in source
    exec(source, {})
    *_, prediction_line, accuracy_line = capsys.readouterr().out.splitlines()
    assert prediction_line.split()[-1] == get_text(driver, "#decision bdi")
    displayed_accuracies = [get_text(driver, "#training"), get_text(driver, "#left-out")]
    assert displayed_accuracies == [f"{float(value):.1%}" for value in accuracy_line.split()]


def test_playground_restores_drawn_points_after_reload(driver, playground_url):
    driver.get(f"{playground_url}#data=Draw")
    assert count_points(driver) == 0
    for label, x_offset in ("A", -100), ("B", 100):
        driver.find_element(By.XPATH, f"//*[@id='tools']//label[.='+{label}']").click()
        map_frame = find_element(driver, ".frame")
        ActionChains(driver).move_to_element_with_offset(map_frame, x_offset, 50).click().perform()
    assert count_points(driver) == 2
    driver.refresh()
    assert count_points(driver) == 2


def test_site_playground_runs_user_kernel_and_reads_user_table(
    driver, pyodide_site_url, write_file, run_cli
):
    driver.get(f"{pyodide_site_url}/play/index.html")
    find_element(driver, READY_SELECTOR)
    Select(find_element(driver, "#kernel")).select_by_visible_text("your own…")
    find_element(driver, "#own-kernel .series")
    set_editor_source(driver, "kernel-code", "\nundefined_name")
    find_element(driver, "#apply").click()
    assert_contains_text(driver, "#kernel-status", "Line 2: name 'undefined_name' is not defined")

    file_name = write_file((ROOT / "docs" / "examples" / "fruit.csv").read_bytes())
    find_element(driver, "#file").send_keys(os.path.abspath(file_name))
    # The last line suggests a command, which depends on how the program was started.
    *report_lines, _ = run_cli(file_name, "--jobs", "1").out.splitlines(keepends=True)
    assert_contains_text(driver, "#report", "".join(report_lines))
