"""What a file held at one moment, and whether two such contents differ."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from etabli.protocol.limits import DIFF_BYTES

# Git calls a file binary if it has a NUL within this many bytes.
_SNIFFED_BYTES = 8000


class Content(Struct, frozen=True, array_like=True):
    size: int | None
    # None if the file was too large or could not be read. For a link, this is its target.
    data: bytes | None
    executable: bool = False
    # For a file on disk, this stays the same for as long as nobody writes to it.
    modified_ns: int | None = None


class Versions(NamedTuple):
    """A file before and after a change. None where it did not exist."""

    path: str
    before: Content | None
    after: Content | None


UNKNOWN = Content(None, None)


def read_content(path: Path, most_bytes: int = DIFF_BYTES) -> Content | None:
    """Returns None if there is no such file. A link is not followed, and a pipe is not opened."""
    try:
        status = path.lstat()
    except (OSError, ValueError):
        return None
    data = None
    try:
        if stat.S_ISLNK(status.st_mode):
            return Content(status.st_size, os.fsencode(path.readlink()))
        if not stat.S_ISREG(status.st_mode):
            return None
        if status.st_size <= most_bytes:
            data = path.read_bytes()
    except OSError:
        pass
    return Content(status.st_size, data, bool(status.st_mode & stat.S_IXUSR), status.st_mtime_ns)


def is_same(before: Content | None, after: Content | None) -> bool:
    if before is None or after is None:
        return before is after
    if (before.size, before.executable) != (after.size, after.executable):
        return False
    if before.data is not None and after.data is not None:
        return before.data == after.data
    return before.modified_ns is not None and before.modified_ns == after.modified_ns


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:_SNIFFED_BYTES]
