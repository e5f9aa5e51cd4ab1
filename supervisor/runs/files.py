"""The supervisor's reading and writing in a run's folder."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import msgspec
import structlog
import trio
from msgspec.structs import replace

from etabli.protocol.private.disk import Slate, open_private, sync_path, write_private
from etabli.protocol.private.run_folder import RECORD_VERSION, Record, RunFolder
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Context, RateLimit, Task
from etabli.supervisor.runs.migration import migrated, with_present_capabilities

log = structlog.get_logger()
_decoder = msgspec.json.Decoder(Record)

_LOG_TAIL_BYTES = 4000
# More than a run writes in its folder as it opens.
_ROOM_BYTES = 128 * 1024


class EncodedWindow(msgspec.Struct):
    """The end of a thread, left as JSON, since the supervisor only relays it."""

    thread: msgspec.Raw = msgspec.Raw(b"[]")
    earlier: bool = False
    decisions: msgspec.Raw = msgspec.Raw(b"[]")
    turns: msgspec.Raw = msgspec.Raw(b"[]")


class FinalState(msgspec.Struct):
    """What a worker leaves of its state, beside the record."""

    window: EncodedWindow
    tasks: list[Task] = []
    context: Context | None = None
    cost: float | None = None
    rate_limits: list[RateLimit] = []


class RunFiles:
    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder
        self._slate = Slate(folder.slate)
        self._unsynced: Record | None = None
        self._syncing = trio.Lock()

    @property
    def is_synced(self) -> bool:
        return self._unsynced is None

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
            raise self.unwritable(error) from error

    @contextlib.contextmanager
    def handing_over(self, record: Record) -> Iterator[None]:
        """As `creating`, for a run that wakes. Sync first: from here on, the worker writes the record."""
        try:
            self._slate.write(msgspec.json.encode(record))
            with contextlib.suppress(FileNotFoundError):
                self.folder.log.unlink()  # An old error in it would pass for the cause of the next failure.
            yield
        except OSError as error:
            self.remove_live_files()
            raise self.unwritable(error) from error

    def unwritable(self, error: OSError) -> Refusal:
        return Refusal("state_unwritable", f"{self.folder.path.parent}: {error.strerror}")

    def keep_room(self) -> None:
        """Takes enough of the disk to open a run, until the folder is discarded."""
        # Random, since some file systems compress.
        _create(self.folder.room, os.urandom(_ROOM_BYTES))

    def record(self) -> Record | None:
        """The newer of the record's two copies, of those that are undamaged and of a version that we know."""
        if self._unsynced:
            return self._unsynced
        undamaged = []
        for read in (self._slate.read, self.folder.record.read_bytes):
            with contextlib.suppress(OSError, ValueError):
                undamaged.append(decode_record(read() or b""))
        return max(undamaged, key=_progress, default=None)

    def save(self, record: Record, *, or_refuse: bool = False) -> None:
        """Writes the record where the next supervisor finds it. `sync` makes it outlast a power cut."""
        record = replace(record, revision=record.revision + 1)
        try:
            self._slate.write(msgspec.json.encode(record))
        except OSError as error:
            if or_refuse:
                raise self.unwritable(error) from error
        self._unsynced = record

    def keep_damaged(self) -> None:
        """Keeps a record that we cannot read and will replace. A person or a later release may read it."""
        with contextlib.suppress(OSError):
            self.folder.damaged_record.hardlink_to(self.folder.record)

    async def sync(self, *, or_refuse: bool = False) -> None:
        async with self._syncing:
            if (record := self._unsynced) is None:
                return
            try:
                await trio.to_thread.run_sync(write_private, self.folder.record, msgspec.json.encode(record))
                if self._unsynced is record:
                    self._unsynced = None
                    self.folder.slate.unlink(missing_ok=True)
            except OSError as error:
                log.warning("record not saved", run=self.folder.run, error=error.strerror)
                await trio.to_thread.run_sync(sync_path, self.folder.slate)
                if or_refuse:
                    raise self.unwritable(error) from error

    def remove_live_files(self) -> None:
        """Removes the files that are of use only while the worker lives."""
        for file in (self.folder.socket, self.folder.lock, self.folder.noted_processes):
            with contextlib.suppress(OSError):
                file.unlink()
        shutil.rmtree(self.folder.driver_files, ignore_errors=True)

    def final_state(self) -> FinalState | None:
        try:
            # As text, since nothing else checks the encoding of what is relayed undecoded.
            text = self.folder.final_window.read_text(encoding="utf-8")
            return msgspec.json.decode(text, type=FinalState)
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


def decode_record(content: bytes) -> Record:
    record = _decoder.decode(content)
    if record.version > RECORD_VERSION:
        raise ValueError(record.version)
    return with_present_capabilities(migrated(record)) if record.summary.run.ending else record


def _progress(record: Record) -> tuple[int, bool, bool, int]:
    """Orders the copies of a record. The first release wrote no revision, so the rest decides for it."""
    return (
        record.revision,
        record.summary.run.ending is not None,
        record.leaving is not None,
        record.summary.seq,
    )
