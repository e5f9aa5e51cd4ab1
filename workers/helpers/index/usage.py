"""Tokens and cost, added up by day, project and model. Days are those of the machine's time zone."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from etabli.protocol.replies.history import Day, Progress, Share, UsageReport
from etabli.workers.drivers.price_list import Counts
from etabli.workers.helpers.index.content import QUARTER_SECONDS
from etabli.workers.helpers.index.prices import Prices

# As the first fields of `Counts` are named in a `Spend`.
_TOKEN_FIELDS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
# What the list does not price is kept apart by session, since each has the CLI's own figure.
_SUMS = f"""
SELECT date(quarter * {QUARTER_SECONDS}, 'unixepoch', 'localtime'), cwd, model, iif(cost IS NULL, owner, ''),
    sum(messages), sum(cost),
    sum(input), sum(output), sum(cache_read), sum(cache_write), sum(cache_write_1h), sum(searches)
FROM totals CROSS JOIN files ON files.id = file WHERE quarter >= ? GROUP BY 1, 2, 3, 4
"""


class Priced(NamedTuple):
    """Messages of one model."""

    messages: int
    counts: Counts
    cost: float | None


def added(parts: Iterable[Priced]) -> dict[str, Any]:
    """The fields of a `Spend`."""
    parts = list(parts)
    tokens = map(sum, zip(*(part.counts for part in parts), strict=True))
    costs = [part.cost for part in parts if part.cost is not None]
    return {
        "messages": sum(part.messages for part in parts),
        **dict(zip(_TOKEN_FIELDS, tokens, strict=False)),
        "cost": sum(costs) if costs else None,
        "unpriced_messages": sum(part.messages for part in parts if part.cost is None),
    }


def _ranked(groups: dict[str, list[Priced]]) -> list[Share]:
    shares = (Share(name=name, **added(parts)) for name, parts in groups.items())
    return sorted(shares, key=lambda share: (-share.output_tokens, share.name))


def _joined(groups: dict[str, list[Priced]]) -> Iterator[Priced]:
    return (part for parts in groups.values() for part in parts)


def usage(
    sql: sqlite3.Connection, days: int | None, prices: Prices, progress: Progress | None
) -> UsageReport:
    since = datetime.combine(date.today() - timedelta(days - 1), time()).timestamp() if days else 0
    by_day: dict[str, dict[str, list[Priced]]] = defaultdict(lambda: defaultdict(list))
    by_model: dict[str, list[Priced]] = defaultdict(list)
    by_project: dict[str, list[Priced]] = defaultdict(list)
    for day, cwd, model, session, messages, listed, *figures in sql.execute(
        _SUMS, (since / QUARTER_SECONDS,)
    ):
        counts = Counts(*figures)
        part = Priced(messages, counts, prices.cost_of(session, model, counts, listed))
        by_day[day][model].append(part)
        by_model[model].append(part)
        by_project[cwd].append(part)
    return UsageReport(
        **added(_joined(by_model)),
        days=[
            Day(name=day, models=_ranked(models), **added(_joined(models)))
            for day, models in sorted(by_day.items())
        ],
        projects=_ranked(by_project),
        models=_ranked(by_model),
        progress=progress,
    )
