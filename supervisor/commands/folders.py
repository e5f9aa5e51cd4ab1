"""Commands about folders and stored sessions. The supervisor finds the folder, and a helper reads it."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw

from etabli.protocol import commands
from etabli.protocol.handlers import handles
from etabli.protocol.private.abilities import check_command
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.history import Renamed
from etabli.protocol.replies.listings import PickedFolder
from etabli.supervisor.folders.dialog import FolderDialog
from etabli.supervisor.folders.pasted import find_folder
from etabli.supervisor.processes.environment import Environment
from etabli.supervisor.processes.helper import Helper
from etabli.supervisor.runs.consent import for_helper
from etabli.supervisor.runs.table import RunTable

# The project helper stays long, since a new one takes a second to list a large repository again.
_PROJECT_LINGER_SECONDS = 300


class FolderCommands:
    def __init__(self, runs: RunTable, environment: Environment) -> None:
        self.projects = Helper(
            "etabli.workers.helpers.project", "folders", environment, _PROJECT_LINGER_SECONDS
        )
        self.dialog = FolderDialog(environment.variables)
        self._runs = runs
        self._home = environment.home

    @handles(commands.HistoryCommand)
    async def ask_history(self, command: commands.HistoryCommand[Any]) -> Raw:
        return await self._runs.history.ask(command)

    @handles(commands.ProjectCommand)
    async def ask_about_run(self, command: commands.ProjectCommand[Any]) -> Raw:
        run = self._runs.get(command.run).run
        check_command(run, command)
        return await self.projects.ask(command, run.cwd)

    @handles(commands.FolderCommand)
    async def ask_about_folder(self, command: commands.FolderCommand[Any]) -> Raw:
        return await self.projects.ask(command, str(await find_folder(command.folder, self._home)))

    @handles(commands.DescribeFolder)
    async def describe_folder(self, command: commands.DescribeFolder) -> Raw:
        folder = await find_folder(command.folder or "~", self._home)
        return await self._runs.history.ask(for_helper(self._runs.around, command), str(folder))

    @handles(commands.ListWorktreePowers)
    async def list_worktree_powers(self, command: commands.ListWorktreePowers) -> Raw:
        folder = await find_folder(command.folder, self._home)
        return await self.projects.ask(for_helper(self._runs.around, command), str(folder))

    @handles(commands.ListFolders)
    async def list_folders(self, command: commands.ListFolders) -> Raw:
        start = await find_folder(command.folder, self._home) if command.folder else await self._start("")
        return await self.projects.ask(command, str(start))

    @handles(commands.RemoveWorktree)
    async def remove_worktree(self, command: commands.RemoveWorktree) -> Raw:
        path = await find_folder(command.folder, self._home)
        for run in self._runs.using_folders():
            if Path(run.cwd).is_relative_to(path):
                raise Refusal("worktree_kept", f"the run {run.run} is live in it")
        for run in self._runs.all():
            if run.asleep and run.is_listed and run.queued and Path(run.cwd).is_relative_to(path):
                raise Refusal("worktree_kept", f"the run {run.run} has messages waiting in it")
        if self._runs.shells.working_in(path):
            raise Refusal("worktree_kept", "a shell is open in it")
        return await self.projects.ask(command, str(path))

    @handles(commands.Rename)
    async def rename(self, command: commands.Rename) -> Renamed | Raw:
        if writer := await self._runs.writer_of(command.session):
            return await writer.call(msgspec.json.encode(command)).value()
        renamed = await self._runs.around.renamer.call(command)
        for run in self._runs.sleepers_on(command.session):
            await run.edit(title=renamed.title)
        return renamed

    @handles(commands.PickFolder)
    async def pick_folder(self, command: commands.PickFolder) -> PickedFolder:
        return PickedFolder(await self.dialog.pick(await self._start(command.folder)))

    @handles(commands.CancelPick)
    def cancel_pick(self, _: commands.CancelPick) -> None:
        self.dialog.close()

    async def _start(self, chosen: str) -> Path:
        """Where browsing begins: at the chosen folder, or else beside the latest project."""
        try:
            return await find_folder(chosen, self._home)
        except Refusal:
            recent = await self._runs.history.call(commands.RecentProjects())
            return Path(recent[0]).parent if recent else self._home
