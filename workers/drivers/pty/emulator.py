"""The screen as a terminal would show it. Every use of pyghostty's raw interface is here."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from pyghostty import Terminal, ffi, lib
from pyghostty.core import check, init_sized, read_buf

from etabli.protocol.limits import KIB

# Synchronized output: what lies between the two is one frame.
_BEGIN_FRAME, _END_FRAME = b"\x1b[?2026h", b"\x1b[?2026l"
# The colours of the page's terminal, from web/src/terminal/terminal.css. Programs ask for them to choose
# between a light and a dark theme.
_SET_COLOURS = b"\x1b]10;#eae8e2\x07\x1b]11;#121211\x07"
_OPENING_BYTES = 8 * KIB


class Frame(NamedTuple):
    lines: list[str]
    columns: int
    # Column and line.
    cursor: tuple[int, int]
    # Whether the text under the cursor is dimmed, as a placeholder is.
    on_faint: bool = False


class Emulator:
    def __init__(self, columns: int, rows: int, scrollback: int = 0) -> None:
        self.size = columns, rows
        self._terminal = Terminal(columns, rows, scrollback)
        self._scrollback = scrollback
        self._opening = b""
        if scrollback:
            # Ghostty also has a limit in bytes, which would keep some 500 lines.
            option = lib.GHOSTTY_TERMINAL_OPT_SCROLLBACK_MAX_BYTES
            check(lib.ghostty_terminal_set(self._terminal._t[0], option, ffi.NULL), "set scrollback")
        self._whole: Frame | None = None
        self._is_drawing = False
        # A frame's mark can be cut between two reads.
        self._last_bytes = b""

    def answer_queries(self, answer: Callable[[bytes], None]) -> None:
        """From now on, `answer` gets what a terminal would reply to its program."""
        self._terminal.feed(_SET_COLOURS)
        self._terminal.on_reply(answer)

    def feed(self, output: bytes) -> None:
        self._opening += output[: _OPENING_BYTES - len(self._opening)]
        text = self._last_bytes + output
        begin, end = text.rfind(_BEGIN_FRAME), text.rfind(_END_FRAME)
        if begin > end:
            cut = max(0, begin - len(self._last_bytes))
            self._terminal.feed(output[:cut])
            self._whole, self._is_drawing = self.frame(), True
            self._terminal.feed(output[cut:])
        else:
            self._terminal.feed(output)
            if end > begin or not self._is_drawing:
                self._whole, self._is_drawing = None, False
        self._last_bytes = text[1 - len(_BEGIN_FRAME) :]

    def resize(self, columns: int, rows: int) -> None:
        self.size = columns, rows
        self._terminal.resize(columns, rows)
        if not self._is_drawing:
            self._whole = None

    def is_between_sequences(self) -> bool:
        return bool(self._terminal.feed_until_ground(b"") == 0)

    def whole_frame(self) -> Frame:
        """The last frame that was drawn to its end.

        In a half-drawn one, a dialog can pass for a prompt box.
        """
        self._whole = self._whole or self.frame()
        return self._whole

    def frame(self) -> Frame:
        cursor = self._terminal.cursor
        lines = self._terminal.text().split("\n")
        return Frame(lines, self.size[0], cursor, self._is_faint_at(*cursor))

    def all_text(self) -> str:
        """The screen and its history as text, with wrapped lines made whole.

        If the history has overflowed, the program's first lines are still given, before a mark for the gap.
        """
        text = str(self._terminal.contents())
        # Ghostty drops its history a page at a time, so one that has overflowed can be well under the limit.
        if self._terminal.get("scrollback_rows", "size_t") <= self._scrollback // 2:
            return text
        replay = Emulator(*self.size, self._scrollback)
        replay.feed(self._opening)
        first_lines = replay._terminal.contents().rpartition("\n")[0]
        return text if text.startswith(first_lines) else f"{first_lines}\n[lines left out]\n{text}"

    def _is_faint_at(self, column: int, line: int) -> bool:
        """The CLI can draw a cursor of its own, inverted and not dimmed. The cells after it then tell."""
        style = self._terminal.style(column, line)
        following = range(column + 1, min(column + 3, self.size[0])) if style["inverse"] else ()
        return style["faint"] or any(self._terminal.style(each, line)["faint"] for each in following)

    def redrawing(self) -> bytes:
        """The output that brings a blank terminal to this state: text, colours, cursor and modes."""
        rows, scrolled_off = self.size[1], self._terminal.get("scrollback_rows", "size_t")
        screen = self._formatted("active", rows)
        if not scrolled_off:
            return screen
        # The history and the screen are drawn apart. Ghostty leaves out blank lines at the foot, so the
        # screen would otherwise shift.
        return self._formatted("history", scrolled_off) + b"\x1b[0m" + b"\r\n" * rows + b"\x1b[H" + screen

    def _formatted(self, area: Literal["active", "history"], rows: int) -> bytes:
        whole = init_sized("GhosttySelection")
        whole.start = self._terminal.ref(0, 0, area)[0]
        whole.end = self._terminal.ref(self.size[0] - 1, rows - 1, area)[0]
        options = init_sized("GhosttyFormatterTerminalOptions")
        options.emit, options.selection = lib.GHOSTTY_FORMATTER_FORMAT_VT, whole
        # A line that was wrapped stays one line, to be copied or to be wrapped again at another width.
        options.unwrap = area == "history"
        extra, has_state = options.extra, area == "active"
        extra.modes = extra.scrolling_region = extra.keyboard = has_state
        extra.screen.cursor = extra.screen.style = has_state
        formatter = ffi.new("GhosttyFormatter*")
        check(
            lib.ghostty_formatter_terminal_new(ffi.NULL, formatter, self._terminal._t[0], options[0]), "dump"
        )
        try:
            text: str = read_buf(lambda *buffer: lib.ghostty_formatter_format_buf(formatter[0], *buffer))
        finally:
            lib.ghostty_formatter_free(formatter[0])
        return text.encode()
