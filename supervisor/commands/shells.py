"""Commands about the person's shells, and the relay of those that a shell's host answers."""

from collections.abc import Awaitable
from typing import Any

import msgspec
import trio

from etabli.protocol import commands
from etabli.protocol.events import Shells
from etabli.protocol.handlers import handles
from etabli.protocol.private.run_folder import port_variable
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.shells import Shell
from etabli.supervisor.commands.client import Client
from etabli.supervisor.folders.pasted import find_folder
from etabli.supervisor.processes.helper import Helper
from etabli.supervisor.runs.lasting import LastingRun
from etabli.supervisor.runs.table import RunTable


class ShellCommands:
    def __init__(self, runs: RunTable, projects: Helper) -> None:
        self._projects = projects
        # A double press must start a script once.
        self._starting_script = trio.Lock()
        self._runs = runs
        self._shells = runs.shells

    @handles(commands.ListShells)
    def list_shells(self, command: commands.ListShells) -> list[Shell]:
        return self._shells.of(None if command.run is None else self._runs.get(command.run).run.work)

    @handles(commands.WatchShells)
    def watch_shells(self, _: commands.WatchShells, client: Client) -> None:
        def tell() -> None:
            client.subscriber.reply(msgspec.json.encode(Shells(self._shells.of())))

        client.listen("watch_shells", self._shells.listeners, tell)
        tell()

    @handles(commands.OpenShell)
    async def open_shell(self, command: commands.OpenShell) -> Shell:
        if (command.for_agent or command.command is not None) and not (command.command or "").strip():
            raise Refusal("no_shell", "the command is empty")
        if "\0" in (command.command or ""):
            raise Refusal("no_shell", "the command holds a null character")
        run = await self._with_folder(command.run)
        return await self._shells.open(
            run.run, _variables_of(run), command.command, for_agent=command.for_agent
        )

    @handles(commands.RunScript)
    async def run_script(self, command: commands.RunScript) -> Shell:
        latest = self._runs.latest_of(command.run).run
        found = await self._projects.call(commands.ListProjectCommands(latest.run), latest.cwd)
        script = next(
            (each for each in found.declared if (each.kind, each.name) == ("script", command.script)), None
        )
        if script is None:
            raise Refusal("no_shell", f".etabli.toml has no script named {command.script}")
        if script in found.not_agreed:
            raise Refusal.asking_consent("not_agreed", latest.run, found.not_agreed)
        async with self._starting_script:
            for earlier in self._shells.of(latest.work):
                if earlier.script == script.name and earlier.running:
                    return earlier
                if earlier.script == script.name:
                    await self._shells.close(earlier.shell)
            run = await self._with_folder(command.run)
            return await self._shells.open(run.run, _variables_of(run), script.value, script=script.name)

    @handles(commands.CloseShell)
    async def close_shell(self, command: commands.CloseShell) -> None:
        await self._shells.close(command.shell)

    @handles(commands.ShellCommand)
    def relay(self, command: commands.ShellCommand[Any]) -> Awaitable[Any]:
        return self._shells.call(command)

    async def _with_folder(self, id: str) -> LastingRun:
        """The run, if a shell can open in its folder."""
        run = self._runs.latest_of(id)
        await find_folder(run.run.cwd, self._runs.around.environment.home)
        if run.run.archived:
            raise Refusal("run_archived", run.id)
        if self._runs.around.is_closed:
            raise Refusal("shutting_down")
        return run


def _variables_of(run: LastingRun) -> dict[str, str]:
    """The run's own variables, so that a command behaves in the person's shell as it does for the agent."""
    return (run.actor.record if run.actor else run.record()).launch.variables | port_variable(run.run)
