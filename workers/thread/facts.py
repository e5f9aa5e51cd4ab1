"""What a transcript says of its session as a whole, read from its two ends."""

import contextlib
import itertools
import json
from typing import Any

from etabli.protocol.limits import MIB
from etabli.protocol.text import well_formed
from etabli.workers.claude.files import member
from etabli.workers.thread.items import read_row
from etabli.workers.thread.titles import as_title, first_words
from etabli.workers.thread.transcript import Transcript

_HEAD_ROWS = 200
# The CLI writes titles and totals again from time to time, so that they stay near the end.
_TAIL_BYTES = MIB // 4


def _last(transcript: Transcript, key: str) -> Any:
    for line in transcript.lines_holding(f'"{key}"', _TAIL_BYTES):
        with contextlib.suppress(ValueError, RecursionError):
            if value := member(json.loads(line), key):
                return well_formed(value)
    return None


def title(transcript: Transcript) -> str:
    if named := _last(transcript, "customTitle") or _last(transcript, "aiTitle"):
        return as_title(str(named))
    rows = (row for row in itertools.islice(transcript.rows(), _HEAD_ROWS) if row and not row.is_sidechain)
    return first_words(item for row in rows for item in read_row(row))


def cost(transcript: Transcript) -> float | None:
    dollars = _last(transcript, "totalCostUSD")
    return dollars if isinstance(dollars, int | float) else None


def context_used(transcript: Transcript) -> int | None:
    """The size of the last request and of its answer, unless a compaction has followed."""
    for row in transcript.rows_holding("{", 4 * _TAIL_BYTES):
        if row.subtype == "compact_boundary":
            return None
        if row.context and not row.is_sidechain:
            return row.context
    return None
