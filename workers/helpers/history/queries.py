"""What can be asked of stored sessions."""

from pathlib import Path

import msgspec

from etabli.protocol import commands
from etabli.protocol.private.pipe import Call
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.listings import FolderFacts
from etabli.workers.drivers.claude.files import find_transcript
from etabli.workers.drivers.claude.registry import registered, remove_ghost
from etabli.workers.drivers.claude.settings.layers import presets
from etabli.workers.drivers.claude.settings.trust import powers_to_agree
from etabli.workers.drivers.claude.transcript import catalogue
from etabli.workers.git.repository import count_worktrees
from etabli.workers.helpers.history.replays import Replays
from etabli.workers.helpers.history.report import report
from etabli.workers.helpers.index.history_index import HistoryIndex
from etabli.workers.helpers.index.prices import Prices

_commands = msgspec.json.Decoder(commands.HistoryCommand)


class Queries:
    def __init__(self, index: HistoryIndex) -> None:
        self._index = index
        self._replays = Replays()

    def answer(self, call: Call) -> object:
        command: commands.HistoryCommand = _commands.decode(call.command)
        match command:
            case commands.Replay():
                return self._replays.window(command)
            case commands.ReadTool():
                return self._replays.read_tool(command)
            case commands.ReadImage():
                return self._replays.read_image(command)
            case commands.Export():
                return self._replays.export(command)
            case commands.RecentProjects():
                return catalogue.recent_projects()
            case commands.DescribeFolder():
                folder = Path(call.folder)
                powers = tuple(powers_to_agree(folder)) if command.powers else ()
                return FolderFacts(
                    call.folder,
                    catalogue.latest_sessions(folder),
                    presets(folder),
                    count_worktrees(folder),
                    tuple(power.line for power in powers),
                    powers,
                )
            case commands.ReportSession():
                return report(find_transcript(command.session), self._prices())
            case commands.ListRegistry():
                return registered()
            case commands.RemoveGhost():
                remove_ghost(command.pid)
                return None
            case _:
                return self._index.answer(command)

    def _prices(self) -> Prices | None:
        """Most of a report is not about cost, so a mistake in the settings must not withhold it."""
        try:
            return self._index.prices()
        except Refusal:
            return None
