"""Answers the history helper's commands, apart from those of Replay."""

import threading
from pathlib import Path
from typing import Any

from etabli.protocol import commands
from etabli.protocol.handlers import handles
from etabli.protocol.private.pipe import Call
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.diagnostics import Registered
from etabli.protocol.replies.history import SessionReport
from etabli.protocol.replies.listings import FolderFacts
from etabli.workers.drivers.claude.registry import registered, remove_ghost
from etabli.workers.git.repository import count_worktrees, main_checkout
from etabli.workers.helpers.history.report import report
from etabli.workers.helpers.index.history_index import HistoryIndex
from etabli.workers.helpers.index.prices import Prices
from etabli.workers.helpers.project_settings import settings_for
from etabli.workers.helpers.sessions import Sessions


class Queries:
    def __init__(self, index: HistoryIndex, sessions: Sessions) -> None:
        self._sessions = sessions
        self._index = index
        # Questions and the scan share the index's SQLite connections.
        self._using_index = threading.Lock()

    def scan(self) -> bool:
        """Scans for a moment, and says whether there is more to scan."""
        with self._using_index:
            return self._index.work()

    @handles(commands.IndexCommand)
    def ask_index(self, command: commands.IndexCommand[Any]) -> Any:
        with self._using_index:
            return self._index.answer(command)

    @handles(commands.RecentProjects)
    def recent_projects(self, _: commands.RecentProjects) -> list[str]:
        return self._sessions.recent_projects()

    @handles(commands.DescribeFolder)
    def describe_folder(self, command: commands.DescribeFolder, call: Call) -> FolderFacts:
        folder, settings = Path(call.folder), settings_for(command.agent)
        powers = tuple(settings.powers_to_agree(folder)) if command.powers else ()
        sessions, lines = self._sessions.latest_sessions(folder), tuple(power.line for power in powers)
        worktrees, repository = count_worktrees(folder), str(main_checkout(folder) or folder)
        preset = settings.presets(folder)
        return FolderFacts(call.folder, sessions, preset, worktrees, lines, powers, repository)

    @handles(commands.ReportSession)
    def report_session(self, command: commands.ReportSession) -> SessionReport:
        return report(self._sessions.find_transcript(command.session), self._prices())

    @handles(commands.ListRegistry)
    def list_registry(self, _: commands.ListRegistry) -> list[Registered]:
        return registered()

    @handles(commands.RemoveGhost)
    def remove_ghost(self, command: commands.RemoveGhost) -> None:
        remove_ghost(command.pid)

    def _prices(self) -> Prices | None:
        """Most of a report is not about cost, so a mistake in the settings must not withhold it."""
        try:
            with self._using_index:
                return self._index.prices()
        except Refusal:
            return None
