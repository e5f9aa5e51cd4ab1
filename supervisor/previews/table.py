"""Every preview, by the port of ours that serves it. A port is listened on only once it is needed."""

import contextlib
import functools
from collections.abc import Callable
from urllib.parse import urlencode

import trio

from etabli.protocol.limits import PREVIEWS
from etabli.protocol.private.run_folder import OWNER_VARIABLE
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.shells import PreviewAddress
from etabli.supervisor.access.authenticator import Identity
from etabli.supervisor.previews.addresses import PreviewAddresses
from etabli.supervisor.previews.preview import ENTRANCE, Connect, Preview, Visitor
from etabli.supervisor.previews.target import Target
from etabli.supervisor.processes.ports import Server, servers_of
from etabli.supervisor.runs.table import RunTable
from etabli.supervisor.setup.errors import SetupError

# Starts the proxy on a port, or on any for zero, and gives that port. The function finds a port's preview.
Listen = Callable[[int, Callable[[int], Preview]], int]


class PreviewTable:
    def __init__(self, runs: RunTable, addresses: PreviewAddresses, listen: Listen, own_port: int) -> None:
        self._runs = runs
        self._addresses = addresses
        self._listen = listen
        self._own_port = own_port
        self._previews: dict[int, Preview] = {}
        # A cached target remembers its server, since listing the servers is too slow for every request.
        self._target = functools.lru_cache(PREVIEWS)(lambda work, port: Target(work, port, self.servers))

    async def servers(self, work: str) -> list[Server]:
        runs = [run for run in self._runs.all() if run.work == work]
        owner = self._runs.around.environment.variables[OWNER_VARIABLE]
        servers = await trio.to_thread.run_sync(servers_of, runs, owner, abandon_on_cancel=True)
        # Never offer the service's own port or a preview's, whichever process listens there and on whichever
        # address.
        return [each for each in servers if each.port != self._own_port and each.port not in self._previews]

    async def open(
        self, work: str, port: int, path: str, page: str | None, identity: Identity
    ) -> PreviewAddress:
        await self.locate(work, port)
        return self.admit(work, port, path, page, identity, self._target(work, port).connect)

    async def locate(self, work: str, port: int) -> Server:
        if server := await self._target(work, port).find():
            return server
        raise Refusal("no_preview", f"nothing of this run listens on port {port}")

    def admit(
        self, work: str, port: int, path: str, page: str | None, identity: Identity, connect: Connect
    ) -> PreviewAddress:
        page = self._addresses.page(page)
        if not path.startswith("/"):
            raise Refusal("no_preview", "a path starts with a slash")
        ours = self._port_for(work, port, connect)
        preview, origin = self._previews[ours], self._addresses.origin(page, ours)
        ticket = preview.new_ticket(Visitor(identity, origin, page))
        url = f"{origin}{ENTRANCE}?{urlencode({'ticket': ticket, 'to': path})}"
        return PreviewAddress(preview.id, origin, url, ticket)

    def close(self, work: str) -> None:
        """Voids the links and cookies of a work's previews, even if one of its servers lives on."""
        for ours, preview in self._previews.items():
            if preview.work == work:
                self._previews[ours] = preview.anew()

    def awaits(self, ticket: str) -> bool:
        return any(preview.awaits(ticket) for preview in self._previews.values())

    def _port_for(self, work: str, port: int, connect: Connect) -> int:
        """A preview keeps its port, and so its storage in the browser, until all the others are taken."""
        for ours, preview in self._previews.items():
            if (preview.work, preview.port) == (work, port):
                return ours
        ours = self._new_port() or min(self._previews, key=lambda each: self._previews[each].used_at)
        self._previews[ours] = Preview(work, port, connect)
        return ours

    def _new_port(self) -> int | None:
        allowed = self._addresses.ports
        if len(self._previews) >= len(allowed):
            return None
        for port in allowed:
            if port not in self._previews and not self._addresses.collides_with_page(port):
                with contextlib.suppress(SetupError):
                    return self._listen(port, self._previews.__getitem__)
        if not self._previews:
            raise Refusal(
                "no_preview", f"no port from {allowed[0]} to {allowed[-1]} is free; set preview_port"
            )
        return None
