"""Keeps a run's record on disk, so that it can wake as it was, whatever ends its worker.

Each change goes at once to the slate, a file that is not synced and so costs a turn no wait. The record
itself is synced before a command is acknowledged, and otherwise a moment later.
"""

import contextlib
from pathlib import Path

import msgspec
import structlog
import trio
from msgspec.structs import replace

from etabli.protocol.private.disk import Slate, sync_path, write_private
from etabli.protocol.private.pipe import Leaving, Summary
from etabli.protocol.private.queued_images import Images, QueuedImages
from etabli.protocol.private.run_folder import FinalWindow, Record, RunFolder
from etabli.protocol.state import Alert, RunState
from etabli.workers.run.live_state import LiveState
from etabli.workers.run.prompts import Prompts
from etabli.workers.state.events import AlertRaised, DraftChanged, RunUpdated
from etabli.workers.state.window import last_window

log = structlog.get_logger()
# Made at import, so that the fork parent makes it once for all the workers.
_decoder = msgspec.json.Decoder(Record)

# A turn starts with a burst of changes, which one sync can cover.
_SYNC_DELAY_SECONDS = 0.5
_RETRY_SECONDS = 5


def _worth_saving(summary: Summary) -> object:
    """The part of a summary that is worth a write. The time of the last activity counts to the minute."""
    run = replace(summary.run, trouble=None, activity="", active_at=summary.run.active_at // 60)
    commands = [(command.id, command.status) for command in summary.background]
    return replace(summary, run=run, background=(), seq=0), commands


def _being_sent(summary: Summary) -> set[str]:
    started = {summary.started.id} if summary.started else set()
    return started | {prompt.id for prompt in summary.queue if prompt.sending}


class RecordFile:
    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder
        self._slate = Slate(folder.slate)
        self._record = _decoder.decode(self._slate.read() or folder.record.read_bytes())
        self.launch = self._record.launch
        # The summary as the supervisor handed it over.
        self.opening = self._record.summary
        self.seq = self.opening.seq
        self._images = QueuedImages(folder.sibling(self.opening.run.work).queued_images)
        self._saved_images: set[str] = set()
        self._window: FinalWindow | None = None
        self._synced_revision = -1
        self._syncing = trio.Lock()
        self._changed = trio.Event()

    def restore(self, live: LiveState) -> Prompts:
        """Gives the run back its queue and its draft. Call it before anything is published."""
        state = self._state = live.state
        stored = {item.id for item in state.thread}
        queue = [each for each in self.opening.queue if each.id not in stored]
        images = {each.id: self._images.read(each.id) for each in queue if each.images}
        state.queue = [replace(each, images=len(images.get(each.id, ()))) for each in queue]
        live.apply(DraftChanged(self.opening.draft))
        if state.queue != queue:
            live.apply([AlertRaised(Alert("images_lost", "")), RunUpdated(queue_paused=True)])
        self._saved_images = set(images)
        self._prompts = Prompts(live, self._record.accepted, images)
        return self._prompts

    def save(self, summary: Summary) -> None:
        before, thread = self._record.summary, self._state.thread
        self._record = replace(self._record, summary=summary, accepted=self._prompts.accepted)
        if _being_sent(summary) - _being_sent(before):
            self._record = replace(self._record, sent_after=thread[-1].id if thread else None)
        if _worth_saving(summary) != _worth_saving(before):
            self._write_slate()
            self._changed.set()

    def leave(self, leaving: Leaving, state: RunState | None = None) -> None:
        self._record = replace(self._record, leaving=leaving)
        if state:
            gauges = {name: getattr(state, name) for name in ("tasks", "context", "cost", "rate_limits")}
            self._window = FinalWindow(window=last_window(state), **gauges)
        self._write_slate()

    async def sync(self) -> bool:
        """Returns once all that was saved so far is on the disk. False if the disk would not take it."""
        wanted = self._record.revision
        async with self._syncing:
            if self._synced_revision < wanted:
                record, images = self._record, self._prompts.images
                for id in images.keys() - record.summary.held:
                    del images[id]
                if await trio.to_thread.run_sync(self._sync, record, dict(images)):
                    self._synced_revision = record.revision
            return self._synced_revision >= wanted

    async def keep_synced(self) -> None:
        # The first sync is not delayed: until it is done, a power cut would lose the id of the new session.
        await self.sync()
        while True:
            await self._changed.wait()
            await trio.sleep(_SYNC_DELAY_SECONDS)
            self._changed = trio.Event()
            if not await self.sync():
                self._changed.set()
                await trio.sleep(_RETRY_SECONDS)

    def close(self) -> None:
        """Writes the synced files. It is called last, so that the supervisor does not wait for the disk."""
        if self._window:
            _write(self._folder.final_window, self._window)
            self._sync(self._record, self._prompts.images)
        else:
            _write(self._folder.record, self._record)
            sync_path(self._folder.path.parent)

    def _sync(self, record: Record, images: dict[str, Images]) -> bool:
        """The images go first, so that the record never names one that is missing."""
        with contextlib.suppress(OSError):
            for id in images.keys() - self._saved_images:
                self._images.write(id, images[id])
                self._saved_images.add(id)
        if not _write(self._folder.record, record):
            sync_path(self._folder.slate)  # The slate took its room earlier, so a full disk spares it.
            return False
        if self._synced_revision < 0:
            sync_path(self._folder.path.parent)
        if self._saved_images - images.keys():
            self._images.keep_only(images)
            self._saved_images &= images.keys()
        return self._saved_images >= images.keys()

    def _write_slate(self) -> None:
        self._record = replace(self._record, revision=self._record.revision + 1)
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
