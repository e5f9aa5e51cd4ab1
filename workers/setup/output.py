"""The file that holds what a setup printed."""

import contextlib
import os
from pathlib import Path

from etabli.protocol.limits import SETUP_OUTPUT_BYTES
from etabli.protocol.private.disk import open_private
from etabli.protocol.thread import Slice
from etabli.workers.text.slices import read_slice

# Past the limit, this much of the end is still kept, since that is where an error is told.
_END_BYTES = 64 * 1024


class Output:
    """One attempt's, which replaces the last. A full disk costs the output, and not the setup."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._size = 0
        self._end = b""
        with contextlib.suppress(OSError):
            file.unlink()

    def write(self, data: bytes) -> None:
        room = max(0, SETUP_OUTPUT_BYTES - self._size)
        self._size += len(data)
        self._append(data[:room])
        self._end = (self._end + data[room:])[-_END_BYTES:]

    def finish(self) -> None:
        has_gap = self._size > SETUP_OUTPUT_BYTES + len(self._end)
        self._append(b"\n[...]\n" * has_gap + self._end)
        self._end = b""

    def _append(self, data: bytes) -> None:
        if data:
            flags = os.O_WRONLY | os.O_APPEND
            with contextlib.suppress(OSError), os.fdopen(open_private(self._file, flags), "ab") as file:
                file.write(data)


def read_output(file: Path, offset: int | None, length: int) -> Slice:
    try:
        with file.open("rb") as opened:
            return read_slice(opened, offset, length)
    except OSError:
        return Slice("", 0, 0, 0)
