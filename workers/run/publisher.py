"""Tells whichever supervisor is attached what a run does, and brings the run its commands."""

import contextlib
import os
import traceback
from collections.abc import Awaitable, Callable, Iterator

import msgspec
import structlog
import trio
from msgspec.structs import replace

from etabli.protocol.handlers import decode_command
from etabli.protocol.patches import Patch
from etabli.protocol.private.idle import IdleClock
from etabli.protocol.private.pipe import (
    PIPE_VERSION,
    Call,
    Changed,
    Greeting,
    Heartbeat,
    Returned,
    SnapshotTaken,
    Summary,
    TakeSnapshot,
    ToWorker,
)
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Background
from etabli.workers.run.decisions import subject_of
from etabli.workers.run.hosted_run import HostedRun
from etabli.workers.run.pipes import Pipes
from etabli.workers.state.window import snapshot

log = structlog.get_logger()

_SUMMARY_KEYS = frozenset(("run", "queue", "background"))
_BRIEF_CHARS = 200


@contextlib.contextmanager
def _refusing(pipes: Pipes, id: int) -> Iterator[None]:
    """Whatever goes wrong, such as a reply in a new shape, costs that command and not the run."""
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
        save: Callable[[Summary], None],
        idle_timeout: float,
        nursery: trio.Nursery,
    ) -> None:
        self._run = run
        self._state = run.live.state
        self._save = save
        self._nursery = nursery
        self._pipes: Pipes | None = None
        self._seq = 0
        self._started = run.live.started
        self._idle = IdleClock(idle_timeout, trio.current_time())
        self._abandoned = trio.CancelScope(deadline=self._idle.deadline())
        run.live.publish = self._publish
        save(self._summary())

    def post(self, message: msgspec.Struct) -> None:
        if self._pipes:
            self._pipes.post(message)

    def _publish(self, patches: list[Patch]) -> None:
        self._seq += 1
        self.post(Changed(msgspec.json.encode(patches)))
        started, self._started = self._started, self._run.live.started
        if started is not self._started or any(patch.key in _SUMMARY_KEYS for patch in patches):
            summary = self._summary()
            self.post(summary)
            self._save(summary)
            self._idle.observe(summary, trio.current_time())
            self._abandoned.deadline = self._idle.deadline()

    async def collect_if_abandoned(self) -> None:
        """With a supervisor attached, collection is its decision: only it knows who watches."""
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
                pipes.post(message)
            case TakeSnapshot():
                state = replace(snapshot(self._state), background=self._background())
                pipes.post(SnapshotTaken(self._seq, msgspec.json.encode(state)))
            case Call():
                self._call(pipes, message)

    def _call(self, pipes: Pipes, call: Call) -> None:
        """Commands take effect here, in order. Only the wait for the agent's answer runs apart."""
        with _refusing(pipes, call.id):
            try:
                command = decode_command(call.command)
            except msgspec.DecodeError as error:
                raise Refusal("other_version", self._state.run.run) from error
            reply = self._run.obey(command, call)
            if isinstance(reply, Awaitable):
                self._nursery.start_soon(self._finish_call, pipes, call.id, reply)
            else:
                pipes.post(Returned(call.id, msgspec.json.encode(reply)))

    async def _finish_call(self, pipes: Pipes, id: int, reply: Awaitable[object]) -> None:
        with _refusing(pipes, id):
            pipes.post(Returned(id, msgspec.json.encode(await reply)))

    def _set_pipes(self, pipes: Pipes | None) -> None:
        self._pipes = pipes
        self._idle.watched(pipes is not None, trio.current_time())
        self._abandoned.deadline = self._idle.deadline()

    def _summary(self) -> Summary:
        state, started = self._state, self._run.live.started
        briefs = {each.id: f"{each.tool}: {subject_of(each)}"[:_BRIEF_CHARS] for each in state.requests}
        lists = tuple(state.queue), tuple(self._background())
        return Summary(state.run, *lists, started, self._seq, state.last_turn, briefs)

    def _background(self) -> list[Background]:
        now = self._run.live.clock()
        return [
            replace(command, silent_for=round(max(0, now - command.wrote_at), 1))
            if command.status == "running"
            else command
            for command in self._state.background
        ]
