"""Prints text, tables and JSON, so that no text from an agent or another machine can drive the terminal."""

import json
import re
import sys
import unicodedata
from collections.abc import Iterable
from typing import Any, TextIO

import msgspec

from etabli.protocol.text import without_colours

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# These characters draw nothing, though Unicode classes them as letters or marks.
_BLANKS = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_ERASE_LINE = "\r\x1b[K"


def _spelled(character: str) -> str:
    return f"<U+{ord(character):04X}>"


def inert(text: str) -> str:
    """Spells out control characters, so that the text cannot drive the terminal."""
    return _CONTROLS.sub(lambda found: _spelled(found[0]), without_colours(text).replace("\r\n", "\n"))


def visible(text: str, *, kept: str = " \n\t") -> str:
    """Spells out every character that could hide or reorder text. Use it for what a person approves."""
    return "".join(
        _spelled(each)
        if each not in kept and (unicodedata.category(each)[0] in "CZ" or _BLANKS.match(each))
        else each
        for each in text
    )


def one_line(text: str) -> str:
    """As `visible`, and it spells out newlines and tabs too."""
    return visible(text, kept=" ")


class _InertTerminal:
    def __init__(self, terminal: TextIO) -> None:
        self._terminal = terminal

    def write(self, text: str) -> int:
        # Our own carriage returns are at the start or the end of a line, and pass. One in the middle could
        # overwrite text, so it is spelled out.
        return self._terminal.write(re.sub(r"[^\r\n]+(?:\r+[^\r\n]+)*", lambda line: inert(line[0]), text))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._terminal, name)


def distrust_all_text() -> None:
    """Makes all output to a terminal inert. From another machine, even an id or a mode could hold an escape
    sequence."""
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)).isatty() and not isinstance(stream, _InertTerminal):
            setattr(sys, name, _InertTerminal(stream))


def show_status(text: str) -> None:
    """Shows a line of progress, which the next call replaces. It does nothing unless stderr is a terminal."""
    if sys.stderr.isatty():
        sys.stderr.buffer.write(f"{_ERASE_LINE}{one_line(text)}".encode())
        sys.stderr.buffer.flush()


def print_json(value: object) -> None:
    text = json.dumps(msgspec.to_builtins(value), ensure_ascii=False, indent=2)
    sys.stdout.buffer.write(f"{text}\n".encode())


def print_table(rows: list[list[str]], figure_columns: int = 0) -> None:
    """The last `figure_columns` columns are aligned to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = "<" * (len(widths) - figure_columns) + ">" * figure_columns
    template = "  ".join(f"{{:{side}{width}}}" for side, width in zip(sides, widths, strict=True))
    for row in rows:
        print(inert(template.format(*row).rstrip()))


def add_column(table: list[list[str]], index: int, heading: str, cells: Iterable[str]) -> None:
    for row, cell in zip(table, [heading, *cells], strict=True):
        row.insert(index, cell)
