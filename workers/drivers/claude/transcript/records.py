"""A row of a transcript as a neutral `SessionRecord`, for the index and the session report."""

import os
import re
from collections.abc import Iterator
from typing import TypeGuard

from etabli.protocol.limits import SEARCHED_LOG_END_CHARS, SEARCHED_RESULT_CHARS
from etabli.protocol.replies.history import Incident
from etabli.protocol.text import without_colours
from etabli.protocol.thread import Command, Item, Notice, Prompt
from etabli.workers.drivers.claude.files import member, saved_output
from etabli.workers.drivers.claude.transcript.costs import charges_of
from etabli.workers.drivers.claude.transcript.items import inside, read_row
from etabli.workers.drivers.claude.transcript.rows import Row, text_of
from etabli.workers.drivers.passages import GAP, both_ends, passage_of
from etabli.workers.drivers.price_list import Charge
from etabli.workers.drivers.stored import Actor, Passage, ToolResult

# The Read tool numbers the lines of a file.
_LISTING = re.compile(r" *\d+[\t→]")
_LONGEST_CHARACTER_BYTES = 4


class RowRecord:
    def __init__(self, row: Row) -> None:
        self._row = row
        self.id, self.at, self.by_subagent = row.uuid, row.at, bool(row.is_sidechain)
        self._items: list[Item | ToolResult] | None = None

    @property
    def items(self) -> list[Item | ToolResult]:
        # Not `cached_property`, which takes a lock before Python 3.12.
        if self._items is None:
            self._items = list(read_row(self._row))
        return self._items

    @property
    def stands_alone(self) -> bool:
        """False if an item's id depends on the row before, or if a result was saved to a file of its own."""
        for item in self.items:
            if isinstance(item, ToolResult) and item.fields["result_clipped"]:
                return False
        return not self._row.repeats_message_id

    def passages(self) -> list[Passage]:
        return [each for item in self.items for each in _passages(item, self._row) if each.text]

    def charges(self, at: float) -> Iterator[Charge]:
        return charges_of(self._row, at)

    def incident(self) -> Incident | None:
        row = self._row
        if row.subtype == "api_error":
            causes = (member(row.error, key) for key in ("formatted", "message", "status"))
            return Incident("retry", self.at, str(next(filter(None, causes), "")))
        if row.subtype == "compact_boundary":
            return Incident("compaction", self.at, str(member(row.compact_metadata, "trigger") or ""))
        return None

    def actor(self) -> Actor | None:
        row = self._row
        for item in reversed(self.items):
            if isinstance(item, Prompt | Command):
                # An attached prompt was typed while the turn went on.
                return None if row.type == "attachment" else "person"
            if isinstance(item, ToolResult) or (row.type == "user" and _is_task_notice(item)):
                return "tools"
        return "model" if row.type == "assistant" or row.subtype == "api_error" else None


def _is_task_notice(item: object) -> TypeGuard[Notice]:
    return isinstance(item, Notice) and item.code == "task"


def _passages(entry: Item | ToolResult, row: Row) -> Iterator[Passage]:
    if not isinstance(entry, ToolResult):
        yield passage_of(entry)
    elif row.result_details.agent_id:
        # A subagent's result is its report. If it went to the background, it is only advice to the model.
        yield Passage(entry.call, "report", "" if row.result_details.is_async else entry.fields["result"])
    else:
        ends = _searched_part(entry.fields["result"], has_failed=entry.fields["failed"])
        yield Passage(entry.call, "result", without_colours(ends))
    if _is_task_notice(entry):
        # A subagent that worked in the background reports in its notification.
        notification = text_of(row.attachment.get("prompt") if row.attachment else row.blocks)
        call = inside("tool-use-id", notification.partition("<result>")[0])
        yield Passage(call or entry.id, "report", inside("result", notification))


def _searched_part(result: str, *, has_failed: bool) -> str:
    """The start of a file that was read, and both ends of any other result."""
    start = result[:SEARCHED_RESULT_CHARS]
    if _LISTING.match(result):
        return start
    if file := saved_output(result):
        with file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - _LONGEST_CHARACTER_BYTES * SEARCHED_LOG_END_CHARS))
            end = file.read().decode(errors="replace")[-SEARCHED_LOG_END_CHARS:]
            file.seek(0)
            start = file.read(SEARCHED_RESULT_CHARS).decode(errors="ignore")
        return start + GAP + end
    return both_ends(result, has_failed=has_failed)
