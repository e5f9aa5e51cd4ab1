"""What a row of a transcript says was billed."""

from collections.abc import Iterator
from typing import NamedTuple

from etabli.workers.drivers.claude.files import member
from etabli.workers.drivers.claude.transcript.rows import Block, Row, Usage, blocks_of, string_in
from etabli.workers.drivers.price_list import Counts, listed_cost

_MOST_TOKENS = 10**10
# A message's own figures add up its other steps, and leave these out.
_BILLED_APART = ("advisor_message", "compaction")


class Charge(NamedTuple):
    # The same in every row, and every file, that repeats it.
    id: str
    at: float
    model: str
    counts: Counts
    # By the price list.
    cost: float | None


def charges_of(row: Row, at: float) -> Iterator[Charge]:
    """One message spans several rows, of which the one with the most output has its final figures."""
    message = row.message
    if row.type != "assistant" or message is None or (usage := message.usage) is None:
        return
    if (id := row.message_key or row.uuid) is None:
        return
    if id == message.id and not id.startswith("msg"):
        # An older CLI does not name its requests, and a gateway can repeat an id. Requests grow, though.
        id += f" {usage.context - (usage.output_tokens or 0)}"
    yield from _charge(id, at, message.model or "", usage)
    for position, step in enumerate(blocks_of(usage.iterations)):
        if step.get("type") in _BILLED_APART:
            model = string_in(step, "model") or message.model or ""
            yield from _charge(f"{id}+{position}", at, model, _usage_in(step))


def count_of(value: object) -> int:
    return value if isinstance(value, int) and 0 <= value < _MOST_TOKENS else 0


def _charge(id: str, at: float, model: str, usage: Usage) -> Iterator[Charge]:
    written = count_of(usage.cache_creation_input_tokens)
    counts = Counts(
        count_of(usage.input_tokens),
        count_of(usage.output_tokens),
        count_of(usage.cache_read_input_tokens),
        written,
        min(written, count_of(member(usage.cache_creation, "ephemeral_1h_input_tokens"))),
        count_of(member(usage.server_tool_use, "web_search_requests")),
    )
    if any(counts):
        yield Charge(id, at, model, counts, listed_cost(model, counts, at, fast=usage.speed == "fast"))


def _usage_in(step: Block) -> Usage:
    return Usage(**{field: step[field] for field in Usage.__struct_fields__ if field in step})
