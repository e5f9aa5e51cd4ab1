"""What a worker writes down for whoever comes after it."""

import os
from pathlib import Path

import msgspec
import structlog
from msgspec.structs import replace

from etabli.protocol.private.pipe import Leaving, Summary
from etabli.protocol.private.run_folder import FinalWindow, Record, RunFolder
from etabli.protocol.thread import Window

log = structlog.get_logger()


def _lasting(summary: Summary) -> object:
    """The part of a summary that still matters once the worker is dead."""
    run = replace(summary.run, state="ready", trouble=None, asking=())
    return (
        run,
        summary.queue,
        summary.started,
        [(command.id, command.status) for command in summary.background],
    )


class RecordFile:
    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder
        self._record = msgspec.json.decode(folder.record.read_bytes(), type=Record)
        self.launch = self._record.launch
        self.run = self._record.summary.run

    def save(self, summary: Summary) -> None:
        changed = _lasting(summary) != _lasting(self._record.summary)
        self._record = replace(self._record, summary=summary)
        if changed:
            _write(self._folder.record, self._record)

    def leave(self, leaving: Leaving, window: Window | None = None) -> None:
        if window:
            _write(self._folder.final_window, FinalWindow(window=window))
        _write(self._folder.record, replace(self._record, leaving=leaving))


def _write(path: Path, content: msgspec.Struct) -> None:
    """A full or read-only disk is no reason to end a run."""
    draft = path.with_suffix(".draft")
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(msgspec.json.encode(content))
        draft.replace(path)
    except OSError as error:
        log.warning("record not saved", error=str(error))
