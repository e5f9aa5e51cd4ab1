"""The supervisor's reading and writing in a run's folder."""

import contextlib
import os
import shutil
import threading
from collections.abc import Iterator
from pathlib import Path

import msgspec
import structlog
import trio

from etabli.protocol.private.disk import Slate, open_private, write_private
from etabli.protocol.private.run_folder import Record, RunFolder
from etabli.protocol.refusals import Refusal

log = structlog.get_logger()

_LOG_TAIL_BYTES = 4000
# More than a run writes in its folder as it opens.
_ROOM_BYTES = 128 * 1024


class EncodedWindow(msgspec.Struct):
    """The end of a thread, left as JSON, since the supervisor only relays it."""

    thread: msgspec.Raw = msgspec.Raw(b"[]")
    earlier: bool = False
    decisions: msgspec.Raw = msgspec.Raw(b"[]")


class _EncodedFinalWindow(msgspec.Struct):
    window: EncodedWindow


class RunFiles:
    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder
        self._slate = Slate(folder.slate)
        self._unsynced: Record | None = None
        self._syncing = threading.Lock()

    @contextlib.contextmanager
    def creating(self, record: Record) -> Iterator[None]:
        """Makes the folder, for the caller to add to. If a write fails, it is removed, with a refusal."""
        try:
            self.folder.path.parent.mkdir(mode=0o700, exist_ok=True)
            self.folder.path.mkdir(mode=0o700)
            # Not synced, since that would hold up every other run. The worker soon syncs it.
            _create(self.folder.record, msgspec.json.encode(record))
            # Written now, so that every run that opens has the room to keep its record.
            self._slate.write(msgspec.json.encode(record))
            yield
        except OSError as error:
            self.discard()
            raise Refusal("state_unwritable", f"{self.folder.path.parent}: {error.strerror}") from error

    def keep_room(self) -> None:
        """Takes enough of the disk to open a run, until the folder is discarded."""
        # Random, since some file systems compress.
        _create(self.folder.room, os.urandom(_ROOM_BYTES))

    def record(self) -> Record | None:
        """Reads both copies of the record, and returns the newer of those that are undamaged."""
        undamaged = []
        for read in (self._slate.read, self.folder.record.read_bytes):
            with contextlib.suppress(OSError, ValueError):
                undamaged.append(msgspec.json.decode(read() or b"", type=Record))
        return max(undamaged, key=_progress, default=None)

    def save(self, record: Record) -> None:
        """Writes the record where the next supervisor finds it. `sync` makes it outlast a power cut."""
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
                    write_private(self.folder.record, msgspec.json.encode(self._unsynced))
                    self._unsynced = None
                    self.folder.slate.unlink(missing_ok=True)
        except OSError as error:
            log.warning("record not saved", run=self.folder.run, error=error.strerror)

    def remove_live_files(self) -> None:
        """Removes the files that are of use only while the worker lives."""
        for file in (self.folder.socket, self.folder.lock, self.folder.noted_processes):
            with contextlib.suppress(OSError):
                file.unlink()
        shutil.rmtree(self.folder.driver_files, ignore_errors=True)

    def final_window(self) -> EncodedWindow | None:
        try:
            # As text, since nothing else checks the encoding of what is relayed undecoded.
            text = self.folder.final_window.read_text(encoding="utf-8")
            return msgspec.json.decode(text, type=_EncodedFinalWindow).window
        except (OSError, ValueError):
            return None

    def log_tail(self) -> str:
        with contextlib.suppress(OSError), self.folder.log.open("rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _LOG_TAIL_BYTES))
            return file.read(_LOG_TAIL_BYTES).decode(errors="replace").replace("\0", "").strip()
        return ""

    def discard(self) -> None:
        shutil.rmtree(self.folder.path, ignore_errors=True)


def _create(path: Path, content: bytes) -> None:
    with os.fdopen(open_private(path, os.O_WRONLY | os.O_EXCL), "wb") as file:
        file.write(content)


def _progress(record: Record) -> tuple[bool, bool, int]:
    return record.summary.run.ending is not None, record.leaving is not None, record.summary.seq
