"""The supervisor's end of a worker's pipes. It outlasts each pair of them."""

import itertools
from collections.abc import Callable

import msgspec
import structlog
import trio

from etabli.protocol.limits import MIB, UNSENT_PIPE_BYTES
from etabli.protocol.private.framing import FrameError, FrameReader, frame
from etabli.protocol.private.pipe import (
    PIPE_VERSION,
    Attachment,
    Call,
    FromWorker,
    Greeting,
    Returned,
    ToWorker,
)
from etabli.protocol.refusals import Refusal

log = structlog.get_logger()
_decoder = msgspec.msgpack.Decoder(FromWorker)

_CALL_SECONDS = 30


class PendingCall:
    def __init__(self, run: str) -> None:
        self._outcome: bytes | Refusal = Refusal("no_answer", run)
        self._settled = trio.Event()

    def settle(self, outcome: bytes | Refusal) -> None:
        self._outcome = outcome
        self._settled.set()

    async def value(self) -> msgspec.Raw:
        with trio.move_on_after(_CALL_SECONDS):
            await self._settled.wait()
        if isinstance(self._outcome, Refusal):
            raise self._outcome
        return msgspec.Raw(self._outcome)


class WorkerPipes:
    def __init__(
        self, run: str, on_greeting: Callable[[Greeting], None], on_message: Callable[[FromWorker], None]
    ) -> None:
        self._run = run
        self._on_greeting = on_greeting
        self._on_message = on_message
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

    def abandon_calls(self, refusal: Refusal) -> None:
        """They are never sent again: the worker may have carried them out."""
        for pending in self._calls.values():
            pending.settle(refusal)
        self._calls.clear()
        self._mailbox.clear()

    def drop_pipes(self) -> None:
        self._serving.cancel()

    async def serve(self, stream: trio.abc.Stream) -> None:
        """Until the worker closes these pipes, or says something unreadable on them."""
        try:
            async with stream, trio.open_nursery() as nursery:
                self._serving = nursery.cancel_scope
                await self._read(stream, nursery)
                nursery.cancel_scope.cancel()
        except* (FrameError, msgspec.DecodeError) as errors:
            log.warning("bad frame from a worker", run=self._run, error=str(errors.exceptions[0]))

    async def _write(self, stream: trio.abc.SendStream) -> None:
        while True:
            await self._posted.wait()
            data, self._mailbox, self._posted = b"".join(self._mailbox), [], trio.Event()
            try:
                await stream.send_all(data)
            except trio.BrokenResourceError:
                return  # The reader still has the worker's last words to read.

    async def _read(self, stream: trio.abc.Stream, nursery: trio.Nursery) -> None:
        frames = FrameReader()
        version = None
        async for chunk in stream:
            if version not in (None, PIPE_VERSION):
                continue
            frames.feed(chunk)
            while version in (None, PIPE_VERSION) and (payload := frames.take()) is not None:
                if version is None:
                    greeting = msgspec.msgpack.decode(payload, type=Greeting)
                    version = greeting.version
                    self._on_greeting(greeting)
                    if version == PIPE_VERSION:
                        nursery.start_soon(self._write, stream)
                else:
                    self._receive(_decoder.decode(payload))
        if version == PIPE_VERSION:
            frames.end()

    def _receive(self, message: FromWorker) -> None:
        if isinstance(message, Returned) and (pending := self._calls.pop(message.id, None)):
            pending.settle(Refusal.of(message.problem) if message.problem else message.value)
        self._on_message(message)
