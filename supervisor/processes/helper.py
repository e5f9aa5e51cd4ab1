"""Calls to a helper: the process that reads transcripts or project files for the supervisor.

Calls run side by side. One that is cancelled, or passes its deadline, is given up in the helper too. If the
helper does not answer even that, it is stuck: it is ended, and the next call starts a new one.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
import trio

from etabli.protocol.commands import Command, Reply
from etabli.protocol.limits import HELPER_CALL_SECONDS, HELPER_CALLS
from etabli.protocol.private.framing import FrameError, FrameReader, frame, message_in
from etabli.protocol.private.pipe import Call, CancelCall, Returned, ToHelper
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.supervisor.processes.environment import Environment
from etabli.supervisor.processes.on_demand import LINGER_SECONDS, OnDemandProcess

_decoder = msgspec.msgpack.Decoder(Returned)

# How long after a call's deadline the helper counts as stuck.
_STUCK_SECONDS = 5
_READ_BYTES = 256 * 1024


@dataclass
class _PendingCall:
    deadline: float
    done: trio.Event = field(default_factory=trio.Event)
    returned: Returned | None = None


class Helper:
    def __init__(
        self, module: str, subject: str, environment: Environment, linger: float = LINGER_SECONDS
    ) -> None:
        self._process = OnDemandProcess(module, environment, linger)
        # What the helper reads, for the refusal that says it did not answer.
        self._subject = subject
        self._ids = itertools.count()
        self._places = trio.Semaphore(HELPER_CALLS)
        # Every call that the helper has not answered, the oldest first, even if its caller has gone.
        self._calls: dict[int, _PendingCall] = {}
        self._unsent = bytearray()
        self._posted = trio.Event()

    async def call(self, command: Command[Reply], folder: str = "", runs: Sequence[Run] = ()) -> Reply:
        reply: Reply = msgspec.json.decode(await self.ask(command, folder, runs), type=command.reply_type())
        return reply

    async def ask(self, command: Command[Any], folder: str = "", runs: Sequence[Run] = ()) -> msgspec.Raw:
        """Gives the reply still encoded, so that it can be relayed as it is."""
        # The place is released only when the helper answers: a call that we give up can still hold a thread.
        await self._places.acquire()
        id, pending = next(self._ids), _PendingCall(trio.current_time() + HELPER_CALL_SECONDS)
        self._calls[id] = pending
        self._post(Call(id, msgspec.json.encode(command), folder=folder, runs=tuple(runs)))
        try:
            with trio.move_on_at(pending.deadline):
                await pending.done.wait()
        finally:
            if id in self._calls and command.cancellable:
                self._post(CancelCall(id))
        if pending.returned is None:
            raise Refusal("reader_failed", self._subject)
        if pending.returned.problem:
            raise Refusal.of(pending.returned.problem)
        return msgspec.Raw(pending.returned.value)

    async def serve(self) -> None:
        """Carries the calls to the helper, for as long as the service runs."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._process.keep)
            while True:
                while not self._calls:
                    await self._wait_for_post()
                await self._carry_calls()

    async def _carry_calls(self) -> None:
        try:
            async with self._process.exchange() as channel, trio.open_nursery() as nursery:
                socket = trio.socket.from_stdlib_socket(channel)
                nursery.start_soon(self._write, socket)
                await self._read(socket)
                nursery.cancel_scope.cancel()
        except* (OSError, FrameError, trio.TooSlowError):
            self._unsent.clear()
            for id in list(self._calls):
                self._settle(id, None)

    async def _read(self, socket: trio.socket.SocketType) -> None:
        frames = FrameReader()
        while oldest := next(iter(self._calls.values()), None):
            with trio.fail_at(oldest.deadline + _STUCK_SECONDS):
                chunk = await socket.recv(_READ_BYTES)
            if not chunk:
                raise ConnectionResetError
            frames.feed(chunk)
            for payload in iter(frames.take, None):
                returned = message_in(payload, _decoder)
                self._settle(returned.id, returned)

    def _settle(self, id: int, returned: Returned | None) -> None:
        pending = self._calls.pop(id)
        pending.returned = returned
        pending.done.set()
        self._places.release()

    async def _write(self, socket: trio.socket.SocketType) -> None:
        while True:
            while self._unsent:
                del self._unsent[: await socket.send(self._unsent)]
            await self._wait_for_post()

    def _post(self, message: ToHelper) -> None:
        self._unsent += frame(message)
        self._posted.set()

    async def _wait_for_post(self) -> None:
        await self._posted.wait()
        self._posted = trio.Event()
