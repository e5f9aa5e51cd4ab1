"""A journal's lines as neutral `SessionRecord`s, for the index and the session report."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import astuple, replace

from etabli.protocol.limits import SEARCHED_RESULT_CHARS
from etabli.protocol.replies.history import Incident
from etabli.protocol.text import without_colours
from etabli.protocol.thread import Command, Item, Notice, Prompt, Text, Tool
from etabli.workers.drivers.acp.journal.lines import (
    Added,
    Appended,
    Line,
    Removed,
    Replaced,
    Tokens,
    Turn,
    is_finished,
)
from etabli.workers.drivers.passages import both_ends, passage_of
from etabli.workers.drivers.price_list import Charge, Counts
from etabli.workers.drivers.stored import Actor, Passage, ToolResult

# More is an agent's mistake, and would overflow the index's sums.
_MOST_TOKENS = 10**12


class Record(Struct):
    id: str | None = None
    at: float | None = None
    items: list[Item | ToolResult] = []
    whose: Actor | None = None
    charge: Charge | None = None
    by_subagent: bool = False
    # Never true, since a journal spreads an item over several lines.
    stands_alone: bool = False

    def passages(self) -> list[Passage]:
        return [passage for passage in map(_passage, self.items) if passage.text]

    def incident(self) -> Incident | None:
        has_compacted = any(isinstance(each, Notice) and each.code == "compacted" for each in self.items)
        return Incident("compaction", self.at, "") if has_compacted else None

    def charges(self, at: float) -> Iterator[Charge]:
        return iter([self.charge] if self.charge else [])

    def actor(self) -> Actor | None:
        return self.whose


def _passage(entry: Item | ToolResult) -> Passage:
    if not isinstance(entry, ToolResult):
        return passage_of(entry)
    result, has_failed = entry.fields["result"], entry.fields["failed"]
    is_a_file = entry.fields["tool"] == "Read" and not has_failed
    searched = result[:SEARCHED_RESULT_CHARS] if is_a_file else both_ends(result, has_failed=has_failed)
    return Passage(entry.call, "result", without_colours(searched))


def records_of(
    lines: Iterable[tuple[Line | None, int | None]], offset: int, session: str
) -> Iterator[tuple[Record | None, int | None]]:
    """Gives an item once it is finished. Those that never were, as after a kill, come last."""
    reading = _Reading(session)
    is_cut = False
    for line, end in lines:
        if is_cut := end is None:
            break
        if line is None:
            yield None, end
        else:
            *first, last = reading.take(line) or [Record()]
            # A reader that stops between two records of one line must read that line again.
            yield from ((record, offset) for record in first)
            yield last, end
        offset = end or offset
    yield from ((record, offset) for record in reading.unfinished())
    if is_cut:
        yield None, None


class _Reading:
    def __init__(self, session: str) -> None:
        self._session = session
        # With the time at which each was added, if this reading has seen it.
        self._open: dict[str, tuple[Item, float | None]] = {}
        self._appended: dict[str, list[str]] = {}

    def take(self, line: Line) -> list[Record]:
        match line:
            case Added(item, at) | Replaced(item, at):
                _, since = self._open.pop(item.id, (item, at))
                self._appended.pop(item.id, None)
                if is_finished(item):
                    return _finished(item, since, at)
                self._open[item.id] = item, since
                return [Record(f"start {item.id}", at, whose="model")]
            case Appended(id, text):
                self._open.setdefault(id, (Text(id, ""), None))
                self._appended.setdefault(id, []).append(text)
            case Removed(id):
                self._open.pop(id, None)
            case Turn():
                return [self._turn(line)]
        return []

    def unfinished(self) -> Iterator[Record]:
        for id, (item, since) in self._open.items():
            yield Record(id, since, [replace(item, text=item.text + "".join(self._appended.get(id, ())))])

    def _turn(self, turn: Turn) -> Record:
        """A turn counts as one message, since the protocol reports tokens and cost only for a whole turn."""
        tokens = turn.tokens or Tokens()
        told = (each if 0 <= each < _MOST_TOKENS else 0 for each in astuple(tokens))
        counts = Counts._make([*told, 0, 0])
        # Runs that one prompt has started can share that prompt's id.
        id = f"{self._session} {turn.id}"
        charge = Charge(id, turn.at, turn.model or "", counts, turn.cost, is_reported=turn.cost is not None)
        if turn.result is None:
            return Record(at=turn.at, charge=charge)
        return Record(f"end {turn.id}", turn.at, whose="model", charge=charge)


def _finished(item: Item, since: float | None, at: float) -> list[Record]:
    if not isinstance(item, Tool):
        whose: Actor = "person" if isinstance(item, Prompt | Command) else "model"
        return [Record(item.id, at, [item], None if isinstance(item, Notice) else whose)]
    result = ToolResult(item.id, {"tool": item.tool, "result": item.result, "failed": item.failed})
    return [Record(item.id, since, [item], "model"), Record(f"result {item.id}", at, [result], "tools")]
