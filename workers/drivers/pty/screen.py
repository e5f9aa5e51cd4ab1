"""One terminal's output, shared by every reader."""

import trio

from etabli.protocol.replies.runs import TerminalOutput
from etabli.workers.drivers.pty.backlog import Backlog
from etabli.workers.drivers.pty.emulator import Emulator
from etabli.workers.drivers.pty.process import Pty
from etabli.workers.run.signal import Signal

FIRST_SIZE = 100, 32
# Well under the time after which the supervisor gives up on a call.
_READ_SECONDS = 20
_SEQUENCE_SECONDS = 0.2


class Screen:
    def __init__(self, emulator: Emulator, backlog: Backlog) -> None:
        self.pty = Pty(self._printed)
        self.emulator = emulator
        # Woken at each output and each change of size.
        self.activity = Signal()
        self._backlog = backlog
        self.pty.resize(*emulator.size)

    @property
    def printed(self) -> int:
        return self._backlog.end

    def resize(self, columns: int, rows: int) -> None:
        self.pty.drain()
        self.emulator.resize(columns, rows)
        self.pty.resize(columns, rows)
        self.activity.wake()

    async def read(self, offset: int | None, about: int | None = None) -> TerminalOutput:
        """Gives the output after `offset`, and waits if there is none yet.

        A new reader, or one that has fallen behind the backlog, gets the whole screen instead.
        """
        if offset == self.printed:
            size = self.emulator.size
            with trio.move_on_after(_READ_SECONDS):
                await self.activity.until(lambda: self.printed != offset or self.emulator.size != size)
            return self._backlog.read(offset, about) or TerminalOutput(b"", offset, *self.emulator.size)
        if offset is not None and (output := self._backlog.read(offset, about)):
            return output
        with trio.move_on_after(_SEQUENCE_SECONDS):
            await self.activity.until(self.emulator.is_between_sequences)
        return self.whole(skipped=0 if offset is None else max(0, self.printed - offset))

    def whole(self, skipped: int = 0) -> TerminalOutput:
        return TerminalOutput(self.emulator.redrawing(), self.printed, *self.emulator.size, True, skipped)

    def _printed(self, output: bytes) -> None:
        self.emulator.feed(output)
        self._backlog.add(output, self.emulator.size)
        self.activity.wake()
