import inspect
import json
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from http.client import HTTPConnection
from queue import Queue
from runpy import run_path
from threading import Thread
from urllib.parse import urljoin, urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest

from minipnn.playground import serve
from minipnn.playground.server import PlaygroundServer, RequestHandler
from tests.playground.support import RECTANGLE_SCENE, run_playground


@pytest.fixture(scope="module")
def server():
    with PlaygroundServer(None, 0) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def send_request(server_url, path_template, body=None, **headers):
    """Return the response's status and body. {} in `path_template` is replaced by the token."""
    url_parts = urlsplit(server_url)
    token = url_parts.path.strip("/")
    method = "GET" if body is None else "POST"
    connection = HTTPConnection(url_parts.netloc)
    connection.request(method, path_template.format(token), body, headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def test_server_listens_on_loopback_with_unique_token(server):
    with PlaygroundServer(None, 0) as other_server:
        assert server.server_address[0] == "127.0.0.1"
        assert len(server.token) >= 20
        assert server.token != other_server.token


def test_server_serves_static_files_and_endpoints(server):
    assert "<title>minipnn playground" in send_request(server.url, "/{}/")[1]
    assert "setosa" in send_request(server.url, "/{}/setup.json", Host="localhost:8000")[1]
    request = json.dumps({"scene": RECTANGLE_SCENE, "spots": [[2, 0]]})
    status, body = send_request(server.url, "/{}/explain", request)
    assert (status, json.loads(body)["label"]) == (200, "b")


@pytest.mark.parametrize("suffix", ["", "?from=mail", "/?from=mail", "/index.html?a=b/c"])
def test_server_accepts_url_without_trailing_slash_or_with_query(server, suffix):
    with build_opener(ProxyHandler({})).open(server.url.removesuffix("/") + suffix) as response:
        assert b"<title>minipnn playground" in response.read()
        assert urljoin(response.url, "main.js") == server.url + "main.js"


def test_server_queues_concurrent_connections():
    # This server never calls accept, so every connection stays in its backlog.
    with PlaygroundServer(None, 0) as server, ExitStack() as connections:
        for _ in range(40):
            connections.enter_context(socket.create_connection(server.server_address, timeout=30))


def test_request_handler_ignores_connection_reset(server):
    class ResetSocket(socket.socket):
        def recv_into(self, *_):
            raise ConnectionResetError

    with ResetSocket() as connection:
        assert RequestHandler(connection, ("127.0.0.1", 0), server).close_connection


@pytest.mark.parametrize(("platform", "expected"), [("linux", True), ("win32", False)])
def test_server_disables_address_reuse_on_windows(monkeypatch, platform, expected):
    monkeypatch.setattr("sys.platform", platform)
    namespace = run_path(inspect.getfile(PlaygroundServer))
    assert namespace["PlaygroundServer"].allow_reuse_address == expected


def test_server_does_not_execute_code_in_request(server, tmp_path):
    marker_path = tmp_path / "executed"
    source = f"open({str(marker_path)!r}, 'w')"
    request = {"scene": RECTANGLE_SCENE | {"kernel": source}, "spots": [], "source": source}
    for endpoint in "verdicts", "try_kernel":
        assert send_request(server.url, "/{}/" + endpoint, json.dumps(request))[0] == 400
    assert not marker_path.exists()


@pytest.mark.parametrize(
    "path_template",
    [
        "/",
        "/wrong",
        "/setup.json",
        "/wrong/setup.json",
        "/{}x/",
        "/{}/../server.py",
        "/{}/server.py",
    ],
)
def test_server_returns_404_for_invalid_token_or_path(server, path_template):
    status, body = send_request(server.url, path_template)
    assert status == 404
    assert server.token not in body


@pytest.mark.parametrize("host", ["example.test", "127.0.0.1.example.test:80", ""])
def test_server_rejects_other_host_headers(server, host):
    assert send_request(server.url, "/{}/setup.json", Host=host)[0] == 404
    assert send_request(server.url, "/{}/accuracy", "", Host=host)[0] == 404


@pytest.mark.parametrize("content_length", ["1000001", "-1"])
def test_server_rejects_invalid_content_length_before_reading_body(server, content_length):
    headers = {"Content-Length": content_length}
    status, body = send_request(server.url, "/{}/accuracy", "", **headers)
    assert status == 400
    assert "1 to 1,000,000 bytes" in body


@pytest.mark.parametrize(
    "request_body", ["{", "[]", '{"scene": 1}', pytest.param("[" * 50_000, id="deeply nested")]
)
def test_server_returns_error_message_for_malformed_request(server, request_body):
    status, response_body = send_request(server.url, "/{}/verdicts", request_body)
    assert status == 400
    assert json.loads(response_body)["problem"]


@pytest.mark.parametrize("open_browser", [True, False])
def test_serve_opens_printed_url_only_if_requested(monkeypatch, capsys, open_browser):
    opened_urls = Queue()
    monkeypatch.setattr("webbrowser.open", opened_urls.put)
    monkeypatch.setattr(PlaygroundServer, "serve_forever", lambda self: None)
    serve(None, 0, open_browser)
    if open_browser:
        assert f"at {opened_urls.get(timeout=30)}\n" in capsys.readouterr().out
    assert opened_urls.empty()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGINT to a child")
def test_play_command_exits_cleanly_on_sigint():
    def restore_sigint_handler():  # a background job inherits SIG_IGN
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with run_playground(stderr=subprocess.PIPE, preexec_fn=restore_sigint_handler) as process:
        assert send_request(process.url, "/{}/main.js")[0] == 200
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (0, "")
