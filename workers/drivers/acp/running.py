"""Follows and ends the commands that an agent leaves running.

Codex lets a command go on after its turn, even after an interrupt, and the protocol has no way to stop one.
It puts the id of the call in the command's environment, by which the processes are found.
"""

import contextlib
import os
import signal
from collections import defaultdict
from collections.abc import Collection

import psutil
import trio

from etabli.workers.drivers.acp.conversation import Conversation
from etabli.workers.drivers.acp.journal.writer import Journal
from etabli.workers.drivers.ports import listening_ports
from etabli.workers.run.live_state import LiveState

_GRACE_SECONDS = 1
# Each look reads the whole process table.
_LOOK_SECONDS = 2


class RunningCommands:
    """Calls are named by the agent's own ids."""

    def __init__(self, live: LiveState, journal: Journal, conversation: Conversation, variable: str) -> None:
        self._live = live
        self._journal = journal
        self._conversation = conversation
        self._variable = variable

    async def watch(self) -> None:
        """Polls the commands' processes, since an agent reports no ports, and may never report an end."""
        missing: set[str] = set()
        while True:
            await self._live.until(lambda: self._live.state.run.commands)
            await trio.sleep(_LOOK_SECONDS)
            ports = await trio.to_thread.run_sync(self._ports, abandon_on_cancel=True)
            # A command counts as ended only when two looks in a row miss it. That leaves the agent time to
            # report the end itself, with the exit code.
            running = self._conversation.running_on()
            gone, missing = missing & (running - ports.keys()), running - ports.keys()
            now = self._live.clock()
            for id in running & ports.keys():
                self._journal.apply(self._conversation.observed(id, ports[id], now))
            for id in gone:
                self._journal.apply(self._conversation.ended(id, now, was_stopped=False))

    async def stop(self, item: str) -> None:
        if id := self._conversation.running_as(item):
            self._journal.apply(self._conversation.ended(id, self._live.clock(), was_stopped=True))
            await self.end([id])

    async def end(self, calls: Collection[str]) -> None:
        """It looks twice, since a command that was just allowed can start after the first look."""
        if calls and self._variable:
            asked = await trio.to_thread.run_sync(self._signal, calls, signal.SIGTERM, [])
            await trio.sleep(_GRACE_SECONDS)
            await trio.to_thread.run_sync(self._signal, calls, signal.SIGKILL, asked)

    def _signal(
        self, calls: Collection[str], number: int, known: list[psutil.Process]
    ) -> list[psutil.Process]:
        found = self._by_call()
        processes = [*known, *(process for id in calls for process in found[id])]
        for process in processes:
            with contextlib.suppress(psutil.Error):
                process.send_signal(number)
        return processes

    def _ports(self) -> dict[str, tuple[int, ...]]:
        return {id: listening_ports(family) for id, family in self._by_call().items()}

    def _by_call(self) -> defaultdict[str, list[psutil.Process]]:
        """Only the agent's descendants count. One that has lost the variable belongs to its parent's call."""
        # If one of Codex's commands started the service itself, every process inherits that call's id.
        inherited = os.environ.get(self._variable)
        found, calls = defaultdict(list), dict[int, str | None]()
        with contextlib.suppress(psutil.Error):
            # Parents come before their children.
            for process in psutil.Process(self._live.state.run.cli_pid).children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    own = process.environ().get(self._variable)
                    id = calls[process.pid] = calls.get(process.ppid()) or (None if own == inherited else own)
                    if id:
                        found[id].append(process)
        return found
