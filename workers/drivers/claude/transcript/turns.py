"""Sums up the turns of a thread, on the same backward walk that reads its items."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from etabli.protocol.thread import Command, Item, Notice, Prompt, Text, Thinking, Tool, TurnSummary
from etabli.workers.drivers.claude.transcript.branch import Step
from etabli.workers.drivers.claude.transcript.rows import Row
from etabli.workers.run.written_file import WRITERS

_FILES_NAMED = 50
# A window must open quickly, so a turn that began more than this many steps above it gets no summary.
_STEPS_BEYOND = 1000
_GOES_ON = ("tool_use", "pause_turn")


@dataclass
class _OpenTurn:
    """A turn whose end the backward walk has met, and whose start it has not."""

    last: str
    ended_at: float | None
    # The files that it changed, the latest first.
    files: list[str] = field(default_factory=list)


def _opens_turn(item: Item, row: Row) -> bool:
    """What reaches the agent in the middle of a turn, a steer for one, is stored as an attachment."""
    if row.type == "attachment":
        return False
    if isinstance(item, Notice):
        return row.type == "user" and item.code in ("task", "timer", "info")
    return isinstance(item, Prompt | Command)


class TurnTally:
    def __init__(self, known: Container[str] = ()) -> None:
        """`known` holds the last items of the turns that need no summing up."""
        self._known = known
        self._summaries: list[TurnSummary] = []
        self._met: set[str] = set()
        self._turn: _OpenTurn | None = None
        # Whether the agent's next item, going backwards, is the last of its turn.
        self._awaits_end = True
        # Whether that turn is known to be over, because another follows it or it was cut short.
        self._is_over = False
        # When it was interrupted or failed, if it did.
        self._cut_at: float | None = None

    def take(self, step: Step) -> None:
        for item in reversed(step.items):
            # A row can be written again after a compaction.
            if item.id not in self._met:
                self._met.add(item.id)
                self._take_item(item, step.rows[item.id])

    def finish(self, earlier: Iterator[Step], shown: Container[str] | None = None) -> list[TurnSummary]:
        """Reads on to the start of the open turn. Returns the turns that end among `shown`, or else all."""

        def is_wanted(last: str) -> bool:
            return shown is None or last in shown

        for _ in range(_STEPS_BEYOND):
            seeks_end = shown is None and self._awaits_end and self._is_over and not self._summaries
            if not (is_wanted(self._turn.last) if self._turn else seeks_end):
                break
            if (step := next(earlier, None)) is None:
                break
            self.take(step)
        return [each for each in reversed(self._summaries) if is_wanted(each.item)]

    def _take_item(self, item: Item, row: Row) -> None:
        if _opens_turn(item, row):
            self._close(item.id, row.at)
        elif isinstance(item, Text | Thinking | Tool):
            if self._awaits_end:
                self._meet_end(item, row)
            if self._turn and isinstance(item, Tool) and _has_changed_a_file(item):
                self._turn.files.append(item.text)
        elif isinstance(item, Notice) and item.code in ("interrupted", "api_error") and self._awaits_end:
            self._is_over, self._cut_at = True, row.at

    def _meet_end(self, item: Item, row: Row) -> None:
        self._awaits_end = False
        stop_reason = row.message and row.message.stop_reason
        is_last_word = isinstance(item, Text) and stop_reason not in _GOES_ON
        if (self._is_over or is_last_word) and item.id not in self._known:
            self._turn = _OpenTurn(item.id, self._cut_at or row.at)

    def _close(self, first: str, began_at: float | None) -> None:
        if turn := self._turn:
            files = tuple(dict.fromkeys(reversed(turn.files)))
            seconds = turn.ended_at - began_at if turn.ended_at and began_at else -1
            summary = TurnSummary(
                id=first,
                item=turn.last,
                ended_at=turn.ended_at,
                seconds=round(seconds, 3) if seconds >= 0 else None,
                files=files[:_FILES_NAMED],
                more_files=len(files[_FILES_NAMED:]),
            )
            self._summaries.append(summary)
        self._turn, self._awaits_end, self._is_over, self._cut_at = None, True, True, None


def _has_changed_a_file(call: Tool) -> bool:
    return call.tool in WRITERS and bool(call.text) and call.result is not None and not call.failed
