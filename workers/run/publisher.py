"""Tells whichever supervisor is attached what a run does, and brings the run its commands."""

import contextlib
import os
import traceback
from collections.abc import Awaitable, Iterator

import msgspec
import structlog
import trio
from msgspec.structs import replace

from etabli.protocol.commands import Answer, LastingCommand
from etabli.protocol.handlers import Result, decode_command
from etabli.protocol.patches import Patch
from etabli.protocol.private.idle import IdleClock
from etabli.protocol.private.pipe import (
    PIPE_VERSION,
    SYNC,
    Call,
    Changed,
    Greeting,
    Heartbeat,
    Returned,
    SettingsChanged,
    SnapshotTaken,
    Summary,
    TakeSnapshot,
    ToWorker,
)
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Background
from etabli.workers.run.hosted_run import HostedRun
from etabli.workers.run.pipes import Pipes
from etabli.workers.run.record import RecordFile
from etabli.workers.state.events import SettingsTold
from etabli.workers.state.standing import brief_of
from etabli.workers.state.window import snapshot

log = structlog.get_logger()

_LAST_ANSWER_SECONDS = 1
_SUMMARY_KEYS = frozenset(("run", "queue", "background", "draft", "last_turn"))


@contextlib.contextmanager
def _refusing(pipes: Pipes, id: int) -> Iterator[None]:
    """Turns any error, such as a reply of the agent in a new shape, into a refusal. The run goes on."""
    try:
        yield
    except Refusal as refusal:
        pipes.post(Returned(id, problem=refusal.problem))
    except Exception as error:
        log.warning("command failed", error=traceback.format_exc())
        pipes.post(Returned(id, problem=Refusal("internal", repr(error)).problem))


class Publisher:
    def __init__(
        self,
        run: HostedRun,
        record: RecordFile,
        idle_timeout: float,
        nursery: trio.Nursery,
    ) -> None:
        self._run = run
        self._state = run.live.state
        self._record = record
        self._nursery = nursery
        self._pipes: Pipes | None = None
        self._answering: set[trio.Event] = set()
        # The number of the state, which goes on rising from one worker to the next.
        self._seq = record.seq + 1
        # These are in the summary but not in the state, so no patch tells that they have changed.
        self._taken = run.live.started, run.live.unstored
        self._idle = IdleClock(idle_timeout, trio.current_time())
        self._abandoned = trio.CancelScope(deadline=self._idle.deadline())
        run.live.publish = self._publish
        record.save(self._summary())

    def post(self, message: msgspec.Struct) -> None:
        if self._pipes:
            self._pipes.post(message)

    def _publish(self, patches: list[Patch]) -> None:
        if patches:
            self._seq += 1
            self.post(Changed(msgspec.json.encode(patches)))
        taken, self._taken = self._taken, (self._run.live.started, self._run.live.unstored)
        if taken != self._taken or any(patch.key in _SUMMARY_KEYS for patch in patches):
            summary = self._summary()
            self.post(summary)
            self._record.save(summary)
            self._idle.observe(summary, trio.current_time())
            self._abandoned.deadline = self._idle.deadline()

    async def collect_if_abandoned(self) -> None:
        """Stops an idle run that has no supervisor. An attached supervisor decides that itself."""
        with self._abandoned:
            await trio.sleep_forever()
        self._run.stop("idle")

    def attached(self, pipes: Pipes) -> None:
        self._set_pipes(pipes)
        pipes.post(Greeting(PIPE_VERSION, os.getpid(), self._state.run.run))
        pipes.post(self._summary())

    def detached(self, pipes: Pipes) -> None:
        if self._pipes is pipes:
            self._set_pipes(None)

    def received(self, pipes: Pipes, message: ToWorker) -> None:
        match message:
            case Heartbeat():
                self._run.live.token_rest = message.rest
                pipes.post(message)
            case TakeSnapshot():
                state = replace(snapshot(self._state), background=self._background())
                pipes.post(SnapshotTaken(self._seq, msgspec.json.encode(state)))
            case SettingsChanged():
                self._run.live.apply(SettingsTold(message.continue_after_limit))
            case Call():
                self._call(pipes, message)

    def _call(self, pipes: Pipes, call: Call) -> None:
        """Commands take effect here, in order. Only the wait for the agent's answer runs apart."""
        if call.command == SYNC:
            self._nursery.start_soon(self._finish_call, pipes, call.id, self._record.sync())
            return
        with _refusing(pipes, call.id):
            try:
                command = decode_command(call.command)
            except msgspec.DecodeError as error:
                raise Refusal("other_version", self._state.run.run) from error
            reply = self._run.obey(command, call)
            if isinstance(command, LastingCommand):
                reply = self._once_synced(reply)
            if isinstance(command, Answer) and isinstance(reply, Awaitable):
                self._nursery.start_soon(self._finish_answer, pipes, call.id, reply)
            elif isinstance(reply, Awaitable):
                self._nursery.start_soon(self._finish_call, pipes, call.id, reply)
            else:
                pipes.post(Returned(call.id, msgspec.json.encode(reply)))

    async def _once_synced(self, result: Result[object]) -> object:
        """Only the reply waits for the disk. The agent already has what was sent."""
        reply = await result if isinstance(result, Awaitable) else result
        await self._record.sync()
        return reply

    async def _finish_call(self, pipes: Pipes, id: int, reply: Awaitable[object]) -> None:
        with _refusing(pipes, id):
            pipes.post(Returned(id, msgspec.json.encode(await reply)))

    async def _finish_answer(self, pipes: Pipes, id: int, reply: Awaitable[object]) -> None:
        self._answering.add(done := trio.Event())
        await self._finish_call(pipes, id, reply)
        self._answering.remove(done)
        done.set()

    async def acknowledge_answers(self) -> None:
        """Lets the replies to answers leave before the worker does: a denial of trust ends the run."""
        with trio.move_on_after(_LAST_ANSWER_SECONDS):
            for done in list(self._answering):
                await done.wait()

    def _set_pipes(self, pipes: Pipes | None) -> None:
        self._pipes = pipes
        self._idle.watched(pipes is not None, trio.current_time())
        self._abandoned.deadline = self._idle.deadline()

    def _summary(self) -> Summary:
        state, live = self._state, self._run.live
        return Summary(
            state.run,
            tuple(state.queue),
            tuple(self._background()),
            started=live.started,
            seq=self._seq,
            last_turn=state.last_turn,
            briefs={each.id: brief_of(each) for each in state.requests},
            unstored=live.unstored,
            draft=state.draft,
            in_turn=bool(state.turn or state.agents),
        )

    def _background(self) -> list[Background]:
        now = self._run.live.clock()
        return [
            replace(command, silent_for=round(max(0, now - command.wrote_at), 1))
            if command.status == "running"
            else command
            for command in self._state.background
        ]
