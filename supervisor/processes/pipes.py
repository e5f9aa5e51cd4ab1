"""The supervisor's connection to a worker: its calls, its heartbeat, and new pipes whenever they break."""

import contextlib
import itertools
from collections.abc import Callable
from typing import Literal

import msgspec
import structlog
import trio

from etabli.protocol.limits import MIB, UNSENT_PIPE_BYTES
from etabli.protocol.private.framing import FrameError, FrameReader, frame, message_in
from etabli.protocol.private.pipe import (
    PIPE_VERSION,
    Attachment,
    Call,
    FromWorker,
    Greeting,
    Heartbeat,
    Leaving,
    Returned,
    ToWorker,
)
from etabli.protocol.refusals import Refusal
from etabli.supervisor.processes.worker import WorkerProcess

log = structlog.get_logger()
_decoder = msgspec.msgpack.Decoder(FromWorker)
_greeting_decoder = msgspec.msgpack.Decoder(Greeting)

_CALL_SECONDS = 30
_HEARTBEAT_SECONDS = 5
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.005, 1.0


class PendingCall:
    def __init__(self, run: str) -> None:
        self._answer: bytes | Refusal = Refusal("no_answer", run)
        self._settled = trio.Event()

    def settle(self, answer: bytes | Refusal) -> None:
        self._answer = answer
        self._settled.set()

    async def value(self) -> msgspec.Raw:
        with trio.move_on_after(_CALL_SECONDS):
            await self._settled.wait()
        if isinstance(self._answer, Refusal):
            raise self._answer
        return msgspec.Raw(self._answer)


class WorkerPipes:
    def __init__(
        self, run: str, on_message: Callable[[FromWorker | Greeting], None], on_hang: Callable[[], None]
    ) -> None:
        self.trouble: Literal["worker_hung", "other_version"] | None = None
        self.leaving: Leaving | None = None
        self._run = run
        self._on_message = on_message
        self._on_hang = on_hang
        self._has_heard = False
        self._rest = 0.0
        self._mailbox: list[bytes] = []
        self._posted = trio.Event()
        self._serving = trio.CancelScope()
        self._ids = itertools.count()
        self._calls: dict[int, PendingCall] = {}

    def post(self, message: ToWorker) -> None:
        self._mailbox.append(frame(message))
        self._posted.set()

    def call(self, command: bytes, images: tuple[Attachment, ...], device: str) -> PendingCall:
        """Posts at once, so that a client's commands reach the worker in their order."""
        if sum(map(len, self._mailbox)) > UNSENT_PIPE_BYTES:
            raise Refusal("limit", f"{UNSENT_PIPE_BYTES // MIB} MiB are already waiting for this run")
        id = next(self._ids)
        self.post(Call(id, command, images, device=device))
        pending = self._calls[id] = PendingCall(self._run)
        return pending

    def set_rest(self, seconds: float) -> None:
        if seconds != self._rest and not self.trouble:
            self.post(Heartbeat(seconds))
        self._rest = seconds

    def abandon_calls(self, refusal: Refusal) -> None:
        """Fails the pending calls. None is sent again, since the worker may have carried it out."""
        for pending in self._calls.values():
            pending.settle(refusal)
        self._calls.clear()
        self._mailbox.clear()

    async def stay_attached(self, worker: WorkerProcess) -> None:
        """Returns once the worker is dead."""
        pause = _SHORTEST_PAUSE
        while worker.is_alive():
            began = trio.current_time()
            with contextlib.suppress(OSError):
                await self._serve(worker.attach())
            has_lasted = trio.current_time() - began > _LONGEST_PAUSE
            pause = _SHORTEST_PAUSE if has_lasted else min(2 * pause, _LONGEST_PAUSE)
            # A dying worker closes its pipes a moment before its lock.
            with trio.move_on_after(pause):
                while worker.is_alive():
                    await trio.sleep(_SHORTEST_PAUSE)
            if worker.is_alive() and not self.leaving:
                self.abandon_calls(Refusal("no_answer", self._run))

    async def check_heartbeat(self) -> None:
        while self.trouble != "other_version":
            self._has_heard = False
            if not self.trouble:
                self.post(Heartbeat(self._rest))
            await trio.sleep(_HEARTBEAT_SECONDS)
            if not self._has_heard and not self.trouble:
                log.warning("worker does not answer", run=self._run)
                self.trouble = "worker_hung"
                self._on_hang()
                # It may be the pipes that are stuck, so they are replaced. A worker that recovers greets us.
                self._serving.cancel()

    async def _serve(self, stream: trio.abc.Stream) -> None:
        """Returns when the worker closes these pipes, or sends something unreadable on them."""
        try:
            async with stream, trio.open_nursery() as nursery:
                self._serving = nursery.cancel_scope
                await self._read(stream, nursery)
                nursery.cancel_scope.cancel()
        except* FrameError as errors:
            log.warning("bad frame from a worker", run=self._run, error=str(errors.exceptions[0]))

    async def _write(self, stream: trio.abc.SendStream) -> None:
        while True:
            await self._posted.wait()
            data, self._mailbox, self._posted = b"".join(self._mailbox), [], trio.Event()
            try:
                await stream.send_all(data)
            except trio.BrokenResourceError:
                return  # The worker's last messages may still be unread, so the reading goes on.

    async def _read(self, stream: trio.abc.Stream, nursery: trio.Nursery) -> None:
        frames, is_greeted = FrameReader(), False
        async for chunk in stream:
            frames.feed(chunk)
            for payload in iter(frames.take, None):
                if is_greeted:
                    self._receive(message_in(payload, _decoder))
                elif is_greeted := self._greet(message_in(payload, _greeting_decoder)):
                    nursery.start_soon(self._write, stream)
                else:
                    async for _ in stream:  # Discarded, so that the worker never blocks on the pipe.
                        pass
                    return
        if is_greeted:
            frames.end()

    def _greet(self, greeting: Greeting) -> bool:
        """Returns whether the worker speaks our version."""
        if greeting.version != PIPE_VERSION:
            self.trouble = "other_version"
            self.abandon_calls(Refusal("other_version", self._run))
        elif self.trouble:
            self.trouble = None
            log.info("worker answers again", run=self._run)
        self._on_message(greeting)
        return not self.trouble

    def _receive(self, message: FromWorker) -> None:
        self._has_heard = True
        if isinstance(message, Returned) and (pending := self._calls.pop(message.id, None)):
            pending.settle(Refusal.of(message.problem) if message.problem else message.value)
        elif isinstance(message, Leaving):
            self.leaving = message
        self._on_message(message)
