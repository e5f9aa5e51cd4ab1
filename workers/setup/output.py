"""The file that holds what a setup printed."""

import contextlib
import os
from pathlib import Path

from etabli.protocol.limits import SETUP_OUTPUT_BYTES
from etabli.protocol.private.disk import open_private
from etabli.protocol.thread import Slice
from etabli.workers.text.bounded import BoundedOutput
from etabli.workers.text.slices import read_slice


def new_output(file: Path) -> BoundedOutput:
    """Starts the output of an attempt, in place of the last. On a full disk, the setup goes on without it."""

    def append(data: bytes) -> None:
        flags = os.O_WRONLY | os.O_APPEND
        with contextlib.suppress(OSError), os.fdopen(open_private(file, flags), "ab") as opened:
            opened.write(data)

    with contextlib.suppress(OSError):
        file.unlink()
    return BoundedOutput(SETUP_OUTPUT_BYTES, append)


def read_output(file: Path, offset: int | None, length: int) -> Slice:
    try:
        with file.open("rb") as opened:
            return read_slice(opened, offset, length)
    except OSError:
        return Slice("", 0, 0, 0)
