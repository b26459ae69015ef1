"""A sample scene, and the playground's two hosts: `minipnn play` and a static file server."""

import re
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from threading import Thread

# Matches when the page has no pending request.
READY_SELECTOR = "main[aria-busy=false]:has(#data[aria-busy=false])"
TIMEOUT_MS = 180_000  # only a failing test waits this long

# The corners of a rectangle. The features have means 1 and 10, and standard deviations 1 and 10.
RECTANGLE_SCENE = {
    "features": ["width", "height"],
    "X": [[0, 0], [0, 20], [2, 0], [2, 20]],
    "y": ["a", "a", "b", "b"],
    "groups": None,
    "positions": None,
    "priors": "empirical",
    "losses": {},
    "model": "pnn",
    "kernel": "gaussian",
    "norm": "2",
    "sigma": 1,
    "neurons": None,
}


def make_noise_table(row_count):
    """Return X and y, with two uniform features that are independent of the two classes."""
    rng = Random(0)
    return [[rng.random(), rng.random()] for _ in range(row_count)], ["a", "b"] * (row_count // 2)


def make_random_walk_csv():
    """Return a CSV table whose adjacent rows are similar, so that `read_table` infers blocks."""
    rng, lines = Random(0), ["p,q,class"]
    for label in "ab":
        p = q = 0
        for _ in range(60):
            p, q = p + rng.gauss(0, 1), q + rng.gauss(0, 1)
            lines.append(f"{p:.3f},{q:.3f},{label}")
    return "\n".join(lines)


@contextmanager
def run_playground(*arguments, **popen_kwargs):
    """Run `minipnn play` with `arguments`, and yield its process, with the printed `url` added."""
    command = [sys.executable, "-m", "minipnn", "play", *map(str, arguments), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **popen_kwargs) as process:
        try:
            process.url = re.search(r"http://\S+", process.stdout.readline())[0]
            yield process
        finally:
            process.kill()


class MinimalStaticHandler(SimpleHTTPRequestHandler):
    """Simulates a static host that has no content type for .wasm or .mjs."""

    def guess_type(self, path):
        is_unknown_type = path.endswith((".wasm", ".mjs"))
        return "application/octet-stream" if is_unknown_type else super().guess_type(path)

    def log_message(self, *_):
        pass


@contextmanager
def serve_directory(directory):
    """Serve the files in `directory`, and yield the base URL."""
    handler_factory = partial(MinimalStaticHandler, directory=directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler_factory) as server:
        Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
