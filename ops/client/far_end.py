"""The far end of a link: it joins each channel that the hub opens to this machine's service, or to a port."""

import contextlib
import functools
from collections.abc import Awaitable, Callable
from urllib.parse import parse_qsl

import msgspec
import trio
from wsproto import ConnectionType, WSConnection, events
from wsproto.utilities import RemoteProtocolError

from etabli.ops.client.connection import connect, reach
from etabli.ops.errors import CommandError
from etabli.protocol.commands import Hello, LocatePort
from etabli.protocol.features import THROUGH_HUB
from etabli.protocol.limits import HANDSHAKE_SECONDS
from etabli.protocol.refusals import Refusal
from etabli.supervisor.machines.conventions import CLIENT, MARK, PORT
from etabli.supervisor.machines.multiplexer import Channel, Multiplexer
from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.home import Home

# Opens the stream that a channel's path asks for.
Open = Callable[[str], Awaitable[trio.abc.Stream]]

_FAILURES = (
    OSError,
    trio.BrokenResourceError,
    trio.TooSlowError,
    RemoteProtocolError,
    CommandError,
    SetupError,
    Refusal,
)


async def serve_link(stream: trio.abc.Stream, open_path: Open) -> None:
    """Returns once the hub has gone."""
    try:
        async with trio.open_nursery() as nursery:
            link = Multiplexer("the hub", lambda channel: nursery.start_soon(_join, channel, open_path))
            await link.serve(stream)
    except* Refusal:
        pass


async def serve_hub(stream: trio.abc.Stream, home: Home) -> None:
    await stream.send_all(MARK)
    await serve_link(stream, functools.partial(_open, home))


async def _join(channel: Channel, open_path: Open) -> None:
    try:
        with contextlib.closing(channel):
            with trio.fail_after(HANDSHAKE_SECONDS):
                stream = await open_path(channel.path)
            channel.accept()
            async with stream, trio.open_nursery() as nursery:
                nursery.start_soon(_pass_to_server, channel, stream, nursery.cancel_scope)
                async for data in stream:
                    await channel.send_all(data)
                nursery.cancel_scope.cancel()
    except* _FAILURES:
        pass


async def _pass_to_server(channel: Channel, stream: trio.abc.Stream, scope: trio.CancelScope) -> None:
    async for data in channel:
        # Leave the channel open: a server that has stopped reading may still be sending its answer.
        with contextlib.suppress(trio.BrokenResourceError):
            await stream.send_all(data)
    scope.cancel()


async def _open(home: Home, path: str) -> trio.abc.Stream:
    kind, _, query = path.partition("?")
    asked = dict(parse_qsl(query))
    if kind == CLIENT:
        features = (*asked.get("features", "").split(), THROUGH_HUB)
        return await _sign_in(home, Hello(home.secret(), device=asked.get("device", ""), features=features))
    if kind == PORT:
        port = int(asked["port"])
        async with connect(home) as client:
            location = await client.call(LocatePort(asked["run"], port))
        return await trio.open_tcp_stream(location.host, port)
    raise ConnectionRefusedError


async def _sign_in(home: Home, hello: Hello) -> trio.abc.Stream:
    """Gives a websocket's stream, just after its hello. The secret never leaves this machine."""
    address, stream = await reach(home)
    with contextlib.ExitStack() as on_failure:
        on_failure.callback(stream.socket.close)
        socket = WSConnection(ConnectionType.CLIENT)
        await stream.send_all(socket.send(events.Request(address.authority, "/ws")))
        while (answer := next(socket.events(), None)) is None:
            if not (data := await stream.receive_some()):
                raise ConnectionResetError
            socket.receive_data(data)
        if not isinstance(answer, events.AcceptConnection):
            raise ConnectionRefusedError
        await stream.send_all(socket.send(events.TextMessage(msgspec.json.encode(hello).decode())))
        on_failure.pop_all()
    return stream
