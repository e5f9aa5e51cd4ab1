"""A run, from its opening until long after its last worker.

Its record has one writer: the worker while it is awake, and otherwise this class. Without a worker it is a
row in memory, with no task and no descriptor, and the rest of it is read from its folder when needed.
"""

import contextlib
import functools
import gc
from collections.abc import Iterator

import msgspec
import trio
from msgspec.structs import replace

from etabli.protocol.patches import Set
from etabli.protocol.private.run_folder import Record, RunFolder
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.supervisor.folders.pasted import find_folder
from etabli.supervisor.processes.worker import WorkerProcess
from etabli.supervisor.runs import edits
from etabli.supervisor.runs.actor import RunActor
from etabli.supervisor.runs.files import FinalState, RunFiles
from etabli.supervisor.runs.records import damaged_record, is_damaged
from etabli.supervisor.runs.stand_in import goes_further, read_window, stand_in_state, stored_state
from etabli.supervisor.runs.surroundings import Surroundings
from etabli.supervisor.runs.viewers import Viewer, Viewers

# The obstacles that a look at a run can find, or find gone.
_VISIBLE_OBSTACLES = ("folder_missing", "folder_is_file", "folder_unreadable", "unknown_session")


class LastingRun:
    def __init__(self, row: Run, around: Surroundings) -> None:
        self.id = row.run
        self.around = around
        self.actor: RunActor | None = None
        # Exists while a successor opens from a copy of the record, and is set once that has worked or failed.
        self._succession: trio.Event | None = None
        self._row = row
        self._listed = row if row.ending and row.is_listed else None

    @property
    def run(self) -> Run:
        return self.actor.run if self.actor and self.actor.has_opened else self._row

    @property
    def has_opened(self) -> bool:
        return self._row.ending is not None or bool(self.actor and self.actor.has_opened)

    @functools.cached_property
    def files(self) -> RunFiles:
        return RunFiles(RunFolder(self.around.folder / self.id))

    @functools.cached_property
    def _viewers(self) -> Viewers:
        return Viewers()

    def record(self) -> Record:
        """Only for a run that has no worker."""
        if (record := self.files.record()) and record.summary.run.ending:
            return record
        problem = Refusal("record_damaged", str(self.files.folder.record)).problem
        damaged = damaged_record(self.id, problem, self._row.active_at)
        kept = replace(self._row, obstacle=problem, asleep=False, queued=0, queue_paused=False)
        return edits.with_run(damaged, kept) if self._row.ending else damaged

    def change(self, record: Record, *, or_refuse: bool = False) -> None:
        """Saves a new record for a run that has no worker, and tells of it. `files.sync` makes it last.

        A change that a person asks for is refused if it cannot be saved. Any other is then kept in memory.
        """
        summary = record.summary
        if not is_damaged(record):
            self.files.save(record, or_refuse=or_refuse)
        elif summary.run.archived != self._row.archived:
            self.files.keep_damaged()
            self.files.save(record, or_refuse=or_refuse)
        elif or_refuse:
            raise Refusal("record_damaged", str(self.files.folder.record))
        self._row = summary.run
        told = [Set("queue", summary.queue), Set("draft", summary.draft), Set("run", summary.run)]
        self._viewers.patches(msgspec.json.encode(told))
        self._announce()

    async def edit(self, *, or_refuse: bool = False, **fields: object) -> None:
        """Waits until the run has no worker, changes these fields of it, and syncs."""
        while self.actor or self.is_in_passage:
            await (self.actor.over.wait() if self.actor else self.until_passed())
        record = self.record()
        if (changed := edits.with_run(record, **fields)) != record:
            self.change(changed, or_refuse=or_refuse)
        await self.files.sync()

    async def sync(self) -> None:
        """Unlike `files.sync`, it costs nothing for the many sleepers whose files were never opened."""
        if "files" in vars(self):
            await self.files.sync()

    @property
    def is_in_passage(self) -> bool:
        """Whether its worker is leaving, or its successor opening. Nobody can take a command meanwhile."""
        return not self.actor.is_active if self.actor else self._succession is not None

    async def until_passed(self) -> None:
        while self.is_in_passage:
            if self.actor:
                await self.actor.over.wait()
            elif self._succession is not None:
                await self._succession.wait()

    @contextlib.contextmanager
    def being_succeeded(self) -> Iterator[None]:
        """Holds back changes to the record, since the successor has already copied it."""
        self._succession = over = trio.Event()
        try:
            yield
        finally:
            self._succession = None
            over.set()

    def start(self, record: Record, worker: WorkerProcess) -> RunActor:
        around = self.around
        timeout, history = around.settings.idle_timeout, around.history
        actor = RunActor(
            record, self.files, history, timeout, around.nursery, self._actor_changed, self._viewers
        )
        self.actor = actor
        # The old row is shown until the worker has opened, but its ports must count as taken from now on.
        self._row = replace(self._row, port=record.summary.run.port)
        around.places.count_in(actor)
        actor.start(worker)
        return actor

    def join(self, viewer: Viewer, *, protects: bool) -> None:
        """Sends a snapshot, then patches. A viewer that `protects` keeps an awake run from collection."""
        if self.actor:
            self.actor.join(viewer, protects=protects)
        else:
            self._viewers.join(viewer, protects=protects)
            self.around.nursery.start_soon(self._stand_in)

    def protect(self, viewer: Viewer, *, protects: bool) -> None:
        if self.actor:
            self.actor.protect(viewer, protects=protects)
        else:
            self._viewers.protects[viewer] = protects

    def leave(self, viewer: Viewer) -> None:
        (self.actor or self._viewers).leave(viewer)

    async def look_for_changes(self) -> None:
        """Finds out what has become of a sleeper's folder and transcript, which others can change."""
        run, obstacle = self._row, None
        if self.actor or not run.is_listed or (run.obstacle and run.obstacle.code not in _VISIBLE_OBSTACLES):
            return
        try:
            await find_folder(run.cwd, self.around.environment.home)
            window, final = await read_window(run, self.around.history), self.files.final_state()
            if final and not self.actor and goes_further(window, final.window):
                with contextlib.suppress(OSError):
                    self.files.folder.final_window.unlink()
                self._viewers.all_await_snapshot()
                self._send_snapshot(replace(final, window=window))
        except Refusal as refusal:
            is_lost = refusal.problem.code != "unknown_session" or has_conversation(run)
            obstacle = refusal.problem if is_lost and refusal.problem.code in _VISIBLE_OBSTACLES else None
        if not self.actor and self._row == run and obstacle != run.obstacle:
            await self.edit(obstacle=obstacle)

    async def _stand_in(self) -> None:
        final = self.files.final_state() or await stored_state(self._row, self.around.history)
        self._send_snapshot(final)

    def _send_snapshot(self, final: FinalState) -> None:
        if self._viewers.waiting and not self.actor:
            self._viewers.snapshot(0, stand_in_state(self.record().summary, final))

    def _actor_changed(self) -> None:
        actor = self.actor
        assert actor is not None
        if actor.has_opened:
            self.around.observe(actor.summary)
        self.around.crowd.note(actor, is_working=actor.is_active and actor.run.state == "working")
        if actor.over.is_set():
            if actor.refusal and self._row.ending:
                # The waking may have named another folder or session, so the run goes back to its row.
                # Its queue and its draft stay as the record now has them.
                record = self.record()
                counts = {name: getattr(record.summary.run, name) for name in ("queued", "has_draft")}
                self._row = replace(self._row, **counts)
                self.files.save(edits.with_run(record, self._row))
            self._row, self.actor = self.run, None
            self.around.nursery.start_soon(self._after_worker)
            self._viewers.all_await_snapshot()
            if self._viewers.waiting:
                self.around.nursery.start_soon(self._stand_in)
        self._announce()
        self.around.places.review()

    async def _after_worker(self) -> None:
        await self.files.sync()
        # An actor has reference cycles, and the next full collection could be hundreds of runs away.
        gc.collect()

    def _announce(self) -> None:
        before, self._listed = self._listed, self.run if self.has_opened and self.run.is_listed else None
        for listener in self.around.listeners:
            listener(self.id, before)


def has_conversation(run: Run) -> bool:
    """Whether the loss of its transcript would lose anything. If not, it can begin a new session."""
    # The first release kept no outcome. A title that no person gave comes from a prompt.
    return bool(run.title and (run.outcome or run.resumed or (run.session and not run.named)))
