"""Commands that look at folders and stored sessions, and touch no run."""

from collections.abc import Callable
from pathlib import Path

import msgspec

from etabli.protocol import commands
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Run
from etabli.supervisor.folders.dialog import FolderDialog
from etabli.supervisor.folders.pasted import find_folder
from etabli.supervisor.processes.environment import Environment
from etabli.supervisor.processes.helper import Helper
from etabli.supervisor.processes.readers import Reader

# Listing a large repository takes a second, which a person should pay once in a sitting.
_PROJECT_LINGER_SECONDS = 300


class Lookups:
    def __init__(self, history: Reader, environment: Environment) -> None:
        self.history = history
        self.projects = Reader(
            Helper("etabli.workers.helpers.project", environment, _PROJECT_LINGER_SECONDS), "folders"
        )
        self.dialog = FolderDialog(environment.variables)
        self._home = environment.home

    async def describe_folder(self, command: commands.DescribeFolder) -> bytes:
        return await self.history.ask(command, str(await find_folder(command.folder or "~", self._home)))

    async def list_folders(self, command: commands.ListFolders) -> bytes:
        start = await find_folder(command.folder, self._home) if command.folder else await self._start("")
        return await self.projects.ask(command, str(start))

    async def list_worktrees(self, command: commands.ListWorktrees) -> bytes:
        return await self.projects.ask(command, str(await find_folder(command.folder, self._home)))

    async def remove_worktree(self, command: commands.RemoveWorktree, live: Callable[[], list[Run]]) -> bytes:
        path = await find_folder(command.folder, self._home)
        for run in live():
            if Path(run.cwd).is_relative_to(path):
                raise Refusal("worktree_kept", f"the run {run.run} is live in it")
        return await self.projects.ask(command, str(path))

    async def pick_folder(self, command: commands.PickFolder) -> bytes:
        return msgspec.json.encode({"folder": await self.dialog.pick(await self._start(command.folder))})

    async def _start(self, chosen: str) -> Path:
        """Where browsing begins: at the chosen folder, or else beside the latest project."""
        try:
            return await find_folder(chosen, self._home)
        except Refusal:
            recent = msgspec.json.decode(await self.history.ask(commands.RecentProjects()), type=list[str])
            return Path(recent[0]).parent if recent else self._home
