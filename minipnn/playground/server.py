"""The HTTP server. It holds the user's table, so it rejects all requests but its own page's."""

import json
import sys
import webbrowser
from contextlib import suppress
from hmac import compare_digest
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from secrets import token_urlsafe
from socketserver import ThreadingTCPServer
from threading import Thread

from minipnn.playground.answers import handle_request, sample_kernel_profiles
from minipnn.playground.datasets import describe_table, load_built_in_tables
from minipnn.tables import Table

PAGE_DIRECTORY = Path(__file__).with_name("page")
MAX_REQUEST_BYTES = 1_000_000  # the page's requests have about 30,000
CONTENT_TYPE_BY_EXTENSION = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
}


class PlaygroundServer(ThreadingTCPServer):
    """A server on the loopback interface. A random token in its URL excludes other clients."""

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # on Windows it lets two servers share a port
    request_queue_size = 128  # a browser requests all the scripts concurrently

    def __init__(self, user_table: Table | None, port: int) -> None:
        self.static_files = {path.name: path.read_bytes() for path in PAGE_DIRECTORY.iterdir()}
        self.tables = ({"Yours": user_table} if user_table else {}) | load_built_in_tables()
        datasets = [describe_table(name, table) for name, table in self.tables.items()]
        self.static_files["setup.json"] = json.dumps(
            {"datasets": datasets, "kernels": sample_kernel_profiles()}
        ).encode()
        super().__init__(("127.0.0.1", port), RequestHandler)
        self.token = token_urlsafe(16)
        self.url = f"http://127.0.0.1:{self.server_address[1]}/{self.token}/"


class RequestHandler(BaseHTTPRequestHandler):
    """GET returns a static file, and POST returns an endpoint's JSON response."""

    server: PlaygroundServer
    timeout = 10  # seconds, after which an inactive connection releases its thread

    def handle(self) -> None:
        with suppress(ConnectionError):  # the page was closed or reloaded
            super().handle()

    def do_GET(self) -> None:
        file_name = self.get_resource_name()
        if file_name and self.path.partition("?")[0].count("/") == 1:  # no trailing slash
            self.send_response(302)
            self.send_header("Location", f"/{self.server.token}/")
            return self.end_headers()
        if file_name is None or file_name not in self.server.static_files:
            return self.send_error(404, explain="Open the URL that minipnn play printed")
        extension = file_name.split(".")[-1]
        content_type = CONTENT_TYPE_BY_EXTENSION.get(extension, "application/json")
        self.send_content(200, self.server.static_files[file_name], content_type)

    def do_POST(self) -> None:
        endpoint = self.get_resource_name()
        if endpoint is None:
            return self.send_error(404)
        try:
            content_length = int(self.headers.get("Content-Length", 0))
            if not 0 < content_length <= MAX_REQUEST_BYTES:
                raise ValueError(
                    f"Content-Length must be 1 to {MAX_REQUEST_BYTES:,} bytes; "
                    f"got {content_length:,}."
                )
            request = json.loads(self.rfile.read(content_length))
            response = handle_request(endpoint, request, self.server.tables)
            status, body = 200, json.dumps(response, allow_nan=False)
        except (Exception, SystemExit) as error:  # a plugin may raise anything; the page shows it
            status, body = 400, json.dumps({"problem": str(error)})
        self.send_content(status, body.encode(), "application/json")

    def get_resource_name(self) -> str | None:
        """Return the path after the token, or None if the token or the Host header is invalid.

        The Host check prevents DNS rebinding, in which another site's name resolves to 127.0.0.1.
        """
        host = self.headers.get("Host", "").partition(":")[0]
        token, _, resource_name = self.path.partition("?")[0].removeprefix("/").partition("/")
        is_valid_token = compare_digest(token.encode(), self.server.token.encode())
        if is_valid_token and host in ("127.0.0.1", "localhost"):
            return resource_name or "index.html"
        return None

    def send_content(self, status: int, body: bytes, content_type: str) -> None:
        """Send a complete response: `status`, the headers and `body`."""
        self.send_response(status)
        self.send_header("Content-Type", f"{content_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        """Suppress the access log."""


def serve(table: Table | None = None, port: int = 0, open_browser: bool = True) -> None:
    """Print the playground's URL, and serve it until Ctrl+C.

    Args:
        table: A result of `read_table`, listed before the built-in datasets.
        port: The port to listen on at 127.0.0.1, or 0 for any free port.
        open_browser: Whether to open the URL in the default browser.
    """
    with PlaygroundServer(table, port) as server, suppress(KeyboardInterrupt):
        print(f"The playground is at {server.url}\nPress Ctrl+C to stop it.", flush=True)
        if open_browser:  # in a thread, because webbrowser.open blocks until some browsers exit
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()
