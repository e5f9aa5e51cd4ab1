"""What a message costs, by the price list that genai-prices ships. Nothing is fetched."""

import contextlib
import functools
import math
import re
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec import Struct

DAY_SECONDS = 86400
MILLION = 1_000_000
# Prices step up with the size of a request, always at a multiple of this. Sizes are rounded up for the cache.
_SIZE_STEP = 1000


class Counts(NamedTuple):
    """The tokens of each kind, and the web searches, that are billed."""

    input: int
    output: int
    cache_read: int
    cache_write: int
    # Those of the cache writes that are kept for an hour.
    cache_write_1h: int
    searches: int


class Charge(Struct, frozen=True):
    """What one message was billed."""

    # The same in every record, and every file, that repeats the message.
    id: str
    at: float
    model: str
    counts: Counts
    # In US dollars. None if the list lacks the model.
    cost: float | None
    # Whether the cost is the agent's own figure. It is then never worked out from `counts`, which may cover
    # only part of the work.
    is_reported: bool = False


class ReportedCost(NamedTuple):
    """An agent's own total for one model in one session."""

    model: str
    counts: Counts
    dollars: float


class Rates(NamedTuple):
    """In US dollars for one token, or one search."""

    input: float
    output: float
    cache_read: float
    cache_write: float
    cache_write_1h: float
    search: float

    def cost_of(self, counts: Counts) -> float:
        return (
            counts.input * self.input
            + counts.output * self.output
            + counts.cache_read * self.cache_read
            + (counts.cache_write - counts.cache_write_1h) * self.cache_write
            + counts.cache_write_1h * self.cache_write_1h
            + counts.searches * self.search
        )


def listed_cost(model: str, counts: Counts, at: float, *, fast: bool) -> float | None:
    """The cost of one message in US dollars, or None if the list lacks the model."""
    size = math.ceil((counts.input + counts.cache_read + counts.cache_write) / _SIZE_STEP) * _SIZE_STEP
    rates = listed_rates(model, int(at // DAY_SECONDS), size, fast)
    return rates.cost_of(counts) if rates else None


@functools.lru_cache(20_000)
def listed_rates(model: str, day: int, size: int = 0, fast: bool = False) -> Rates | None:
    """Cached rates, since the library takes 0.2 ms to price a message: a minute for a long history."""
    if (prices := _prices(model, day, fast)) is None:
        return None
    from genai_prices.types import calc_unit_price

    def rate(*names: str, per: int = MILLION) -> float:
        known = (price for name in names if (price := getattr(prices, name)) is not None)
        return float(calc_unit_price(next(known, None), 1, size, per))

    return Rates(
        rate("input_mtok"),
        rate("output_mtok"),
        rate("cache_read_mtok", "input_mtok"),
        rate("cache_write_mtok", "input_mtok"),
        rate("cache_write_1h_mtok", "cache_write_mtok", "input_mtok"),
        rate("web_searches_kcount", per=1000),
    )


@functools.lru_cache(4000)
def _prices(model: str, day: int, fast: bool) -> object:
    # Imported late: it takes a third of a second, which a list of sessions must not wait for.
    from genai_prices import Usage, calc_price

    for provider in ("anthropic", "aws", "google", None):
        with contextlib.suppress(LookupError):
            found = calc_price(
                Usage(),
                model,
                provider_id=provider,
                genai_request_timestamp=datetime.fromtimestamp(day * DAY_SECONDS, UTC),
                price_context={"speed": "fast"} if fast else None,
            )
            # The list matches by prefix, and would take version 4.10 for 4.1.
            is_another = re.search(rf"{re.escape(found.model.id)}\d", model)
            return None if is_another else found.model_price
    return None
