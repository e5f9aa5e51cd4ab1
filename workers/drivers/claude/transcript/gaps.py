"""Closes the gaps in a transcript's chain, where a full disk or a damaged line has lost a row.

Our reader steps over a lost parent. The CLI stops there, and its model forgets all that came before. So we
append a row that stands in for the lost one, and says nothing.
"""

import itertools
import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from etabli.workers.drivers.claude.files import member
from etabli.workers.drivers.claude.transcript.appending import append_rows, end_mark
from etabli.workers.drivers.claude.transcript.reader import Transcript, open_transcript
from etabli.workers.drivers.claude.transcript.rows import STAND_IN, Row, decode_row


class _Gap(NamedTuple):
    lost: str
    # The row that was stored last before it.
    after: str


class _Position(NamedTuple):
    parent: str | None
    # How many of the rows that can end a branch were stored after it.
    ends_after: int


class _Chain:
    """The chain of parents, read lazily from the end: only to the last compaction, if no row is lost."""

    def __init__(self, rows_backward: Iterator[Row]) -> None:
        self._rows = rows_backward
        self._positions: dict[str, _Position] = {}
        self._possible_ends: list[str] = []
        self.leaf: str | None = None
        for row in self._rows:
            self._note(row)
            if row.marks_rewind or self._possible_ends:
                leaf = row.leaf_uuid if row.marks_rewind else row.uuid
                self.leaf = leaf if isinstance(leaf, str) else None
                break

    def gaps(self) -> Iterator[_Gap]:
        wanted, ends_after, met = self.leaf, 0, set[str]()
        while wanted and wanted not in met:
            met.add(wanted)
            if position := self._find(wanted):
                wanted, ends_after = position
            elif earlier := next(
                (each for each in self._possible_ends[ends_after:] if each not in met), None
            ):
                yield _Gap(wanted, earlier)
                wanted = earlier

    def _find(self, uuid: str) -> _Position | None:
        while uuid not in self._positions and (row := next(self._rows, None)):
            self._note(row)
        return self._positions.get(uuid)

    def _note(self, row: Row) -> None:
        if row.uuid and not row.is_sidechain:
            self._positions.setdefault(row.uuid, _Position(row.parent_uuid, len(self._possible_ends)))
            if row.can_end_branch:
                self._possible_ends.append(row.uuid)


def close_gaps(path: Path, *, may_write: bool) -> bool:
    """Appends stand-ins for lost rows. Returns whether the CLI will now find the whole conversation."""
    with open_transcript(path) as transcript:
        chain = _Chain(transcript.rows_holding("{"))
        gaps = list(chain.gaps())
    if not (gaps and may_write):
        return not gaps
    common = {
        "type": "system",
        "subtype": STAND_IN,
        "isSidechain": False,
        "isMeta": True,
        "timestamp": datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "sessionId": path.stem,
    }
    stand_ins = [{"parentUuid": gap.after, "uuid": gap.lost, **common} for gap in gaps]
    try:
        # Without the mark, the CLI would take the last stand-in for the end of the conversation.
        append_rows(path, [*stand_ins, end_mark(path, chain.leaf)])
    except OSError:
        return False
    return True


def stored_parent(transcript: Transcript, row: Row) -> str | None:
    """Returns the row's parent or, if that was lost, the row that the thread shows before it."""
    parents = transcript.rows_holding(f'"{row.parent_uuid}"')
    if row.parent_uuid is None or any(
        each.uuid == row.parent_uuid and each.subtype != STAND_IN for each in parents
    ):
        return row.parent_uuid
    earlier = itertools.dropwhile(lambda each: each.uuid != row.uuid, transcript.rows_holding("{"))
    ends = (each.uuid for each in earlier if each.can_end_branch and not each.is_sidechain)
    return next((uuid for uuid in ends if uuid != row.uuid), None)


def relink_copy(copy: Path, original: Path) -> None:
    """Mends the SDK's copy of a session, in which a row whose parent was lost has no parent at all."""
    with open_transcript(original) as transcript:
        had_parent = {row.uuid for row in transcript.rows() if row and row.parent_uuid}
    lines, last, is_changed = copy.read_bytes().split(b"\n"), None, False
    for number, line in enumerate(lines):
        if row := decode_row(line):
            if last and row.parent_uuid is None:
                fields = json.loads(line)
                if member(fields, "forkedFrom", "messageUuid") in had_parent:
                    lines[number] = json.dumps(fields | {"parentUuid": last}, separators=(",", ":")).encode()
                    is_changed = True
            last = row.uuid if row.can_end_branch else last
    if is_changed:
        copy.write_bytes(b"\n".join(lines))
