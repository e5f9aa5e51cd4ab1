"""The proxy through which a browser sees a run's server. It serves nothing of the service's own."""

from __future__ import annotations

import functools
import ssl
from collections.abc import Callable
from urllib.parse import parse_qs, quote

import h11
import trio

from etabli.protocol.limits import HANDSHAKE_SECONDS
from etabli.protocol.refusals import Refusal
from etabli.supervisor.access.authenticator import Authenticator
from etabli.supervisor.gateway import preview_headers
from etabli.supervisor.gateway.accepting import Acceptor
from etabli.supervisor.gateway.exchange import Exchange, Headers, encoded, serve_requests
from etabli.supervisor.gateway.listener import listen
from etabli.supervisor.gateway.preview_relay import ServerFailed, relay
from etabli.supervisor.previews.preview import ENTRANCE, Preview, Visitor

_OWN_HEADERS: Headers = [
    ("Cache-Control", "no-store"),
    ("Content-Security-Policy", "default-src 'none'"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
]
_COOKIE_SECONDS = 30 * 24 * 3600
_AS_TYPED = "/?#[]@!$&'()*+,;=:%"
_NOT_SIGNED_IN = "This browser is not signed in to this preview. Open it again from Établi."


class PreviewProxy:
    def __init__(
        self,
        host: str,
        certificate: ssl.SSLContext | None,
        authenticator: Authenticator,
        nursery: trio.Nursery,
    ) -> None:
        self._host = host
        self._certificate = certificate
        self._authenticator = authenticator
        self._nursery = nursery

    def listen(self, port: int, preview_on: Callable[[int], Preview]) -> int:
        listening = listen(self._host, port, None)
        port = int(listening.getsockname()[1])

        async def serve_request(exchange: Exchange, request: h11.Request) -> None:
            await self._serve(exchange, request, preview_on(port), f"{preview_headers.COOKIE_PREFIX}{port}")

        serve = functools.partial(serve_requests, serve_request, _OWN_HEADERS, self._certificate)
        self._nursery.start_soon(Acceptor(serve, self._certificate).accept_from, listening)
        return port

    async def _serve(self, exchange: Exchange, request: h11.Request, preview: Preview, cookie: str) -> None:
        path, _, query = request.target.decode("ascii").partition("?")
        held = preview_headers.cookies_named(request, cookie)
        if exchange.is_exposed:
            return await exchange.refuse(403, "From another machine, this service is reached by https.")
        if path == ENTRANCE:
            return await self._let_in(exchange, preview, parse_qs(query), cookie, held)
        if (visitor := self._visitor(preview, held)) is None:
            return await exchange.refuse(401, _NOT_SIGNED_IN)
        if preview_headers.is_from_another_page(request, visitor):
            return await exchange.refuse(403, "A preview answers only its own pages.")
        if not path.startswith("/") or request.method == b"CONNECT":
            return await exchange.refuse(400, "A preview leads to its own server only.")
        # Revoking the device cancels this, websockets included.
        with self._authenticator.connected(visitor.identity):
            return await _pass_on(exchange, request, preview, visitor)

    def _visitor(self, preview: Preview, cookies: list[str]) -> Visitor | None:
        visitor = preview.visitor(cookies)
        return visitor if visitor and visitor.identity.holder in self._authenticator.holders() else None

    async def _let_in(
        self, exchange: Exchange, preview: Preview, query: dict[str, list[str]], cookie: str, held: list[str]
    ) -> None:
        """Trades a ticket for a cookie. A browser with the cookie needs none, as when it restores a tab."""
        value = preview.redeem(query.get("ticket", [""])[0])
        if (visitor := self._visitor(preview, [value] if value else held)) is None:
            return await exchange.refuse(401, _NOT_SIGNED_IN)
        path = quote(query.get("to", [""])[0].removeprefix("/"), safe=_AS_TYPED)
        headers = [("Location", f"{visitor.origin}/{path}")]
        if value:
            secure = "; Secure" if visitor.origin.startswith("https:") else ""
            rules = f"Path=/; Max-Age={_COOKIE_SECONDS}; HttpOnly; SameSite=Lax{secure}"
            headers.append(("Set-Cookie", f"{cookie}={value}; {rules}"))
        if value and any(not each.startswith(preview.label) for each in held):
            # Another server had this address before. Its storage and its service worker must not carry over.
            headers.append(("Clear-Site-Data", '"storage"'))
        return await exchange.respond(303, headers, b"")


async def _connect(exchange: Exchange, preview: Preview) -> trio.abc.Stream | None:
    """Gives None once it has told the browser why not."""
    try:
        with trio.fail_after(HANDSHAKE_SECONDS):
            if stream := await preview.connect():
                return stream
        why = f"Nothing of this run listens on port {preview.port} now."
    except Refusal as refusal:
        why = refusal.problem.message
    await exchange.refuse(502, why)
    return None


async def _pass_on(exchange: Exchange, request: h11.Request, preview: Preview, visitor: Visitor) -> None:
    port = preview.port
    headers = encoded(preview_headers.for_server(request, visitor, port))
    passed = h11.Request(method=request.method, target=request.target, headers=headers)
    try:
        if (stream := await _connect(exchange, preview)) is None:
            return
        async with stream:
            await relay(
                exchange, passed, stream, lambda each: preview_headers.for_browser(each, visitor, port)
            )
    except* (OSError, trio.TooSlowError, ServerFailed):
        # Half way through a response, closing the connection is the only way to tell.
        if exchange.parser.our_state is h11.SEND_RESPONSE:
            await exchange.refuse(502, f"The server on port {port} gave no answer in plain HTTP.")
