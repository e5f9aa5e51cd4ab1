"""The one reader of transcripts, for a resumed run, for paging back and for Replay."""

import contextlib
import os
from collections.abc import Container, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from etabli.protocol.limits import KIB, MIB, WINDOW_CHARS, WINDOW_ITEMS
from etabli.protocol.refusals import Refusal
from etabli.protocol.thread import Item, TurnSummary, Window
from etabli.workers.drivers.claude.transcript.block_ids import is_from_the_api, marked_backward, repeats_id
from etabli.workers.drivers.claude.transcript.branch import Branch, Cursor, Step
from etabli.workers.drivers.claude.transcript.rows import Row, decode_row
from etabli.workers.drivers.claude.transcript.turns import TurnTally
from etabli.workers.drivers.stored import WholeReplay
from etabli.workers.state.window import clip, weight, window_start
from etabli.workers.text.lines import fingerprint, lines_backward

_LOOK_BACK_BYTES = MIB
# A line that crosses the buffer's end is read several times more slowly. Most would, with the usual 4 KiB.
_BUFFER_BYTES = 32 * KIB

# Where each item was found by an earlier walk, by the item's id, so that paging back can resume there.
Bookmarks = dict[str, Cursor]


class Tail(NamedTuple):
    items: list[Item]
    # Whether the items begin at the start of the thread.
    from_start: bool
    # Where the next reading should begin: the last step can still grow.
    anchor: str | None
    turns: list[TurnSummary]


class Transcript:
    def __init__(self, path: Path, file: BinaryIO, records: frozenset[str] | None) -> None:
        self.path = path
        self.size = os.fstat(file.fileno()).st_size
        self.is_track = path.name.startswith("agent-")
        self._file = file
        self._records = records

    @classmethod
    @contextlib.contextmanager
    def open(cls, path: Path, records: frozenset[str] | None = None) -> Iterator[Self]:
        """Opens the file's own thread or, given the uuids of its rows, a track that shares the file."""
        try:
            with path.open("rb", buffering=_BUFFER_BYTES) as file:
                yield cls(path, file, records)
        except OSError as error:
            raise Refusal("unreadable", f"{path}: {error.strerror}") from error

    def _belongs(self, row: Row) -> bool:
        return row.uuid in self._records if self._records else self.is_track or not row.is_sidechain

    def cwd(self) -> str | None:
        """The folder in which the session began. The name of the file's folder cannot tell it."""
        return next((row.cwd for row in self.rows() if row and row.cwd), None)

    def steps(self, cursor: Cursor | None = None) -> Iterator[Step]:
        return Branch(self._file, cursor or Cursor(self.size), self._belongs).steps()

    def tail(self, anchor: str | None, summed_up: Container[str] = ()) -> Tail:
        """Reads the items from an earlier tail's anchor to the end, and one window of them at most.

        Turns whose last item is in `summed_up` are not read again.
        """
        items: dict[str, Item] = {}
        next_anchor = None
        steps, tally = self.steps(), TurnTally(summed_up)
        for step in steps:
            tally.take(step)
            items = {item.id: clip(item) for item in step.items if item.id not in items} | items
            next_anchor = next_anchor or next(iter(items), None)
            if step.rest and (anchor in items or len(items) >= WINDOW_ITEMS):
                return Tail(list(items.values()), False, next_anchor, tally.finish(steps))
        return Tail(list(items.values()), True, next_anchor, tally.finish(steps))

    def lines_holding(self, text: str, within: int | None = None) -> Iterator[bytes]:
        """Yields the lines that contain the text, the last first, within that many bytes of the end."""
        start = 0 if within is None else self.size - within
        for _, line in lines_backward(self._file, self.size, holding=text.encode(), stop=start):
            yield line

    def rows_holding(self, text: str, within: int | None = None) -> Iterator[Row]:
        return filter(None, map(decode_row, self.lines_holding(text, within)))

    def window(self, before: str | None = None, bookmarks: Bookmarks | None = None) -> Window:
        """Reads the last window of items, or the window just before the given item."""
        bookmarks = {} if bookmarks is None else bookmarks
        items: list[Item] = []
        chars = 0
        met: Bookmarks = {}
        cursor = bookmarks.get(before or "", Cursor(self.size))
        steps, tally = self.steps(cursor), TurnTally()
        for step in steps:
            tally.take(step)
            ids = [item.id for item in step.items]
            if before is None:
                found = step.items
            elif before in ids:
                found, before = step.items[: ids.index(before)], None
            else:
                found = []
            # A row can be written again after a compaction.
            new = [clip(item) for item in found if item.id not in met]
            items[:0] = new
            chars += sum(map(weight, new))
            met.update((item.id, cursor) for item in found)
            # `window_start` weighs every item, so it is called only once the window may be full.
            if (len(items) > WINDOW_ITEMS or chars >= WINDOW_CHARS) and (start := window_start(items)):
                bookmarks[items[start].id] = met[items[start].id]
                return self._window(items[start:], tally, steps, earlier=True)
            cursor = step.rest or cursor
        if before is not None:
            raise Refusal("unknown_item", before)
        return self._window(items, tally, steps, earlier=False)

    def window_since(self, first: str, bookmarks: Bookmarks) -> tuple[Window, bool]:
        """Reads the window that starts at the given item, and says whether more items follow it."""
        items: list[Item] = []
        cursor = Cursor(self.size)
        steps, tally = self.steps(), TurnTally()
        for step in steps:
            tally.take(step)
            ids = [item.id for item in step.items]
            start = ids.index(first) if first in ids else 0
            items = [*step.items[start:], *(item for item in items if item.id not in ids)][: WINDOW_ITEMS + 1]
            if first in ids:
                bookmarks[first] = cursor
                backward = [clip(item) for item in reversed(items)]
                later = window_start(backward)
                shown = backward[later:][::-1]
                return self._window(shown, tally, steps, earlier=bool(start or step.rest)), later > 0
            cursor = step.rest or cursor
        raise Refusal("unknown_item", first)

    def _window(self, items: list[Item], tally: TurnTally, rest: Iterator[Step], *, earlier: bool) -> Window:
        is_main_thread = not (self.is_track or self._records)
        turns = tally.finish(rest, {item.id for item in items}) if is_main_thread else []
        return Window(items, earlier, turns=turns)

    def item(self, id: str) -> Item:
        """Finds one item, with none of its texts clipped."""
        for step in self.steps():
            for item in step.items:
                if item.id == id:
                    return item
        raise Refusal("unknown_item", id)

    def whole(self) -> WholeReplay:
        steps = list(self.steps())
        thread = {item.id: item for step in reversed(steps) for item in step.items}
        # One API message spans several rows, and only the last has its final usage.
        tokens: dict[str | None, int] = {}
        skipped = 0
        for row in self.rows():
            if row is None:
                skipped += 1
            elif row.type == "assistant" and row.message and row.message.usage:
                key = row.message_key or row.uuid
                tokens[key] = max(tokens.get(key, 0), row.message.usage.output_tokens or 0)
        return WholeReplay(self.session(), self.cwd(), list(thread.values()), sum(tokens.values()), skipped)

    def session(self) -> str:
        """The session's id. A file that began as a copy holds two, of which its own is the last."""
        sessions = (row.session_id for row in self.rows_holding('"sessionId"'))
        return next(filter(None, sessions), self.path.stem)

    def rows(self) -> Iterator[Row | None]:
        """Every row in file order, with None for a damaged one."""
        return (row for row, _ in self.rows_from(0))

    def rows_from(self, offset: int) -> Iterator[tuple[Row | None, int | None]]:
        """Yields each row with the offset after it, which is None for a line that is still being written."""
        earlier = self.api_row_before(offset)
        self._file.seek(offset)
        for line in self._file:
            offset += len(line)
            if line.isspace():
                continue
            row = decode_row(line)
            if row and is_from_the_api(row) and self._belongs(row):
                row.repeats_message_id = earlier is not None and repeats_id(row, earlier)
                earlier = row
            yield row, offset if row or line.endswith(b"\n") else None

    def api_row_before(self, offset: int) -> Row | None:
        lines = lines_backward(self._file, offset, b'"apiBlockIndex"', stop=offset - _LOOK_BACK_BYTES)
        rows = ((row, None) for _, line in lines if (row := decode_row(line)) and self._belongs(row))
        return next((row for row, _ in marked_backward(rows) if row and is_from_the_api(row)), None)

    def fingerprint(self, end: int, inode: int) -> int:
        return fingerprint(self._file, end, inode)


open_transcript = Transcript.open
