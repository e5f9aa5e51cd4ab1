"""Checks each request, and serves the page or passes the upgrade on."""

from __future__ import annotations

import re
import socket
import ssl
from collections.abc import Awaitable, Callable
from urllib.parse import unquote

import h11
import trio

from etabli.supervisor.gateway.accepting import Acceptor
from etabli.supervisor.gateway.assets import Assets
from etabli.supervisor.gateway.exchange import (
    Exchange,
    Headers,
    is_websocket,
    serve_requests,
    value_of,
    values_of,
)
from etabli.supervisor.gateway.origins import OriginCheck
from etabli.supervisor.gateway.stream import SharedStream

_MACHINE_SOCKET = re.compile("/machines/([^/]{1,512})/ws")


def _safety_headers(frame_sources: str) -> Headers:
    return [
        (
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
            f"connect-src 'self'; manifest-src 'self'; worker-src 'self'; frame-src {frame_sources}; "
            "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
        ),
        ("Cross-Origin-Opener-Policy", "same-origin"),
        ("Cross-Origin-Resource-Policy", "same-origin"),
        ("Referrer-Policy", "no-referrer"),
        ("X-Content-Type-Options", "nosniff"),
        ("X-Frame-Options", "DENY"),
    ]


class Gateway:
    def __init__(
        self,
        origins: OriginCheck,
        assets: Assets,
        serve_socket: Callable[[SharedStream], Awaitable[None]],
        certificate: ssl.SSLContext | None = None,
        frame_sources: str = "'none'",
        forward_socket: Callable[[SharedStream, str], Awaitable[None]] | None = None,
    ) -> None:
        self._headers = _safety_headers(frame_sources)
        self._certificate = certificate
        self._origins = origins
        self._assets = assets
        self._serve_socket = serve_socket
        self._forward_socket = forward_socket

    async def serve_port(self, listening: socket.socket) -> None:
        await Acceptor(self.serve, self._certificate).accept_from(listening)

    async def serve(self, stream: trio.abc.Stream) -> None:
        await serve_requests(self._serve_request, self._headers, self._certificate, stream)

    async def _serve_request(self, exchange: Exchange, request: h11.Request) -> None:
        path = request.target.partition(b"?")[0].decode("ascii")
        prefix = self._origins.prefix
        # A proxy can pass the sub-path on, or strip it.
        if prefix and path.startswith(f"{prefix}/") and not self._assets.find(path):
            path = path.removeprefix(prefix)
        asset, is_tls = self._assets.find(path), isinstance(exchange.stream, trio.SSLStream)
        machine = _MACHINE_SOCKET.fullmatch(path)
        if sentence := self._origins.refusal(
            value_of(request, b"host"), values_of(request, b"origin"), is_tls=is_tls
        ):
            status = 403
        elif exchange.is_exposed:
            status, sentence = 403, "From another machine, this service is reached by https."
        elif request.method not in (b"GET", b"HEAD"):
            status, sentence = 405, "Only GET and HEAD are served."
        elif path == "/ws" and is_websocket(request):
            return await self._serve_socket(SharedStream(exchange.stream, exchange.read))
        elif machine and self._forward_socket and is_websocket(request):
            return await self._forward_socket(
                SharedStream(exchange.stream, exchange.read), unquote(machine[1])
            )
        elif path == "/ws" or machine:
            status, sentence = 426, "This address is a websocket."
        elif path == prefix and asset is None:
            return await exchange.respond(308, [("Location", f"{prefix}/")], b"")
        elif asset is None:
            status, sentence = 404, "There is no such page."
        else:
            headers, body = asset.response(value_of(request, b"accept-encoding"))
            return await exchange.respond(200, headers, body)
        return await exchange.refuse(status, sentence)
