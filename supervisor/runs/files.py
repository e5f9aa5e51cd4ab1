"""The supervisor's reading and writing in a run's folder."""

import contextlib
import os
import shutil

import msgspec
import structlog

from etabli.protocol.private.run_folder import RECORD_VERSION, Record, RunFolder
from etabli.supervisor.private_files import write_private

log = structlog.get_logger()

_LOG_TAIL_BYTES = 4000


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
        self._unsaved: Record | None = None

    def create(self, record: Record) -> None:
        self._folder.path.parent.mkdir(mode=0o700, exist_ok=True)
        self._folder.path.mkdir(mode=0o700)
        write_private(self._folder.record, msgspec.json.encode(record))

    def record(self) -> Record | None:
        try:
            return msgspec.json.decode(self._folder.record.read_bytes(), type=Record)
        except (OSError, msgspec.DecodeError):
            return None

    def save(self, record: Record) -> None:
        try:
            write_private(self._folder.record, msgspec.json.encode(record))
            self._unsaved = None
        except OSError as error:
            self._unsaved = record
            log.warning("record not saved", run=self._folder.run, error=error.strerror)

    def save_again(self) -> None:
        """Or the next supervisor would go by an older record, and offer back messages that were sent."""
        if self._unsaved:
            self.save(self._unsaved)

    def remove_ways_in(self) -> None:
        """Once the worker is gone."""
        for file in (self._folder.socket, self._folder.lock):
            with contextlib.suppress(OSError):
                file.unlink()
        shutil.rmtree(self._folder.terminal, ignore_errors=True)

    def final_window(self) -> EncodedWindow | None:
        try:
            return msgspec.json.decode(
                self._folder.final_window.read_bytes(), type=_EncodedFinalWindow
            ).window
        except (OSError, msgspec.DecodeError):
            return None

    def log_tail(self) -> str:
        with contextlib.suppress(OSError), self._folder.log.open("rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _LOG_TAIL_BYTES))
            return file.read(_LOG_TAIL_BYTES).decode(errors="replace").strip()
        return ""

    def discard(self) -> None:
        shutil.rmtree(self._folder.path, ignore_errors=True)
