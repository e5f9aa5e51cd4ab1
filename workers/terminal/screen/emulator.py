"""The screen as a terminal would show it. Every use of pyghostty's raw interface is here."""

from typing import NamedTuple

from pyghostty import Terminal, ffi, lib
from pyghostty.core import check, init_sized, read_buf


class Frame(NamedTuple):
    lines: list[str]
    columns: int
    # Column and line.
    cursor: tuple[int, int]
    # Whether the text under the cursor is dimmed, as a placeholder is.
    on_faint: bool = False


class Emulator:
    def __init__(self, columns: int, rows: int) -> None:
        self.size = columns, rows
        self._terminal = Terminal(columns, rows, scrollback=0)

    def feed(self, output: bytes) -> None:
        self._terminal.feed(output)

    def resize(self, columns: int, rows: int) -> None:
        self.size = columns, rows
        self._terminal.resize(columns, rows)

    def is_between_sequences(self) -> bool:
        return bool(self._terminal.feed_until_ground(b"") == 0)

    def frame(self) -> Frame:
        cursor = self._terminal.cursor
        lines = self._terminal.text().split("\n")
        return Frame(lines, self.size[0], cursor, self._terminal.style(*cursor)["faint"])

    def redrawing(self) -> bytes:
        """What brings a blank terminal to this state: text, colours, cursor and modes."""
        columns, rows = self.size
        # Without a selection, blank lines at the foot are lost and the screen shifts.
        visible = init_sized("GhosttySelection")
        visible.start, visible.end = self._terminal.ref(0, 0)[0], self._terminal.ref(columns - 1, rows - 1)[0]
        options = init_sized("GhosttyFormatterTerminalOptions")
        options.emit, options.selection = lib.GHOSTTY_FORMATTER_FORMAT_VT, visible
        extra = options.extra
        extra.modes = extra.scrolling_region = extra.keyboard = extra.screen.cursor = extra.screen.style = (
            True
        )
        formatter = ffi.new("GhosttyFormatter*")
        check(
            lib.ghostty_formatter_terminal_new(ffi.NULL, formatter, self._terminal._t[0], options[0]), "dump"
        )
        try:
            text: str = read_buf(lambda *buffer: lib.ghostty_formatter_format_buf(formatter[0], *buffer))
        finally:
            lib.ghostty_formatter_free(formatter[0])
        return text.encode()
