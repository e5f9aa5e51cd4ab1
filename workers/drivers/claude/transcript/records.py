"""The texts of a row that a search can find."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from etabli.protocol.limits import SEARCHED_INPUT_CHARS, SEARCHED_LOG_END_CHARS, SEARCHED_RESULT_CHARS
from etabli.protocol.text import without_colours
from etabli.protocol.thread import Item, Notice, Tool
from etabli.workers.drivers.claude.transcript.items import ToolResult, inside
from etabli.workers.drivers.claude.transcript.outputs import saved_output
from etabli.workers.drivers.claude.transcript.rows import Row, text_of

# Kinds of passage that are shown as they are. The others are prose, and can be Markdown.
VERBATIM_KINDS = ("tool", "result", "command", "title")
# The Read tool numbers the lines of a file.
_LISTING = re.compile(r" *\d+[\t→]")
_LONGEST_CHARACTER_BYTES = 4
# In ASCII, which is much faster to index.
_GAP = "\n[...]\n"


class Passage(NamedTuple):
    item: str
    kind: str
    text: str


def passages_of(entry: Item | ToolResult, row: Row) -> Iterator[Passage]:
    match entry:
        case ToolResult() if row.result_details.agent_id:
            # For one that goes to the background, the result is only advice to the model.
            yield Passage(entry.call, "report", "" if row.result_details.is_async else entry.fields["result"])
        case ToolResult():
            ends = _both_ends(entry.fields["result"], has_failed=entry.fields["failed"])
            yield Passage(entry.call, "result", without_colours(ends))
        case Tool():
            # A plan is prose that the person read, where other inputs are mostly code.
            most = None if entry.tool == "ExitPlanMode" else SEARCHED_INPUT_CHARS
            yield Passage(entry.id, "tool", "\n".join(text[:most] for text in _strings_in(entry.input)))
        case _:
            yield Passage(entry.id, str(entry.__struct_config__.tag), without_colours(entry.text))
    if isinstance(entry, Notice) and entry.code == "task":
        # A subagent that worked in the background reports in its notification.
        told = text_of(row.attachment.get("prompt") if row.attachment else row.blocks)
        call = inside("tool-use-id", told.partition("<result>")[0])
        yield Passage(call or entry.id, "report", inside("result", told))


def _strings_in(value: object) -> Iterator[str]:
    waiting = [value]
    while waiting:
        match waiting.pop():
            case str() as text:
                yield text
            case dict() as members:
                waiting += reversed(members.values())
            case list() as members:
                waiting += reversed(members)


def _both_ends(result: str, *, has_failed: bool) -> str:
    """A build or a test run tells how it went at its end."""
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
        return start + _GAP + end
    end_chars = SEARCHED_LOG_END_CHARS if has_failed else SEARCHED_RESULT_CHARS
    return result if len(result) <= len(start) + end_chars else start + _GAP + result[-end_chars:]
