"""One run, as the supervisor sees it: a summary, an audience, and three clocks.

The clocks are idle collection, the worker's heartbeat, and the deadline of a stop. A worker is a
temporary child: if it dies, that is reported and cleaned up after, and nothing is replayed.
No method that changes the actor awaits while doing so, so there are no locks.
"""

import contextlib
import math
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import structlog
import trio
from msgspec.structs import replace

from etabli.protocol.limits import STOP_SECONDS
from etabli.protocol.private.idle import IdleClock
from etabli.protocol.private.pipe import (
    PIPE_VERSION,
    Attachment,
    Changed,
    FromWorker,
    Greeting,
    Heartbeat,
    Leaving,
    Summary,
    Taken,
    TakeSnapshot,
)
from etabli.protocol.private.run_folder import Record
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Run, StopReason
from etabli.supervisor.processes.readers import Reader
from etabli.supervisor.processes.worker import WorkerProcess
from etabli.supervisor.runs.ending import decide_ending, final_summary, stand_in_state, stored_window
from etabli.supervisor.runs.files import RunFiles
from etabli.supervisor.runs.pipes import PendingCall, WorkerPipes
from etabli.supervisor.runs.viewers import Viewer, Viewers

HEARTBEAT_SECONDS = 5
# The worker kills its CLI at STOP_SECONDS. This is its time to say so, before it is killed in turn.
KILL_MARGIN_SECONDS = 0.2
_OPENING_SECONDS = 60
_REATTACH_SECONDS = (0.005, 1.0)


class RunActor:
    def __init__(
        self,
        record: Record,
        files: RunFiles,
        history: Reader,
        idle_timeout: float,
        nursery: trio.Nursery,
        on_change: Callable[[], None],
    ) -> None:
        self.id = record.summary.run.run
        # Set once the run is known to be open, refused or over.
        self.settled = trio.Event()
        self.over = trio.Event()
        self.refusal: Refusal | None = None
        self.launch = record.launch
        self._record = record
        self._summary = record.summary
        self.files = files
        self._history = history
        self._nursery = nursery
        self._on_change = on_change
        self._log = structlog.get_logger(run=self.id)
        self._link = WorkerPipes(self.id, self._greeted, self._received)
        self._audience = Viewers()
        self._watchers: set[Viewer] = set()
        self._idle = IdleClock(idle_timeout, trio.current_time())
        self._idle.observe(self._summary, trio.current_time())
        self._idle_scope = trio.CancelScope()
        self._heard = False
        self._trouble: Literal["worker_hung", "other_version"] | None = None
        self._stop_reason: StopReason | None = None
        self._stop_asked = trio.Event()
        self._kill_at = math.inf
        self._leaving: Leaving | None = None
        self._worker_gone = False
        self._standing_in = False
        if self._summary.run.ending:
            files.remove_live_files()  # The last supervisor may have been unable to.
            self.settled.set()
            self.over.set()

    @property
    def run(self) -> Run:
        run = self._summary.run
        if run.ending:
            return run
        return replace(run, trouble=self._trouble or run.trouble, stopping=self._stop_asked.is_set())

    @property
    def summary(self) -> Summary:
        return replace(self._summary, run=self.run)

    @property
    def has_opened(self) -> bool:
        return self._summary.run.worker_pid is not None or self._summary.run.ending is not None

    @property
    def holds_a_place(self) -> bool:
        return not (self._stop_asked.is_set() or self._worker_gone or self.over.is_set())

    def call(self, command: bytes, images: tuple[Attachment, ...] = (), device: str = "") -> PendingCall:
        if not self.holds_a_place:
            raise Refusal("run_ended", self.id)
        if self._trouble == "other_version":
            raise Refusal("other_version", self.id)
        if self._trouble:
            raise Refusal("worker_hung", self.id)
        self.gesture()
        return self._link.call(command, images, device)

    def gesture(self) -> None:
        self._idle.gesture(trio.current_time())
        self._idle_scope.deadline = self._idle.deadline()

    def join(self, viewer: Viewer, *, protects: bool) -> None:
        """Also how a viewer that fell behind gets a new snapshot."""
        if protects:
            self._watchers.add(viewer)
            self._watchers_changed()
        first = not self._audience.waiting
        self._audience.await_snapshot(viewer)
        if first:
            self._fetch_snapshot()

    def leave(self, viewer: Viewer) -> None:
        self._audience.leave(viewer)
        if viewer in self._watchers:
            self._watchers.remove(viewer)
            self._watchers_changed()

    def stop(self, reason: StopReason | None) -> None:
        """With no reason, the worker has begun to stop by itself, and only the deadline is ours."""
        if self.holds_a_place:
            self._stop_reason = reason
            self._kill_at = trio.current_time() + STOP_SECONDS + KILL_MARGIN_SECONDS
            self._stop_asked.set()
            self._on_change()

    async def live(self, worker: WorkerProcess) -> None:
        try:
            await worker.start()
        except Refusal as refusal:
            self.refusal = refusal
            worker.kill()
        if self._summary.run.stopping:
            self.stop(None)
        async with trio.open_nursery() as clocks:
            clocks.start_soon(self._collect_when_idle)
            clocks.start_soon(self._check_heartbeat)
            clocks.start_soon(self._enforce_stop, worker)
            await self._stay_attached(worker)
            clocks.cancel_scope.cancel()
        await self._conclude(worker)
        await self.files.sync()

    async def _stay_attached(self, worker: WorkerProcess) -> None:
        shortest, longest = _REATTACH_SECONDS
        pause = shortest
        while worker.is_alive():
            began = trio.current_time()
            with contextlib.suppress(OSError):
                await self._link.serve(worker.attach())
            # A dying worker closes its pipes a moment before its lock.
            pause = shortest if trio.current_time() - began > longest else min(2 * pause, longest)
            with trio.move_on_after(pause):
                while worker.is_alive():
                    await trio.sleep(shortest)
            if worker.is_alive() and not self._leaving:
                self._link.abandon_calls(Refusal("no_answer", self.id))

    async def _collect_when_idle(self) -> None:
        await self.settled.wait()
        self._idle_scope = trio.CancelScope()
        self.gesture()
        with self._idle_scope:
            await trio.sleep_forever()
        self.stop("idle")

    async def _check_heartbeat(self) -> None:
        with trio.move_on_after(_OPENING_SECONDS):
            if not self.has_opened:
                await self.settled.wait()
        if not self.has_opened:
            self.stop("stopped")
        while self._trouble != "other_version":
            self._heard = False
            if not self._trouble:
                self._link.post(Heartbeat())
            await trio.sleep(HEARTBEAT_SECONDS)
            if not self._heard and not self._trouble:
                self._log.warning("worker does not answer")
                self._set_trouble("worker_hung")
                # In case it is the pipes that are stuck. A worker that wakes greets us on the new ones.
                self._link.drop_pipes()

    async def _enforce_stop(self, worker: WorkerProcess) -> None:
        await self._stop_asked.wait()
        worker.told_pid = self._summary.run.worker_pid
        worker.ask_to_stop()
        await trio.sleep_until(self._kill_at)
        self._stop_reason = self._stop_reason or "stopped"
        while True:
            # Again and again: a worker adopted in the middle of its fork has no pid yet.
            worker.told_pid = self._summary.run.worker_pid
            worker.kill()
            await trio.sleep(KILL_MARGIN_SECONDS)

    def _greeted(self, greeting: Greeting) -> None:
        if greeting.version == PIPE_VERSION:
            if self._trouble:
                self._log.info("worker answers again")
            # Patches were lost with the last pipes, if there were any.
            self._set_trouble(None)
        else:
            self._summary = replace(self._summary, run=replace(self._summary.run, worker_pid=greeting.pid))
            self._link.abandon_calls(Refusal("other_version", self.id))
            self._set_trouble("other_version")
            self.settled.set()

    def _received(self, message: FromWorker) -> None:
        self._heard = True
        match message:
            case Changed():
                self._audience.patches(message.patches)
            case Taken():
                self._audience.snapshot(message.seq, message.state)
            case Summary():
                self._observe(message)
            case Leaving():
                self._leaving = message

    def _observe(self, summary: Summary) -> None:
        before, self._summary = self._summary, summary
        self._idle.observe(summary, trio.current_time())
        self._idle_scope.deadline = self._idle.deadline()
        self.settled.set()
        if summary.run.stopping:
            self.stop(None)
        if summary.run != before.run:
            self._on_change()

    def _watchers_changed(self) -> None:
        self._idle.watched(bool(self._watchers), trio.current_time())
        self._idle_scope.deadline = self._idle.deadline()

    def _set_trouble(self, trouble: Literal["worker_hung", "other_version"] | None) -> None:
        self._trouble = trouble
        self._audience.all_await_snapshot()
        self._fetch_snapshot()
        self._on_change()

    @property
    def _is_mute(self) -> bool:
        return self.over.is_set() or self._trouble is not None

    def _fetch_snapshot(self) -> None:
        if self._audience.waiting and not self._is_mute:
            self._link.post(TakeSnapshot())
        elif self._audience.waiting and not self._standing_in:
            self._standing_in = True
            self._nursery.start_soon(self._stand_in)

    async def _stand_in(self) -> None:
        session = self.run.stored_session
        cut = None if self.run.session else self.run.forked_before
        window = self.files.final_window() or await stored_window(session, cut, self._history)
        self._standing_in = False
        if self._is_mute:
            now = trio.current_time()
            background = tuple(
                replace(command, silent_for=self._idle.silent_for(command.id, now))
                for command in self._summary.background
            )
            summary = replace(self.summary, background=background)
            self._audience.snapshot(0, stand_in_state(summary, window))

    async def _conclude(self, worker: WorkerProcess) -> None:
        self._worker_gone = True
        self._link.abandon_calls(Refusal("run_ended", self.id))
        written = self.files.record() or self._record
        # The record may have been unwritable, and the pipes unread.
        summary = max(written.summary, self._summary, key=lambda each: (each.seq, bool(each.run.worker_pid)))
        leaving = self._leaving or written.leaving or Leaving()
        ending = decide_ending(leaving.ending, self._stop_reason, self.files.log_tail())
        kill_all = not ending.is_clean and not leaving.refusal
        await worker.clean_up(Path(written.registry), summary.run.cli_pid, kill_all=kill_all)
        self.files.remove_live_files()
        if summary.run.worker_pid is None:
            cause = ending.output.rpartition("\n")[2] or "it was stopped"
            told = Refusal.of(leaving.refusal) if leaving.refusal else Refusal("worker_not_started", cause)
            self.refusal = self.refusal or told
            self.files.discard()
        else:
            self._summary = await final_summary(replace(written, summary=summary), ending, self._history)
            self._idle.observe(self._summary, trio.current_time())
            self.files.save(replace(written, summary=self._summary))
            self._log.info("run ended", reason=ending.reason, step=ending.step, cause=ending.cause or None)
        self.settled.set()
        self.over.set()
        self._set_trouble(None)
