"""What an API message cost, by the price list that genai-prices ships. Nothing is fetched."""

import contextlib
import functools
import re
from datetime import UTC, datetime
from typing import NamedTuple

from etabli.workers.claude.files import member
from etabli.workers.thread.rows import Row

_DAY_SECONDS = 86400
# Prices step up with the size of a request, always at a round number of tokens.
_SIZE_STEP = 1000
_MILLION = 1_000_000
_MOST_TOKENS = 10**10


class Charge(NamedTuple):
    id: str
    at: float
    model: str
    input: int
    output: int
    cache_read: int
    cache_write: int
    cost: float | None


def _count(value: object) -> int:
    return value if isinstance(value, int) and 0 <= value < _MOST_TOKENS else 0


def charge_of(row: Row, at: float) -> Charge | None:
    """One message spans several rows, of which the one with the most output has its final figures."""
    message = row.message
    if row.type != "assistant" or message is None or (usage := message.usage) is None:
        return None
    input, output = _count(usage.input_tokens), _count(usage.output_tokens)
    read, written = _count(usage.cache_read_input_tokens), _count(usage.cache_creation_input_tokens)
    id, model = message.id or row.uuid, message.model or ""
    if id is None or not (input or output or read or written):
        return None
    for_an_hour = min(written, _count(member(usage.cache_creation, "ephemeral_1h_input_tokens")))
    searches = _count(member(usage.server_tool_use, "web_search_requests"))
    size = -((input + read + written) // -_SIZE_STEP) * _SIZE_STEP
    rates = _rates(model, int(at // _DAY_SECONDS), size, usage.speed == "fast")
    counts = (input, output, read, written - for_an_hour, for_an_hour, searches)
    cost = sum(count * rate for count, rate in zip(counts, rates, strict=True)) if rates else None
    return Charge(id, at, model, input, output, read, written, cost)


@functools.lru_cache(20_000)
def _rates(model: str, day: int, size: int, fast: bool) -> tuple[float, ...] | None:
    """Dollars for each unit. The library's own sum takes 0.2 ms, which is a minute for a long history."""
    if (prices := _prices(model, day, fast)) is None:
        return None
    from genai_prices.types import calc_unit_price

    def rate(*names: str, per: int = _MILLION) -> float:
        known = (price for name in names if (price := getattr(prices, name)) is not None)
        return float(calc_unit_price(next(known, None), 1, size, per))

    return (
        rate("input_mtok"),
        rate("output_mtok"),
        rate("cache_read_mtok", "input_mtok"),
        rate("cache_write_mtok", "input_mtok"),
        rate("cache_write_1h_mtok", "cache_write_mtok", "input_mtok"),
        rate("web_searches_kcount", per=1000),
    )


@functools.lru_cache(4000)
def _prices(model: str, day: int, fast: bool) -> object:
    # Here, since it takes a third of a second that a mere listing must not wait for.
    from genai_prices import Usage, calc_price

    for provider in ("anthropic", "aws", "google", None):
        with contextlib.suppress(LookupError):
            found = calc_price(
                Usage(),
                model,
                provider_id=provider,
                genai_request_timestamp=datetime.fromtimestamp(day * _DAY_SECONDS, UTC),
                price_context={"speed": "fast"} if fast else None,
            )
            # The list matches by prefix, and would take version 4.10 for 4.1.
            is_another = re.search(rf"{re.escape(found.model.id)}\d", model)
            return None if is_another else found.model_price
    return None
