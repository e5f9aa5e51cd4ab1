"""Every shell of the service: adoption, opening and closing. None takes a place under the cap."""

import contextlib
import secrets
import shutil
import time
import uuid
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from typing import Any

import structlog
import trio

from etabli.protocol.commands import ShellCommand
from etabli.protocol.limits import SHELLS, SHELLS_OF_A_RUN
from etabli.protocol.private.shell_folder import ShellFolder, ShellRecord
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.shells import Shell
from etabli.protocol.run import Run
from etabli.protocol.text import last_line
from etabli.supervisor.processes.on_demand import OnDemandProcess
from etabli.supervisor.processes.worker import WorkerProcess
from etabli.supervisor.shells.hosted import HostedShell, ended
from etabli.supervisor.shells.report import report

log = structlog.get_logger()

_ID_BYTES = 4
_START_SECONDS = 1

# Sends a message to the run of a work, under an id. It raises a refusal if that run takes none.
Send = Callable[[str, str, uuid.UUID], Awaitable[object]]


class ShellTable:
    def __init__(self, folder: Path, fork_parent: OnDemandProcess, nursery: trio.Nursery, send: Send) -> None:
        self.listeners: set[Callable[[], None]] = set()
        self._folder = folder
        self._fork_parent = fork_parent
        self._nursery = nursery
        self._send = send
        self._shells: dict[str, HostedShell] = {}
        # The latest closed shells, so that a client that reads a moment too late still learns the exit
        # status.
        self._closed: deque[Shell] = deque(maxlen=SHELLS)

    def of(self, work: str | None = None) -> list[Shell]:
        shells = (each.shell for each in self._shells.values() if each.settled.is_set())
        return sorted((each for each in shells if work in (None, each.work)), key=lambda each: each.opened_at)

    def working_in(self, folder: Path) -> list[Shell]:
        return [each for each in self.of() if each.running and Path(each.cwd).is_relative_to(folder)]

    def call(self, command: ShellCommand[Any]) -> Awaitable[Any]:
        if hosted := self._shells.get(command.shell):
            return hosted.call(command)
        raise ended(next((each.exit_code for each in self._closed if each.shell == command.shell), None))

    def adopt(self, is_wanted: Callable[[str], bool]) -> None:
        """`is_wanted` says whether a work still has a run on the list."""
        for folder in map(ShellFolder, self._folder.glob("*/")):
            try:
                record = folder.read_record()
            except ValueError:
                # A supervisor died as it opened or closed this shell.
                shell = Shell(shell=folder.path.name, work="", cwd="", opened_at=0)
                record = ShellRecord(shell=shell, variables={})
            hosted = self._host(folder, record, WorkerProcess(folder))
            hosted.settled.set()
            if not is_wanted(record.shell.work):
                self._nursery.start_soon(self.close, hosted.shell.shell)

    async def open(
        self,
        run: Run,
        variables: dict[str, str],
        command: str | None = None,
        *,
        script: str | None = None,
        for_agent: bool = False,
    ) -> Shell:
        self._check_room(run.work)
        shell = Shell(
            shell=secrets.token_hex(_ID_BYTES),
            work=run.work,
            cwd=run.cwd,
            opened_at=time.time(),
            command=command,
            script=script,
            for_agent=for_agent,
        )
        folder, record = (
            ShellFolder(self._folder / shell.shell),
            ShellRecord(shell=shell, variables=variables),
        )
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            folder.path.mkdir(mode=0o700)
            folder.write_record(record)
            hosted = self._host(folder, record, WorkerProcess.prepare(folder, self._fork_parent))
        except OSError as error:
            shutil.rmtree(folder.path, ignore_errors=True)
            raise Refusal.unwritable(self._folder, error) from error
        # Shielded, or a tab that closes now would leave a shell that the other tabs are never told of.
        with trio.CancelScope(shield=True):
            await hosted.settled.wait()
        if not hosted.shell.running and hosted.shell.exit_code is None:
            raise Refusal("no_shell", "the service's log has the cause")
        self._announce()
        return hosted.shell

    async def close(self, shell: str) -> None:
        if (hosted := self._shells.get(shell)) is None:
            return
        # Shielded, or a tab that closes would leave a shell half ended.
        with trio.CancelScope(shield=True):
            await hosted.settled.wait()
            await hosted.close()
        if self._shells.pop(shell, None):
            self._closed.append(hosted.shell)
            self._announce()

    async def close_all(self, work: str | None = None) -> None:
        """Ends the shells of a work, or every one, with all that runs in them."""
        with trio.CancelScope(shield=True):
            async with trio.open_nursery() as nursery:
                for hosted in self._hosted(work):
                    nursery.start_soon(self.close, hosted.shell.shell)

    def _hosted(self, work: str | None) -> Iterable[HostedShell]:
        return (each for each in self._shells.values() if work in (None, each.shell.work))

    def _check_room(self, work: str) -> None:
        if sum(1 for _ in self._hosted(work)) >= SHELLS_OF_A_RUN:
            raise Refusal("limit", f"a run has {SHELLS_OF_A_RUN} shells at most")
        if sum(each.shell.running for each in self._shells.values()) >= SHELLS:
            raise Refusal("limit", f"{SHELLS} shells run at once at most")

    def _host(self, folder: ShellFolder, record: ShellRecord, host: WorkerProcess) -> HostedShell:
        hosted = self._shells[record.shell.shell] = HostedShell(folder, record, host, self._announce)
        self._nursery.start_soon(self._see_through, hosted)
        return hosted

    async def _see_through(self, hosted: HostedShell) -> None:
        await hosted.follow_host()
        shell, end = hosted.shell, hosted.end()
        if hosted.is_closing:
            return
        if end is None:
            with contextlib.suppress(OSError):
                cause = last_line(hosted.folder.log.read_text(errors="replace"))
                log.warning("a shell's host died", shell=shell.shell, cause=cause)
        # A shell that fails as it starts stays, so that the person can read why.
        has_failed = bool(shell.exit_code) and time.time() - shell.opened_at < _START_SECONDS
        if end is None or (shell.command is None and not has_failed):
            await self.close(shell.shell)
        elif shell.command and shell.for_agent:
            await self._tell_agent(hosted, report(shell.command, end.text, end.exit_code))
        self._announce()

    async def _tell_agent(self, hosted: HostedShell, message: str) -> None:
        """The shell stays if its output was not taken, or if it has left a program in the background."""
        shell = hosted.shell
        try:
            await self._send(
                shell.work, message, uuid.uuid5(uuid.NAMESPACE_OID, f"{shell.work} {shell.shell}")
            )
        except Refusal as refusal:
            if refusal.problem.code != "shutting_down":  # The next supervisor sends it.
                hosted.owe_agent_nothing(refusal.problem)
        else:
            hosted.owe_agent_nothing()
            if not await hosted.has_processes():
                await self.close(shell.shell)

    def _announce(self) -> None:
        for listener in self.listeners:
            listener()
