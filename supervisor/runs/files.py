"""The supervisor's reading and writing in a run's folder."""

import contextlib
import os
import shutil
import threading
from pathlib import Path

import msgspec
import structlog
import trio

from etabli.protocol.private.disk import Slate, open_private, write_private
from etabli.protocol.private.run_folder import RECORD_VERSION, Record, RunFolder

log = structlog.get_logger()

_LOG_TAIL_BYTES = 4000
# More than a run writes in its folder as it opens.
_ROOM_BYTES = 128 * 1024


class EncodedWindow(msgspec.Struct):
    """A window whose items the supervisor has no need to decode."""

    thread: msgspec.Raw = msgspec.Raw(b"[]")
    earlier: bool = False
    decisions: msgspec.Raw = msgspec.Raw(b"[]")


class _EncodedFinalWindow(msgspec.Struct):
    window: EncodedWindow
    version: int = RECORD_VERSION


class RunFiles:
    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder
        self._slate = Slate(folder.slate)
        self._unsynced: Record | None = None
        self._syncing = threading.Lock()

    def create(self, record: Record) -> None:
        """Not synced, since that would hold up every other run. The worker soon does it."""
        self._folder.path.parent.mkdir(mode=0o700, exist_ok=True)
        self._folder.path.mkdir(mode=0o700)
        _create(self._folder.record, msgspec.json.encode(record))
        # Now, so that every run that opens has the room to keep its record.
        self._slate.write(msgspec.json.encode(record))

    def keep_room(self) -> None:
        """Takes enough of the disk to open a run, until the folder is discarded."""
        # Random, since some file systems compress.
        _create(self._folder.room, os.urandom(_ROOM_BYTES))

    def record(self) -> Record | None:
        """The later of the record and the slate, if either is whole."""
        whole = []
        for read in (self._slate.read, self._folder.record.read_bytes):
            with contextlib.suppress(OSError, ValueError):
                whole.append(msgspec.json.decode(read() or b"", type=Record))
        return max(whole, key=_progress, default=None)

    def save(self, record: Record) -> None:
        """Enough for the next supervisor. `sync` makes it outlast a power cut."""
        self._unsynced = record
        with contextlib.suppress(OSError):
            self._slate.write(msgspec.json.encode(record))

    async def sync(self) -> None:
        if self._unsynced:
            await trio.to_thread.run_sync(self._sync)

    def _sync(self) -> None:
        try:
            with self._syncing:
                if self._unsynced:
                    write_private(self._folder.record, msgspec.json.encode(self._unsynced))
                    self._unsynced = None
                    self._folder.slate.unlink(missing_ok=True)
        except OSError as error:
            log.warning("record not saved", run=self._folder.run, error=error.strerror)

    def remove_live_files(self) -> None:
        """Once the worker is gone."""
        for file in (self._folder.socket, self._folder.lock, self._folder.family):
            with contextlib.suppress(OSError):
                file.unlink()
        shutil.rmtree(self._folder.terminal, ignore_errors=True)

    def final_window(self) -> EncodedWindow | None:
        try:
            # As text, since nothing else checks the encoding of what is relayed undecoded.
            text = self._folder.final_window.read_text(encoding="utf-8")
            return msgspec.json.decode(text, type=_EncodedFinalWindow).window
        except (OSError, ValueError):
            return None

    def log_tail(self) -> str:
        with contextlib.suppress(OSError), self._folder.log.open("rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _LOG_TAIL_BYTES))
            return file.read(_LOG_TAIL_BYTES).decode(errors="replace").replace("\0", "").strip()
        return ""

    def discard(self) -> None:
        shutil.rmtree(self._folder.path, ignore_errors=True)


def _create(path: Path, content: bytes) -> None:
    with os.fdopen(open_private(path, os.O_WRONLY | os.O_EXCL), "wb") as file:
        file.write(content)


def _progress(record: Record) -> tuple[bool, bool, int]:
    return record.summary.run.ending is not None, record.leaving is not None, record.summary.seq
