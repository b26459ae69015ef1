"""The latency from the σ slider to the rendered map, with 200 points, in headless Chromium.

The site is measured too, if `tox -e docs` has built it.
"""

import shutil
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.benchmarks.data import print_table
from tests.playground.support import READY_SELECTOR, TIMEOUT_MS, run_playground, serve_directory

SITE_DIRECTORY = Path(__file__).parent.parent.parent / "site"
COLD_LOAD_COUNT = 5
CASES = [  # (dataset, model, kernel)
    ("XOR", "PNN", "gaussian"),
    ("Rings", "PNN", "gaussian"),
    ("Spirals", "PNN", "gaussian"),
    ("Spirals", "PNN", "epanechnikov"),
    ("Spirals", "Blend", "gaussian"),
]
SLIDER_VALUES = [-1.4, -1.1, -0.8, -0.6, -0.4, -0.2, 0.1]  # log₁₀ σ

# Returns the milliseconds from the slider's input event to the first render, and to the last.
SLIDER_LATENCY_SCRIPT = """(sliderValue) => new Promise((resolve) => {
  const [slider, canvas] = ["#sigma", "canvas"].map((name) => document.querySelector(name));
  const latencies = [];
  const observer = new MutationObserver(() => {
    const isFullResolution = canvas.dataset.sharp === "true";
    if (isFullResolution) observer.disconnect();
    requestAnimationFrame(() => {
      latencies.push(performance.now() - startTime);
      if (isFullResolution) resolve([latencies[0], latencies.at(-1)]);
    });
  });
  observer.observe(canvas, { attributeFilter: ["data-sharp"] });
  const startTime = performance.now();
  slider.value = sliderValue;
  slider.dispatchEvent(new Event("input"));
})"""

# Returns the milliseconds since navigation started, once the map has been rendered.
FIRST_RENDER_SCRIPT = """() => document.querySelector("#ground canvas[data-sharp]:not([hidden])")
  && performance.now()"""


def measure_slider_latency(page, dataset, model, kernel):
    """Return the median and maximum latency as text: of the first render, and of the last."""
    for radio_name in dataset, model:
        page.get_by_role("radio", name=radio_name, exact=True).dispatch_event("click")
    page.select_option("#kernel", kernel)
    page.wait_for_selector(READY_SELECTOR)
    latency_pairs = []
    for slider_value in SLIDER_VALUES:
        latency_pairs.append(page.evaluate(SLIDER_LATENCY_SCRIPT, slider_value))
        page.wait_for_selector(READY_SELECTOR)
    return [
        f"{median(latencies):.0f} ms ({max(latencies):.0f})" for latencies in zip(*latency_pairs)
    ]


def measure_cases(browser, host_name, url):
    """Return a table row for each of `CASES`."""
    with browser.new_context(viewport={"width": 1920, "height": 1080}) as context:
        context.set_default_timeout(TIMEOUT_MS)
        page = context.new_page()
        page.goto(url)
        page.wait_for_selector(READY_SELECTOR)
        return [[host_name, *case, *measure_slider_latency(page, *case)] for case in CASES]


def measure_cold_load(browser, url):
    """Return the seconds to the first render, with an empty browser cache."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(url)
        return page.wait_for_function(FIRST_RENDER_SCRIPT, timeout=TIMEOUT_MS).json_value() / 1000


def main():
    if not (chromium_path := shutil.which("chromium")):
        return print("The playground's benchmark requires chromium on the PATH.")
    with (
        run_playground() as process,
        serve_directory(SITE_DIRECTORY) as site_url,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium_path)
        rows = measure_cases(browser, "minipnn play", process.url)
        if (SITE_DIRECTORY / "runtime" / "pyodide").is_dir():
            play_url = f"{site_url}/play/"
            rows += measure_cases(browser, "the site", play_url)
            load_times = [measure_cold_load(browser, play_url) for _ in range(COLD_LOAD_COUNT)]
            print(
                f"The site's first picture: {median(load_times):.1f} s "
                f"(at worst {max(load_times):.1f})"
            )
    title = f"The playground: median (and worst) of {len(SLIDER_VALUES)} slider moves"
    header = ["Host", "Data", "Model", "Kernel", "First picture", "Sharp picture"]
    print_table(title, header, rows)
