"""Tokens and cost, added up by day, project, agent and model. Days are those of the machine's time zone."""

import functools
import sqlite3
from collections import defaultdict
from datetime import date, datetime, time, timedelta

from msgspec.structs import replace

from etabli.protocol.replies.history import Day, Progress, Share, Spend, UsageReport
from etabli.workers.drivers.price_list import Counts
from etabli.workers.git.repository import project_of
from etabli.workers.helpers.index.charges import QUARTER_SECONDS
from etabli.workers.helpers.index.prices import Prices

# Messages that the list does not price are summed by session, since each session reports its own cost.
_SUMS = f"""
SELECT date(quarter * {QUARTER_SECONDS}, 'unixepoch', 'localtime'), cwd, agent, model,
    iif(cost IS NULL, owner, ''), known, sum(messages), sum(cost),
    sum(input), sum(output), sum(cache_read), sum(cache_write), sum(cache_write_1h), sum(searches)
FROM totals CROSS JOIN files ON files.id = file WHERE quarter >= ? GROUP BY 1, 2, 3, 4, 5, 6
"""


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


def _ranked(shares: dict[str, Share]) -> list[Share]:
    return sorted(shares.values(), key=lambda share: (-share.output_tokens, share.name))


def usage(
    sql: sqlite3.Connection, days: int | None, prices: Prices, progress: Progress | None
) -> UsageReport:
    since = datetime.combine(date.today() - timedelta(days - 1), time()).timestamp() if days else 0
    total = UsageReport(days=[], projects=[], models=[], progress=progress)
    by_day: dict[str, Day] = {}
    by_project: dict[str, Share] = {}
    by_model: dict[str, Share] = {}
    by_agent: dict[str, Share] = {}
    by_day_and_model: dict[str, dict[str, Share]] = defaultdict(dict)
    project = functools.cache(project_of)
    sums = sql.execute(_SUMS, (since / QUARTER_SECONDS,))
    for day, cwd, agent, model, session, known, messages, listed, *row in sums:
        counts = Counts(*row)
        cost = listed if known == "reported" else prices.cost_of(session, model, counts, listed)
        add_to(total, messages, counts, cost)
        add_to(by_day.setdefault(day, Day(name=day, models=[])), messages, counts, cost)
        groups = (by_project, by_agent, by_model, by_day_and_model[day])
        for shares, name in zip(groups, (project(cwd), agent, model, model), strict=True):
            add_to(shares.setdefault(name, Share(name=name)), messages, counts, cost)
    total.days = [replace(by_day[day], models=_ranked(by_day_and_model[day])) for day in sorted(by_day)]
    total.projects, total.models, total.agents = _ranked(by_project), _ranked(by_model), _ranked(by_agent)
    return total
