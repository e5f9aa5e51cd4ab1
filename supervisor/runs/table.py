"""Every run, live or lately ended: the cap, opening, adoption, and stopping them all."""

import functools
import gc
import secrets
from collections.abc import Callable
from pathlib import Path

import structlog
import trio
from msgspec.structs import replace

from etabli.protocol.commands import Move, Open, Replay, Rewind
from etabli.protocol.drivers import CAPABILITIES
from etabli.protocol.limits import ENDED_RUNS_KEPT
from etabli.protocol.private.agreements import remember_agreement
from etabli.protocol.private.pipe import Summary
from etabli.protocol.private.run_folder import Record, Rehearsal, RunFolder
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Run, StopReason
from etabli.supervisor.folders.pasted import find_folder
from etabli.supervisor.processes.environment import Environment
from etabli.supervisor.processes.helper import Helper
from etabli.supervisor.processes.on_demand import OnDemandProcess
from etabli.supervisor.processes.worker import WorkerProcess
from etabli.supervisor.runs.actor import RunActor
from etabli.supervisor.runs.consent import check_consent
from etabli.supervisor.runs.ending import is_empty
from etabli.supervisor.runs.files import RunFiles
from etabli.supervisor.runs.records import first_record
from etabli.supervisor.runs.succession import needs_transcript, rehearsed, successor_of
from etabli.supervisor.setup.settings import Settings

log = structlog.get_logger()

# A frozen worker must not keep the service from starting.
_ADOPTION_SECONDS = 1


class RunTable:
    def __init__(
        self, folder: Path, settings: Settings, environment: Environment, nursery: trio.Nursery
    ) -> None:
        self.history = Helper("etabli.workers.helpers.history", "transcripts", environment)
        self.listeners: set[Callable[[], None]] = set()
        self.observe: Callable[[Summary], None] = lambda _: None
        self.cli_path: Callable[[], str | None] = lambda: settings.cli_path
        self._folder = folder
        self._settings = settings
        self._environment = environment
        self._nursery = nursery
        self._fork_parent = OnDemandProcess("etabli.workers.fork_parent", environment)
        self._actors: dict[str, RunActor] = {}
        # For each run in a move or a rewind, an event that is set when that has succeeded or failed.
        self._replacing: dict[RunActor, trio.Event] = {}
        self._closed = False
        nursery.start_soon(self.history.serve)
        nursery.start_soon(self._fork_parent.keep, self._unfinished)

    def live(self) -> list[Run]:
        return sorted(
            (actor.run for actor in self._unfinished() if actor.has_opened), key=lambda run: run.opened_at
        )

    def lately_ended(self) -> list[Run]:
        ended = [(run.ending.at, run) for actor in self._actors.values() if (run := actor.run).ending]
        return [run for _, run in sorted(ended, key=lambda pair: pair[0], reverse=True)]

    def get(self, run: str) -> RunActor:
        actor = self._actors.get(run)
        if actor is None or not actor.has_opened:
            raise Refusal("unknown_run", run)
        return actor

    async def adopt(self) -> None:
        for path in sorted(filter(Path.is_dir, self._folder.iterdir())):
            files = RunFiles(folder := RunFolder(path))
            # A blank record stands in for a damaged one, so that a living worker is still listed and stopped.
            record = files.record() or self._first_record(folder, Open(""), Path("/"), None)
            try:
                self._add(record, files, None if record.summary.run.ending else WorkerProcess(folder))
            except OSError as error:
                log.warning("run not adopted", run=folder.run, error=error.strerror)
        with trio.move_on_after(_ADOPTION_SECONDS):
            for actor in self._unfinished():
                await actor.settled.wait()

    async def open(self, command: Open) -> Run:
        if command.chosen_driver not in CAPABILITIES:
            raise Refusal("bad_message", f"no driver is named {command.driver}")
        if command.resume == "":
            raise Refusal("bad_message", "the session to resume is empty")
        if command.before and not (command.fork and command.resume):
            raise Refusal("bad_message", "`before` needs a session to fork")
        cwd = await find_folder(command.folder, self._environment.home)
        await self._remember_consent(command, cwd)
        if command.trust and command.agreed is None and not command.marks_trusted:
            # Kept with the run, so that a move or a rewind can tell what the folder has gained.
            agreed = await check_consent(self.history, str(cwd), trust=True, agreed=None)
            command = replace(command, agreed=agreed)
        if command.resume and not command.fork and (writer := await self.writer_of(command.resume)):
            writer.note_use()
            return writer.run
        # Nothing is awaited from here to the start, so two opens cannot share the last place, or a session.
        if self._closed:
            raise Refusal("shutting_down")
        if sum(actor.holds_a_place for actor in self._actors.values()) >= self._settings.max_sessions:
            raise Refusal("too_many_runs", self._settings.max_sessions)
        return await self._start(command, cwd)

    async def _remember_consent(self, command: Open | Move | Rewind, cwd: Path) -> None:
        """`trust` with no list of powers is not remembered, since the person has not seen them."""
        if command.trust and command.agreed:
            await trio.to_thread.run_sync(remember_agreement, self._folder.parent, cwd, command.agreed)

    async def replace_run(self, actor: RunActor, command: Move | Rewind) -> Run:
        """Replaces a run. After a rewind the original conversation is kept, since the new run has a fork."""
        if isinstance(command, Move) and "move" not in actor.run.capabilities:
            raise Refusal("bad_message", "this run has no other driver to move to")
        while actor in self._replacing:
            await self._replacing[actor].wait()
        if self._closed or not actor.advance("replace"):
            raise self._not_replaced(actor)
        self._replacing[actor] = trio.Event()
        try:
            # Shielded, since the client can go away between the stop and the opening.
            with trio.CancelScope(shield=True):
                return await self._replace(actor, command)
            raise AssertionError("nothing cancels that scope")
        finally:
            actor.advance("give_up")  # This does nothing if the successor has taken the place.
            self._replacing.pop(actor).set()

    async def _replace(self, actor: RunActor, command: Move | Rewind) -> Run:
        cwd = await find_folder(actor.run.cwd, self._environment.home)
        if isinstance(command, Rewind):
            await self.history.ask(Replay(actor.run.stored_session or "", before=command.prompt))
        await self._remember_consent(command, cwd)
        # The folder can have gained powers since the run opened.
        earlier = actor.record.launch.agreed or ()
        agreed = await check_consent(
            self.history, str(cwd), trust=command.trust, agreed=command.agreed, earlier=earlier
        )
        model = None if actor.run.confirmed else actor.run.model
        folder = self._new_folder()
        record = self._first_record(folder, successor_of(actor.run, command, agreed, model), cwd, actor)
        rehearsal = Rehearsal(actor.run.worker_pid, needs_transcript(actor.summary, command))
        async with rehearsed(record, rehearsal, folder, self._fork_parent):
            must_exist = needs_transcript(actor.summary, command)
            if not actor.advance("rehearsed", "rewound" if isinstance(command, Rewind) else "moved"):
                raise self._not_replaced(actor)
            await actor.over.wait()
            opening = successor_of(actor.run, command, agreed, model)
            if opening.resume and await is_empty(self.history, opening.resume, must_exist=must_exist):
                opening = replace(opening, resume=None, fork=False, before=None)
        if not actor.advance("hand_over"):
            raise self._not_replaced(actor)
        return await self._start(opening, cwd, actor)

    def _not_replaced(self, actor: RunActor) -> Refusal:
        return Refusal("shutting_down") if self._closed else Refusal("run_ended", actor.id)

    async def stop_all(self, reason: StopReason) -> None:
        """All the runs are asked at the same instant, so they share one deadline."""
        for actor in self._actors.values():
            actor.stop(reason)
        await self.close()

    async def close(self) -> None:
        """Refuses new runs, and waits for the moves, rewinds, openings and stops that have begun."""
        self._closed = True
        for replaced in list(self._replacing.values()):
            await replaced.wait()
        for actor in self._unfinished():
            if not actor.has_opened:
                await actor.settled.wait()
            if not actor.is_active:
                await actor.over.wait()
        for actor in list(self._actors.values()):
            await actor.files.sync()

    def _unfinished(self) -> list[RunActor]:
        return [actor for actor in self._actors.values() if not actor.over.is_set()]

    async def writer_of(self, session: str) -> RunActor | None:
        """The live run that has the session. It waits for any that is opening, stopping or being replaced."""
        while True:
            writer = next((each for each in self._in_use() if each.run.session == session), None)
            if writer in self._replacing:
                await self._replacing[writer].wait()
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
        return [*self._replacing, *self._unfinished()]

    async def _start(self, command: Open, cwd: Path, after: RunActor | None = None) -> Run:
        """Takes the place and the session before it first awaits."""
        folder = self._new_folder()
        record = self._first_record(folder, command, cwd, after)
        files = RunFiles(folder)
        with files.creating(record):
            worker = WorkerProcess.prepare(folder, self._fork_parent)
        actor = self._add(record, files, worker)
        await actor.settled.wait()
        if actor.refusal:
            raise actor.refusal
        log.info("run opened", run=actor.id, cwd=actor.run.cwd)
        return actor.run

    def _new_folder(self) -> RunFolder:
        return RunFolder(self._folder / secrets.token_hex(5))

    def _first_record(self, folder: RunFolder, command: Open, cwd: Path, after: RunActor | None) -> Record:
        settings = replace(self._settings, cli_path=self.cli_path())
        return first_record(folder.run, command, cwd, settings, self._environment.registry, after)

    def _add(self, record: Record, files: RunFiles, worker: WorkerProcess | None) -> RunActor:
        timeout = self._settings.idle_timeout
        changed = functools.partial(self._changed, files.folder.run)
        actor = RunActor(record, files, self.history, timeout, self._nursery, changed)
        self._actors[actor.id] = actor
        if worker:
            actor.start(worker)
            self._nursery.start_soon(self._prune_after, actor)
        return actor

    async def _prune_after(self, actor: RunActor) -> None:
        await actor.over.wait()
        await actor.files.sync()
        if actor.refusal:
            del self._actors[actor.id]
        for run in self.lately_ended()[ENDED_RUNS_KEPT:]:
            if self._actors[run.run].holds_a_place:
                continue
            self._actors.pop(run.run).files.discard()
            # An actor has reference cycles, and the next full collection could be hundreds of runs away.
            gc.collect()

    def _changed(self, run: str) -> None:
        self.observe(self._actors[run].summary)
        for listener in self.listeners:
            listener()
