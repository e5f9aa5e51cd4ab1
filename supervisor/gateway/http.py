"""Reads each request with h11, checks it, and serves the page or passes the upgrade on."""

import contextlib
import socket
import ssl
from collections.abc import Awaitable, Callable
from http import HTTPStatus

import h11
import structlog
import trio

from etabli.protocol.limits import HANDSHAKE_SECONDS, HTTP_HEAD_BYTES
from etabli.supervisor.gateway import tls
from etabli.supervisor.gateway.accepting import Acceptor
from etabli.supervisor.gateway.assets import Assets
from etabli.supervisor.gateway.origins import OriginCheck
from etabli.supervisor.gateway.stream import SharedStream

log = structlog.get_logger()

Headers = list[tuple[str, str]]

_RESPONSE_SECONDS = 60
_SAFETY_HEADERS: Headers = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
        "connect-src 'self'; manifest-src 'self'; worker-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("Cross-Origin-Opener-Policy", "same-origin"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
    ("X-Frame-Options", "DENY"),
]


class _Exchange:
    """The requests of one connection."""

    def __init__(self, stream: trio.abc.Stream) -> None:
        self.stream = stream
        self.parser = h11.Connection(h11.SERVER, max_incomplete_event_size=HTTP_HEAD_BYTES)
        self.read = b""
        # Whether the client came over the network in plain text, though the service has a certificate.
        self.is_exposed = False

    async def next_request(self) -> h11.Request | None:
        self.read = self.parser.trailing_data[0]
        with trio.move_on_after(HANDSHAKE_SECONDS):
            while (event := self.parser.next_event()) is h11.NEED_DATA:
                chunk = await self.stream.receive_some(HTTP_HEAD_BYTES)
                self.read += chunk
                self.parser.receive_data(bytes(chunk))
            return event if isinstance(event, h11.Request) else None
        return None

    async def respond(self, status: int, headers: Headers, body: bytes, *, head_only: bool = False) -> None:
        headers = [*headers, *_SAFETY_HEADERS, ("Content-Length", str(len(body)))]
        head = h11.Response(status_code=status, headers=headers, reason=HTTPStatus(status).phrase)
        events = (head, h11.Data(b"" if head_only else body), h11.EndOfMessage())
        with trio.fail_after(_RESPONSE_SECONDS):
            await self.stream.send_all(b"".join(self.parser.send(event) or b"" for event in events))

    async def refuse(self, status: int, sentence: str, *, head_only: bool = False) -> None:
        headers = [("Content-Type", "text/plain; charset=utf-8"), ("Connection", "close")]
        await self.respond(status, headers, f"{sentence}\n".encode(), head_only=head_only)

    def can_go_on(self) -> bool:
        if self.parser.our_state is not h11.DONE or not isinstance(
            self.parser.next_event(), h11.EndOfMessage
        ):
            return False
        self.parser.start_next_cycle()
        return True


def _values(request: h11.Request, name: bytes) -> list[str]:
    return [value.decode("latin-1") for key, value in request.headers if key == name]


def _value(request: h11.Request, name: bytes) -> str:
    return "".join(_values(request, name))


class Gateway:
    def __init__(
        self,
        origins: OriginCheck,
        assets: Assets,
        serve_socket: Callable[[SharedStream], Awaitable[None]],
        certificate: ssl.SSLContext | None = None,
    ) -> None:
        self._certificate = certificate
        self._origins = origins
        self._assets = assets
        self._serve_socket = serve_socket

    async def serve_port(self, listening: socket.socket) -> None:
        await Acceptor(self.serve, self._certificate).accept_from(listening)

    async def serve(self, stream: trio.abc.Stream) -> None:
        """Whatever goes wrong here costs this connection alone."""
        try:
            exchange = _Exchange(stream)
            if self._certificate and isinstance(stream, trio.SocketStream):
                exchange.stream = await tls.secured(stream, self._certificate)
                exchange.is_exposed = exchange.stream is stream and not tls.stays_on_this_machine(stream)
            await self._serve_requests(exchange)
        except* (trio.BrokenResourceError, trio.ClosedResourceError, trio.TooSlowError, ConnectionError):
            pass
        except* Exception as errors:
            # Only the error's type is logged, since its text can quote what the client sent.
            log.warning("connection dropped", errors=[type(error).__name__ for error in errors.exceptions])

    async def _serve_requests(self, exchange: _Exchange) -> None:
        try:
            while request := await exchange.next_request():
                await self._serve_request(exchange, request)
                if not exchange.can_go_on():
                    return
        except h11.RemoteProtocolError as error:
            with contextlib.suppress(h11.LocalProtocolError):
                await exchange.refuse(error.error_status_hint, "The request is malformed or too large.")

    async def _serve_request(self, exchange: _Exchange, request: h11.Request) -> None:
        path = request.target.partition(b"?")[0].decode("ascii")
        head_only = request.method == b"HEAD"
        prefix = self._origins.prefix
        # A proxy can pass the sub-path on, or strip it.
        if prefix and path.startswith(f"{prefix}/") and not self._assets.find(path):
            path = path.removeprefix(prefix)
        asset, is_tls = self._assets.find(path), isinstance(exchange.stream, trio.SSLStream)
        if sentence := self._origins.refusal(
            _value(request, b"host"), _values(request, b"origin"), is_tls=is_tls
        ):
            status = 403
        elif exchange.is_exposed:
            status, sentence = 403, "From another machine, this service is reached by https."
        elif request.method not in (b"GET", b"HEAD"):
            status, sentence = 405, "Only GET and HEAD are served."
        elif path == "/ws" and _value(request, b"upgrade").lower() == "websocket":
            return await self._serve_socket(SharedStream(exchange.stream, exchange.read))
        elif path == "/ws":
            status, sentence = 426, "This address is a websocket."
        elif path == prefix and asset is None:
            return await exchange.respond(308, [("Location", f"{prefix}/")], b"")
        elif asset is None:
            status, sentence = 404, "There is no such page."
        else:
            headers, body = asset.response(_value(request, b"accept-encoding"))
            return await exchange.respond(200, headers, body, head_only=head_only)
        return await exchange.refuse(status, sentence, head_only=head_only)
