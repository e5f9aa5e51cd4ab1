"""The hub as a client of another machine."""

import contextlib
import itertools
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

import msgspec
import trio
from msgspec.structs import replace

from etabli.protocol.commands import Command, Reply
from etabli.protocol.events import Welcome
from etabli.protocol.limits import COMMANDS_IN_FLIGHT, KIB, LINK_EVENT_BURST, LINK_EVENTS_PER_SECOND
from etabli.protocol.refusals import Problem, Refusal
from etabli.supervisor.allowance import Allowance
from etabli.supervisor.machines.remote_socket import Message, RemoteSocket, flooded, unreadable

# Against the rate limit, a message counts as one event, plus one for each of these in its size.
_EVENT_BYTES = 4 * KIB
_PROBLEM_BYTES = 8 * KIB
_BUSY_SECONDS = 1


class _Answer(msgspec.Struct):
    value: msgspec.Raw = msgspec.Raw(b"null")


class RemoteClient:
    def __init__(self, socket: RemoteSocket, welcome: Welcome) -> None:
        self.welcome = welcome
        # It gets the type and the JSON of each event. If it refuses one, or cannot decode it, the link drops.
        self.on_event: Callable[[str, bytes], Awaitable[None]] | None = None
        self.ended = trio.Event()
        self._socket = socket
        self._ids = itertools.count(1)
        self._awaited: dict[int | None, trio.MemorySendChannel[Message]] = {}
        # One task writes, so that a caller who is cancelled never leaves half a message on the channel.
        self._outbox, self._unsent = trio.open_memory_channel[str](COMMANDS_IN_FLIGHT)

    async def call(self, command: Command[Reply]) -> Reply:
        """Raises the machine's own refusal, or `machine_unreachable` if it may or may not have been done."""
        reply: Reply = self._socket.decode(await self.ask(command), command.reply_type())
        return reply

    async def insist(self, command: Command[Reply]) -> Reply:
        """As `call`, but it retries while the machine answers `limit`. Use it where a refusal would drop the
        link: clients' questions share this connection, and can use up its limits."""
        while True:
            try:
                return await self.call(command)
            except Refusal as refusal:
                if refusal.problem.code != "limit":
                    raise
            await trio.sleep(_BUSY_SECONDS)

    async def ask(self, command: Command[Any]) -> bytes:
        """As `call`, but it gives the reply still encoded."""
        id = next(self._ids)
        self._awaited[id], answers = trio.open_memory_channel[Message](1)
        try:
            await self._post(command, id)
            message = await answers.receive()
        except trio.EndOfChannel:
            raise Refusal("machine_unreachable", self._socket.name) from None
        finally:
            self._awaited.pop(id, None)
        if message.head.type == "error":
            raise Refusal.of(_brief(self._socket.problem_in(message)))
        return bytes(self._socket.decode(message.raw, _Answer).value)

    async def post(self, command: Command[Any]) -> None:
        """Sends a command, and awaits no reply."""
        await self._post(command, next(self._ids))

    async def _post(self, command: Command[Any], id: int) -> None:
        try:
            await self._outbox.send(msgspec.json.encode(replace(command, id=id)).decode())
        except trio.BrokenResourceError:
            raise Refusal("machine_unreachable", self._socket.name) from None

    async def serve(self) -> None:
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._write)
                with contextlib.suppress(Refusal):
                    await self._read()
                nursery.cancel_scope.cancel()
        finally:
            self.ended.set()
            self._unsent.close()
            for waiting in self._awaited.values():
                waiting.close()

    async def _write(self) -> None:
        async for message in self._unsent:
            await self._socket.send(message)

    async def _read(self) -> None:
        allowance = Allowance(LINK_EVENTS_PER_SECOND, LINK_EVENT_BURST)
        while True:
            message = await self._socket.receive()
            if not allowance.take(1 + len(message.raw) / _EVENT_BYTES):
                raise self._socket.blame(flooded())
            if message.head.type not in ("reply", "error"):
                await self._tell(message)
            elif waiting := self._awaited.pop(message.head.id, None):
                waiting.send_nowait(message)

    async def _tell(self, message: Message) -> None:
        try:
            if self.on_event:
                await self.on_event(message.head.type, message.raw)
        except Refusal as refusal:
            raise self._socket.blame(refusal) from refusal
        except (ValueError, RecursionError) as error:
            raise self._socket.blame(unreadable()) from error


def _brief(problem: Problem) -> Problem:
    """Shortens a machine's refusal. It can end up in a row or beside a held message, which every page is
    sent."""
    if len(msgspec.json.encode(problem)) <= _PROBLEM_BYTES:
        return problem
    return Refusal("machine_said", problem.message[:_PROBLEM_BYTES]).problem


@contextlib.asynccontextmanager
async def client_on(socket: RemoteSocket) -> AsyncIterator[RemoteClient]:
    try:
        client = RemoteClient(socket, await socket.welcome())
        async with trio.open_nursery() as nursery:
            nursery.start_soon(client.serve)
            yield client
            nursery.cancel_scope.cancel()
    except BaseExceptionGroup as group:
        # trio wraps every error in a group. `client.serve` raises no refusal, so a single error is the
        # caller's own: unwrap it.
        if len(group.exceptions) == 1:
            raise group.exceptions[0] from None
        raise
    finally:
        await trio.aclose_forcefully(socket)
