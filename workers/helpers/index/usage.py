"""Tokens and cost, added up by day, project, agent and model. Days are those of the machine's time zone."""

import functools
import math
import sqlite3
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from etabli.protocol.replies.history import Day, Progress, Share, Spend, UsageReport
from etabli.workers.drivers.price_list import Counts
from etabli.workers.git.repository import project_of
from etabli.workers.helpers.index.charges import QUARTER_SECONDS
from etabli.workers.helpers.index.prices import Prices

# Messages that the list does not price are summed by session, since each session reports its own cost.
_SUMS = """
SELECT cwd, agent, model, iif(cost IS NULL, owner, ''), known, sum(messages), sum(cost),
    sum(input), sum(output), sum(cache_read), sum(cache_write), sum(cache_write_1h), sum(searches)
FROM totals CROSS JOIN files ON files.id = file WHERE quarter >= ? AND quarter < ? GROUP BY 1, 2, 3, 4, 5
"""
# A journal can give any time, but Python's dates end with the year 9999, so later ones are left out.
_NEXT_QUARTER = f"SELECT min(quarter) FROM totals WHERE quarter BETWEEN ? AND {253e9 // QUARTER_SECONDS}"


def add_to(spend: Spend, messages: int, counts: Counts, cost: float | None) -> None:
    spend.messages += messages
    spend.input_tokens += counts.input
    spend.output_tokens += counts.output
    spend.cache_read_tokens += counts.cache_read
    spend.cache_write_tokens += counts.cache_write
    if cost is None:
        spend.unpriced_messages += messages
    else:
        spend.cost = (spend.cost or 0) + cost


class _Shares(dict[str, Share]):
    def __missing__(self, name: str) -> Share:
        self[name] = share = Share(name=name)
        return share

    def ranked(self) -> list[Share]:
        return sorted(self.values(), key=lambda share: (-share.output_tokens, share.name))


def _first_quarter(day: date) -> int:
    return math.ceil(datetime.combine(day, time()).timestamp() / QUARTER_SECONDS)


def _days_of_use(sql: sqlite3.Connection, since: int) -> Iterator[tuple[date, int, int]]:
    """Yields each day that has totals, with the first quarter that has any, and the next day's first."""
    while (first := sql.execute(_NEXT_QUARTER, (since,)).fetchone()[0]) is not None:
        day = date.fromtimestamp(first * QUARTER_SECONDS)
        since = max(_first_quarter(day + timedelta(1)), first + 1)
        yield day, first, since


def usage(
    sql: sqlite3.Connection, days: int | None, prices: Prices, progress: Progress | None
) -> UsageReport:
    total = UsageReport(days=[], projects=[], models=[], progress=progress)
    by_project, by_model, by_agent = _Shares(), _Shares(), _Shares()
    project = functools.cache(project_of)
    since = _first_quarter(date.today() - timedelta(days - 1)) if days else 0
    for when, *quarters in _days_of_use(sql, since):
        day, its_models = Day(name=when.isoformat(), models=[]), _Shares()
        for cwd, agent, model, session, known, messages, listed, *row in sql.execute(_SUMS, quarters):
            counts = Counts(*row)
            cost = listed if known == "reported" else prices.cost_of(session, model, counts, listed)
            shares = (by_project[project(cwd)], by_agent[agent], by_model[model], its_models[model])
            for spend in (total, day, *shares):
                add_to(spend, messages, counts, cost)
        day.models = its_models.ranked()
        total.days.append(day)
    total.projects, total.models, total.agents = by_project.ranked(), by_model.ranked(), by_agent.ranked()
    return total
