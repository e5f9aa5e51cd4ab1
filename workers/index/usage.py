"""Tokens and cost, added up by day, project and model. Days are those of the machine's time zone."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import Any

from msgspec.structs import asdict

from etabli.protocol.replies.history import Day, Progress, Share, Spend, UsageReport
from etabli.workers.index.content import QUARTER_SECONDS

_SUMS = "sum(messages), sum(input), sum(output), sum(cache_read), sum(cache_write), sum(cost), sum(unpriced)"


def spend_of(*figures: Any) -> Spend:
    """In the order of its fields."""
    return Spend(**dict(zip(Spend.__struct_fields__, figures, strict=True)))


def added(spends: Iterable[Spend]) -> dict[str, Any]:
    """The fields of their sum."""
    total = asdict(Spend())
    for spend in spends:
        for field in total:
            if (value := getattr(spend, field)) is not None:
                total[field] = (total[field] or 0) + value
    return total


def _ranked(groups: dict[str, list[Spend]]) -> list[Share]:
    shares = (Share(name=name, **added(spends)) for name, spends in groups.items())
    return sorted(shares, key=lambda share: (-share.output_tokens, share.name))


def _day(name: str, models: list[Share]) -> Day:
    return Day(name=name, models=models, **added(models))


def usage(sql: sqlite3.Connection, days: int | None, progress: Progress | None) -> UsageReport:
    since = datetime.combine(date.today() - timedelta(days - 1), time()).timestamp() if days else 0
    recent = f"totals.quarter >= {since / QUARTER_SECONDS}"
    by_day: dict[str, dict[str, list[Spend]]] = defaultdict(dict)
    by_model: dict[str, list[Spend]] = defaultdict(list)
    day_of = f"date(quarter * {QUARTER_SECONDS}, 'unixepoch', 'localtime')"
    for day, model, *figures in sql.execute(
        f"SELECT {day_of}, model, {_SUMS} FROM totals WHERE {recent} GROUP BY 1, 2"
    ):
        by_day[day][model] = [spend_of(*figures)]
        by_model[model] += by_day[day][model]
    by_project = sql.execute(
        f"SELECT cwd, {_SUMS} FROM files JOIN totals ON file = files.id WHERE {recent} GROUP BY cwd"
    )
    models = _ranked(by_model)
    return UsageReport(
        **added(models),
        days=[_day(day, _ranked(groups)) for day, groups in sorted(by_day.items())],
        projects=_ranked({cwd: [spend_of(*figures)] for cwd, *figures in by_project}),
        models=models,
        progress=progress,
    )
