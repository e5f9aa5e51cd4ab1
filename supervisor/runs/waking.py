"""Wakes runs: it waits for a place, starts a worker, and records what stood in the way."""

import time
from dataclasses import dataclass, field

import structlog
import trio
from msgspec.structs import replace

from etabli.protocol.commands import Wake
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.supervisor.folders.pasted import find_folder
from etabli.supervisor.processes.worker import WorkerProcess
from etabli.supervisor.runs import edits
from etabli.supervisor.runs.actor import RunActor
from etabli.supervisor.runs.consent import check_consent, remember_consent
from etabli.supervisor.runs.ending import is_empty
from etabli.supervisor.runs.lasting import LastingRun, has_conversation
from etabli.supervisor.runs.port_blocks import port_for
from etabli.supervisor.runs.records import waking_record
from etabli.supervisor.runs.surroundings import Surroundings

log = structlog.get_logger()


@dataclass
class _Attempt:
    asked_at: float
    # Set once the run is awake, is refused, or has to wait for a place.
    decided: trio.Event = field(default_factory=trio.Event)
    over: trio.Event = field(default_factory=trio.Event)
    refusal: Refusal | None = None
    # Cancelling it gives up the attempt, unless a worker has started.
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)


def check_can_wake(run: Run) -> None:
    if run.successor:
        raise Refusal("run_replaced", run.successor)
    if run.archived:
        raise Refusal("run_archived", run.run)
    if run.obstacle and run.obstacle.code == "record_damaged":
        raise Refusal.of(run.obstacle)


class Waker:
    def __init__(self, around: Surroundings) -> None:
        self._around = around
        self._attempts: dict[LastingRun, _Attempt] = {}

    def begin(self, run: LastingRun, wake: Wake | None = None) -> _Attempt:
        """For a run with no worker. Runs get their places in the order of these calls."""
        if run not in self._attempts:
            self._attempts[run] = _Attempt(run.run.waits_since or time.time())
            self._around.nursery.start_soon(self._try, run, wake or Wake(run.id), self._attempts[run])
        return self._attempts[run]

    async def wake(self, run: LastingRun, wake: Wake | None = None) -> None:
        """Returns once the run is awake, or once its record on the disk says that it waits for a place."""
        await run.until_passed()
        if run.actor and run not in self._attempts:
            await run.actor.settled.wait()
            return
        check_can_wake(run.run)
        await self.outcome_of(self.begin(run, wake), run)

    async def outcome_of(self, attempt: _Attempt, run: LastingRun) -> None:
        await attempt.decided.wait()
        if attempt.refusal:
            raise attempt.refusal
        await run.files.sync()

    async def wake_now(self, run: LastingRun) -> RunActor:
        """For a command that needs the agent, and cannot wait for a place."""
        # A worker on its way out can leave the run stopped, and then only `wake` may wake it.
        await run.until_passed()
        was_waiting = run in self._attempts
        if run.actor or run.run.asleep:
            await self.wake(run)
        if run.run.waits_since:
            if not was_waiting:
                await self.give_up(run)
            raise Refusal("too_many_runs", self._around.settings.max_sessions)
        if run.actor is None:
            raise Refusal("run_ended", run.id)
        return run.actor

    async def give_up(self, run: LastingRun, *, is_unasked: bool = False) -> None:
        """Ends a wait for a place, and pauses the queue. A worker that has started is left alone."""
        if attempt := self._attempts.get(run):
            attempt.scope.cancel()
            await attempt.over.wait()
        if not run.actor and (run.run.waits_since or run.run.is_busy):
            news = {"was_cut": True, "unread": True} if is_unasked and run.run.queued else {}
            run.change(edits.not_waiting(run.record(), **news))
            await run.files.sync()

    async def close(self, *, for_good: bool) -> None:
        """Ends every attempt. Unless `for_good`, the records still say that they wait, for a reload."""
        attempts = dict(self._attempts)
        for attempt in attempts.values():
            attempt.scope.cancel()
        for run, attempt in attempts.items():
            await (self.give_up(run, is_unasked=True) if for_good else attempt.over.wait())

    async def _try(self, run: LastingRun, wake: Wake, attempt: _Attempt) -> None:
        try:
            actor = await self._open(run, wake, attempt)
            if actor and actor.refusal and await self._has_nothing_to_lose(run, actor.refusal):
                actor = await self._open(run, replace(wake, anew=True), attempt)
            if actor and actor.refusal:
                raise actor.refusal
            if actor:
                log.info("run woke", run=run.id)
        except Refusal as refusal:
            attempt.refusal = refusal
            # After a wait for a place, the caller has had its reply, so only an unread mark can tell this.
            record = edits.with_run(run.record(), unread=run.run.unread or attempt.decided.is_set())
            run.change(edits.with_obstacle(edits.not_waiting(record), refusal.problem))
            self._around.nursery.start_soon(run.files.sync)
        finally:
            del self._attempts[run]
            attempt.decided.set()
            attempt.over.set()

    async def _open(self, run: LastingRun, wake: Wake, attempt: _Attempt) -> RunActor | None:
        """None if the attempt was given up."""

        def wait() -> None:
            self._around.note_wait_for_place()
            run.change(edits.with_run(run.record(), asleep=True, waits_since=attempt.asked_at))
            attempt.decided.set()

        if attempt.scope.cancel_called or self._around.is_closed:
            return None
        with trio.CancelScope() as attempt.scope:
            async with self._around.places.claim(attempt.asked_at, wait):
                actor = await self._start(run, await self._checked(run, wake))
        if attempt.scope.cancelled_caught:
            return None
        await actor.settled.wait()
        return None if actor.refusal and actor.was_told_to_stop else actor

    async def _checked(self, run: LastingRun, wake: Wake) -> Wake:
        """Completes the command with the real path of the folder, and all the powers that are agreed to."""
        folder = await find_folder(wake.folder or run.run.cwd, self._around.environment.home)
        if wake.trust:
            await remember_consent(self._around.folder.parent, folder, wake)
            earlier = run.record().launch.consent
            agreed = await check_consent(
                self._around, run.run.agent, str(folder), trust=True, agreed=wake.agreed, earlier=earlier
            )
            wake = replace(wake, agreed=agreed)
        return replace(wake, folder=str(folder))

    async def _start(self, run: LastingRun, wake: Wake) -> RunActor:
        around, session = self._around, None if wake.anew else run.run.session
        while True:
            await run.files.sync(or_refuse=True)
            holder = next(
                (each for each in around.places.actors() if session and each.run.session == session), None
            )
            if holder and holder.holds_a_place:
                raise Refusal("session_in_use", holder.id)
            if holder:
                await holder.over.wait()
            elif run.is_in_passage:
                await run.until_passed()
            elif run.files.is_synced:
                break
        # Nothing is awaited from here on, so the record cannot change, nor another run take the session.
        check_can_wake((stored := run.record()).summary.run)
        record = waking_record(
            stored,
            wake,
            around.agents().to_start(run.run.agent),
            around.present_settings(),
            around.environment.registry,
        )
        # A run that an earlier version opened has no ports yet.
        record = edits.with_run(record, port=run.run.port or port_for(run.run, around.every_run()))
        with run.files.handing_over(record):
            worker = WorkerProcess.prepare(run.files.folder, around.fork_parent_of(run.run))
        return run.start(record, worker)

    async def _has_nothing_to_lose(self, run: LastingRun, refusal: Refusal) -> bool:
        """Whether it was refused for a session that holds no conversation, as after a rewind to the start."""
        session, must_exist = run.run.stored_session, has_conversation(run.run)
        if refusal.problem.code != "unknown_session" or session is None:
            return False
        return await is_empty(self._around.history, session, must_exist=must_exist)
