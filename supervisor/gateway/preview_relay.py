"""Carries one request to a previewed server, and its response back. Nothing is held whole."""

import contextlib
from collections.abc import Callable

import h11
import trio

from etabli.protocol.limits import KIB
from etabli.supervisor.gateway.exchange import Exchange, Headers, encoded

_READ_BYTES = 64 * KIB
_HEAD_BYTES = 256 * KIB

Rewrite = Callable[[h11.Response | h11.InformationalResponse], Headers]


class ServerFailed(Exception):
    """It hung up, or does not speak HTTP."""


class _End:
    def __init__(self, stream: trio.abc.Stream, parser: h11.Connection) -> None:
        self.stream = stream
        self.parser = parser

    async def next_event(self) -> object:
        while (event := self.parser.next_event()) is h11.NEED_DATA:
            self.parser.receive_data(bytes(await self.stream.receive_some(_READ_BYTES)))
        return event

    async def send(self, event: h11.Event) -> None:
        if data := self.parser.send(event):
            await self.stream.send_all(data)


async def relay(exchange: Exchange, request: h11.Request, stream: trio.abc.Stream, rewrite: Rewrite) -> None:
    browser = _End(exchange.stream, exchange.parser)
    server = _End(stream, h11.Connection(h11.CLIENT, max_incomplete_event_size=_HEAD_BYTES))
    # Side by side, since a server can answer before it has read all.
    async with trio.open_nursery() as nursery:
        nursery.start_soon(_pass_request, browser, server, request, nursery.cancel_scope)
        await _pass_response(server, browser, rewrite)
        nursery.cancel_scope.cancel()
    if browser.parser.our_state is h11.SWITCHED_PROTOCOL:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(_pass_bytes, browser, server, nursery.cancel_scope)
            nursery.start_soon(_pass_bytes, server, browser, nursery.cancel_scope)


async def _pass_request(browser: _End, server: _End, request: h11.Request, scope: trio.CancelScope) -> None:
    event: object = request
    while isinstance(event, h11.Request | h11.Data):
        # The body is read to its end even if the server has stopped listening.
        with contextlib.suppress(trio.BrokenResourceError):
            await server.send(event)
        event = await browser.next_event()
    with contextlib.suppress(trio.BrokenResourceError):
        await server.send(h11.EndOfMessage())
    # A stream of events can be silent for hours, and only a read tells that the browser has left it.
    if early := await browser.stream.receive_some(_READ_BYTES):
        browser.parser.receive_data(bytes(early))
    else:
        scope.cancel()


async def _pass_response(server: _End, browser: _End, rewrite: Rewrite) -> None:
    while browser.parser.our_state in (h11.SEND_RESPONSE, h11.SEND_BODY):
        try:
            event = await server.next_event()
        except (h11.RemoteProtocolError, trio.BrokenResourceError) as error:
            raise ServerFailed from error
        if isinstance(event, h11.Response | h11.InformationalResponse):
            headers = encoded(rewrite(event))
            await browser.send(
                type(event)(status_code=event.status_code, reason=event.reason, headers=headers)
            )
        elif isinstance(event, h11.Data):
            await browser.send(event)
        elif isinstance(event, h11.EndOfMessage):
            await browser.send(h11.EndOfMessage())
        else:
            raise ServerFailed


async def _pass_bytes(source: _End, target: _End, scope: trio.CancelScope) -> None:
    if early := source.parser.trailing_data[0]:
        await target.stream.send_all(early)
    async for chunk in source.stream:
        await target.stream.send_all(chunk)
    scope.cancel()
