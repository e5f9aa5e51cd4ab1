"""A run, for as long as one worker lives. It feeds events to the table of phases, and performs the effects.

If a worker dies, that is reported and cleaned up after, and nothing is replayed.
No method awaits in the middle of a change to the actor, so there are no locks.
"""

import math
import time
from collections.abc import Callable
from pathlib import Path

import structlog
import trio
from msgspec.structs import replace

from etabli.protocol.limits import STOP_SECONDS
from etabli.protocol.private.idle import IdleClock
from etabli.protocol.private.pipe import (
    Attachment,
    Changed,
    FromWorker,
    Greeting,
    Leaving,
    SettingsChanged,
    SnapshotTaken,
    Summary,
    TakeSnapshot,
)
from etabli.protocol.private.run_folder import Record
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run, StopReason
from etabli.supervisor.processes.helper import Helper
from etabli.supervisor.processes.pipes import PendingCall, WorkerPipes
from etabli.supervisor.processes.worker import WorkerProcess
from etabli.supervisor.runs.ending import decide_ending, final_summary, leaves_asleep
from etabli.supervisor.runs.files import RunFiles
from etabli.supervisor.runs.migration import migrated, with_newer_fields
from etabli.supervisor.runs.phases import ACTIVE, HOLDING_A_PLACE, TABLE, Event, Phase
from etabli.supervisor.runs.stand_in import stand_in_state, stored_state
from etabli.supervisor.runs.viewers import Viewer, Viewers

log = structlog.get_logger()

# The worker kills its agent at STOP_SECONDS. It has this long to report that, before it is killed in turn.
_KILL_MARGIN_SECONDS = 0.2
_OPENING_SECONDS = 60


class RunActor:
    def __init__(
        self,
        record: Record,
        files: RunFiles,
        history: Helper,
        idle_timeout: float,
        nursery: trio.Nursery,
        on_change: Callable[[], None],
        viewers: Viewers,
    ) -> None:
        self.id = record.summary.run.run
        self.phase: Phase = "new"
        self.record = record
        self.files = files
        # Set once the run is known to be open, refused or over.
        self.settled = trio.Event()
        self.over = trio.Event()
        self.refusal: Refusal | None = None
        self.was_told_to_stop = False
        # The record of a run that is waking still has its last ending, until its worker has opened it.
        run = record.summary.run
        self._summary = replace(record.summary, run=run.awake()) if run.ending else record.summary
        self._history = history
        self._nursery = nursery
        self._on_change = on_change
        self._pipes = WorkerPipes(self.id, self._received, self._resend_snapshots)
        self._viewers = viewers
        self._awaits_stand_in = False
        self._idle = IdleClock(idle_timeout, trio.current_time())
        self._idle.observe(self._summary, trio.current_time())
        self._idle_wait = trio.CancelScope()
        self._stop_reason: StopReason | None = None
        self._stop_asked = trio.Event()
        self._kill_at = math.inf
        self._was_found_dead = False
        self._woke_at = 0 if self.has_opened else time.time()
        self._viewers_changed()

    @property
    def run(self) -> Run:
        run = self._summary.run
        if run.ending:
            return run
        return replace(run, trouble=self._pipes.trouble or run.trouble, stopping=self._stop_asked.is_set())

    @property
    def summary(self) -> Summary:
        return replace(self._summary, run=self.run)

    @property
    def has_opened(self) -> bool:
        return self._summary.run.worker_pid is not None or self._summary.run.ending is not None

    @property
    def is_active(self) -> bool:
        return self.phase in ACTIVE

    @property
    def holds_a_place(self) -> bool:
        return self.phase in HOLDING_A_PLACE and not self.record.launch.opens_asleep

    @property
    def is_resting(self) -> bool:
        """Whether putting it to sleep would cut nothing short."""
        run = self.run
        has_work = run.commands or run.timers or (run.queued and not run.queue_paused)
        return self.phase == "live" and run.state == "ready" and not has_work and not run.trouble

    @property
    def rests_since(self) -> float:
        return max(self.run.active_at, self._woke_at)

    def advance(self, event: Event, reason: StopReason | None = None) -> bool:
        """Returns whether the event has a row. If it stops the run, `reason` is what the ending will say."""
        if (self.phase, event) not in TABLE:
            return False
        self.phase, effects = TABLE[self.phase, event]
        for effect in effects:
            match effect:
                case "run_worker":
                    self._nursery.start_soon(self._run_worker)
                case "ask_to_stop":
                    self._stop_reason = reason
                    self._kill_at = trio.current_time() + STOP_SECONDS + _KILL_MARGIN_SECONDS
                    self._stop_asked.set()
                    self._on_change()
                case "kill":
                    self._stop_reason = self._stop_reason or "stopped"
                    self._worker.kill()
                case "clean_up":
                    self._pipes.abandon_calls(Refusal("run_ended", self.id))
                    self._nursery.start_soon(self._clean_up)
                case "report_end":
                    self.settled.set()
                    self.over.set()
                    self._on_change()
        return True

    def start(self, worker: WorkerProcess) -> None:
        self._worker = worker
        worker.reported_pid = self._summary.run.worker_pid
        self._was_found_dead = not worker.is_alive()
        self.advance("adopt" if self.has_opened else "open")

    def stop(self, reason: StopReason) -> None:
        self.was_told_to_stop |= self.advance("stop", reason)

    def call(self, command: bytes, images: tuple[Attachment, ...] = (), device: str = "") -> PendingCall:
        if not self.is_active:
            raise Refusal("run_ended", self.id)
        if self._pipes.trouble:
            raise Refusal(self._pipes.trouble, self.id)
        self.note_use()
        return self._pipes.call(command, images, device)

    def note_use(self) -> None:
        self._idle.note_use(trio.current_time())
        self._idle_wait.deadline = self._idle.deadline()

    def set_idle_timeout(self, seconds: float) -> None:
        self._idle.timeout = seconds
        self._idle_wait.deadline = self._idle.deadline()

    def set_rest(self, seconds: float) -> None:
        self._pipes.set_rest(seconds)

    def tell_settings(self, *, continue_after_limit: bool) -> None:
        if "limit_resets" in self.run.capabilities:
            self._pipes.post(SettingsChanged(continue_after_limit))

    def join(self, viewer: Viewer, *, protects: bool) -> None:
        """Sends a snapshot, then patches. A viewer that `protects` keeps the run from idle collection."""
        is_first = not self._viewers.waiting
        self._viewers.join(viewer, protects=protects)
        self._viewers_changed()
        if is_first:
            self._fetch_snapshot()

    def protect(self, viewer: Viewer, *, protects: bool) -> None:
        self._viewers.protects[viewer] = protects
        self._viewers_changed()

    def leave(self, viewer: Viewer) -> None:
        self._viewers.leave(viewer)
        self._viewers_changed()

    async def _run_worker(self) -> None:
        try:
            await self._worker.start()
        except Refusal as refusal:
            self.refusal = refusal
            self._worker.kill()
        if self._summary.run.stopping:
            self.advance("leaving")
        async with trio.open_nursery() as clocks:
            clocks.start_soon(self._time_opening_then_heartbeat)
            clocks.start_soon(self._time_idleness)
            clocks.start_soon(self._time_stop)
            await self._pipes.stay_attached(self._worker)
            clocks.cancel_scope.cancel()
        self.advance("worker_gone")

    async def _time_opening_then_heartbeat(self) -> None:
        if not self.has_opened:
            with trio.move_on_after(_OPENING_SECONDS):
                await self.settled.wait()
        if self.phase == "opening":
            self.advance("overdue", "stopped")
        await self._pipes.check_heartbeat()

    async def _time_idleness(self) -> None:
        await self.settled.wait()
        with trio.CancelScope() as self._idle_wait:
            self.note_use()
            await trio.sleep_forever()
        self.advance("idle", "idle")

    async def _time_stop(self) -> None:
        """Signals the worker, then kills it if it is late. A stop asked for before the fork waits here."""
        await self._stop_asked.wait()
        self._worker.ask_to_stop()
        await trio.sleep_until(self._kill_at)
        # Repeated, because a worker that was adopted in the middle of its fork has no pid to kill yet.
        while self.advance("overdue"):
            await trio.sleep(_KILL_MARGIN_SECONDS)

    def _received(self, message: FromWorker | Greeting) -> None:
        match message:
            case Changed():
                self._viewers.patches(message.patches)
            case SnapshotTaken():
                self._viewers.snapshot(message.seq, message.state)
            case Summary():
                self._observe(message)
            case Greeting():
                self._worker.reported_pid = message.pid
                if self._pipes.trouble == "other_version":  # It will send no summary that we can read.
                    run = replace(self._summary.run, worker_pid=message.pid)
                    self._observe(replace(self._summary, run=run))
                self._resend_snapshots()  # Patches may have been lost with the previous pipes.

    def _observe(self, summary: Summary) -> None:
        if self.record.version == 1:
            summary = replace(summary, run=with_newer_fields(summary))
        before, self._summary = self._summary, summary
        self._idle.observe(summary, trio.current_time())
        self._idle_wait.deadline = self._idle.deadline()
        self.advance("opened")
        self.settled.set()
        if summary.run.stopping:
            self.advance("leaving")
        if summary.run != before.run:
            self._on_change()

    def _viewers_changed(self) -> None:
        self._idle.watched(any(self._viewers.protects.values()), trio.current_time())
        self._idle_wait.deadline = self._idle.deadline()

    def _resend_snapshots(self) -> None:
        self._viewers.all_await_snapshot()
        self._fetch_snapshot()
        self._on_change()

    def _fetch_snapshot(self) -> None:
        if self._viewers.waiting and not self._pipes.trouble:
            self._pipes.post(TakeSnapshot())
        elif self._viewers.waiting and not self._awaits_stand_in:
            self._awaits_stand_in = True
            self._nursery.start_soon(self._stand_in)

    async def _stand_in(self) -> None:
        """Makes a snapshot from what is stored, in place of a worker that cannot give one."""
        stored = await stored_state(self.run, self._history)
        self._awaits_stand_in = False
        if self._pipes.trouble and not self.over.is_set():
            now, commands = trio.current_time(), self._summary.background
            background = tuple(
                replace(each, silent_for=self._idle.silent_for(each.id, now)) for each in commands
            )
            self._viewers.snapshot(0, stand_in_state(replace(self.summary, background=background), stored))

    async def _clean_up(self) -> None:
        written = self.files.record() or self.record
        # Either summary can be stale: the record's if the disk was full, ours if the pipes were not read.
        summary = max(written.summary, self._summary, key=lambda each: (each.seq, bool(each.run.worker_pid)))
        leaving = self._pipes.leaving or written.leaving or Leaving()
        ending = decide_ending(leaving.ending, self._stop_reason, self.files.log_tail())
        kill_all = not ending.is_clean and not leaving.refusal
        await self._worker.clean_up(Path(written.registry), summary.run.cli_pid, kill_all=kill_all)
        self.files.remove_live_files()
        if summary.run.worker_pid is None:
            cause = ending.output.rpartition("\n")[2] or "it was stopped"
            refusal = Refusal.of(leaving.refusal) if leaving.refusal else Refusal("worker_not_started", cause)
            self.refusal = self.refusal or refusal
        else:
            last = migrated(replace(written, summary=summary))
            asleep = leaves_asleep(ending, self._stop_reason, was_found_dead=self._was_found_dead)
            self._summary = await final_summary(last, ending, self._history, asleep=asleep)
            self.record = replace(last, summary=self._summary)
            self.files.save(self.record)
            cause = ending.cause
            log.info("run ended", run=self.id, reason=ending.reason, step=ending.step, cause=cause or None)
        self.advance("cleaned_up")
