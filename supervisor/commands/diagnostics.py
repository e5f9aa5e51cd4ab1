"""Commands about the service itself, its set-up and its processes."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import msgspec
import trio
from msgspec import Raw

from etabli.protocol import commands
from etabli.protocol.handlers import handles
from etabli.protocol.private.run_folder import OWNER_VARIABLE
from etabli.protocol.replies.diagnostics import Finding, ProcessTree
from etabli.supervisor.commands.client import Client
from etabli.supervisor.processes.environment import Environment
from etabli.supervisor.processes.listing import ProcessListing
from etabli.supervisor.runs.table import RunTable

_Value = TypeVar("_Value")


class DiagnosticCommands:
    def __init__(
        self,
        runs: RunTable,
        environment: Environment,
        diagnose: Callable[[], Awaitable[bytes]],
        reload: Callable[[], Awaitable[None]],
    ) -> None:
        self._runs = runs
        self._owner = environment.variables[OWNER_VARIABLE]
        self._has_api_key = bool(environment.variables.get("ANTHROPIC_API_KEY"))
        self._diagnose = diagnose
        self._reload = reload
        # Diagnosing and listing processes are heavy, and a page can ask again and again.
        self._diagnosing = trio.Lock()
        self._listing = trio.Lock()

    @handles(commands.Ping)
    def ping(self, _: commands.Ping) -> None:
        pass

    @handles(commands.Cancel)
    def cancel(self, command: commands.Cancel, client: Client) -> None:
        for scope, id in client.in_flight.items():
            if id == command.command:
                scope.cancel()

    @handles(commands.Reload)
    async def reload(self, _: commands.Reload) -> None:
        await self._reload()

    @handles(commands.Diagnose)
    async def diagnose(self, _: commands.Diagnose) -> Raw:
        async with self._diagnosing:
            return Raw(await self._diagnose())

    @handles(commands.HasCredentials)
    async def has_credentials(self, _: commands.HasCredentials) -> bool:
        if self._has_api_key:
            return True
        findings = msgspec.json.decode(await self.diagnose(commands.Diagnose()), type=list[Finding])
        return not any(each.subject == "Credentials" and each.remedy for each in findings)

    @handles(commands.ListProcesses)
    async def list_processes(self, _: commands.ListProcesses) -> list[ProcessTree]:
        return await self._with_listing(ProcessListing.trees)

    @handles(commands.EndProcess)
    async def end_process(self, command: commands.EndProcess) -> None:
        await self._with_listing(lambda listing: listing.end(command.pid, command.started_at))

    async def _with_listing(self, use: Callable[[ProcessListing], _Value]) -> _Value:
        async with self._listing:
            runs = self._runs.all()
            return await trio.to_thread.run_sync(
                lambda: use(ProcessListing(self._owner, runs)), abandon_on_cancel=True
            )
