"""Search, usage and replay on other machines, through the service."""

from typing import TypeVar

import trio
from msgspec.structs import replace

from etabli.ops.client import places
from etabli.ops.client.connection import Client, connect
from etabli.ops.client.machines import ALL, ask_each
from etabli.ops.client.usage_sums import added_up, total_of
from etabli.ops.output.terminal import show_status
from etabli.protocol.commands import Export, IndexCommand, Replay, Search, Usage
from etabli.protocol.replies.history import Matches, Share, UsageReport
from etabli.protocol.thread import ReplayWindow

_SCAN_SECONDS = 0.3

_Whole = TypeVar("_Whole", Matches, UsageReport)


async def _in_full(client: Client, command: IndexCommand[_Whole]) -> _Whole:
    """Asks again until the machine has indexed all its history, since earlier answers are partial."""
    while progress := (answer := await client.call(command)).progress:
        share = progress.read / max(1, progress.total)
        show_status(f"Reading the history of {client.machine or 'this machine'}: {share:.0%}")
        await trio.sleep(_SCAN_SECONDS)
    show_status("")
    return answer


def search(machine: str, command: Search) -> dict[str | None, Matches]:
    """`command.cwd` is the folder as it was typed here. Each machine is asked about its own counterpart."""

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

    return trio.run(ask_each, machine, ask)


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
    """Gives the report and, with `--machine all`, each machine's share of it."""
    reports = trio.run(ask_each, machine, lambda client: _in_full(client, command))
    if machine != ALL:
        return reports[machine], []
    shares = [Share(name=name or "this machine", **total_of([report])) for name, report in reports.items()]
    return added_up(reports), shares
