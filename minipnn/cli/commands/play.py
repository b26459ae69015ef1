"""`minipnn play`: the playground."""

from minipnn.cli.sources import Source
from minipnn.playground import serve


def run_command(source: Source | None, port: int, open_browser: bool) -> None:
    """Serve the playground until Ctrl-C."""
    serve(source.read_table("play") if source else None, port, open_browser)
