"""A run's terminal or a shell, shown and typed into from this process's terminal."""

import codecs
import contextlib
import os
import signal
import sys
import termios
import tty
from collections.abc import Callable, Iterator
from typing import NamedTuple

import trio

from etabli.ops.client.connection import Client, rejoining
from etabli.protocol.commands import Command
from etabli.protocol.limits import TERMINAL_CELLS
from etabli.protocol.refusals import Problem, Refusal
from etabli.protocol.replies.runs import TerminalOutput

# Ctrl-], as it comes from a plain terminal and under the two keyboard protocols that the CLI asks for.
_DETACH = ("\x1d", "\x1b[93;5u", "\x1b[27;5;93~")
_BLANK = b"\x1b[0m\x1b[r\x1b[2J\x1b[H"
# Undoes the modes that a program sets: arrows, mouse, focus, paste, themes, keyboard, the second screen, the
# cursor. Leaving the second screen moves the cursor to where it was saved, even from the first.
_RESTORE = (
    b"\x1b7\x1b[?1;1000;1002;1003;1004;1006;2004;2026;2031;1049l"
    b"\x1b[<u\x1b[>4m\x1b[0m\x1b[?25h\x1b7\x1b[r\x1b8"
)


@contextlib.contextmanager
def _raw() -> Iterator[None]:
    before = termios.tcgetattr(sys.stdin)
    tty.setraw(sys.stdin)
    try:
        yield
    finally:
        _print(_RESTORE)
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)


def _print(output: bytes) -> None:
    sys.stdout.buffer.write(output)
    sys.stdout.buffer.flush()


class Remote(NamedTuple):
    """Makes the commands for one terminal of the service."""

    read: Callable[[int | None], Command[TerminalOutput]]
    write: Callable[[str], Command[None]]
    resize: Callable[[int, int], Command[None]]


def is_on_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


class Attachment:
    def __init__(self, remote: Remote, machine: str | None) -> None:
        # The refusal that said that the run or the shell has ended. None if the person detached.
        self.end: Problem | None = None
        self._remote = remote
        self._machine = machine
        self._offset: int | None = None
        self._size = 0, 0
        self._skipped = 0
        self._client: Client | None = None
        self._has_connected = trio.Event()

    async def serve(self) -> None:
        with _raw(), trio.open_signal_receiver(signal.SIGWINCH, signal.SIGTERM, signal.SIGHUP) as signals:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._show_output, nursery.cancel_scope)
                nursery.start_soon(self._pass_keys, nursery.cancel_scope)
                async for number in signals:
                    if number != signal.SIGWINCH:
                        nursery.cancel_scope.cancel()
                    await self._resize()

    def say_farewell(self, sentence: str) -> None:
        missed = f" This terminal fell behind, and skipped {self._skipped:,} bytes." if self._skipped else ""
        print(f"\n{sentence}{missed}", file=sys.stderr)

    async def _show_output(self, scope: trio.CancelScope) -> None:
        while True:
            try:
                await rejoining(self._read, machine=self._machine)
            except Refusal as refusal:
                if refusal.problem.code in ("run_ended", "shell_ended"):
                    self.end = refusal.problem
                    return scope.cancel()
                if refusal.problem.code not in ("no_answer", "worker_hung"):
                    raise
                await trio.sleep(1)

    async def _read(self, client: Client) -> None:
        self._client = client
        self._has_connected.set()
        try:
            await self._resize()
            while True:
                output = await client.call(self._remote.read(self._offset))
                _print((_BLANK if output.fresh else b"") + output.data)
                self._offset, self._size = output.end, (output.columns, output.rows)
                self._skipped += output.skipped
        finally:
            self._client = None

    async def _resize(self) -> None:
        columns, rows = (min(each, TERMINAL_CELLS) for each in os.get_terminal_size())
        if self._client and min(columns, rows) >= 2 and (columns, rows) != self._size:
            await self._client.post(self._remote.resize(columns, rows))

    async def _pass_keys(self, scope: trio.CancelScope) -> None:
        """Sends what is typed. While the service is away keys are dropped, since the screen may be stale."""
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        await self._has_connected.wait()
        while True:
            await trio.lowlevel.wait_readable(sys.stdin)
            pressed = os.read(sys.stdin.fileno(), 65536)
            text = decoder.decode(pressed)
            if not pressed or any(key in text for key in _DETACH):
                return scope.cancel()
            # Whoever types last gives the terminal its size.
            await self._resize()
            if self._client and text:
                await self._client.post(self._remote.write(text))
