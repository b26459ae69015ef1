"""The page that `minipnn play` serves."""

import csv
import os
import re
from math import inf
from random import Random
from statistics import fmean
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from minipnn import PNN, Blend, cross_validate, get_kernel, read_table
from tests.browser.support import (
    POINT_SELECTOR,
    copy_link_fragment,
    draw_points,
    get_pixel_color,
    get_pixel_coordinates,
    run_copied_code,
    select_radio,
    wait_until_ready,
)
from tests.playground.support import make_random_walk_csv, run_playground

PLUGIN_SOURCE = """
from minipnn import Kernel
class Valid(Kernel):
    def profile(self, u): return 1 / (1 + u**4)
class Failing(Kernel):
    def profile(self, u): return 1 / (1 + u**4) if not 20 < u < 20.5 else 1 / 0
"""
PLUGIN_ENTRY_POINTS = """[minipnn.kernels]
valid = extras:Valid
failing = extras:Failing
missing = extras:Missing
"""
DRAWN_POSITIONS = {"A": [(0.2, 0.5), (0.2, 0.2)], "B": [(0.7, 0.5)]}
# As the page wrote it before links had a version, a norm and a terminator.
UNVERSIONED_FRAGMENT = (
    "#data=Draw&feature=x&feature=y&model=pnn&sigma=0.5&priors=equal&losses=1,2,1&probe=5,5"
    "&axis=0&kernel=laplacian&points=1,2,0,3,4,1"
)


@pytest.fixture(scope="module")
def server():
    with run_playground() as process:
        yield process


@pytest.fixture
def open_playground(open_page):
    """Return a function that opens the page of `server`, and waits until it is ready."""
    return lambda server, *args, **kwargs: wait_until_ready(open_page(server.url, *args, **kwargs))


@pytest.fixture
def page(open_playground, server):
    return open_playground(server)


def reload_page(page):
    page.reload()
    return wait_until_ready(page)


def set_fragment(page, fragment):
    page.evaluate("(hash) => { location.hash = hash; }", fragment)


def get_explanation_words(page):
    """Return the words of the Explanation panel, without those of its figures."""
    return " ".join(page.locator("#layers ol :is(h3, th, td, p)").all_text_contents()).split()


def press_keys(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def send_swipe(page, start_position, end_position):
    """Send the touch events of a swipe between two positions on the map."""
    start_pixel = get_pixel_coordinates(page, *start_position)
    end_pixel = get_pixel_coordinates(page, *end_position)
    session = page.context.new_cdp_session(page)
    for step in range(11):
        x, y = (start + (end - start) * step / 10 for start, end in zip(start_pixel, end_pixel))
        event = {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", event)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("model", ["PNN", "Naive Bayes", "Blend"])
def test_copied_code_reproduces_displayed_results(page, model, capsys):
    page.select_option("#kernel", "laplacian")
    page.select_option("#up", "petal_width")
    wait_until_ready(page).get_by_label("Loss of virginica").fill("3")
    page.get_by_label("Prior of setosa").fill("0.6")
    select_radio(page, model)
    namespace = run_copied_code(page)
    *_, prediction_line, accuracy_line = capsys.readouterr().out.splitlines()
    assert namespace["X"][0] == [5.1, 0.2]
    assert "'setosa': 0.6" in repr(namespace["model"])
    assert "losses={'virginica': 3}" in repr(namespace["model"])
    assert prediction_line.split()[-1] == page.inner_text("#decision bdi")
    displayed_accuracies = [page.inner_text("#training"), page.inner_text("#left-out")]
    assert displayed_accuracies == [f"{float(value):.1%}" for value in accuracy_line.split()]


def test_map_color_matches_predicted_class(page):
    select_radio(page, "Spirals")
    page.fill("#sigma", "-1")
    namespace = run_copied_code(page)
    feature_ranges = [(min(column), max(column) - min(column)) for column in zip(*namespace["X"])]
    rng, mismatch_count = Random(0), 0
    for _ in range(100):
        position = rng.random(), rng.random()
        query_point = [
            minimum + span * (1.16 * fraction - 0.08)  # the map has a margin of 8% on each side
            for (minimum, span), fraction in zip(feature_ranges, position)
        ]
        red, _, blue, _ = get_pixel_color(page, *position)
        mismatch_count += namespace["model"].predict([query_point]) != ["A" if blue > red else "B"]
    assert mismatch_count <= 2  # a pixel on a decision boundary mixes two colours


def test_mouse_adds_drags_and_removes_points(page):
    select_radio(page, "Draw")
    expect(page.get_by_role("alert")).to_contain_text("Add points of at least two classes")
    draw_points(page, A=[(0.2, 0.5), (0.2, 0.2)])
    expect(wait_until_ready(page).get_by_role("alert")).to_contain_text("at least two classes")
    draw_points(page, B=[(0.5, 0.5)])
    page.mouse.down()
    page.mouse.move(*get_pixel_coordinates(page, 0.5, 0.8), steps=3)
    page.mouse.up()
    page.mouse.click(*get_pixel_coordinates(page, 0.2, 0.2), button="right")
    namespace = run_copied_code(page)
    assert namespace["X"] == [  # both axes of the empty map range from -0.8 to 10.8
        pytest.approx([1.52, 5], abs=0.05),
        pytest.approx([5, 8.48], abs=0.05),
    ]
    assert namespace["y"] == ["A", "B"]
    expect(page.get_by_role("alert")).to_have_text("")
    select_radio(page, "Remove")
    page.mouse.click(*get_pixel_coordinates(page, 0.2, 0.5))
    expect(page.locator(POINT_SELECTOR)).to_have_count(1)
    page.click("#reset")
    expect(page.locator(POINT_SELECTOR)).to_have_count(0)


def test_keyboard_adds_drags_and_removes_points(page):
    select_radio(page, "Draw")
    page.focus("#ground svg")
    press_keys(page, "Enter", "Shift+ArrowUp", "Enter")  # add two points of A
    press_keys(page, "Shift+Tab", "ArrowRight", "Tab", "Shift+ArrowLeft", "Enter")  # add one of B
    press_keys(page, "Space", "Shift+ArrowLeft", "Space")  # drag it
    press_keys(page, "Shift+ArrowRight", "Shift+ArrowRight", "Delete")  # remove the second of A
    namespace = run_copied_code(page)
    assert (namespace["X"], namespace["y"]) == ([[5, 5], [2.68, 6.16]], ["A", "B"])


def test_map_marks_and_explains_region_outside_kernel_support(page):
    page.select_option("#kernel", "uniform")
    page.mouse.click(*get_pixel_coordinates(page, 0.97, 0.03))
    expect(wait_until_ready(page).locator("#layers")).to_contain_text(
        "no neuron's support contains"
    )
    assert get_pixel_color(page, 0.97, 0.03)[3] < 50  # transparent, so the hatching is visible
    assert get_pixel_color(page, 0.25, 0.57)[3] == 255  # inside the setosa cluster


def test_tune_button_minimizes_expected_loss_under_selected_priors(page):
    select_radio(page, "Rare")
    select_radio(page, "Equal")
    page.fill("#sigma", "-1.66")
    page.click("#tune")
    expect(page.locator("#sigma-value")).not_to_have_text("0.0219")
    namespace = run_copied_code(page)

    def compute_mean_recall(sigma):
        model = PNN(sigma=sigma, priors="equal")
        return fmean(cross_validate(model, namespace["X"], namespace["y"]).recall)

    tuned_recall = compute_mean_recall(namespace["model"].sigma)
    assert tuned_recall >= max(
        map(compute_mean_recall, [0.02, 0.0501, 0.126, 0.2, 0.501, 0.794, 2])
    )
    expect(page.locator("#weighted")).to_have_text(f"{tuned_recall:.1%}")


def test_tune_button_finds_sigma_between_coarse_curve_samples(page):
    page.click("#tune")
    expect(page.locator("#sigma-value")).not_to_have_text("0.3")
    namespace = run_copied_code(page)

    def compute_accuracy(sigma):
        return cross_validate(PNN(sigma=sigma), namespace["X"], namespace["y"]).accuracy

    coarse_sigmas = [10 ** (-1.7 + 0.2 * step) for step in range(13)]
    assert compute_accuracy(namespace["model"].sigma) > max(map(compute_accuracy, coarse_sigmas))


@pytest.mark.parametrize("moves_slider", [False, True])
def test_pending_tuning_survives_map_click_but_not_slider_move(page, moves_slider):
    pending_routes = []
    page.route("**/accuracy", lambda route: pending_routes.append(route))
    with page.expect_request("**/accuracy"):
        page.fill("#sigma", "-1.66")
    page.click("#tune")
    page.mouse.click(*get_pixel_coordinates(page, 0.9, 0.1))
    expect(page.locator("#tune")).to_have_attribute("aria-busy", "true")
    if moves_slider:
        page.fill("#sigma", "-1.6")
    page.unroute("**/accuracy")  # resumes the pending request
    expect(page.locator("#tune")).to_have_attribute("aria-busy", "false")
    sigma = run_copied_code(page)["model"].sigma
    assert sigma == 0.0251 if moves_slider else sigma > 0.1


def test_click_near_existing_point_adds_point(page):
    draw_points(page, A=[(0.5, 0.5), (0.505, 0.5)], B=[(0.5, 0.5)])
    assert run_copied_code(page)["y"] == ["A", "A", "B"]


@pytest.mark.parametrize(
    ("label", "norm", "expected_containment"),
    [("1", 1, [False, False]), ("2", 2, [True, False]), ("∞", inf, [True, True])],
)
def test_norm_sets_window_shape_and_kernel_support(
    open_playground, server, label, norm, expected_containment
):
    # Both features have a standard deviation of 3, so the window's radius is 1.5.
    page = open_playground(server, "#data=Draw&points=2,2,0,8,8,1&kernel=uniform&sigma=0.5")
    page.locator("#norm label", has_text=label).click()
    assert get_kernel(run_copied_code(page)["model"].kernel).norm == norm
    contains_script = """(shape, offset) => {
        const { x, y, width, height } = shape.getBBox();
        const point = shape.ownerSVGElement.createSVGPoint();
        [point.x, point.y] = [x + (width * (1 + offset)) / 2, y + (height * (1 + offset)) / 2];
        return shape.isPointInFill(point);
    }"""
    for offset, is_contained in zip([0.6, 0.85], expected_containment):  # in σ, along the diagonal
        assert page.locator("#votes .window").evaluate(contains_script, offset) == is_contained
        fraction = (2 + 1.5 * offset + 0.8) / 11.6  # both axes range from -0.8 to 10.8
        assert (get_pixel_color(page, fraction, fraction)[3] == 255) == is_contained


def test_copied_code_uses_inferred_blocks_for_folds_only(open_playground, tmp_path):
    table_path = tmp_path / "walk.csv"
    table_path.write_text(make_random_walk_csv())
    table = read_table(table_path)
    with run_playground(table_path) as server:
        page = open_playground(server, "#model=blend")
        expected_accuracy = cross_validate(Blend(PNN(sigma=0.3)), table.X, table.y).accuracy
        expect(page.locator("#left-out")).to_have_text(f"{expected_accuracy:.1%}")
        link_page = open_playground(server, copy_link_fragment(page))
        expect(link_page.locator("#left-out")).to_have_text(f"{expected_accuracy:.1%}")
        namespace = run_copied_code(page)
    assert namespace["held_out"].accuracy == expected_accuracy
    ungrouped_model = Blend(PNN(sigma=0.3)).fit(namespace["X"], namespace["y"])
    assert namespace["model"].predict_proba(table.X) == ungrouped_model.predict_proba(table.X)


def test_feature_panel_labels_two_valued_feature_as_categorical(open_playground, server):
    page = open_playground(server, "#data=Draw&points=1,1,0,1,2,0,9,3,1,9,4,1")
    expect(page.locator("#normals figcaption")).to_contain_text("categorical", use_inner_text=True)
    page.locator("#axis label").last.click()
    expect(page.locator("#categorical-caption")).to_be_hidden()
    expect(page.locator("#normal-caption")).to_be_visible()


@pytest.mark.parametrize(("width", "height"), [(1440, 780), (1024, 768), (390, 844)])
def test_feature_panel_does_not_cover_map_after_scrolling(open_playground, server, width, height):
    page = open_playground(server, "", width, height)
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    map_box = page.locator("#map").bounding_box()
    assert map_box["y"] + map_box["height"] <= page.locator("#feature").bounding_box()["y"]


@pytest.mark.parametrize("model", ["pnn", "naive-bayes", "blend"])
def test_captions_use_textbook_terms(open_playground, server, model):
    text = open_playground(server, f"#model={model}").inner_text("body").lower()
    assert not re.findall(r"\b(?:vote|bump|reach|fire)", text)
    for term in "kernel", "bandwidth", "class-conditional densit", "posterior":
        assert term in text


def test_reload_keeps_drawn_points_before_url_is_updated(page):
    page.evaluate("history.replaceState = () => {}")
    draw_points(page, **DRAWN_POSITIONS)
    expected_code = page.text_content("#code pre")
    assert reload_page(page).text_content("#code pre") == expected_code


def test_new_tab_keeps_edits_of_every_dataset_until_reset(page, server):
    page.locator("#tools label", has_text="setosa").click()
    page.mouse.click(*get_pixel_coordinates(page, 0.9, 0.1))
    iris_code = page.text_content("#code pre")
    draw_points(page, **DRAWN_POSITIONS)
    new_page = page.context.new_page()
    new_page.goto(server.url)
    assert wait_until_ready(new_page).text_content("#code pre") == iris_code
    new_page.click("#reset")
    select_radio(new_page, "Draw")
    expect(new_page.locator(POINT_SELECTOR)).to_have_count(3)
    select_radio(reload_page(new_page), "Iris")
    expect(new_page.locator(POINT_SELECTOR)).to_have_count(150)


def test_link_does_not_overwrite_drawn_points(page):
    draw_points(page, **DRAWN_POSITIONS)
    set_fragment(page, UNVERSIONED_FRAGMENT)
    expect(page.locator("#notice")).to_contain_text("Your own are still under Draw")
    assert run_copied_code(page)["X"] == [[1, 2], [3, 4]]
    page.locator("#tools label", has_text="+A").click()
    for position in (0.3, 0.6), (0.6, 0.3):
        page.mouse.click(*get_pixel_coordinates(page, *position))
    select_radio(page, "Draw")
    expect(reload_page(page).locator(POINT_SELECTOR)).to_have_count(3)
    select_radio(page, "Link")
    expect(page.locator(POINT_SELECTOR)).to_have_count(4)


def test_reload_keeps_edits_of_user_table_without_storing_its_rows(open_playground, tmp_path):
    table_path = tmp_path / "table.csv"
    table_path.write_text("p,q,class\n1.2345,1,a\n2.5,3.5,a\n7,2.5,b\n9,8,b\n")
    with run_playground(table_path) as server:
        page = open_playground(server)
        page.locator("#tools label", has_text="+a").click()
        page.mouse.click(*get_pixel_coordinates(page, 0.5, 0.9))
        expect(reload_page(page).locator(POINT_SELECTOR)).to_have_count(5)
        stored_text = page.evaluate("JSON.stringify([localStorage, sessionStorage, location.hash])")
    assert "1.2345" not in stored_text


def test_blocked_storage_is_reported_and_drawing_still_works(page):
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    draw_points(page, **DRAWN_POSITIONS)
    expect(page.locator("#notice")).to_contain_text("storage is blocked or full")
    assert run_copied_code(page)["y"] == ["A", "A", "B"]


def test_reload_keeps_theme(page):
    page.click("#theme")
    expect(reload_page(page).locator("html")).to_have_class("dark")


def test_truncated_link_is_rejected_at_every_parameter_and_point(open_playground, server):
    page = open_playground(server, "#data=Link&feature=x&feature=y&class=a&class=b&points=1,2,0")
    fragment = copy_link_fragment(page).replace("1,2,0", "1,2,0,3,4,1,5,6,1")
    for separator in re.finditer("[&,]|.$", fragment):
        set_fragment(page, fragment[: separator.start()])
        expect(page.locator("#notice")).to_contain_text("It is truncated")
        expect(page.locator(POINT_SELECTOR)).to_have_count(150)
        page.keyboard.press("Escape")


def test_invalid_link_with_own_rows_does_not_open_partial_scene(open_playground, server):
    fragment = "#data=Link&feature=x&feature=y&class=a&class=b&points=1,2,0,3,4,1&losses=1"
    page = open_playground(server, fragment)
    expect(page.locator(POINT_SELECTOR)).to_have_count(150)
    expect(page.locator("#datasets")).not_to_contain_text("Link")


def test_unversioned_link_opens_with_euclidean_norm(page):
    select_radio(page, "∞")
    set_fragment(page, UNVERSIONED_FRAGMENT)
    expect(page.locator("#code")).to_contain_text(
        'PNN(kernel="laplacian", sigma=0.5, priors="equal", losses={"B": 2})'
    )
    assert run_copied_code(page)["X"] == [[1, 2], [3, 4]]


def test_accuracy_curve_has_fixed_axis(page):
    initial_ticks = page.locator("#curve .tick").all_text_contents()
    page.get_by_label("Loss of virginica").fill("8")
    page.fill("#sigma", "0.7")
    expect(wait_until_ready(page).locator("#left-out")).to_have_text("33.3%")
    assert page.locator("#curve .tick").all_text_contents() == initial_ticks


@pytest.mark.parametrize("model", ["pnn", "naive-bayes", "blend"])
def test_explanation_panel_matches_explain_on_decision_boundary(open_playground, server, model):
    fragment = f"#data=Iris&model={model}&losses=2,1,1"
    page = open_playground(server, fragment)
    fitted_model = run_copied_code(page)["model"]
    assert get_explanation_words(page) == str(fitted_model.explain([6.1, 3.2])).split()

    low, high = 5.8, 7.5  # of sepal_length; bisect to the boundary of versicolor and virginica
    while high - low > 1e-6:
        midpoint = (low + high) / 2
        is_virginica = fitted_model.predict([[midpoint, 2.9]]) == ["virginica"]
        low, high = (low, midpoint) if is_virginica else (midpoint, high)
    page = open_playground(server, f"{fragment}&probe={high!r},2.9")
    assert get_explanation_words(page) == str(fitted_model.explain([high, 2.9])).split()
    _, runner_up_posterior, posterior = fitted_model.predict_proba([[high, 2.9]])[0]
    displayed_posterior = float(re.search(r"posterior (\S+)\.", page.text_content("#decision"))[1])
    assert abs(displayed_posterior - posterior) < (posterior - runner_up_posterior) / 2 < 1e-5


@pytest.mark.parametrize(
    ("settings", "expected_suffix"),
    [
        ("losses=1,5,1", "0.4756. Its loss decided: virginica is more probable."),
        ("losses=1,1,5", "virginica, posterior 0.522."),
        ("kernel=uniform&probe=8,2", "Every K(u) is 0, so the nearest pattern decided."),
        ("kernel=uniform&probe=8,2&model=blend", "the nearest pattern decided for the PNN."),
    ],
)
def test_decision_text_gives_reason_for_prediction(
    open_playground, server, settings, expected_suffix
):
    page = open_playground(server, f"#data=Iris&{settings}")
    assert page.text_content("#decision").strip().endswith(expected_suffix)


def test_copy_button_uses_latest_settings_while_responses_are_pending(page):
    page.route("**/verdicts", lambda route: None)
    page.fill("#sigma", "0")
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    assert "sigma=1)" in page.evaluate("navigator.clipboard.readText()")


def test_drawn_points_stay_visible_and_persist_across_dataset_changes(page):
    draw_points(page, A=[(0.5, 0.9), (0.2, 0.2)])
    alert_box = wait_until_ready(page).get_by_role("alert").bounding_box()
    map_box = page.locator("#ground").bounding_box()
    assert alert_box["y"] >= map_box["y"] + map_box["height"]
    select_radio(page, "Rings")
    expect(page.locator(POINT_SELECTOR)).to_have_count(200)
    select_radio(page, "Draw")
    expect(page.locator(POINT_SELECTOR)).to_have_count(2)


def test_link_and_page_url_restore_scene(page, open_playground, server):
    draw_points(page, A=[(0.2, 0.5), (0.2, 0.2)], C=[(0.7, 0.5), (0.8, 0.1), (0.6, 0.9)])
    page.select_option("#kernel", "laplacian")
    select_radio(page, "∞")
    page.fill("#sigma", "-0.2")
    page.fill("#neurons", "1")
    page.get_by_label("Loss of C").fill("2")
    page.get_by_label("Prior of A").fill("0.7")
    select_radio(page, "Blend")
    expected_code = page.text_content("#code pre")
    fragment = copy_link_fragment(page)
    assert open_playground(server, fragment).text_content("#code pre") == expected_code
    expect(page).to_have_url(server.url + fragment)
    assert reload_page(page).text_content("#code pre") == expected_code


def test_link_stores_selected_features_without_rows(page, open_playground, server):
    page.select_option("#across", "petal_width")
    fragment = copy_link_fragment(wait_until_ready(page))
    assert "points" not in fragment
    assert run_copied_code(open_playground(server, fragment))["X"][0] == [0.2, 3.5]


def test_link_with_invalid_parameter_is_rejected_by_name(page):
    invalid_parameters = [
        "sigma=-1",
        "sigma=1;2",
        "model=svm",
        "norm=3",
        "points=1,2",
        "points=1,2,7",
        "points=1,,0",
        "losses=1",
        "priors=0,1,1",
        "probe=1",
        "feature=x",
        "points=" + "1,1,0," * 500 + "1,1,0",
    ]
    for parameter in invalid_parameters:
        set_fragment(page, f"data=Iris&{parameter}")
        expected_notice = f"Its “{parameter.partition('=')[0]}” is damaged, or cut short."
        expect(page.locator("#notice")).to_contain_text(expected_notice)
        expect(wait_until_ready(page).locator(POINT_SELECTOR)).to_have_count(150)
        page.keyboard.press("Escape")


def test_link_values_are_escaped_in_copied_code(open_playground, server):
    name = "\"]\ninjected = 1 #\r'\\ \u2028<img src=x>"
    parameters = {
        "data": "Link",
        "feature": [name, "y"],
        "class": [name, "b"],
        "kernel": name,
        "points": "0,0,0,0,1,0,5,5,1,5,6,1",
        "losses": "2,1",
    }
    page = open_playground(server, "#" + urlencode(parameters, doseq=True))
    expect(page.locator("#notice")).to_contain_text("is not installed here")
    namespace = run_copied_code(page)
    assert (namespace["y"], namespace["model"].losses) == ([name, name, "b", "b"], {name: 2})
    assert "injected" not in namespace


def test_swipe_drags_point_with_move_tool_and_otherwise_scrolls(open_playground, server):
    fragment = "#data=Draw&points=5,5,0,1,1,1"
    page = open_playground(server, fragment, 390, 844, has_touch=True, is_mobile=True)
    page.touchscreen.tap(*get_pixel_coordinates(page, 0.9, 0.9))
    expect(page.locator(POINT_SELECTOR)).to_have_count(3)
    select_radio(page, "Move")
    send_swipe(page, (0.5, 0.5), (0.5, 0.8))
    expect(page.locator("#code")).not_to_contain_text("X = [[5, 5]")
    select_radio(page, "Probe")
    expected_code = page.text_content("#code pre")
    send_swipe(page, (0.155, 0.155), (0.155, 0.7))
    page.wait_for_function("() => scrollY > 0")
    assert page.text_content("#code pre") == expected_code


def test_phone_layout_shows_priors_with_map_and_keeps_probabilities(open_playground, server):
    page = open_playground(server, "", 390, 844)
    page.locator("#ground").evaluate("(map) => scrollBy(0, map.getBoundingClientRect().top)")
    expect(page.get_by_label("Prior of virginica")).to_be_in_viewport()
    posterior_cell = page.locator("#layers li", has_text="Output layer").locator("td").last
    posterior_cell.evaluate("(cell) => scrollBy(0, cell.getBoundingClientRect().top - 100)")
    expect(posterior_cell).to_have_text("0.522")
    expect(posterior_cell).to_be_in_viewport(ratio=0.99)


def test_layout_does_not_clip_eight_long_labels(open_playground, server):
    labels = [f"Overweight_Level_{i}" for i in range(8)]
    points = ",".join(f"{i},{i % 3 + offset},{i}" for i in range(8) for offset in (0, 0.1))
    parameters = {"data": "Link", "feature": ["x", "y"], "class": labels, "points": points}
    page = open_playground(server, "#" + urlencode(parameters, doseq=True), 1280, 720)
    clipped_count_script = "elements => elements.filter(e => e.scrollWidth > e.clientWidth).length"
    for panel_selector in "#tools", "#stakes", "#layers li:last-child figure":
        expect(page.locator(f"{panel_selector} bdi")).to_have_text(labels)
        elements = page.locator(f"{panel_selector} bdi, #layers, #layers ol")
        assert elements.evaluate_all(clipped_count_script) == 0


def test_projector_layout_shows_decision_and_output_layer_in_large_text(open_playground, server):
    page = open_playground(server, "", 1280, 720)
    font_sizes = page.locator("body :is(p, label, text, td, th, button)").evaluate_all(
        "elements => elements.map(e => parseFloat(getComputedStyle(e).fontSize))"
    )
    assert min(font_sizes) >= 14
    assert page.get_by_label("Prior of setosa").bounding_box()["width"] >= 90
    output_layer = page.locator("#layers li", has_text="Output layer")
    output_layer.evaluate("(item) => item.parentElement.scrollTo(0, item.offsetTop - 100)")
    for element in page.locator("#decision"), page.locator("canvas"), output_layer:
        expect(element).to_be_in_viewport(ratio=0.99)


def test_map_draws_condensed_neurons(page):
    page.fill("#neurons", "3")
    expect(page.locator("#neurons-value")).to_have_text("≤ 6")
    neuron_count = wait_until_ready(page).locator("#votes .centre").count()
    assert 3 <= neuron_count <= 6
    expect(page.locator("#layers")).to_contain_text(f"{neuron_count} neurons")
    assert run_copied_code(page)["model"].neurons == 6


def test_sigma_slider_coalesces_requests_to_latest_value(page):
    pending_routes, requested_sigmas = [], []

    def record_sigma(request):
        if request.post_data:
            requested_sigmas.append(request.post_data_json["scene"]["sigma"])

    def block_first_request(route):
        if pending_routes:
            route.continue_()
        else:
            pending_routes.append(route)

    page.on("request", record_sigma)
    page.route("**/verdicts", block_first_request)
    for step in range(-15, 1):
        page.fill("#sigma", f"{step / 10:g}")
    assert requested_sigmas == [0.0316]
    pending_routes[0].continue_()
    assert run_copied_code(page)["model"].sigma == 1
    assert requested_sigmas[1] == 1


def test_map_discards_stale_response_for_previous_dataset(page):
    pending_routes = []
    page.route("**/verdicts", lambda route: pending_routes.append(route))
    page.fill("#sigma", "0")
    select_radio(page, "Rings")
    with page.expect_request("**/verdicts"):
        pending_routes[0].continue_()
    expect(page.locator("canvas")).to_be_hidden()


def test_playground_reports_stopped_server(open_playground):
    with run_playground() as server:
        page = open_playground(server)
    page.fill("#sigma", "0")
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    expect(wait_until_ready(page).locator(POINT_SELECTOR)).to_have_count(150)


def test_kernel_menu_lists_plugins_and_reports_their_errors(open_playground, tmp_path):
    (tmp_path / "extras.py").write_text(PLUGIN_SOURCE)
    dist_info = tmp_path / "extras-1.dist-info"
    dist_info.mkdir()
    (dist_info / "METADATA").write_text("Name: extras\nVersion: 1\n")
    (dist_info / "entry_points.txt").write_text(PLUGIN_ENTRY_POINTS)
    expected_errors = {"missing (broken)": "from extras", "failing": "division by zero"}
    with run_playground(env=os.environ | {"PYTHONPATH": str(tmp_path)}) as server:
        page = open_playground(server)
        for option_label, expected_error in expected_errors.items():
            page.select_option("#kernel", label=option_label)
            expect(wait_until_ready(page).get_by_role("alert")).to_contain_text(expected_error)
        page.select_option("#kernel", "valid")
        expect(wait_until_ready(page).get_by_role("alert")).to_have_text("")
        expect(page.locator("canvas")).to_be_visible()
        expect(page.locator("#code")).to_contain_text('kernel="valid"')
        select_radio(page, "∞")
        expect(wait_until_ready(page).locator("polygon.window")).to_be_visible()
        expect(page.locator("#code")).to_contain_text('kernel="valid:norm=inf"')


def test_playground_samples_large_table_and_escapes_its_names(open_playground, tmp_path):
    labels, rng = ["<img src=x>", "__proto__", 'it\'s "so"'], Random(0)
    header, incomplete_row = ["<b>width</b>", "height", "class"], ["", 1, labels[0]]
    rows = [[rng.gauss(i % 3, 1), rng.random(), labels[i % 3]] for i in range(3000)]
    table_path = tmp_path / "table.csv"
    with table_path.open("w", newline="") as file:
        csv.writer(file).writerows([header, incomplete_row, *rows])
    with run_playground(table_path) as server:
        page = open_playground(server)
        expect(page.locator("#data-note")).to_have_text(
            "A sample of 300 of 3,000 rows. Excluded for a missing value: 1."
        )
        expect(page.locator("#notes")).to_contain_text("Missing values: <b>width</b> 1")
        expect(page.locator("#tools bdi")).to_have_text(labels)
        expect(page.locator("#ground .title").first).to_have_text("<b>width</b>")
        page.get_by_label("Loss of __proto__").fill("2")
        assert run_copied_code(page)["model"].losses == {"__proto__": 2}


@pytest.mark.parametrize(
    ("width", "height", "color_scheme"),
    [(1920, 1080, "light"), (1280, 720, "dark"), (1024, 768, "light"), (390, 844, "dark")],
)
def test_layout_fits_viewport_and_follows_color_scheme(
    open_playground, server, width, height, color_scheme
):
    page = open_playground(server, "", width, height, color_scheme=color_scheme)

    def is_map_dark():
        return sum(get_pixel_color(page, 0.1, 0.9)[:3]) < 3 * 128

    overflowing_ids = page.locator("html, .panel, #layers ol, #controls").evaluate_all(
        "elements => elements.filter(e => e.scrollWidth > e.clientWidth).map(e => e.id)"
    )
    assert overflowing_ids == []
    expect(page.locator("#sigma")).to_be_in_viewport()
    expect(page.locator("canvas")).to_be_in_viewport(ratio=0.8)
    assert is_map_dark() == (color_scheme == "dark")
    page.click("#theme")
    assert is_map_dark() == (color_scheme == "light")
