"""The live branch of a transcript, read backwards one step at a time.

File order would show prompts that a rewind abandoned. A strict walk of `parentUuid` would lose
parallel tool calls, which fork the chain. So the chain is walked, and then each row of an API
message on it, and each result and hook of its calls, is joined back in.

A step is about one API message with its results, or one prompt. A reader can stop after any step.
"""

from collections.abc import Callable, Iterator
from typing import BinaryIO, NamedTuple

from msgspec.structs import replace

from etabli.protocol.thread import Item, Notice, Tool
from etabli.workers.drivers.claude.transcript.block_ids import marked_backward
from etabli.workers.drivers.claude.transcript.items import read_row
from etabli.workers.drivers.claude.transcript.rows import Row, decode_row
from etabli.workers.drivers.stored import ToolResult
from etabli.workers.text.json_fields import string_in
from etabli.workers.text.lines import lines_backward

# Results whose calls were lost to damage must not hold a step open for the rest of the file.
_STEP_ROWS = 2000


class Cursor(NamedTuple):
    """Where a backward walk resumes: before the offset `end`, at the row `wanted` or else the last one."""

    end: int
    wanted: str | None = None


class Step(NamedTuple):
    """A group of items that can be built from its own rows alone, in reading order."""

    items: list[Item]
    # The row of each item, by its id.
    rows: dict[str, Row]
    # Where the next step back begins. None at the start of the branch.
    rest: Cursor | None


class _ReadRow(NamedTuple):
    row: Row
    entries: list[Item | ToolResult]


class _StepEnd(NamedTuple):
    """A place where a step can end: before an assistant row, if that proves to be its message's first."""

    rows: int
    rest: Cursor


class Branch:
    def __init__(self, file: BinaryIO, cursor: Cursor, belongs: Callable[[Row], bool]) -> None:
        """`belongs` picks the rows of one thread, since a file can hold several."""
        self._file = file
        self._belongs = belongs
        self._end = cursor.end
        self._wanted = cursor.wanted
        self._wanted_exists = False
        # True until a row of the branch is met. A rewind's mark counts only if no such row follows it.
        self._is_at_end = cursor.wanted is None
        self._at_root = False
        self._held: list[_ReadRow] = []
        self._on_chain: set[str] = set()
        self._off_chain: dict[str, Row] = {}
        self._calls_to_find: set[str] = set()
        self._message: str | None = None
        self._step_end: _StepEnd | None = None

    def steps(self) -> Iterator[Step]:
        for row, (offset, end) in marked_backward(self._rows()):
            if row is None:
                self._note_damage(offset, end)
                continue
            if row.marks_rewind and self._is_at_end:
                if not isinstance(row.leaf_uuid, str):
                    break
                self._wanted, self._is_at_end = row.leaf_uuid, False
            if row.uuid is None:
                continue
            if step_end := self._step_end_after(row, Cursor(end + 1, self._wanted)):
                yield self._take_step(step_end.rows, step_end.rest)
            self._hold(row)
            self._follow(row, row.uuid, offset)
            if self._at_root:
                break
            if row.type == "assistant":
                is_whole = self._on_chain and not self._calls_to_find
                self._step_end = _StepEnd(len(self._held), Cursor(offset, self._wanted)) if is_whole else None
        yield self._take_step(len(self._held), None)

    def _rows(self) -> Iterator[tuple[Row | None, tuple[int, int]]]:
        """Yields each row (None if damaged) with the offsets at which its line starts and ends."""
        for offset, line in lines_backward(self._file, self._end):
            row = decode_row(line)
            if row is None or row.marks_rewind or (row.uuid is not None and self._belongs(row)):
                yield row, (offset, offset + len(line))

    def _note_damage(self, offset: int, end: int) -> None:
        # A last line without its newline is still being written.
        if end < self._end:
            notice = Notice(f"damaged:{offset}", "A damaged line of the transcript was skipped", "damaged")
            self._on_chain.add(notice.id)
            self._held.append(_ReadRow(Row(uuid=notice.id), [notice]))

    def _step_end_after(self, row: Row, here: Cursor) -> _StepEnd | None:
        """Where the held rows make a whole step, if this earlier row shows that they do."""
        is_result = any(block.get("type") == "tool_result" for block in row.blocks)
        if row.parent_uuid in self._off_chain:
            self._step_end = None
        elif row.type == "assistant" and row.message_key != self._message and self._step_end:
            return self._step_end
        # Rows between two blocks of one API message are results and attachments, never prompts.
        elif row.type == "user" and not is_result and self._on_chain and not self._calls_to_find:
            return _StepEnd(len(self._held), here)
        return _StepEnd(len(self._held), here) if len(self._held) >= _STEP_ROWS else None

    def _hold(self, row: Row) -> None:
        entries = list(read_row(row))
        self._held.append(_ReadRow(row, entries))
        self._message = row.message_key or self._message
        for entry in entries:
            if isinstance(entry, ToolResult):
                self._calls_to_find.add(entry.call)
            else:
                self._calls_to_find.discard(entry.id)

    def _follow(self, row: Row, uuid: str, offset: int) -> None:
        """Notes whether the row is on the chain. If it is, its parent becomes the row that is wanted."""
        if self._wanted not in (None, uuid) and not self._wanted_exists:
            self._wanted_exists = self._exists(self._wanted, offset)
            if not self._wanted_exists:
                self._wanted = None  # A lost parent must not hide the turns before it.
        if uuid != self._wanted and (self._wanted is not None or not row.can_end_branch):
            self._off_chain[uuid] = row
            return
        self._is_at_end = False
        while True:
            self._on_chain.add(row.uuid or "")
            self._wanted, self._wanted_exists = row.parent_uuid or row.logical_parent_uuid, False
            # A parent can be written after its child.
            if self._wanted not in self._off_chain:
                break
            row = self._off_chain.pop(self._wanted)
        self._at_root = self._wanted is None and row.subtype != "compact_boundary"

    def _exists(self, uuid: str | None, before: int) -> bool:
        for _, line in lines_backward(self._file, before, holding=f'"{uuid}"'.encode()):
            if (row := decode_row(line)) and row.uuid == uuid:
                return self._belongs(row)
        return False

    def _take_step(self, rows: int, rest: Cursor | None) -> Step:
        finished, self._held = self._held[:rows], self._held[rows:]
        messages = {row.message_key for row, _ in finished if row.uuid in self._on_chain} - {None}
        items: dict[str, Item] = {}
        sources: dict[str, Row] = {}
        results: list[ToolResult] = []
        for row, entries in reversed(finished):
            hooked = string_in(row.attachment or {}, "toolUseID") in items
            for entry in entries:
                if isinstance(entry, ToolResult):
                    results.append(entry)
                elif row.uuid in self._on_chain or row.message_key in messages or hooked:
                    items[entry.id], sources[entry.id] = entry, row
        for result in results:
            if isinstance(tool := items.get(result.call), Tool):
                items[tool.id] = replace(tool, **result.fields)
        for row, _ in finished:
            self._on_chain.discard(row.uuid or "")
            self._off_chain.pop(row.uuid or "", None)
        self._step_end = None
        if not self._held:
            self._calls_to_find, self._message = set(), None
        return Step(list(items.values()), sources, rest)
