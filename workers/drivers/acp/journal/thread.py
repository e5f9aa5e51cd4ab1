"""Reads a journal's facts and its thread, for a run that wakes, for paging back and for Replay."""

import collections
import contextlib
import functools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, Self

import msgspec

from etabli.protocol.limits import WINDOW_CHARS, WINDOW_ITEMS
from etabli.protocol.refusals import Refusal
from etabli.protocol.thread import Item, Window
from etabli.workers.drivers.acp.journal.lines import (
    JOURNAL_VERSION,
    Added,
    Facts,
    Line,
    decode_line,
    start_of,
)
from etabli.workers.drivers.acp.journal.walk import Step, Walk
from etabli.workers.state.window import clip, weight
from etabli.workers.text.lines import lines_backward
from etabli.workers.text.titles import first_words

_HEAD_LINES = 200


class _Versioned(msgspec.Struct):
    version: int


class StoredThread:
    def __init__(self, path: Path, file: BinaryIO) -> None:
        self.path = path
        self.size = os.fstat(file.fileno()).st_size
        self._file = file

    @classmethod
    @contextlib.contextmanager
    def open(cls, path: Path) -> Iterator[Self]:
        try:
            with path.open("rb") as file:
                yield cls(path, file)
        except OSError as error:
            raise Refusal("unreadable", f"{path}: {error.strerror}") from error

    @functools.cached_property
    def facts(self) -> Facts:
        """The latest facts. The writer repeats them from time to time, so that they stay near the end."""
        for _, text in lines_backward(self._file, self.size, start_of(Facts)):
            with contextlib.suppress(ValueError, RecursionError):
                if msgspec.json.decode(text, type=_Versioned).version > JOURNAL_VERSION:
                    raise Refusal("unreadable", f"{self.path} was written by a later version of Établi")
            if isinstance(facts := decode_line(text), Facts):
                return facts
        return Facts(version=JOURNAL_VERSION, session=self.path.stem, agent="", began_in="", cwd="")

    def name(self) -> str:
        return self.facts.name or self.facts.agent_title

    def title(self) -> str:
        return self.name() or self.opening_words()

    def opening_words(self) -> str:
        lines = zip(range(_HEAD_LINES), self.lines_from(0), strict=False)
        return first_words(line.item for _, (line, _) in lines if isinstance(line, Added))

    def window(self, before: str | None, bookmarks: dict[str, Any]) -> Window:
        """Reads the last window of items, or the window just before the given item."""
        start = bookmarks.get(before or "")
        start = start if start and start.size <= self.size else None
        walk = Walk(self._file, self.size, start)
        steps = walk.steps()
        if before is not None and not start and not any(step.item.id == before for step in steps):
            raise Refusal("unknown_item", before)
        if found := _one_window(steps):
            bookmarks[found[-1].item.id] = walk.bookmark()
        return _window(found[::-1], earlier=next(steps, None) is not None)

    def window_since(self, first: str, bookmarks: dict[str, Any]) -> tuple[Window, bool]:
        """Reads the window that starts at the given item, and says whether more items follow it."""
        walk, met = Walk(self._file, self.size), collections.deque[Step](maxlen=WINDOW_ITEMS + 1)
        for step in (steps := walk.steps()):
            met.appendleft(step)
            if step.item.id == first:
                bookmarks[first] = walk.bookmark()
                shown = _one_window(following := iter(met))
                has_later = next(following, None) is not None
                return _window(shown, earlier=next(steps, None) is not None), has_later
        raise Refusal("unknown_item", first)

    def item(self, id: str) -> Item:
        """Finds one item, with none of its texts clipped."""
        for item in self.items_backward():
            if item.id == id:
                return item
        raise Refusal("unknown_item", id)

    def items_backward(self) -> Iterator[Item]:
        return (step.item for step in Walk(self._file, self.size).steps())

    def lines_backward(self, holding: bytes = b"") -> Iterator[Line]:
        texts = lines_backward(self._file, self.size, holding)
        return (line for _, text in texts if (line := decode_line(text)))

    def lines_from(self, offset: int) -> Iterator[tuple[Line | None, int | None]]:
        """Each line (None if damaged) and the offset after it (None if it is still being written)."""
        self._file.seek(offset)
        for text in self._file:
            offset += len(text)
            if not text.isspace():
                line = decode_line(text)
                yield line, offset if line or text.endswith(b"\n") else None


def _one_window(steps: Iterator[Step]) -> list[Step]:
    """Takes as many steps as fit in a window, and not one more."""
    taken: dict[str, Step] = {}
    chars = 0
    for item, turn in steps:
        # A client could not tell apart two items to which an agent has given one id.
        chars += weight(taken.setdefault(item.id, Step(clip(item), turn)).item)
        if len(taken) >= WINDOW_ITEMS or chars >= WINDOW_CHARS:
            break
    return list(taken.values())


def _window(steps: list[Step], *, earlier: bool) -> Window:
    return Window([each.item for each in steps], earlier, turns=[each.turn for each in steps if each.turn])
