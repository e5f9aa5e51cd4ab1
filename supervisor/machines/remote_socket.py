"""A websocket to another machine's service, on a channel of its link. Nothing that it says is trusted."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import msgspec
import trio
from wsproto import events
from wsproto.connection import Connection, ConnectionState, ConnectionType
from wsproto.utilities import LocalProtocolError

from etabli.protocol.events import Welcome
from etabli.protocol.limits import LINK_MESSAGE_BYTES
from etabli.protocol.refusals import Problem, Refusal

_Value = TypeVar("_Value")

# These codes are never passed on: a page would think that it is signed out of the hub, or out of date.
_ABOUT_SIGNING_IN = ("bad_token", "bad_code", "revoked", "too_many_attempts", "bad_version")


class Head(msgspec.Struct):
    """All that the hub needs to know of most messages."""

    type: str
    id: int | None = None
    run: str | None = None


class _Told(msgspec.Struct):
    code: str
    message: str


class _Error(msgspec.Struct):
    error: msgspec.Raw


class Message(NamedTuple):
    head: Head
    raw: bytes


class RemoteSocket(trio.abc.AsyncResource):
    def __init__(self, name: str, channel: trio.abc.Stream, drop_link: Callable[[Refusal], None]) -> None:
        self.name = name
        self._channel = channel
        self._drop_link = drop_link
        self._frames = Connection(ConnectionType.CLIENT)
        self._events = self._frames.events()
        self._sending = trio.Lock()

    async def send(self, message: str | bytes) -> None:
        """If the channel has closed, the next `receive` says so."""
        if isinstance(message, str):
            await self._send(events.TextMessage(message))
        else:
            await self._send(events.BytesMessage(message))

    async def welcome(self) -> Welcome:
        message = await self.receive()
        if message.head.type != "welcome":
            raise self.blame(Refusal("machine_refused", self.name))
        return self.decode(message.raw, Welcome)

    async def receive(self) -> Message:
        """Raises `machine_unreachable` at the end."""
        raw = bytearray()
        while True:
            match await self._next_event():
                case events.TextMessage(data=text, message_finished=is_whole):
                    raw += text.encode()
                    if len(raw) > LINK_MESSAGE_BYTES:
                        raise self.blame(Refusal("link_garbled", "it sent a message that is too large"))
                    if is_whole:
                        return Message(self.decode(raw, Head), bytes(raw))
                case events.Ping() as ping:
                    await self._send(ping.response())
                # wsproto gives the same event for a frame that it cannot read, but stays open.
                case events.CloseConnection() if self._frames.state is not ConnectionState.OPEN:
                    raise Refusal("machine_unreachable", self.name)
                case _:
                    raise self.blame(unreadable())

    def decode(self, raw: bytes | bytearray, kind: type[_Value]) -> _Value:
        try:
            return msgspec.json.decode(raw, type=kind)
        except (ValueError, RecursionError) as error:
            raise self.blame(unreadable()) from error

    def problem_in(self, error: Message) -> Problem:
        raw = bytes(self.decode(error.raw, _Error).error)
        told = self.decode(raw, _Told)
        if told.code in _ABOUT_SIGNING_IN:
            return Refusal("machine_refused", self.name).problem
        try:
            return msgspec.json.decode(raw, type=Problem)
        except ValueError:
            # A later version has codes that this one does not know.
            return Refusal("machine_said", told.message).problem

    def blame(self, refusal: Refusal) -> Refusal:
        """Drops the whole link for that reason, and gives the refusal for this socket's caller to raise."""
        self._drop_link(refusal)
        return Refusal("machine_unreachable", self.name)

    async def aclose(self) -> None:
        await self._channel.aclose()

    async def _next_event(self) -> events.Event:
        while (event := next(self._events, None)) is None:
            if not (data := await self._channel.receive_some()):
                raise Refusal("machine_unreachable", self.name)
            self._frames.receive_data(bytes(data))
            self._events = self._frames.events()
        return event

    async def _send(self, event: events.Event) -> None:
        try:
            async with self._sending:
                await self._channel.send_all(self._frames.send(event))
        except (trio.BrokenResourceError, LocalProtocolError):
            await trio.lowlevel.checkpoint()


def unreadable() -> Refusal:
    return Refusal("link_garbled", "it sent a message that cannot be read")


def flooded() -> Refusal:
    return Refusal("link_garbled", "it sent a flood of messages")
