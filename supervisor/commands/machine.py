"""Commands that check or tidy the machine, and renaming."""

from collections.abc import Awaitable, Callable

import msgspec
import trio

from etabli.protocol import commands
from etabli.protocol.private.run_folder import OWNER_VARIABLE
from etabli.supervisor.processes.environment import Environment
from etabli.supervisor.processes.helper import Helper
from etabli.supervisor.processes.listing import ProcessListing
from etabli.supervisor.processes.readers import Reader
from etabli.supervisor.runs.table import RunTable


class Upkeep:
    def __init__(
        self, runs: RunTable, environment: Environment, diagnose: Callable[[], Awaitable[bytes]]
    ) -> None:
        self.renamer = Reader(Helper("etabli.workers.helpers.renaming", environment), "transcripts")
        self._runs = runs
        self._owner = environment.variables[OWNER_VARIABLE]
        self._diagnose = diagnose
        # Both are heavy, and a page can ask again and again.
        self._diagnosing = trio.Lock()
        self._counting = trio.Lock()

    async def obey(self, command: commands.UpkeepCommand) -> bytes:
        match command:
            case commands.Rename():
                if writer := await self._runs.writer_of(command.session):
                    return await writer.call(msgspec.json.encode(command)).value()
                return await self.renamer.ask(command)
            case commands.Diagnose():
                async with self._diagnosing:
                    return await self._diagnose()
            case commands.ListProcesses():
                return await self._with_listing(ProcessListing.trees)
            case commands.EndProcess():
                return await self._with_listing(lambda listing: listing.end(command.pid, command.started_at))

    async def _with_listing(self, use: Callable[[ProcessListing], object]) -> bytes:
        async with self._counting:
            runs = [*self._runs.live(), *self._runs.lately_ended()]
            value = await trio.to_thread.run_sync(
                lambda: use(ProcessListing(self._owner, runs)), abandon_on_cancel=True
            )
        return msgspec.json.encode(value)
