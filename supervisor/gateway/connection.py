"""One websocket: its handshake and secret, then its reader, its writer and its pings."""

import contextlib
from collections.abc import Awaitable, Callable, Iterator
from typing import Any

import msgspec
import structlog
import trio
from trio_websocket import ConnectionClosed, WebSocketConnection, wrap_server_stream

from etabli.protocol import limits
from etabli.protocol.commands import (
    IMAGE_ID_BYTES,
    PROTOCOL_VERSION,
    Cancel,
    Command,
    ReadShell,
    ReadTerminal,
)
from etabli.protocol.events import Error, Reply, Welcome
from etabli.protocol.handlers import Handlers
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.runs import Uploaded
from etabli.protocol.text import well_formed
from etabli.supervisor.access.authenticator import Authenticator, Identity
from etabli.supervisor.allowance import Allowance
from etabli.supervisor.commands.client import Client
from etabli.supervisor.gateway.decoding import command_in, hello_in, id_of
from etabli.supervisor.gateway.stream import SharedStream
from etabli.supervisor.machines.peer import refusal_among

log = structlog.get_logger()

_READ_BYTES = 64 * limits.KIB
_CLOSE_SECONDS = 1
_POLICY_VIOLATION = 1008


async def serve_socket(
    authenticator: Authenticator,
    welcome: Callable[[Identity], Welcome],
    new_client: Callable[[Identity], Client],
    handlers: Handlers,
    stream: SharedStream,
    kind: "Callable[[WebSocketConnection, SharedStream, Client, Handlers], Connection] | None" = None,
) -> None:
    try:
        async with trio.open_nursery() as nursery:
            # trio-websocket would wait for ever on a malformed upgrade.
            with trio.fail_after(limits.HANDSHAKE_SECONDS):
                request = await wrap_server_stream(
                    nursery,
                    stream,
                    max_message_size=limits.SOCKET_MESSAGE_BYTES,
                    receive_buffer_size=_READ_BYTES,
                )
                socket = await request.accept()
                identity = await _admit(await socket.get_message(), authenticator)
            if isinstance(identity, Refusal):
                await _refuse_and_close(socket, stream, identity)
            else:
                with (
                    authenticator.connected(identity) as presence,
                    contextlib.closing(new_client(identity)) as client,
                ):
                    try:
                        await (kind or Connection)(socket, stream, client, handlers).serve(welcome(identity))
                    except* Refusal as refusals:
                        await _refuse_and_close(socket, stream, refusal_among(refusals))
                if presence.cancelled_caught and stream.is_between_frames:
                    await _refuse_and_close(socket, stream, Refusal("revoked"))
            nursery.cancel_scope.cancel()
    except* ConnectionClosed:
        pass


async def _refuse_and_close(socket: WebSocketConnection, stream: SharedStream, refusal: Refusal) -> None:
    with trio.move_on_after(_CLOSE_SECONDS):
        await stream.send_text(_encode_error(None, refusal))
        await socket.aclose(_POLICY_VIOLATION, refusal.problem.code)


def _encode_error(id: int | None, refusal: Refusal) -> bytes:
    # A refusal can quote a path that is not UTF-8.
    return msgspec.json.encode(well_formed(msgspec.to_builtins(Error(id, refusal.problem))))


async def _admit(message: str | bytes, authenticator: Authenticator) -> Identity | Refusal:
    hello = hello_in(message)
    if hello.protocol != PROTOCOL_VERSION:
        return Refusal("bad_version", hello.protocol)
    try:
        return await authenticator.admit(hello)
    except Refusal as refusal:
        return refusal


class Connection:
    def __init__(
        self, socket: WebSocketConnection, stream: SharedStream, client: Client, handlers: Handlers
    ) -> None:
        self._stream = stream
        self._socket = socket
        self._client = client
        self._handlers = handlers
        self._subscriber = client.subscriber
        self._allowance = Allowance(limits.COMMANDS_PER_SECOND, limits.COMMAND_BURST)

    async def serve(self, welcome: Welcome) -> None:
        """Serves until the client falls too far behind. No closing handshake follows, since a cancelled send
        has left the stream unusable."""
        await self._stream.send_text(msgspec.json.encode(welcome))
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._read, nursery)
            nursery.start_soon(self._ping)
            await self._subscriber.write(self._stream.send_text)
            nursery.cancel_scope.cancel()

    async def _ping(self) -> None:
        """Drops a dead connection. A browser answers pings even for a sleeping tab, so that one is kept."""
        while True:
            await trio.sleep(limits.PING_SECONDS)
            with trio.fail_after(limits.PING_SECONDS):
                await self._socket.ping()

    async def _read(self, nursery: trio.Nursery) -> None:
        """Starts each command in order. It never waits for one, since pongs queue behind unread messages."""
        while True:
            message = await self._socket.get_message()
            id = id_of(message)
            with self._refusing(id):
                await self._take(message, id, nursery)

    async def _take(self, message: str | bytes, id: int | None, nursery: trio.Nursery) -> None:
        if not self._allowance.take():
            raise Refusal(
                "limit", f"a connection sends {limits.COMMANDS_PER_SECOND} commands a second at most"
            )
        if isinstance(message, bytes):
            self._reply(id, Uploaded(self._client.images.add(message[IMAGE_ID_BYTES:])))
        else:
            self._begin(command_in(message), id, nursery)

    def _begin(self, command: Command[Any], id: int | None, nursery: trio.Nursery) -> None:
        if isinstance(command, ReadTerminal | ReadShell):
            # Not counted: it waits for output, so only the terminal can make it frequent.
            self._allowance.give_back()
            if self._client.is_through_hub and not command.about:
                command = msgspec.structs.replace(command, about=limits.LINK_TERMINAL_READ_BYTES)
        if len(self._client.in_flight) >= limits.COMMANDS_IN_FLIGHT and not isinstance(command, Cancel):
            raise Refusal("limit", f"a connection awaits {limits.COMMANDS_IN_FLIGHT} replies at most")
        result = self._handlers.call(command, self._client)
        if isinstance(result, Awaitable):
            scope = trio.CancelScope()
            self._client.in_flight[scope] = command.id if command.cancellable else None
            nursery.start_soon(self._finish, id, result, scope)
        else:
            self._reply(id, result)

    async def _finish(self, id: int | None, result: Awaitable[object], scope: trio.CancelScope) -> None:
        with self._refusing(id):
            with scope:
                self._reply(id, await result)
            if scope.cancelled_caught:
                raise Refusal("cancelled")
        del self._client.in_flight[scope]

    def _reply(self, id: int | None, value: object) -> None:
        self._subscriber.reply(msgspec.json.encode(Reply(id or 0, value)))

    @contextlib.contextmanager
    def _refusing(self, id: int | None) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self._subscriber.reply(_encode_error(id, refusal))
        except Exception as error:
            log.exception("command failed")
            self._subscriber.reply(_encode_error(id, Refusal("internal", repr(error))))
