"""A host's whole life: it starts its program, serves its terminal, and writes down how it ended."""

import contextlib
import os
import signal
import socket
import sys
from collections.abc import Awaitable

import msgspec
import psutil
import structlog
import trio

from etabli.protocol.commands import ReadShell, ResizeShell, WriteShell
from etabli.protocol.handlers import Handlers, decode_command, handles
from etabli.protocol.limits import SHELL_BACKLOG_BYTES, SHELL_SCROLLBACK_LINES
from etabli.protocol.private.disk import Slate, write_private
from etabli.protocol.private.pipe import PIPE_VERSION, Call, Foreground, Greeting, Returned, ToWorker
from etabli.protocol.private.run_folder import NotedProcess, NotedProcesses
from etabli.protocol.private.shell_folder import ShellEnd, ShellFolder, ShellRecord
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.runs import TerminalOutput
from etabli.protocol.text import as_typed
from etabli.workers.drivers.pty.backlog import Backlog
from etabli.workers.drivers.pty.emulator import Emulator
from etabli.workers.drivers.pty.screen import FIRST_SIZE, Screen
from etabli.workers.run.pipes import Pipes, PipeServer
from etabli.workers.shell.program import command_of, environment_of, folder_of
from etabli.workers.shell.queries import without_answers, without_kitty_answers

# `nohup` or `&` starts the service with some of these ignored. The host handles them, so that its program
# does not inherit that.
_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
_LOOK_SECONDS = 0.25
# Time for readers to take the last output. A slower reader gets the last screen from the supervisor.
_FAREWELL_SECONDS = 0.05


def run_host(folder: ShellFolder, listener: socket.socket) -> None:
    structlog.configure(logger_factory=structlog.PrintLoggerFactory(sys.stderr))
    trio.run(_live, folder, folder.read_record(), listener)


async def _live(folder: ShellFolder, record: ShellRecord, listener: socket.socket) -> None:
    with trio.open_signal_receiver(*_SIGNALS) as signals:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(Host(folder, record, nursery).serve, listener)
            await anext(signals)
            nursery.cancel_scope.cancel()  # The kernel then hangs the terminal up.


class Host:
    def __init__(self, folder: ShellFolder, record: ShellRecord, nursery: trio.Nursery) -> None:
        self._folder = folder
        self._record = record
        self._nursery = nursery
        emulator = Emulator(*FIRST_SIZE, scrollback=SHELL_SCROLLBACK_LINES)
        emulator.answer_queries(self._answer_query)
        self._screen = Screen(emulator, Backlog(SHELL_BACKLOG_BYTES))
        self._handlers = Handlers(self)
        self._pipes: Pipes | None = None
        self._foreground = Foreground("")

    async def serve(self, listener: socket.socket) -> None:
        record, screen = self._record, self._screen
        program = await screen.pty.start(command_of(record), folder_of(record), environment_of(record))
        self._note(program.pid)
        self._nursery.start_soon(screen.pty.serve)
        self._nursery.start_soon(PipeServer(listener, self).serve)
        if record.shell.command is None:
            self._nursery.start_soon(self._follow_foreground, program.pid)
        code = await program.wait()
        screen.pty.drain()
        await trio.sleep(_FAREWELL_SECONDS)
        exit_code = 128 - code if code < 0 else code
        end = ShellEnd(exit_code=exit_code, screen=screen.whole(), text=screen.emulator.all_text())
        with contextlib.suppress(OSError):
            write_private(self._folder.end, msgspec.json.encode(end))
        self._nursery.cancel_scope.cancel()

    def _note(self, pid: int) -> None:
        """The program leads a process session, by which the supervisor finds all that it starts."""
        started_at = 0.0
        with contextlib.suppress(psutil.Error):  # A quick command is already gone.
            started_at = psutil.Process(pid).create_time()
        noted = NotedProcesses(processes=[NotedProcess(pid, started_at, is_beside_cli=False)])
        with contextlib.suppress(OSError):
            Slate(self._folder.noted_processes).write(msgspec.json.encode(noted))

    async def _follow_foreground(self, shell: int) -> None:
        """Tells which program has the keyboard.

        No signal announces a change, so it looks whenever the shell has printed something.
        """
        seen = 0
        while True:
            while self._screen.printed == seen:
                await self._screen.activity.next()
            seen = self._screen.printed
            await trio.sleep(_LOOK_SECONDS)
            group = self._screen.pty.foreground_group()
            foreground = Foreground("" if group in (None, shell) else _command_line(group))
            if foreground != self._foreground:
                self._foreground = foreground
                if self._pipes:
                    self._pipes.post(foreground)

    def _answer_query(self, answer: bytes) -> None:
        with contextlib.suppress(Refusal):  # The program does not read its input.
            self._screen.pty.write(without_kitty_answers(answer))

    @handles(ReadShell)
    async def read(self, command: ReadShell) -> TerminalOutput:
        return await self._screen.read(command.offset, command.about)

    @handles(WriteShell)
    def write(self, command: WriteShell) -> None:
        self._screen.pty.write(without_answers(command.text).encode())

    @handles(ResizeShell)
    def resize(self, command: ResizeShell) -> None:
        self._screen.resize(command.columns, command.rows)

    def attached(self, pipes: Pipes) -> None:
        self._pipes = pipes
        pipes.post(Greeting(PIPE_VERSION, os.getpid(), self._record.shell.shell))
        pipes.post(self._foreground)

    def detached(self, pipes: Pipes) -> None:
        if self._pipes is pipes:
            self._pipes = None

    def received(self, pipes: Pipes, message: ToWorker) -> None:
        if not isinstance(message, Call):
            return
        try:
            result = self._handlers.call(decode_command(message.command))
        except msgspec.DecodeError as error:  # The supervisor is of a later version.
            pipes.post(Returned(message.id, problem=Refusal("bad_message", error).problem))
        except Refusal as refusal:
            pipes.post(Returned(message.id, problem=refusal.problem))
        else:
            if isinstance(result, Awaitable):
                self._nursery.start_soon(_return_later, pipes, message.id, result)
            else:
                pipes.post(Returned(message.id, msgspec.json.encode(result)))


async def _return_later(pipes: Pipes, id: int, result: Awaitable[object]) -> None:
    value = await result
    if not pipes.scope.cancel_called:
        pipes.post(Returned(id, msgspec.json.encode(value)))


def _command_line(pid: int | None) -> str:
    """Never empty, though the first program of a pipeline may have ended, or belong to root."""
    with contextlib.suppress(psutil.Error):
        return as_typed(psutil.Process(pid).cmdline()) or "…"
    return "…"
