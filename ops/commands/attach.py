"""attach: a terminal run, in this shell's terminal."""

import codecs
import contextlib
import os
import signal
import sys
import termios
import tty
from argparse import Namespace
from collections.abc import Iterator

import trio

from etabli.ops.client.connection import Client, connect, rejoining
from etabli.ops.errors import CommandError
from etabli.protocol.commands import ReadTerminal, ResizeTerminal, Show, WriteTerminal
from etabli.protocol.limits import TERMINAL_CELLS
from etabli.protocol.refusals import Refusal

# Ctrl-], as it comes from a plain terminal and under the two keyboard protocols that the CLI asks for.
_DETACH = ("\x1d", "\x1b[93;5u", "\x1b[27;5;93~")
_BLANK = b"\x1b[0m\x1b[r\x1b[2J\x1b[H"
# Undoes the modes that the CLI sets: mouse, focus, paste, themes, keyboard, the second screen, the cursor.
_RESTORE = (
    b"\x1b[?1000;1002;1003;1004;1006;2004;2026;2031;1049l\x1b[<u\x1b[>4m\x1b[0m\x1b[?25h\x1b7\x1b[r\x1b8"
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


async def attach(options: Namespace) -> None:
    async with connect() as client:
        run = (await client.call(Show(options.run))).run
    if run.ending or "screen" not in run.capabilities:
        raise Refusal("run_ended" if run.ending else "no_terminal", options.run)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise CommandError("attach needs a terminal; `etabli send` and `etabli show` work without one.")
    with _raw():
        farewell = await _Attachment(options.run).serve()
    print(f"\n{farewell}", file=sys.stderr)


class _Attachment:
    def __init__(self, run: str) -> None:
        self._run = run
        self._offset: int | None = None
        self._size = 0, 0
        self._skipped = 0
        self._client: Client | None = None
        self._farewell = f"Detached. The run goes on: etabli attach {run}"

    async def serve(self) -> str:
        with trio.open_signal_receiver(signal.SIGWINCH, signal.SIGTERM, signal.SIGHUP) as signals:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._show_output, nursery.cancel_scope)
                nursery.start_soon(self._pass_keys, nursery.cancel_scope)
                async for number in signals:
                    if number != signal.SIGWINCH:
                        nursery.cancel_scope.cancel()
                    await self._resize()
        missed = f" This terminal fell behind, and skipped {self._skipped:,} bytes." if self._skipped else ""
        return self._farewell + missed

    async def _show_output(self, scope: trio.CancelScope) -> None:
        while True:
            try:
                await rejoining(self._read)
            except Refusal as refusal:
                if refusal.problem.code == "run_ended":
                    self._farewell = "The run has ended."
                    return scope.cancel()
                if refusal.problem.code not in ("no_answer", "worker_hung"):
                    raise
                await trio.sleep(1)

    async def _read(self, client: Client) -> None:
        self._client = client
        try:
            await self._resize()
            while True:
                output = await client.call(ReadTerminal(self._run, self._offset))
                _print((_BLANK if output.fresh else b"") + output.data)
                self._offset, self._size = output.end, (output.columns, output.rows)
                self._skipped += output.skipped
        finally:
            self._client = None

    async def _resize(self) -> None:
        columns, rows = (min(each, TERMINAL_CELLS) for each in os.get_terminal_size())
        if self._client and min(columns, rows) >= 2 and (columns, rows) != self._size:
            await self._client.post(ResizeTerminal(self._run, columns, rows))

    async def _pass_keys(self, scope: trio.CancelScope) -> None:
        """Sends what is typed. While the service is away keys are dropped, since the screen may be stale."""
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        while True:
            await trio.lowlevel.wait_readable(sys.stdin)
            pressed = os.read(sys.stdin.fileno(), 65536)
            text = decoder.decode(pressed)
            if not pressed or any(key in text for key in _DETACH):
                return scope.cancel()
            # Whoever types last gives the terminal its size.
            await self._resize()
            if self._client and text:
                await self._client.post(WriteTerminal(self._run, text))
