"""Watches what background commands write and which ports they hold, since the CLI tells neither."""

import contextlib
import os
from pathlib import Path

import psutil
import trio

from etabli.protocol.commands import ReadOutput
from etabli.protocol.refusals import Refusal
from etabli.protocol.thread import Slice
from etabli.workers.drivers.claude.live.background import BackgroundWork
from etabli.workers.drivers.ports import listening_ports
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import CommandObserved
from etabli.workers.text.slices import read_slice

_POLL_SECONDS = 0.5
# Looking for ports reads the whole process table.
_POLLS_PER_PORT_SEARCH = 4


class CommandOutputs:
    def __init__(self, live: LiveState, background: BackgroundWork) -> None:
        self._live = live
        self._background = background

    def read(self, command: ReadOutput) -> Slice:
        try:
            with Path(self._background.output_files[command.command]).open("rb") as file:
                return read_slice(file, command.offset, command.length)
        except (KeyError, OSError) as error:
            raise Refusal("no_output", command.command) from error

    async def watch(self) -> None:
        while True:
            await self._live.until(self._background.running)
            polls = 0
            ports: dict[str, tuple[int, ...]] = {}
            while self._background.running():
                await trio.sleep(_POLL_SECONDS)
                files = dict(self._background.output_files)
                if polls % _POLLS_PER_PORT_SEARCH == 0 and (cli_pid := self._live.state.run.cli_pid):
                    ports = await trio.to_thread.run_sync(_ports, cli_pid, files, abandon_on_cancel=True)
                polls += 1
                for task, path in files.items():
                    with contextlib.suppress(OSError):
                        size = Path(path).stat().st_size
                        self._live.apply(CommandObserved(task, size, ports.get(task, ()), self._live.clock()))


def _ports(cli_pid: int, files: dict[str, str]) -> dict[str, tuple[int, ...]]:
    """A command's shell is the CLI's child that has the output file open."""
    tasks = {os.path.realpath(path): task for task, path in files.items()}
    found = {}
    with contextlib.suppress(psutil.Error):
        for shell in psutil.Process(cli_pid).children():
            with contextlib.suppress(psutil.Error):
                for task in {tasks[file.path] for file in shell.open_files() if file.path in tasks}:
                    family = {shell, *shell.children(recursive=True)}
                    found[task] = listening_ports(family)
    return found
