"""The folder as a run found it: its commit, and each file that differed from that."""

import contextlib
import math
import os
import zlib
from pathlib import Path

import msgspec

from etabli.protocol.limits import BASELINE_BYTES, DIFF_BYTES
from etabli.protocol.private.disk import write_private
from etabli.workers.git.command import GitError
from etabli.workers.git.contents import Content, read_content
from etabli.workers.git.folder_checkout import Checkout
from etabli.workers.git.repository import main_checkout


class Baseline(msgspec.Struct, frozen=True, kw_only=True):
    version: int = 1
    commit: str | None
    # Keyed by the path's bytes, which need not be UTF-8. None stands for a deleted file.
    files: dict[bytes, Content | None]


def take_baseline(folder: Path, file: Path, *, as_of: float = math.inf) -> None:
    """Saves the baseline. If that fails, the run still opens, and only the agent's own edits are shown.

    A file that was written after `as_of` is already the run's work.
    """
    with contextlib.suppress(GitError, OSError):
        if main_checkout(folder) is None or (checkout := Checkout(folder)).is_ignored():
            return
        files, room = {}, BASELINE_BYTES
        # The shallowest first, so that a tree of dependencies does not take the room of the sources.
        for path in sorted(checkout.uncommitted(), key=lambda path: path.count("/")):
            content = read_content(folder / path, min(room, DIFF_BYTES))
            if content and (content.modified_ns or 0) / 1e9 > as_of:
                continue
            files[os.fsencode(path)] = content
            room -= len(content.data or b"") if content else 0
        write_private(file, msgspec.msgpack.encode(Baseline(commit=checkout.head(), files=files)))


def switch_baseline(file: Path, left: Path, entered: Path, *, as_of: float) -> None:
    """Gives a run that changed folder the new folder's baseline, and keeps the old one for its return."""

    def aside(folder: Path) -> Path:
        return file.with_stem(f"{file.stem}-{zlib.crc32(os.fsencode(folder)):08x}")

    with contextlib.suppress(OSError):
        file.replace(aside(left))
    try:
        aside(entered).replace(file)
    except OSError:
        take_baseline(entered, file, as_of=as_of)


def load_baseline(file: Path) -> Baseline | None:
    try:
        return msgspec.msgpack.decode(file.read_bytes(), type=Baseline)
    except (OSError, ValueError):
        return None
