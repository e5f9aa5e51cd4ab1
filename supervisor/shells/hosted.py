"""One shell, from its opening until it is closed. A command's last screen outlasts its host."""

import contextlib
import shutil
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
import trio
from msgspec.structs import replace

from etabli.protocol.commands import ReadShell, ShellCommand
from etabli.protocol.private.pipe import Foreground, FromWorker, Greeting
from etabli.protocol.private.shell_folder import ShellEnd, ShellFolder, ShellRecord
from etabli.protocol.refusals import Problem, Refusal
from etabli.protocol.replies.runs import TerminalOutput
from etabli.protocol.replies.shells import Shell
from etabli.supervisor.processes import terminal_session
from etabli.supervisor.processes.pipes import PendingCall, WorkerPipes
from etabli.supervisor.processes.worker import WorkerProcess


def ended(exit_code: int | None) -> Refusal:
    return Refusal("shell_ended", "" if exit_code is None else exit_code)


class HostedShell:
    def __init__(
        self, folder: ShellFolder, record: ShellRecord, host: WorkerProcess, on_change: Callable[[], None]
    ) -> None:
        self.folder = folder
        self.shell: Shell = record.shell
        # Set once its program has started, or never will.
        self.settled = trio.Event()
        self.host_gone = trio.Event()
        self.is_closing = False
        self._record = record
        self._host = host
        self._on_change = on_change
        self._pipes = WorkerPipes(self.shell.shell, self._received, lambda: None)
        self._closing = trio.Lock()

    async def follow_host(self) -> None:
        """Returns once the host is gone."""
        with contextlib.suppress(Refusal):
            await self._host.start()
            await self._pipes.stay_attached(self._host)
        self._host.close()
        end = self.end()
        self.shell = replace(
            self.shell, running=False, foreground="", exit_code=end.exit_code if end else None
        )
        self._pipes.abandon_calls(Refusal("shell_ended"))
        self.host_gone.set()
        self.settled.set()

    def end(self) -> ShellEnd | None:
        try:
            return msgspec.json.decode(self.folder.end.read_bytes(), type=ShellEnd)
        except (OSError, ValueError):
            return None

    def call(self, command: ShellCommand[Any]) -> Awaitable[Any]:
        """Posts the command before it returns, so that keystrokes keep their order."""
        if self._pipes.trouble:
            raise Refusal("no_shell", "it belongs to another version of Établi")
        pending = self._pipes.call(msgspec.json.encode(command), (), "") if self.shell.running else None
        return self._reply(command, pending)

    async def _reply(
        self, command: ShellCommand[Any], pending: PendingCall | None
    ) -> msgspec.Raw | TerminalOutput | None:
        try:
            if pending:
                return await pending.value()
        except Refusal as refusal:
            if refusal.problem.code != "shell_ended":
                raise
        if not isinstance(command, ReadShell):
            return None  # Only a read reports the end, so that no client stops before the last output.
        if (end := self.end()) and command.offset != end.screen.end:
            return end.screen
        raise ended(self.shell.exit_code)

    async def has_processes(self) -> bool:
        return bool(
            await trio.to_thread.run_sync(terminal_session.processes_of, self.folder, self.shell.work)
        )

    def owe_agent_nothing(self, unsent: Problem | None = None) -> None:
        self.shell = replace(self.shell, for_agent=False, unsent=unsent)
        if self.is_closing:
            return
        # If this is lost, the next supervisor sends the same message under the same id, which adds nothing.
        with contextlib.suppress(OSError):
            self.folder.write_record(replace(self._record, shell=self.shell))

    async def close(self) -> None:
        """Returns once its processes and its folder are gone."""
        async with self._closing:
            if not self.is_closing:
                self.is_closing = True
                # Remove the record first. If this supervisor dies now, the next one must not send the agent
                # the output of a closed shell.
                with contextlib.suppress(OSError):
                    self.folder.slate.unlink()
                await trio.to_thread.run_sync(terminal_session.hang_up, self.folder, self.shell.work)
                if not self.host_gone.is_set():
                    self._host.kill()
                    await self.host_gone.wait()
                shutil.rmtree(self.folder.path, ignore_errors=True)

    def _received(self, message: FromWorker | Greeting) -> None:
        if isinstance(message, Greeting):
            self._host.reported_pid = message.pid
            self.settled.set()
        elif isinstance(message, Foreground) and message.command != self.shell.foreground:
            self.shell = replace(self.shell, foreground=message.command)
            self._on_change()
