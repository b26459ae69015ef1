"""Fixtures for a headless Chromium and the built site.

Without Chromium these tests are skipped, or fail if REQUIRE_BROWSER is set. Without npm the tests
that need Pyodide are skipped, or the build fails if REQUIRE_NPM is set.
"""

import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.executables import find_executable
from tests.playground.support import TIMEOUT_MS, serve_directory
from tests.support import ROOT

expect.set_options(timeout=TIMEOUT_MS)
CHROMIUM_COMMANDS = ["chromium", "chromium-browser", "google-chrome", "chrome", "msedge"]
# Playwright already disables telemetry and background networking. The test servers need no DNS.
CHROMIUM_ARGUMENTS = [
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="session")
def browser():
    """Yield a Playwright `Browser` for the first of `CHROMIUM_COMMANDS` on the PATH."""
    executable_path = find_executable(*CHROMIUM_COMMANDS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=executable_path, args=CHROMIUM_ARGUMENTS
        )
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def published_site(tmp_path_factory):
    """Serve the site under a subpath, built with that `site_url`. Yield its directory and URL."""
    host_directory = tmp_path_factory.mktemp("host")
    with serve_directory(host_directory) as host_url:
        output_directory, url = host_directory / "course" / "pnn", f"{host_url}/course/pnn"
        config = {"INHERIT": "mkdocs.yml", "site_url": url, "site_dir": str(output_directory)}
        command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--config-file", "-"]
        subprocess.run(command, input=json.dumps(config), text=True, cwd=ROOT, check=True)
        yield output_directory, url


@pytest.fixture(scope="session")
def site_directory(published_site):
    return published_site[0]


@pytest.fixture(scope="session")
def site_url(published_site):
    """Return the site's URL, without a trailing slash."""
    return published_site[1]


@pytest.fixture(scope="session")
def pyodide_site_url(site_directory, site_url):
    """Return `site_url`, or skip the test if the site was built without Pyodide."""
    manifest = json.loads((site_directory / "runtime" / "manifest.json").read_bytes())
    if not manifest["bytes"]:
        pytest.skip("The site was built without npm.")
    return site_url


@pytest.fixture
def open_page(browser):
    """Yield a function that opens `base_url + path` in a new browser context.

    The test fails if a script throws an error or requests a URL outside `base_url`.
    """
    contexts, script_errors, external_urls = [], [], []

    def open_page(base_url, path="", width=1440, height=900, **context_options):
        def record_external_url(request):
            if not request.url.startswith(base_url):
                external_urls.append(request.url)

        context = browser.new_context(
            viewport={"width": width, "height": height},
            permissions=["clipboard-read", "clipboard-write"],
            **context_options,
        )
        contexts.append(context)
        context.set_default_timeout(TIMEOUT_MS)
        context.on("weberror", lambda event: script_errors.append(event.error))
        context.on("request", record_external_url)
        page = context.new_page()
        page.goto(base_url + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not script_errors
    assert not external_urls
