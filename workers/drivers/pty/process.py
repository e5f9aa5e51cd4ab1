"""A process on a pseudo-terminal."""

import contextlib
import fcntl
import os
import struct
import subprocess
import termios
from collections.abc import Callable, Mapping, Sequence

import trio

from etabli.protocol.limits import KIB, MIB, TERMINAL_INPUT_BYTES
from etabli.protocol.refusals import Refusal

# The shell leads a new session, so the terminal that it opens becomes the controlling one. Doing that in
# Python, between fork and exec, would be unsafe in a process that has threads.
_ON_TERMINAL = 'exec "$@" <>"$0" >&0 2>&0'
# The kernel gives 4 kB at a time, and a turn of the event loop for each would halve the throughput.
_BATCH_BYTES = 128 * KIB
# What a program is told of the terminal that it is on.
TERMINAL_VARIABLES = {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
_OTHER_TERMINAL = ("COLUMNS", "LINES", "STY", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "TMUX", "TMUX_PANE")


def inherited_variables() -> dict[str, str]:
    """Our own variables, without those that describe the terminal from which the service was started."""
    return {name: value for name, value in os.environ.items() if name not in _OTHER_TERMINAL}


class Pty:
    def __init__(self, on_output: Callable[[bytes], None]) -> None:
        self._on_output = on_output
        # The program's end is kept open here too. Otherwise reading our end would fail once the program
        # closed it.
        self._ours, self._theirs = os.openpty()
        os.set_blocking(self._ours, False)
        self._unwritten = bytearray()
        self._backed_up = trio.Event()

    async def start(self, command: Sequence[str], cwd: str, environment: Mapping[str, str]) -> trio.Process:
        return await trio.lowlevel.open_process(
            ["/bin/sh", "-c", _ON_TERMINAL, os.ttyname(self._theirs), *command],
            stdin=subprocess.DEVNULL,
            cwd=cwd,
            env=environment,
            start_new_session=True,
        )

    def resize(self, columns: int, rows: int) -> None:
        fcntl.ioctl(self._ours, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def foreground_group(self) -> int | None:
        """The process group that has the keyboard."""
        try:
            return os.tcgetpgrp(self._ours) or None
        except OSError:
            return None

    async def serve(self) -> None:
        """Reads without pause, since a program stalls when its terminal is not read."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._write_backlog)
            while True:
                await trio.lowlevel.wait_readable(self._ours)
                self.drain()

    def drain(self) -> None:
        output = bytearray()
        with contextlib.suppress(BlockingIOError):
            while len(output) < _BATCH_BYTES and (chunk := os.read(self._ours, _BATCH_BYTES)):
                output += chunk
        if output:
            self._on_output(bytes(output))

    def write(self, keys: bytes) -> None:
        if len(self._unwritten) + len(keys) > TERMINAL_INPUT_BYTES:
            raise Refusal(
                "limit", f"a terminal holds {TERMINAL_INPUT_BYTES // MIB} MiB of unread keys at most"
            )
        self._unwritten += keys
        self._flush()
        if self._unwritten:
            self._backed_up.set()

    def _flush(self) -> None:
        with contextlib.suppress(BlockingIOError):
            del self._unwritten[: os.write(self._ours, self._unwritten[:_BATCH_BYTES])]

    async def _write_backlog(self) -> None:
        while True:
            await self._backed_up.wait()
            while self._unwritten:
                await trio.lowlevel.wait_writable(self._ours)
                self._flush()
            self._backed_up = trio.Event()
