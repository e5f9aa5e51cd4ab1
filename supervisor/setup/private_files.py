"""Folders that only their owner can read, versioned files, and locks that die with their holder."""

import fcntl
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from etabli.protocol.private.disk import write_private
from etabli.protocol.refusals import Refusal
from etabli.supervisor.setup.errors import SetupError


class Versioned(msgspec.Struct):
    version: int = 1


Stored = TypeVar("Stored", bound=Versioned)


def make_folder(path: Path) -> None:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    if path.stat().st_mode & 0o077:
        path.chmod(0o700)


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


class StoredFile(Generic[Stored]):
    def __init__(self, path: Path, kind: type[Stored], loss: str) -> None:
        """A file that cannot be read is never written over. `loss` says what deleting it would cost."""
        self._path = path
        try:
            self.content = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=kind)
        except FileNotFoundError:
            self.content = kind()
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise SetupError(f"{path} cannot be read ({cause}); deleting it {loss}.") from error
        if self.content.version != kind().version:
            raise SetupError(f"{path} was written by a later Établi; deleting it {loss}.")

    def update(self, **fields: Any) -> None:
        """If the file cannot be written, `content` does not change either."""
        content = msgspec.structs.replace(self.content, **fields)
        try:
            write_private(self._path, msgspec.json.encode(content))
        except OSError as error:
            raise Refusal.unwritable(self._path, error) from error
        self.content = content
