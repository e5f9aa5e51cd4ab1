"""Accepts connections, but keeps a reserve of file descriptors for the runs: past it, the answer is 503."""

from __future__ import annotations

import contextlib
import resource
import socket
import ssl
from collections import deque
from collections.abc import Awaitable, Callable

import structlog
import trio

from etabli.protocol.limits import CONNECTIONS
from etabli.supervisor.gateway import tls

log = structlog.get_logger()

# The agent's tools inherit the limit, so it goes no higher than what Linux gives every program: `select`
# fails on a higher descriptor, and some programs close each possible one in turn.
_DESCRIPTORS = 1024
_SHARE_FOR_CONNECTIONS = 0.75
_LINGERING = 8
_LINGER_SECONDS = 2
_RETRY_SECONDS = 0.1
_WARNING_SECONDS = 60

_SENTENCE = b"The service holds all the connections that it can.\n"
_UNAVAILABLE = (
    b"HTTP/1.1 503 Service Unavailable\r\nContent-Type: text/plain; charset=utf-8\r\n"
    b"Connection: close\r\nRetry-After: 1\r\nContent-Length: %d\r\n\r\n%b" % (len(_SENTENCE), _SENTENCE)
)


def raise_descriptor_limit() -> None:
    """A shell on macOS allows only 256 descriptors, too few for many runs and tabs."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _DESCRIPTORS if hard == resource.RLIM_INFINITY else min(_DESCRIPTORS, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _is_in_reserve(descriptor: int) -> bool:
    """A new descriptor is always the lowest that is free, so its number says how many are taken."""
    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return soft != resource.RLIM_INFINITY and descriptor >= soft * _SHARE_FOR_CONNECTIONS


class Acceptor:
    def __init__(
        self, serve: Callable[[trio.abc.Stream], Awaitable[None]], certificate: ssl.SSLContext | None
    ) -> None:
        self._serve = serve
        self._certificate = certificate
        self._held = 0
        self._lingering: deque[trio.CancelScope] = deque()
        self._quiet_until = trio.current_time()

    async def accept_from(self, listening: socket.socket) -> None:
        listener = trio.SocketListener(trio.socket.from_stdlib_socket(listening))
        async with listener, trio.open_nursery() as nursery:
            while True:
                try:
                    stream = await listener.accept()
                except OSError as error:
                    self._warn("connections cannot be accepted", error=error.strerror)
                    await trio.sleep(_RETRY_SECONDS)
                    continue
                if self._held < CONNECTIONS and not _is_in_reserve(stream.socket.fileno()):
                    self._held += 1
                    nursery.start_soon(self._hold, stream)
                else:
                    self._warn("connections are turned away", held=self._held)
                    nursery.start_soon(self._turn_away, stream, self._linger())

    async def _hold(self, stream: trio.SocketStream) -> None:
        try:
            await self._serve(stream)
        finally:
            self._held -= 1
            stream.socket.close()

    def _linger(self) -> trio.CancelScope:
        """A refused connection holds a descriptor until it closes, so the oldest is closed to make room."""
        if len(self._lingering) == _LINGERING:
            self._lingering.popleft().cancel()
        self._lingering.append(trio.move_on_after(_LINGER_SECONDS))
        return self._lingering[-1]

    async def _turn_away(self, stream: trio.SocketStream, patience: trio.CancelScope) -> None:
        gone = (OSError, trio.BrokenResourceError, trio.TooSlowError)
        with stream.socket, patience, contextlib.suppress(*gone):
            client = await tls.secured(stream, self._certificate) if self._certificate else stream
            await client.send_all(_UNAVAILABLE)
            # Closing with the request unread would reset the connection, and could lose the answer.
            while await client.receive_some():
                pass

    def _warn(self, event: str, **fields: object) -> None:
        if trio.current_time() >= self._quiet_until:
            self._quiet_until = trio.current_time() + _WARNING_SECONDS
            log.warning(event, **fields)
