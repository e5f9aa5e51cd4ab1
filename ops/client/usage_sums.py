"""Adds up the usage of several machines. web/src/usage/sums.ts does the same for the page."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.replies.history import Day, Share, Spend, UsageReport

_COUNTS = tuple(name for name in Spend.__struct_fields__ if name != "cost")
_Share = TypeVar("_Share", bound=Share)


def added_up(reports: dict[str | None, UsageReport]) -> UsageReport:
    days = _by_name(day for report in reports.values() for day in report.days)
    projects = (
        replace(project, name=f"{machine}: {project.name}") if machine else project
        for machine, report in reports.items()
        for project in report.projects
    )
    return UsageReport(
        **total_of(list(reports.values())),
        days=[
            Day(
                name=name,
                models=_merged(model for day in days[name] for model in day.models),
                **total_of(days[name]),
            )
            for name in sorted(days)
        ],
        projects=_merged(projects),
        models=_merged(model for report in reports.values() for model in report.models),
        agents=_merged(agent for report in reports.values() for agent in _agents(report)),
        progress=None,
    )


def _agents(report: UsageReport) -> list[Share]:
    """A report that lists no agents is from a version that ran only Claude Code."""
    return report.agents or [Share(name=DEFAULT_AGENT, **total_of([report]))] * bool(report.messages)


def total_of(spends: Sequence[Spend]) -> dict[str, Any]:
    costs = [each.cost for each in spends if each.cost is not None]
    counts = {name: sum(getattr(each, name) for each in spends) for name in _COUNTS}
    return {**counts, "cost": sum(costs) if costs or not counts["messages"] else None}


def _by_name(shares: Iterable[_Share]) -> dict[str, list[_Share]]:
    named: dict[str, list[_Share]] = {}
    for share in shares:
        named.setdefault(share.name, []).append(share)
    return named


def _merged(shares: Iterable[Share]) -> list[Share]:
    """Adds up the shares that have the same name, and sorts them as a single machine's report does."""
    merged = (Share(name=name, **total_of(same)) for name, same in _by_name(shares).items())
    return sorted(merged, key=lambda each: (-each.output_tokens, each.name))
