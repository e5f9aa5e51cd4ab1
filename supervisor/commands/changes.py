"""Keeps a run's line counts equal to what a client has just been shown, whoever edited the files."""

import contextlib

import msgspec
from msgspec import Raw

from etabli.protocol import commands
from etabli.protocol.handlers import handles
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.changes import Lines
from etabli.supervisor.processes.helper import Helper
from etabli.supervisor.runs.lasting import LastingRun
from etabli.supervisor.runs.table import RunTable


class _Counted(msgspec.Struct):
    """The one field of a comparison that is decoded here."""

    run_lines: Lines


class ChangeCommands:
    def __init__(self, runs: RunTable, projects: Helper) -> None:
        self._runs = runs
        self._projects = projects

    @handles(commands.Compare)
    async def compare(self, command: commands.Compare) -> Raw:
        run = self._runs.get(command.run)
        reply = await self._projects.ask(command, run.run.cwd)
        lines = msgspec.json.decode(reply, type=_Counted).run_lines
        if lines != Lines(run.run.added, run.run.removed):
            # Not awaited, since it waits for the disk.
            self._runs.around.nursery.start_soon(self._correct, run, lines)
        return reply

    async def _correct(self, run: LastingRun, lines: Lines) -> None:
        with contextlib.suppress(Refusal):
            await self._runs.relay.call(run, commands.SetLineCounts(run.id, lines.added, lines.removed))
