"""User actions on the playground's page, under either host.

A position on the map is (x_fraction, y_fraction) of its size, from the bottom left corner.
"""

import re

from playwright.sync_api import expect

from tests.playground.support import READY_SELECTOR

POINT_SELECTOR = "#marks .mark"


def wait_until_ready(page):
    """Wait until `page` has no pending request, and return it."""
    page.wait_for_selector(READY_SELECTOR)
    return page


def select_radio(page, label):
    page.locator("label:has([type=radio])", has_text=label).first.click()


def get_pixel_coordinates(page, x_fraction, y_fraction):
    """Return the viewport coordinates of a position on the map."""
    box = page.evaluate("document.querySelector('.frame').getBoundingClientRect().toJSON()")
    return box["x"] + x_fraction * box["width"], box["y"] + (1 - y_fraction) * box["height"]


def get_pixel_color(page, x_fraction, y_fraction):
    """Return [red, green, blue, alpha] at a position on the map."""
    script = """(canvas, [x, y]) => [...canvas.getContext("2d")
        .getImageData(x * canvas.width, (1 - y) * canvas.height, 1, 1).data]"""
    return page.locator("canvas").evaluate(script, [x_fraction, y_fraction])


def draw_points(page, **positions_by_label):
    """Select the Draw dataset, and add a point of each label at each of its positions."""
    select_radio(page, "Draw")
    for label, positions in positions_by_label.items():
        page.locator("#tools label", has_text=re.compile(f"^\\+{label}$")).click()
        for position in positions:
            page.mouse.click(*get_pixel_coordinates(page, *position))


def run_copied_code(page):
    """Click Copy, execute the clipboard's Python code, and return its namespace."""
    wait_until_ready(page).click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    namespace = {}
    exec(page.evaluate("navigator.clipboard.readText()"), namespace)
    page.evaluate("scrollTo(0, 0)")
    return namespace


def copy_link_fragment(page):
    """Click Copy link, and return the fragment of the copied URL, with its #."""
    page.click("#link")
    expect(page.locator("#notice")).to_contain_text("is copied")
    return "#" + page.evaluate("navigator.clipboard.readText()").partition("#")[2]
