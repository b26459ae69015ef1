"""Atomic file writes: a failed write leaves the existing file unchanged.

This module uses os.path, because importing pathlib would add milliseconds to start-up.
"""

import errno
import os
import stat
from contextlib import suppress

type FilePath = str | os.PathLike[str]

WRITE_PERMISSION_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def write_atomically(path: FilePath, content: bytes) -> None:
    """Replace the file at `path` with `content`. Write to a stream, pipe or device directly."""
    try:
        check_writable(path)
        descriptor = find_file_descriptor(path)
        if descriptor is None and (os.path.isfile(path) or not os.path.exists(path)):
            replace_file(os.path.realpath(path), content)
        else:
            destination = path if descriptor is None else descriptor
            with open(destination, "wb", closefd=descriptor is None) as file:
                file.write(content)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from error


def check_writable(path: FilePath) -> None:
    """Raise OSError for a symlink loop, or for a read-only file, which `os.replace` overwrites."""
    with suppress(FileNotFoundError):
        mode = os.stat(path).st_mode
        # os.access alone is not sufficient: it is always true for the superuser.
        if stat.S_ISREG(mode) and not (mode & WRITE_PERMISSION_BITS and os.access(path, os.W_OK)):
            raise PermissionError(errno.EACCES, "The file is read-only", os.fspath(path))


def find_file_descriptor(path: FilePath) -> int | None:
    """Return the file descriptor that a path such as /dev/stdout resolves to, or None."""
    directory, name = os.path.split(path)
    if os.path.realpath(directory) == os.path.realpath("/dev/fd") and name.isdecimal():
        return int(name)
    if os.path.islink(path):
        return find_file_descriptor(os.path.join(directory, os.readlink(path)))
    return None


def replace_file(path: str, content: bytes) -> None:
    """Write `content` to a temporary file in the same directory, then rename it to `path`."""
    temporary_path = os.path.join(os.path.dirname(path), f".minipnn-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary_path, "xb") as file:
            if os.path.exists(path):
                os.chmod(temporary_path, os.stat(path).st_mode)  # Preserve the permissions.
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary_path, path)
    finally:
        with suppress(FileNotFoundError):
            os.remove(temporary_path)
