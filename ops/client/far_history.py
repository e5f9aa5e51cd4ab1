"""Search, usage and replay on other machines, through the service."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import trio
from msgspec.structs import replace

from etabli.ops.client import places
from etabli.ops.client.connection import Client, connect
from etabli.ops.output.terminal import show_status
from etabli.protocol.commands import Export, IndexCommand, Replay, Search, Usage
from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.replies.history import Day, Matches, Share, Spend, UsageReport
from etabli.protocol.thread import ReplayWindow

_SCAN_SECONDS = 0.3
_COUNTS = tuple(name for name in Spend.__struct_fields__ if name != "cost")

_Whole = TypeVar("_Whole", Matches, UsageReport)
_Share = TypeVar("_Share", bound=Share)


async def _in_full(client: Client, command: IndexCommand[_Whole]) -> _Whole:
    """A service answers before its index is whole."""
    while progress := (answer := await client.call(command)).progress:
        share = progress.read / max(1, progress.total)
        show_status(f"Reading the history of {client.machine or 'this machine'}: {share:.0%}")
        await trio.sleep(_SCAN_SECONDS)
    show_status("")
    return answer


def search(machine: str, command: Search) -> dict[str | None, Matches]:
    """`command.cwd` is as it was typed."""

    async def ask(client: Client) -> Matches:
        cwd = command.cwd and await places.folder_on(client.machine, command.cwd)
        if cwd and not cwd.startswith("/"):
            cwd = f"{client.welcome.home}/{cwd.removeprefix('~').lstrip('/')}"
        step = replace(command, cwd=cwd and (cwd.rstrip("/") or "/"))
        found = await _in_full(client, step)
        while found.next is not None and (room := command.limit - len(found.matches)) > 0:
            more = await client.call(replace(step, before=found.next, limit=room))
            found = replace(more, matches=found.matches + more.matches)
        return found

    return trio.run(places.ask_each, machine, ask)


def replay(machine: str, session: str) -> ReplayWindow:
    async def read() -> ReplayWindow:
        async with connect(machine=machine) as client:
            whole = await client.call(Replay(session))
            assert whole
            while whole.earlier and whole.thread:
                before = await client.call(Replay(session, before=whole.thread[0].id))
                assert before
                thread, decisions = before.thread + whole.thread, before.decisions + whole.decisions
                whole = replace(
                    whole, thread=thread, decisions=list(dict.fromkeys(decisions)), earlier=before.earlier
                )
        return whole

    return trio.run(read)


def export(machine: str, session: str) -> str:
    async def read() -> str:
        async with connect(machine=machine) as client:
            slices = [await client.call(Export(session))]
            while slices[-1].text and slices[-1].end < slices[-1].size:
                slices.append(await client.call(Export(session, slices[-1].end)))
        return "".join(each.text for each in slices)

    return trio.run(read)


def usage(machine: str, command: Usage) -> tuple[UsageReport, list[Share]]:
    """With each machine's share, if all were asked."""
    reports = trio.run(places.ask_each, machine, lambda client: _in_full(client, command))
    if machine != places.ALL:
        return reports[machine], []
    shares = [Share(name=name or "this machine", **_sum([report])) for name, report in reports.items()]
    return added_up(reports), shares


def added_up(reports: dict[str | None, UsageReport]) -> UsageReport:
    days = _by_name(day for report in reports.values() for day in report.days)
    projects = (
        replace(project, name=f"{machine}: {project.name}") if machine else project
        for machine, report in reports.items()
        for project in report.projects
    )
    return UsageReport(
        **_sum(list(reports.values())),
        days=[
            Day(
                name=name,
                models=_merged(model for day in days[name] for model in day.models),
                **_sum(days[name]),
            )
            for name in sorted(days)
        ],
        projects=_merged(projects),
        models=_merged(model for report in reports.values() for model in report.models),
        agents=_merged(agent for report in reports.values() for agent in _agents(report)),
        progress=None,
    )


def _agents(report: UsageReport) -> list[Share]:
    """A machine that names none is of a version that has only one."""
    return report.agents or [Share(name=DEFAULT_AGENT, **_sum([report]))] * bool(report.messages)


def _sum(spends: Sequence[Spend]) -> dict[str, Any]:
    costs = [each.cost for each in spends if each.cost is not None]
    counts = {name: sum(getattr(each, name) for each in spends) for name in _COUNTS}
    return {**counts, "cost": sum(costs) if costs or not counts["messages"] else None}


def _by_name(shares: Iterable[_Share]) -> dict[str, list[_Share]]:
    named: dict[str, list[_Share]] = {}
    for share in shares:
        named.setdefault(share.name, []).append(share)
    return named


def _merged(shares: Iterable[Share]) -> list[Share]:
    """In the order of one machine's report."""
    merged = (Share(name=name, **_sum(same)) for name, same in _by_name(shares).items())
    return sorted(merged, key=lambda each: (-each.output_tokens, each.name))
