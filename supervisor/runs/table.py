"""Every run of the service, awake or not: adoption, opening, and stopping them all."""

import contextlib
import hashlib
import heapq
import os
import secrets
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path

import structlog
import trio
from msgspec.structs import replace

from etabli.protocol.commands import Open, Opening, Replay, Send, SetLimits, Start
from etabli.protocol.drivers import CAPABILITIES, DEFAULT_AGENT
from etabli.protocol.limits import ENDED_RUNS_TOLD
from etabli.protocol.private.pipe import SYNC
from etabli.protocol.private.queueing import TYPED
from etabli.protocol.private.run_folder import Record, journal_file, sandbox_mark
from etabli.protocol.private.run_limits import check_limits, limits_chosen
from etabli.protocol.private.shell_folder import shells_folder
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run, StopReason
from etabli.supervisor.folders.pasted import find_folder
from etabli.supervisor.processes.worker import WorkerProcess
from etabli.supervisor.runs import edits, records
from etabli.supervisor.runs.actor import RunActor
from etabli.supervisor.runs.adoption import find_runs
from etabli.supervisor.runs.agent_choice import with_agent
from etabli.supervisor.runs.consent import check_consent, remember_consent
from etabli.supervisor.runs.lasting import LastingRun
from etabli.supervisor.runs.port_blocks import port_for
from etabli.supervisor.runs.relay import Relay
from etabli.supervisor.runs.surroundings import Surroundings
from etabli.supervisor.runs.waking import Waker
from etabli.supervisor.shells.table import ShellTable

log = structlog.get_logger()

# A frozen worker must not keep the service from starting.
_ADOPTION_SECONDS = 1
_ID_BYTES = 5


class RunTable:
    def __init__(self, around: Surroundings) -> None:
        self.around = around
        self.history = around.history
        self.waker = Waker(around)
        self.relay = Relay(self.waker)
        self.shells = ShellTable(
            shells_folder(around.folder.parent), around.fork_parent, around.nursery, self._send_to_work
        )
        self._runs: dict[str, LastingRun] = {}
        around.every_run = lambda: [each.run for each in self._runs.values()]
        # For each run in a move or a rewind, an event that is set when that has succeeded or failed.
        self.replacing: dict[RunActor, trio.Event] = {}

    def all(self) -> list[Run]:
        return [each.run for each in self._runs.values() if each.has_opened]

    def live(self) -> list[Run]:
        return sorted(
            (each.run for each in self._unfinished() if each.has_opened), key=lambda run: run.opened_at
        )

    def lately_ended(self) -> list[Run]:
        ended = ((run.ending.at, run) for run in self.all() if run.ending and not run.archived)
        return [run for _, run in heapq.nlargest(ENDED_RUNS_TOLD, ended, key=lambda pair: pair[0])]

    def find(self, run: str) -> LastingRun | None:
        found = self._runs.get(run)
        return found if found and found.has_opened else None

    def get(self, run: str) -> LastingRun:
        if found := self.find(run):
            return found
        raise Refusal("unknown_run", run)

    def latest_of(self, run: str) -> LastingRun:
        """The run, or the last of its successors."""
        found = self.get(run)
        while successor := self.find(found.run.successor or ""):
            found = successor
        return found

    def doing(self, work: str) -> LastingRun | None:
        """The listed run of that piece of work."""
        return next((self.get(run.run) for run in self.all() if run.work == work and run.is_listed), None)

    async def once_settled(self, run: str) -> LastingRun:
        """Waits for any move or rewind of the run's work, and gives the run that carries that work on."""
        work = self.get(run).run.work
        while moving := [over for actor, over in self.replacing.items() if actor.run.work == work]:
            await moving[0].wait()
        if self.around.is_closed:
            raise Refusal("shutting_down")
        return self.doing(work) or self.latest_of(run)

    async def _send_to_work(self, work: str, text: str, prompt: uuid.UUID) -> None:
        run = await self.once_settled(work)
        await self.relay.call(run, Send(run.id, text, prompt))

    def sleepers_on(self, session: str) -> list[LastingRun]:
        return [each for each in self._runs.values() if not each.actor and each.run.session == session]

    async def adopt(self, *, is_reload: bool = False) -> None:
        successions, has_survivors = {}, is_reload
        for record, worker in find_runs(self.around):
            run = self._runs[record.summary.run.run] = LastingRun(record.summary.run, self.around)
            if worker:
                has_survivors |= worker.is_alive()
                self.around.nursery.start_soon(self._forget_if_refused, run, run.start(record, worker))
            if record.launch.replaces and not record.launch.rehearsal:
                successions[record.launch.replaces] = run, record.accepted
        with trio.move_on_after(_ADOPTION_SECONDS):
            for actor in self._unfinished():
                await actor.settled.wait()
        for actor in self._unfinished():
            actor.tell_settings(continue_after_limit=self.around.settings.continue_after_limit)
        # A supervisor can die between the opening of a successor and the note of it in the earlier record.
        for id, (successor, taken_over) in successions.items():
            if (earlier := self.find(id)) and not earlier.run.successor and successor.has_opened:
                await self._pass_on(earlier, successor, taken_over)
        waiting = (
            each
            for each in self._runs.values()
            if not each.actor and (each.run.waits_since or each.run.is_busy)
        )
        for run in sorted(waiting, key=lambda each: each.run.waits_since or 0):
            # If no worker has survived, the machine may have restarted, and then no queue starts unasked.
            if has_survivors:
                self.waker.begin(run)
            else:
                await self.waker.give_up(run, is_unasked=True)
        self.shells.adopt(lambda work: self.doing(work) is not None)

    async def open(
        self,
        command: Opening[Run],
        *,
        remembers_consent: bool = True,
        adjust: Callable[[Record], Record] = lambda record: record,
    ) -> LastingRun:
        """A `Start` that finds no free place opens its run asleep, for its message to wake."""
        trusts_commands = command.trust and command.agreed is None
        command, cwd = await self.checked(command, remembers_consent=remembers_consent)
        if command.resume and not command.fork and (writer := await self.writer_of(command.resume)):
            if command.sandbox and not writer.run.sandbox:
                raise Refusal("no_sandbox", "its session is awake without one; stop that run first")
            writer.note_use()
            if limits := limits_chosen(command):
                await self.relay.call(self._runs[writer.id], SetLimits(writer.id, **limits))
            return self._runs[writer.id]
        prompt = command.prompt if isinstance(command, Start) else None
        if retried := self._runs.get(id := new_run_id(prompt)):
            return await self._opened(retried, retried.actor) if retried.actor else retried
        # Nothing is awaited from here to the start, so two opens cannot share the last place, or a session.
        if self.around.is_closed:
            raise Refusal("shutting_down")
        has_place = self.around.places.has_one_free
        if not has_place and not isinstance(command, Start):
            raise Refusal("too_many_runs", self.around.settings.max_sessions)
        record = self.first_record(id, command, cwd)
        launch = replace(record.launch, opens_asleep=not has_place, trusts_commands=trusts_commands)
        record = adjust(replace(record, launch=launch))
        earlier = self._to_supersede(command)
        if source := earlier or self._latest_on(command.resume):
            record = records.with_counts_of(record, source.record())
        run = await self.start(records.resuming(record, earlier.record()) if earlier else record, earlier)
        if run.actor and isinstance(command, Open):
            await _synced(run.actor)
        return run

    async def checked(self, command: Opening[Run], *, remembers_consent: bool) -> tuple[Opening[Run], Path]:
        command = with_agent(command, await self._agent_of(command.resume), self.around.agents())
        if command.sandbox is None and command.resume and self._was_sandboxed(command.resume):
            command = replace(command, sandbox=True)
        records.check_can_sandbox(command.chosen_driver, is_wanted=bool(command.sandbox))
        if command.resume == "":
            raise Refusal("bad_message", "the session to resume is empty")
        if command.before and not (command.fork and command.resume):
            raise Refusal("bad_message", "`before` needs a session to fork")
        if command.base is not None and not (command.worktree or command.new_worktree):
            raise Refusal("bad_message", "`base` needs a worktree to make")
        records.check_variables(command.variables)
        check_limits(CAPABILITIES[command.chosen_driver], **limits_chosen(command))
        home = self.around.environment.home
        cwd = await find_folder(command.folder, home)
        extra = tuple([str(await find_folder(each, home)) for each in command.extra_folders])
        command = replace(command, extra_folders=extra)
        if remembers_consent:
            await remember_consent(self.around.folder.parent, cwd, command)
        if command.trust and command.agreed is None and not command.marks_trusted:
            # Kept with the run, so that a move or a rewind can tell what the folder has gained.
            agreed = await check_consent(self.around, command.agent, str(cwd), trust=True, agreed=None)
            command = replace(command, agreed=agreed)
        return command, cwd

    async def _agent_of(self, session: str | None) -> str | None:
        if source := self._latest_on(session):
            return source.run.agent
        # Looking for a journal first spares every other resume the start of a helper.
        journal = session and journal_file(self.around.folder.parent, session)
        if session and journal and journal.exists():
            return window.agent if (window := await self.history.call(Replay(session))) else None
        return None

    def _was_sandboxed(self, session: str) -> bool:
        if source := self._latest_on(session):
            return source.run.sandbox
        return os.path.lexists(sandbox_mark(self.around.folder.parent, session))

    def _latest_on(self, session: str | None) -> LastingRun | None:
        runs = (each for each in self._runs.values() if session and each.run.session == session)
        return max(runs, key=lambda each: each.run.opened_at, default=None)

    def _to_supersede(self, command: Opening[Run]) -> LastingRun | None:
        """The listed run of the session to resume. One that still holds messages stays on the list."""
        sleepers = self.sleepers_on(command.resume) if command.resume and not command.fork else []
        return next(
            (each for each in sleepers if each.run.is_listed and not (each.run.queued or each.is_in_passage)),
            None,
        )

    async def stop(self, run: LastingRun, reason: StopReason) -> None:
        """Returns once the run has no worker, and waits for no place."""
        await self.waker.give_up(run)
        while run.actor:
            run.actor.stop(reason)
            await run.actor.over.wait()

    def ask_to_stop(self, run: LastingRun, reason: StopReason) -> None:
        """Takes effect at once. It also calls off a move whose first worker is already gone."""
        for actor in self.around.places.actors():
            if actor.id == run.id:
                actor.stop(reason)

    async def stop_all(self, reason: StopReason) -> None:
        """All the runs are asked at the same instant, so they share one deadline."""
        self.around.is_closed = True
        for actor in self.around.places.actors():
            actor.stop(reason)
        await self.waker.close(for_good=True)
        await self.shells.close_all()
        for run in [each for each in self._runs.values() if each.run.waits_since]:
            await self.waker.give_up(run, is_unasked=True)
        await self.close()

    async def close(self) -> None:
        """Refuses new runs, and waits for the moves, rewinds, openings and stops that have begun."""
        self.around.is_closed = True
        await self.waker.close(for_good=False)
        for replaced in list(self.replacing.values()):
            await replaced.wait()
        for actor in self._unfinished():
            if not actor.has_opened:
                await actor.settled.wait()
            if not actor.is_active:
                await actor.over.wait()
        for run in list(self._runs.values()):
            await run.sync()

    def _unfinished(self) -> list[RunActor]:
        return [actor for actor in self.around.places.actors() if not actor.over.is_set()]

    async def writer_of(self, session: str) -> RunActor | None:
        """The live run that has the session. It waits for any that is opening, stopping or being replaced."""
        while True:
            writer = next((each for each in self._in_use() if each.run.session == session), None)
            if writer in self.replacing:
                await self.replacing[writer].wait()
            elif writer and not writer.settled.is_set():
                await writer.settled.wait()
            elif writer and not writer.is_active:
                await writer.over.wait()
            else:
                return writer

    def using_folders(self) -> list[Run]:
        return [actor.run for actor in self._in_use()]

    def _in_use(self) -> list[RunActor]:
        """The runs whose session and folder are taken: those being replaced, and those that are not over."""
        return [*self.replacing, *self._unfinished()]

    async def start(self, record: Record, earlier: LastingRun | None) -> LastingRun:
        """Takes the place, the session and the ports before it first awaits."""
        others = (each.run for each in self._runs.values() if each is not earlier)
        record = edits.with_run(record, port=port_for(record.summary.run, others))
        run = LastingRun(record.summary.run, self.around)
        with run.files.creating(record):
            worker = WorkerProcess.prepare(run.files.folder, self.around.fork_parent_of(run.run))
        self._runs[run.id] = run
        actor = run.start(record, worker)
        self.around.nursery.start_soon(self._forget_if_refused, run, actor)
        # Shielded, or a client that goes away would leave both runs on the list.
        with (
            earlier.being_succeeded() if earlier else contextlib.nullcontext(),
            trio.CancelScope(shield=True),
        ):
            await self._opened(run, actor)
            log.info("run opened", run=run.id, cwd=run.run.cwd)
            if earlier:
                await self._pass_on(earlier, run, record.accepted)
        return run

    async def _opened(self, run: LastingRun, actor: RunActor) -> LastingRun:
        await actor.settled.wait()
        if actor.refusal:
            self._forget(run)
            raise actor.refusal
        return run

    async def _pass_on(self, earlier: LastingRun, successor: LastingRun, taken_over: Iterable[str]) -> None:
        """Once the successor has the queue on the disk, the earlier run lets go of it and leaves the list."""
        if successor.actor:
            await _synced(successor.actor)
        if not earlier.actor:
            record, gone = earlier.record(), set(taken_over)
            left = [each for each in record.summary.queue if each.id.startswith(TYPED) or each.id not in gone]
            earlier.change(edits.with_queue(record, left, successor=successor.id, asleep=False, unread=False))
            await earlier.sync()

    async def _forget_if_refused(self, run: LastingRun, actor: RunActor) -> None:
        await actor.settled.wait()
        self._forget(run)

    def _forget(self, run: LastingRun) -> None:
        if not run.actor and not run.has_opened and self._runs.get(run.id) is run:
            del self._runs[run.id]
            run.files.discard()

    def first_record(self, id: str, command: Opening[Run], cwd: Path) -> Record:
        around = self.around
        agent = around.agents().to_start(command.agent or DEFAULT_AGENT)
        return records.first_record(
            id, command, cwd, agent, around.present_settings(), around.environment.registry
        )


def new_run_id(prompt: uuid.UUID | None = None) -> str:
    """The run that a message starts is named after it, so that a retry finds the same run."""
    return (
        hashlib.sha256(prompt.bytes).digest()[:_ID_BYTES] if prompt else secrets.token_bytes(_ID_BYTES)
    ).hex()


async def _synced(actor: RunActor) -> None:
    """Has the worker sync its record. One of the first release refuses, and so does one that has ended."""
    with contextlib.suppress(Refusal):
        await actor.call(SYNC).value()
