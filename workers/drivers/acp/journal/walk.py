"""A journal's thread from its last item to its first, so that its end costs the same whatever its size."""

import itertools
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from msgspec.structs import replace

from etabli.protocol.thread import Item, Text, Thinking, TurnSummary
from etabli.workers.drivers.acp.journal.lines import (
    Added,
    Appended,
    Images,
    Original,
    Removed,
    Replaced,
    Turn,
    decode_line,
    start_of,
)
from etabli.workers.text.lines import lines_backward

_BULKY = start_of(Images), start_of(Original)


class _Later(NamedTuple):
    """What the lines after some point do to an item that was added before it."""

    # The last line that replaced or removed it, and the text that was appended after that.
    outcome: Replaced | Removed | None = None
    text: str = ""
    turn: TurnSummary | None = None

    def after(self, earlier: "_Later") -> "_Later":
        text = self.text if self.outcome else earlier.text + self.text
        return _Later(self.outcome or earlier.outcome, text, self.turn or earlier.turn)


class Bookmark(NamedTuple):
    """Where a walk stood, so that another can go on from there."""

    offset: int
    # The file's size at that time. What it has gained since can still change the items before `offset`.
    size: int
    later: dict[str, _Later]


class Step(NamedTuple):
    item: Item
    # The turn that ends with it.
    turn: TurnSummary | None


class Walk:
    def __init__(self, file: BinaryIO, size: int, start: Bookmark | None = None) -> None:
        self._file = file
        self._size = self._offset = size
        self._later: dict[str, _Later] = {}
        if start:
            self._catch_up(start)

    def bookmark(self) -> Bookmark:
        """A walk from there gives the items before the last one that this walk gave."""
        return Bookmark(self._offset, self._size, dict(self._later))

    def steps(self) -> Iterator[Step]:
        return self._through(lines_backward(self._file, self._offset))

    def _catch_up(self, start: Bookmark) -> None:
        lines = lines_backward(self._file, self._size)
        for _ in self._through(itertools.takewhile(lambda each: each[0] + len(each[1]) > start.size, lines)):
            pass
        for id, earlier in start.later.items():
            self._note(id, earlier)
        self._offset = start.offset

    def _through(self, lines: Iterator[tuple[int, bytes]]) -> Iterator[Step]:
        for offset, text in lines:
            match None if text.startswith(_BULKY) else decode_line(text):
                case Added(item):
                    self._offset = offset
                    later = self._later.pop(item.id, _Later())
                    if not isinstance(later.outcome, Removed):
                        item = later.outcome.item if later.outcome else item
                        yield Step(_at_rest(item, later.text), later.turn)
                case Appended(id, added):
                    self._note(id, _Later(text=added))
                case Replaced(item) as line:
                    self._note(item.id, _Later(line))
                case Removed(id) as line:
                    self._note(id, _Later(line))
                case Turn(summary=TurnSummary() as summary):
                    self._note(summary.item, _Later(turn=summary))

    def _note(self, id: str, earlier: _Later) -> None:
        later = self._later.get(id)
        self._later[id] = later.after(earlier) if later else earlier


def _at_rest(item: Item, appended: str) -> Item:
    """The item with its appended text. It no longer streams, even if its writer was killed midway."""
    if isinstance(item, Text | Thinking) and item.streaming:
        item = replace(item, streaming=False)
    return replace(item, text=item.text + appended) if appended else item
