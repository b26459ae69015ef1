"""The editor and the checker on the lab's page."""

import re

from playwright.sync_api import expect

from tests.lab_support import EXERCISE_SOURCE, SOLUTION_SOURCE

SUCCESS_STATUS = "All steps and the iris comparison pass."


def wait_for_editor(page):
    """Wait until the editor has loaded, and return `page`."""
    expect(page.locator("#lab-check")).to_be_enabled()
    return page


def get_editor_source(page):
    return page.evaluate("ace.edit('lab-editor').getValue()")


def check_source(page, source):
    page.evaluate("(source) => ace.edit('lab-editor').setValue(source)", source)
    page.click("#lab-check")


def type_in_editor(page, text):
    page.evaluate("ace.edit('lab-editor').focus()")
    page.keyboard.type(text)


def test_lab_status_summarizes_each_outcome(open_page, pyodide_site_url):
    page = wait_for_editor(open_page(pyodide_site_url, "/lab.html"))
    status = page.locator("#lab-status")
    biased_source = SOLUTION_SOURCE.replace("variance(class_values)", "pstdev(class_values) ** 2")
    check_source(page, biased_source + "print('10 of 10 steps pass.')")
    expect(status).to_have_text("9 of 10 steps pass.")
    expect(page.locator("#lab-output")).to_contain_text("maximum-likelihood variance")
    type_in_editor(page, "#")
    expect(status).to_have_text("Before your last edit: 9 of 10 steps pass.")

    check_source(page, "def")
    expect(status).to_have_text("Your code cannot be run.")
    constant_prediction = "if point[1:]: return 'setosa'\n    priors = {c: count"
    check_source(page, SOLUTION_SOURCE.replace("priors = {c: count", constant_prediction))
    expect(status).to_have_text("All steps pass, but the iris comparison fails.")
    check_source(page, "import os; os._exit(1)")
    expect(status).to_contain_text("Python has stopped")


def test_lab_truncates_output_of_infinite_loop_and_stops_it(open_page, pyodide_site_url):
    page = wait_for_editor(open_page(pyodide_site_url, "/lab.html"))
    status, student_output = page.locator("#lab-status"), page.locator("#lab-student-output")
    for print_arguments, expected_output in [
        ("1", "1\n" * 2000),
        ("1, end='', flush=True", "1" * 2000),
        ("'<b>x</b>' * 10**5", "<b>x</b>" * 25_000),
    ]:
        check_source(page, f"while True: print({print_arguments})")
        expect(student_output).to_contain_text("[Output truncated]")
        assert student_output.text_content() == f"{expected_output}\n[Output truncated]\n"
        expect(status).to_have_text("Checking…")
        page.click("#lab-stop")
        expect(status).to_have_text("Python is stopped. Does your code have an infinite loop?")

    check_source(page, "print('no newline', end='')")
    expect(status).to_have_text("0 of 10 steps pass.")
    expect(student_output).to_have_text("no newline")


def test_lab_shows_iris_result_despite_student_output(open_page, pyodide_site_url):
    page = wait_for_editor(open_page(pyodide_site_url, "/lab.html", 390, 844))
    check_source(page, SOLUTION_SOURCE.replace("return -u", "print(u); return -u"))
    expect(page.locator("#lab-status")).to_have_text(SUCCESS_STATUS)
    expect(page.locator("#lab-output")).to_contain_text("The two agree on every flower.")
    student_output = page.locator("#lab-student-output")
    expect(student_output).to_contain_text(re.compile(r"^3\n0\n50\n"))
    assert student_output.bounding_box()["height"] < 844 / 4


def test_lab_status_follows_loading_of_python(open_page, pyodide_site_url):
    page = wait_for_editor(open_page(pyodide_site_url, "/lab.html"))
    status = page.locator("#lab-status")
    expect(status).to_have_text("Python starts when you edit or check the code.")
    pending_routes = []
    page.context.route("**/minipnn.zip", lambda route: pending_routes.append(route))
    type_in_editor(page, "#")
    expect(status).to_have_text(re.compile(r"Loading Python: \d+ of \d+ MB"))
    page.context.unroute("**/minipnn.zip")  # resumes the pending request
    expect(status).to_have_text("Python is ready.")
    expect(page.locator("#lab-stop")).to_be_disabled()


def test_lab_status_reports_failed_download_and_stop_while_loading(open_page, pyodide_site_url):
    page = wait_for_editor(open_page(pyodide_site_url, "/lab.html"))
    status = page.locator("#lab-status")
    page.context.route("**/minipnn.zip", lambda route: route.fulfill(status=404))
    type_in_editor(page, "#")
    expect(status).to_contain_text("Python could not be loaded")

    page.context.route("**/minipnn.zip", lambda route: None)  # the request never completes
    page.click("#lab-check")
    expect(status).to_contain_text("Loading Python")
    page.click("#lab-stop")
    expect(status).to_have_text("Python is stopped.")


def test_lab_storage_warning_does_not_replace_status(open_page, pyodide_site_url):
    page = wait_for_editor(open_page(pyodide_site_url, "/lab.html"))
    warning = page.locator("#lab-storage-warning")
    expect(warning).to_be_hidden()
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('quota'); }; }")
    check_source(page, "print('started')\nwhile True: pass")
    expect(page.locator("#lab-student-output")).to_have_text("started")
    type_in_editor(page, "#")
    expect(page.locator("#lab-status")).to_have_text("Checking…")
    expect(warning).to_be_visible()


def test_lab_editor_persists_downloads_and_resets_source(open_page, pyodide_site_url):
    page = wait_for_editor(open_page(pyodide_site_url, "/lab.html"))
    assert get_editor_source(page) == EXERCISE_SOURCE
    type_in_editor(page, "# σ is typed\n")
    page.reload()
    with wait_for_editor(page).expect_download() as download:
        page.click("#lab-download")
    assert download.value.suggested_filename == "exercise.py"
    assert download.value.path().read_text(encoding="utf-8") == "# σ is typed\n" + EXERCISE_SOURCE
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("#lab-reset")
    assert get_editor_source(page) == EXERCISE_SOURCE


def test_lab_editor_stays_in_viewport_at_last_formula(open_page, pyodide_site_url):
    page = wait_for_editor(open_page(pyodide_site_url, "/lab.html", 1280, 720))
    page.locator("div.formula").last.scroll_into_view_if_needed()
    expect(page.locator("#lab-bench")).to_be_in_viewport(ratio=1)
