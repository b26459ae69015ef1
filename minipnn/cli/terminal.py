"""Writing to the standard streams: results, notes and a progress indicator."""

__lazy_modules__ = ["json", "json", "threading"]

import errno
import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import monotonic

from minipnn.formatting import convert_to_json, escape_controls

PROGRESS_DELAY_SECONDS = 1.0  # A shorter task shows no progress indicator.
PROGRESS_REFRESH_SECONDS = 0.25


def configure_streams() -> None:
    """Make standard output escape unencodable characters, and raise on a partial write."""
    sys.stderr = sys.stderr or io.StringIO()  # `print(file=None)` writes to standard output.
    if isinstance(raw_stream := getattr(sys.stdout, "buffer", None), io.FileIO):
        # Under python -u the stream is unbuffered, and ignores a partial write to a full disk.
        buffer = io.BufferedWriter(io.FileIO(raw_stream.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(buffer, sys.stdout.encoding, line_buffering=True)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Standard error does so by default.


def write_stdout(text: str) -> None:
    """Write `text` to standard output and flush it, or raise an error that names the stream."""
    if sys.stdout is None:
        raise ValueError("Standard output is closed, so the result cannot be written.")
    try:
        print(text, end="", flush=True)
    except OSError as error:
        # Python flushes the stream again at exit, which must not fail a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.EINVAL and sys.platform == "win32":  # EPIPE, on other platforms
            raise BrokenPipeError from error
        raise OSError(error.errno, error.strerror, "standard output") from error


def print_lines(lines: Iterable[str]) -> None:
    """Print `lines` to standard output, with control characters escaped."""
    write_stdout("".join(f"{escape_controls(line)}\n" for line in lines))


def print_csv(text: str) -> None:
    """Print CSV text to standard output. A file or a pipe gets UTF-8, whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    write_stdout(escape_controls(text, allowed="\n\t"))


def print_json(result: object) -> None:
    """Print `result` to standard output as JSON, with null for ±∞ and NaN."""
    write_stdout(json.dumps(convert_to_json(result), indent=2) + "\n")


def print_notes(*lines: str) -> None:
    """Print `lines` to standard error, so that they stay out of a piped result."""
    for line in lines:
        print(escape_controls(line), file=sys.stderr)


@contextmanager
def show_progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """Show a status line if standard error is a terminal. Yield a callback that updates it."""
    if not sys.stderr.isatty():
        yield lambda completed_count, total_count: None
        return
    status, finished, start_time = description, Event(), monotonic()

    def update_progress(completed_count: int, total_count: int) -> None:
        nonlocal status
        status = f"{description}: {completed_count:,} of {total_count:,}"

    def draw_until_finished() -> None:
        line = ""
        while not finished.wait(PROGRESS_REFRESH_SECONDS if line else PROGRESS_DELAY_SECONDS):
            line = f"{status} ({monotonic() - start_time:.0f} s)".ljust(len(line))
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
        if line:  # Erase it.
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)

    thread = Thread(target=draw_until_finished, daemon=True)
    thread.start()
    try:
        yield update_progress
    finally:
        finished.set()
        thread.join()
