"""How the supervisor and the workers write, so that a crash tears no file and a full disk ends no process.

Modes are given file by file: a strict umask would pass on to every file that the agent writes.
"""

import contextlib
import fcntl
import io
import os
import sys
import zlib
from pathlib import Path
from typing import Any

from etabli.protocol.private.run_folder import OWNER_VARIABLE

# A slate takes this much of the disk when it is made, so that it can be written once the disk is full.
_SLATE_BYTES = 32 * 1024


def state_folder() -> Path:
    """The service's state folder. Only the processes that the supervisor started can ask."""
    return Path(os.environ[OWNER_VARIABLE])


def open_private(path: Path, flags: int = os.O_RDWR) -> int:
    return os.open(path, flags | os.O_CREAT, 0o600)


def write_private(path: Path, content: bytes) -> None:
    """Replaces the file and waits for the disk. Even a power cut leaves the old content or the new."""
    draft = path.with_name(f"{path.name}.draft")
    with contextlib.suppress(OSError):
        _spare_of(path).replace(draft)
    try:
        # The draft is not emptied first: if it was a spare, it may hold the only room left on the disk.
        with os.fdopen(open_private(draft, os.O_WRONLY), "wb") as file:
            file.write(content)
            file.truncate()
            _sync(file.fileno())
        draft.replace(path)
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise
    sync_path(path.parent)


def sync_path(path: Path) -> None:
    """Makes a file's content, or a folder's names, outlast a power cut. Some file systems refuse."""
    with contextlib.suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def set_aside(path: Path) -> None:
    """Takes a file away from its readers, and keeps its room for the next `write_private`."""
    path.replace(_spare_of(path))


def _spare_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.spare")


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        # On macOS, fsync stops at the drive's cache. Network file systems refuse F_FULLFSYNC.
        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


class Slate:
    """One line, written over in place without waiting for the disk.

    It outlasts its writer's death, but maybe not a power cut. A checksum tells when it is torn.
    """

    def __init__(self, path: Path) -> None:
        self._path = path

    def write(self, line: bytes) -> None:
        with os.fdopen(open_private(self._path, os.O_WRONLY), "wb") as file:
            is_new = not os.fstat(file.fileno()).st_size
            file.write((b"%s %s\n" % (_checksum(line), line)).ljust(_SLATE_BYTES if is_new else 0))

    def read(self) -> bytes | None:
        with contextlib.suppress(OSError), self._path.open("rb") as file:
            checksum, _, line = file.readline().removesuffix(b"\n").partition(b" ")
            return line if checksum == _checksum(line) else None
        return None


def _checksum(line: bytes) -> bytes:
    return b"%08x" % zlib.crc32(line)


class _LossyOutput(io.FileIO):
    def write(self, data: Any, /) -> int:
        with contextlib.suppress(OSError):
            return super().write(data) or len(data)
        return len(data)


def lossy(descriptor: int) -> io.TextIOWrapper:
    """Makes a stderr or stdout that drops what a full disk or a closed terminal will not take."""
    output = io.BufferedWriter(_LossyOutput(descriptor, "w", closefd=False))
    return io.TextIOWrapper(output, "utf-8", "backslashreplace", line_buffering=True)
