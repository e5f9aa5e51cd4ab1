"""The server that a preview shows, if it is on this machine."""

from collections.abc import Awaitable, Callable

import trio

from etabli.supervisor.processes.ports import Server


class Target:
    def __init__(self, work: str, port: int, list_servers: Callable[[str], Awaitable[list[Server]]]) -> None:
        self._work = work
        self._port = port
        self._list_servers = list_servers
        self._server: Server | None = None

    async def find(self) -> Server | None:
        """Called before each connection, since any other process can take a port that the run has left."""
        if not (self._server and self._server.is_still_there()):
            servers = await self._list_servers(self._work)
            self._server = next((each for each in servers if each.port == self._port), None)
        return self._server

    async def connect(self) -> trio.abc.Stream | None:
        server = await self.find()
        return await trio.open_tcp_stream(server.host, self._port) if server else None
