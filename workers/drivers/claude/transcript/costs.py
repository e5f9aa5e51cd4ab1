"""The costs that the CLI reports, by model.

It writes them to a transcript only as it exits. Until then a run's worker keeps the latest
in the state folder.
"""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path

from etabli.protocol.private.disk import Slate, state_folder
from etabli.protocol.private.ids import is_plain_id
from etabli.workers.drivers.claude.files import member
from etabli.workers.drivers.claude.transcript.rows import Block, Row, Usage, blocks_of
from etabli.workers.drivers.price_list import Charge, Counts, ReportedCost, listed_cost
from etabli.workers.text.json_fields import string_in

_FOLDER = "costs"
_VERSION = 1
_SESSIONS_KEPT = 100
_MOST_DOLLARS = 10**9
_COUNTS = (
    "inputTokens",
    "outputTokens",
    "cacheReadInputTokens",
    "cacheCreationInputTokens",
    "cacheCreationEphemeral1hInputTokens",
    "webSearchRequests",
)
_MOST_TOKENS = 10**10
# A message's own usage adds up all its steps, except for these kinds.
_BILLED_APART = ("advisor_message", "compaction")


def read_reported(model_usage: object) -> list[ReportedCost]:
    """Reads the CLI's `modelUsage`, leaving out the costs that it marks as guesses."""
    return [
        ReportedCost(model, Counts(*(_count(figures.get(key)) for key in _COUNTS)), dollars)
        for model, figures in (model_usage.items() if isinstance(model_usage, dict) else ())
        if isinstance(dollars := member(figures, "costUSD"), int | float)
        and 0 < dollars < _MOST_DOLLARS
        and figures.get("costBasis") != "unknown"
    ]


def note_costs(session: str, model_usage: object) -> None:
    """Saves a live run's latest totals. A failure only makes an estimate worse, so it is not reported."""
    if not (is_plain_id(session) and read_reported(model_usage)):
        return
    with contextlib.suppress(OSError, KeyError):
        folder = state_folder() / _FOLDER
        folder.mkdir(mode=0o700, exist_ok=True)
        is_new = not (folder / session).exists()
        Slate(folder / session).write(json.dumps({"version": _VERSION, "models": model_usage}).encode())
        if is_new:
            for old in sorted(folder.iterdir(), key=os.path.getmtime)[:-_SESSIONS_KEPT]:
                old.unlink()


def noted_costs(state: Path) -> dict[str, list[ReportedCost]]:
    with contextlib.suppress(OSError):
        notes = {path.name: json.loads(Slate(path).read() or b"{}") for path in (state / _FOLDER).iterdir()}
        return {
            id: read_reported(note["models"]) for id, note in notes.items() if note.get("version") == _VERSION
        }
    return {}


def charges_of(row: Row, at: float) -> Iterator[Charge]:
    """A message spans several rows with one charge id. The row with the most output has the final figures."""
    message = row.message
    if row.type != "assistant" or message is None or (usage := message.usage) is None:
        return
    if (id := row.message_key or row.uuid) is None:
        return
    if id == message.id and not id.startswith("msg"):
        # An older CLI stores no request id, and a gateway can repeat a message id, so the size is added.
        id += f" {usage.context - (usage.output_tokens or 0)}"
    yield from _charge(id, at, message.model or "", usage)
    for position, step in enumerate(blocks_of(usage.iterations)):
        if step.get("type") in _BILLED_APART:
            model = string_in(step, "model") or message.model or ""
            yield from _charge(f"{id}+{position}", at, model, _usage_in(step))


def _count(value: object) -> int:
    return value if isinstance(value, int) and 0 <= value < _MOST_TOKENS else 0


def _charge(id: str, at: float, model: str, usage: Usage) -> Iterator[Charge]:
    written = _count(usage.cache_creation_input_tokens)
    counts = Counts(
        _count(usage.input_tokens),
        _count(usage.output_tokens),
        _count(usage.cache_read_input_tokens),
        written,
        min(written, _count(member(usage.cache_creation, "ephemeral_1h_input_tokens"))),
        _count(member(usage.server_tool_use, "web_search_requests")),
    )
    if any(counts):
        yield Charge(id, at, model, counts, listed_cost(model, counts, at, fast=usage.speed == "fast"))


def _usage_in(step: Block) -> Usage:
    return Usage(**{field: step[field] for field in Usage.__struct_fields__ if field in step})
