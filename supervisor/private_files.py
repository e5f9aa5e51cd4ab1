"""Files that only their owner can read, and locks that die with their holder.

Modes are given file by file: a strict umask would pass on to every file that the agent writes.
"""

import fcntl
import os
from pathlib import Path
from typing import TypeVar

import msgspec

from etabli.protocol.refusals import Refusal
from etabli.supervisor.errors import SetupError


class Versioned(msgspec.Struct):
    version: int = 1


Stored = TypeVar("Stored", bound=Versioned)


def make_folder(path: Path) -> None:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    if path.stat().st_mode & 0o077:
        path.chmod(0o700)


def open_private(path: Path, flags: int = os.O_RDWR) -> int:
    return os.open(path, flags | os.O_CREAT, 0o600)


def write_private(path: Path, content: bytes) -> None:
    """A reader sees the old content or the new, never a part."""
    draft = path.with_name(f"{path.name}.draft")
    with os.fdopen(open_private(draft, os.O_WRONLY | os.O_TRUNC), "wb") as file:
        file.write(content)
    draft.replace(path)


def try_lock(descriptor: int, kind: int = fcntl.LOCK_EX) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_locked(descriptor: int) -> bool:
    """Whether another opening of the same file holds its lock."""
    if not try_lock(descriptor, fcntl.LOCK_SH):
        return True
    fcntl.flock(descriptor, fcntl.LOCK_UN)
    return False


def read_stored(path: Path, kind: type[Stored], loss: str) -> Stored:
    """One that cannot be read is never written over. `loss` says what deleting it would cost."""
    try:
        stored = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=kind)
    except FileNotFoundError:
        return kind()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise SetupError(f"{path} cannot be read ({cause}); deleting it {loss}.") from error
    if stored.version != kind().version:
        raise SetupError(f"{path} was written by a later Établi; deleting it {loss}.")
    return stored


def write_stored(path: Path, stored: Versioned) -> None:
    try:
        write_private(path, msgspec.json.encode(stored))
    except OSError as error:
        raise Refusal("state_unwritable", f"{path}: {error.strerror}") from error
