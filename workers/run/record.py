"""Keeps a run's record on disk, so that a supervisor can tell what was lost if the worker dies.

Each change goes at once to the slate, a file that is not synced and so costs a turn no wait. The
record itself follows a moment later, and is synced.
"""

import contextlib
from pathlib import Path

import msgspec
import structlog
import trio
from msgspec.structs import replace

from etabli.protocol.private.disk import Slate, write_private
from etabli.protocol.private.pipe import Leaving, Summary
from etabli.protocol.private.run_folder import FinalWindow, Record, RunFolder
from etabli.protocol.state import RunState
from etabli.protocol.thread import Window

log = structlog.get_logger()
# Made at import, so that the fork parent makes it once for all the workers.
_decoder = msgspec.json.Decoder(Record)

# A turn starts with a burst of changes, and its first token should not share the processor with a sync.
_SYNC_DELAY_SECONDS = 0.5
_RETRY_SECONDS = 5


def _lasting(summary: Summary) -> object:
    """The part of a summary that still matters once the worker is dead."""
    run = replace(summary.run, state="ready", trouble=None, asking=())
    return (
        run,
        summary.queue,
        summary.started,
        [(command.id, command.status) for command in summary.background],
    )


def _being_sent(summary: Summary) -> set[str]:
    started = {summary.started.id} if summary.started else set()
    return started | {prompt.id for prompt in summary.queue if prompt.sending}


class RecordFile:
    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder
        self._slate = Slate(folder.slate)
        self._record = _decoder.decode(folder.record.read_bytes())
        self._window: Window | None = None
        self._changed = trio.Event()
        self.launch = self._record.launch
        self.run = self._record.summary.run

    def save(self, state: RunState, summary: Summary) -> None:
        before, self._record = self._record.summary, replace(self._record, summary=summary)
        if _being_sent(summary) - _being_sent(before):
            self._record = replace(self._record, sent_after=state.thread[-1].id if state.thread else None)
        if _lasting(summary) != _lasting(before):
            self._write_slate()
            self._changed.set()

    def leave(self, leaving: Leaving, window: Window | None = None) -> None:
        self._record, self._window = replace(self._record, leaving=leaving), window
        self._write_slate()

    async def keep_synced(self) -> None:
        while True:
            await self._changed.wait()
            await trio.sleep(_SYNC_DELAY_SECONDS)
            self._changed = trio.Event()
            if not await trio.to_thread.run_sync(_write, self._folder.record, self._record):
                self._changed.set()
                await trio.sleep(_RETRY_SECONDS)

    def close(self) -> None:
        """Writes the synced files. It is called last, so that the supervisor does not wait for the disk."""
        if self._window:
            _write(self._folder.final_window, FinalWindow(window=self._window))
        _write(self._folder.record, self._record)

    def _write_slate(self) -> None:
        # A full disk is logged once the synced record fails too.
        with contextlib.suppress(OSError):
            self._slate.write(msgspec.json.encode(self._record))


def _write(path: Path, content: msgspec.Struct) -> bool:
    """A full or read-only disk is no reason to end a run."""
    try:
        write_private(path, msgspec.json.encode(content))
    except OSError as error:
        log.warning("file not saved", file=path.name, error=error.strerror)
        return False
    return True
