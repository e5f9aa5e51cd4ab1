"""Notes a run's processes, for a sweep that cannot know them all by their environment.

macOS hides the environment of its own programs, such as /bin/zsh, and any program can clear its own.
"""

import contextlib
import os
from pathlib import Path

import msgspec
import psutil
import trio

from etabli.protocol.private.disk import Slate
from etabli.protocol.private.run_folder import NotedProcess, NotedProcesses
from etabli.protocol.state import RunState

_LOOK_SECONDS = 1


class Descendants:
    def __init__(self, file: Path) -> None:
        self._slate = Slate(file)
        self._known: dict[psutil.Process, NotedProcess] = {}

    async def watch(self, state: RunState) -> None:
        """Notes the processes while the agent lives. Once it is killed, its tools are orphans."""
        while True:
            await trio.sleep(_LOOK_SECONDS)
            if state.run.cli_pid and (state.run.state != "ready" or not self._known):
                await trio.to_thread.run_sync(self.note, state.run.cli_pid)

    def note(self, cli_pid: int) -> None:
        # In a terminal the CLI leads a process session. Otherwise it is in this worker's.
        cli_sessions = {cli_pid, os.getpid()}
        # Listing descendants reads the whole process table. That is of no use once the CLI is gone.
        children = psutil.Process().children(recursive=True) if psutil.pid_exists(cli_pid) else []
        descendants = {process.pid for process in children}
        known = {process: noted for process, noted in self._known.items() if process.is_running()}
        for pid in set(psutil.pids()) - {os.getpid()}:
            with contextlib.suppress(psutil.Error, OSError):
                is_beside_cli = os.getsid(pid) in cli_sessions
                if is_beside_cli or pid in descendants:
                    process = psutil.Process(pid)
                    known[process] = NotedProcess(pid, process.create_time(), is_beside_cli)
        if known != self._known:
            self._known = known
            with contextlib.suppress(OSError):
                self._slate.write(msgspec.json.encode(NotedProcesses(processes=list(known.values()))))
