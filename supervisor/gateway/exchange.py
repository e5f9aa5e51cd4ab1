"""Reads the requests of one connection with h11, for the page's port and for those of previews."""

from __future__ import annotations

import contextlib
import ssl
from collections.abc import Awaitable, Callable
from http import HTTPStatus

import h11
import structlog
import trio

from etabli.protocol.limits import HANDSHAKE_SECONDS, HTTP_HEAD_BYTES
from etabli.supervisor.gateway import tls

log = structlog.get_logger()

Headers = list[tuple[str, str]]
_Message = h11.Request | h11.Response | h11.InformationalResponse

_RESPONSE_SECONDS = 60


class Exchange:
    def __init__(self, stream: trio.abc.Stream, own_headers: Headers) -> None:
        """`respond` adds each of `own_headers` to a response that has no header of that name."""
        self.stream = stream
        self.parser = h11.Connection(h11.SERVER, max_incomplete_event_size=HTTP_HEAD_BYTES)
        # All the bytes of the present request. A websocket's library has to parse them again.
        self.read = b""
        # Whether the client came over the network in plain text, though the service has a certificate.
        self.is_exposed = False
        self._own_headers = own_headers
        self._wants_body = True

    async def next_request(self) -> h11.Request | None:
        self.read, self._wants_body = self.parser.trailing_data[0], True
        with trio.move_on_after(HANDSHAKE_SECONDS):
            while (event := self.parser.next_event()) is h11.NEED_DATA:
                chunk = await self.stream.receive_some(HTTP_HEAD_BYTES)
                self.read += chunk
                self.parser.receive_data(bytes(chunk))
            if isinstance(event, h11.Request):
                self._wants_body = event.method != b"HEAD"
                return event
        return None

    async def respond(self, status: int, headers: Headers, body: bytes) -> None:
        given = dict(headers)
        own = [(name, value) for name, value in self._own_headers if name not in given]
        headers = [*headers, *own, ("Content-Length", str(len(body)))]
        head = h11.Response(status_code=status, headers=headers, reason=HTTPStatus(status).phrase)
        events = (head, h11.Data(body if self._wants_body else b""), h11.EndOfMessage())
        with trio.fail_after(_RESPONSE_SECONDS):
            await self.stream.send_all(b"".join(self.parser.send(event) or b"" for event in events))

    async def refuse(self, status: int, sentence: str) -> None:
        headers = [("Content-Type", "text/plain; charset=utf-8"), ("Connection", "close")]
        await self.respond(status, headers, f"{sentence}\n".encode())

    def can_go_on(self) -> bool:
        if self.parser.our_state is not h11.DONE:
            return False
        if self.parser.their_state is h11.SEND_BODY:
            self.parser.next_event()  # The end of a request that has no body.
        if self.parser.their_state is not h11.DONE:
            return False
        self.parser.start_next_cycle()
        return True


def values_of(message: _Message, name: bytes) -> list[str]:
    return [value.decode("latin-1") for key, value in message.headers if key == name]


def value_of(message: _Message, name: bytes) -> str:
    return "".join(values_of(message, name))


def is_websocket(request: h11.Request) -> bool:
    return value_of(request, b"upgrade").lower() == "websocket"


def encoded(headers: Headers) -> list[tuple[bytes, bytes]]:
    """h11 takes only ASCII as text, and a header that is passed on can hold any byte."""
    return [(name.encode(), value.encode("latin-1")) for name, value in headers]


async def serve_requests(
    serve: Callable[[Exchange, h11.Request], Awaitable[None]],
    own_headers: Headers,
    certificate: ssl.SSLContext | None,
    stream: trio.abc.Stream,
) -> None:
    """Serves one connection. An error ends that connection, and is not raised."""
    try:
        exchange = Exchange(stream, own_headers)
        if certificate and isinstance(stream, trio.SocketStream):
            exchange.stream = await tls.secured(stream, certificate)
            exchange.is_exposed = exchange.stream is stream and not tls.stays_on_this_machine(stream)
        await _serve_each(serve, exchange)
    except* (trio.BrokenResourceError, trio.ClosedResourceError, trio.TooSlowError, ConnectionError):
        pass
    except* Exception as errors:
        # Only the error's type is logged, since its text can quote what the client sent.
        log.warning("connection dropped", errors=[type(error).__name__ for error in errors.exceptions])


async def _serve_each(serve: Callable[[Exchange, h11.Request], Awaitable[None]], exchange: Exchange) -> None:
    try:
        while request := await exchange.next_request():
            await serve(exchange, request)
            if not exchange.can_go_on():
                return
    except h11.RemoteProtocolError as error:
        with contextlib.suppress(h11.LocalProtocolError):
            await exchange.refuse(error.error_status_hint, "The request is malformed or too large.")
