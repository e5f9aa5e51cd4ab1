"""What a transcript says of its session as a whole, read from its two ends."""

import contextlib
import itertools
import json
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

from etabli.protocol.limits import KIB, MIB
from etabli.protocol.text import well_formed
from etabli.protocol.thread import Command, Notice
from etabli.workers.drivers.claude.files import is_named_after, member, read_object
from etabli.workers.drivers.claude.transcript.items import read_row
from etabli.workers.drivers.claude.transcript.reader import Transcript
from etabli.workers.drivers.claude.transcript.rows import Row
from etabli.workers.drivers.stored import Folders, LastActivity
from etabli.workers.text.titles import as_preview, as_title, first_words

_HEAD_ROWS = 200
# The CLI writes titles and totals again from time to time, so that they stay near the end.
_TAIL_BYTES = MIB // 4
# The CLI's own session list reads this much. We use it for the facts that a list needs of every file.
_SHORT_TAIL_BYTES = 64 * KIB
_LONG_TAIL_BYTES = 16 * MIB
_SDK_ENTRYPOINTS = ("sdk-cli", "sdk-py", "sdk-ts")


def _first_with(key: str, lines: Iterable[bytes]) -> dict[str, Any]:
    """The first of these rows that has a value under the key. Empty if none has."""
    for line in lines:
        with contextlib.suppress(ValueError, RecursionError):
            if key.encode() in line and member(row := json.loads(line), key):
                return dict(well_formed(row))
    return {}


def _last(transcript: Transcript, key: str, within: int = _TAIL_BYTES) -> Any:
    return _first_with(key, transcript.lines_holding(f'"{key}"', within)).get(key)


def name(transcript: Transcript) -> str:
    """The name that the person gave the session, or else the CLI. Empty if it has none."""
    beside = transcript.path.with_suffix("") / "custom-title.json"
    if given := _last(transcript, "customTitle") or member(read_object(beside), "customTitle"):
        return as_title(str(given))
    return as_preview(str(_last(transcript, "aiTitle") or ""))


def title(transcript: Transcript) -> str:
    return name(transcript) or opening_words(transcript)


def opening_words(transcript: Transcript) -> str:
    rows = (row for row in itertools.islice(transcript.rows(), _HEAD_ROWS) if row and not row.is_sidechain)
    return first_words(item for row in rows for item in read_row(row))


def cost(transcript: Transcript) -> float | None:
    dollars = _last(transcript, "totalCostUSD")
    return dollars if isinstance(dollars, int | float) else None


def reported_usage(transcript: Transcript, *, is_known_to_exist: bool) -> object:
    """The CLI's tokens and cost by model. None if it had to guess a price, since it does not say which."""
    lines = transcript.lines_holding('"modelUsage"', None if is_known_to_exist else _SHORT_TAIL_BYTES)
    totals = _first_with("modelUsage", lines)
    return None if totals.get("hasUnknownModelCost") else totals.get("modelUsage")


def context_used(transcript: Transcript) -> int | None:
    """The size of the last request and of its answer, unless a compaction has followed."""
    for row in transcript.rows_holding("{", 4 * _TAIL_BYTES):
        if row.subtype == "compact_boundary":
            return None
        if row.context and not row.is_sidechain:
            return row.context
    return None


def is_listed_by_cli(transcript: Transcript) -> bool:
    """`claude --resume` lists no session that the SDK began, whichever program went on with it."""
    with transcript.path.open("rb") as file:
        first = _first_with("entrypoint", file.readlines(_SHORT_TAIL_BYTES)).get("entrypoint")
    return (first or _last(transcript, "entrypoint", _SHORT_TAIL_BYTES)) not in _SDK_ENTRYPOINTS


def folders(transcript: Transcript) -> Folders:
    return last_activity(transcript).folders


def last_activity(transcript: Transcript) -> LastActivity:
    began, last = transcript.cwd() or "", _last_message(transcript)
    latest = last.cwd or began
    present = _present_folder(transcript, began, latest)
    # The agent's own `cd` stays inside the session's folder.
    is_inside = latest in (began, present) or any(map(PurePath(latest).is_relative_to, (began, present)))
    return LastActivity(last.at, Folders(began, present, "" if is_inside else latest))


def _last_message(transcript: Transcript) -> Row:
    """Finds the last message. A command such as /rename counts only if the session has nothing else."""
    command = None
    for row in transcript.rows_holding('"message"', _LONG_TAIL_BYTES):
        if not row.is_sidechain and (entries := list(read_row(row))):
            if row.type == "assistant" or not all(isinstance(each, Command | Notice) for each in entries):
                return row
            command = command or row
    return command or Row()


def _present_folder(transcript: Transcript, began: str, latest: str) -> str:
    kept_in = transcript.path.parent.name
    has_moved = not is_named_after(kept_in, began)
    stamp = _last(transcript, "relocatedCwd", _LONG_TAIL_BYTES if has_moved else _SHORT_TAIL_BYTES)
    if isinstance(stamp, str):
        return stamp
    # With no `relocatedCwd`, a file that moved was moved by hand, as people do when they rename a project.
    return latest if has_moved and is_named_after(kept_in, latest) else began
