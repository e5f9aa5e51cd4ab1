"""One server of one run, and the browsers that may see it.

A signed-in client asks for a ticket. A browser trades it, once, for a cookie. That cookie opens this preview
and nothing else, and holds only while its device is paired and this supervisor runs.
"""

import hashlib
import secrets
from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple

import trio

from etabli.protocol.limits import PREVIEW_TICKET_SECONDS, PREVIEW_TICKETS
from etabli.supervisor.access.authenticator import Identity
from etabli.supervisor.access.devices import digest

ENTRANCE = "/.etabli/preview"

# Gives None if nothing of the run listens on the port. Raises a refusal if its machine is out of reach.
Connect = Callable[[], Awaitable[trio.abc.Stream | None]]


class Visitor(NamedTuple):
    identity: Identity
    # The origins of the preview and of the page, as that browser sees them.
    origin: str
    page: str


class Preview:
    def __init__(self, work: str, port: int, connect: Connect) -> None:
        self.id = secrets.token_hex(4)
        self.work = work
        self.port = port
        self.used_at = trio.current_time()
        # Every cookie of this preview starts with this label. Ports are reused, and the label shows whether a
        # browser last saw another preview at this address.
        self.label = hashlib.sha256(f"{work} {port}".encode()).hexdigest()[:8]
        self._connect = connect
        # Both are kept by their digest, so that the time of a look-up tells nothing.
        self._tickets: dict[str, tuple[Visitor, float]] = {}
        self._visitors: dict[str, Visitor] = {}
        self._cookies: dict[tuple[str, str, str], str] = {}

    async def connect(self) -> trio.abc.Stream | None:
        self.used_at = trio.current_time()
        return await self._connect()

    def anew(self) -> "Preview":
        """A preview of the same server, with no valid ticket or cookie."""
        return Preview(self.work, self.port, self._connect)

    def new_ticket(self, visitor: Visitor) -> str:
        self.used_at, ticket = trio.current_time(), secrets.token_urlsafe(32)
        if len(self._tickets) >= PREVIEW_TICKETS:
            del self._tickets[next(iter(self._tickets))]
        self._tickets[digest(ticket)] = visitor, self.used_at + PREVIEW_TICKET_SECONDS
        return ticket

    def awaits(self, ticket: str) -> bool:
        return digest(ticket) in self._tickets

    def redeem(self, ticket: str) -> str | None:
        """Gives the cookie's value."""
        visitor, expiry = self._tickets.pop(digest(ticket), (None, 0))
        if visitor is None or trio.current_time() > expiry:
            return None
        key = visitor.identity.holder, visitor.origin, visitor.page
        cookie = self._cookies.setdefault(key, f"{self.label}.{secrets.token_urlsafe(32)}")
        self._visitors[digest(cookie)] = visitor
        return cookie

    def visitor(self, cookies: Iterable[str]) -> Visitor | None:
        return next(filter(None, (self._visitors.get(digest(each)) for each in cookies)), None)
