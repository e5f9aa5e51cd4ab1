"""run with several agents, and compare."""

import sys
from argparse import Namespace
from typing import Any

import msgspec

from etabli.ops.client import places
from etabli.ops.client.connection import Client, connect, rejoining
from etabli.ops.client.message import Message
from etabli.ops.client.opening import opening_fields, refuse_unknown_choices
from etabli.ops.client.waiting import exit_status_of, once_at_rest, tell_if_waiting
from etabli.ops.commands.changes import diff_lines
from etabli.ops.errors import CommandError
from etabli.ops.output.alerts import tell_caveats
from etabli.ops.output.runs import outcome_of, state_of
from etabli.ops.output.terminal import one_line, print_json, print_table
from etabli.protocol import commands
from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.limits import GROUP_RUNS
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.changes import Comparison, FileChange
from etabli.protocol.run import Run


def _rivals(options: Namespace) -> list[commands.Rival]:
    if len(options.agents) > GROUP_RUNS:
        raise CommandError(f"One prompt starts {GROUP_RUNS} runs at most.")
    if options.model:
        raise CommandError("With several agents, give each its model, as in --agent claude:opus.")
    return [commands.Rival(agent, model, options.effort) for agent, model in options.agents]


async def start_group(options: Namespace) -> int:
    first, *rivals = _rivals(options)
    fields = opening_fields(options) | msgspec.structs.asdict(first)
    agents = [each.agent or DEFAULT_AGENT for each in (first, *rivals)]
    machine, opening = await places.in_place(fields, options.machine, rivals=agents)
    message, runs, statuses = Message(options), list[Run](), [0]

    async def deliver(client: Client) -> None:
        if not runs:
            refuse_unknown_choices(client, commands.Open(**opening))
            start = commands.StartGroup(**opening, **await message.fields(client), rivals=tuple(rivals))
            runs.extend(await client.call(start))
            for run in {each.agent: each for each in runs}.values():
                tell_caveats(run)
            if not options.wait:
                print(*(run.run for run in runs), sep="\n")
                await tell_if_waiting(client, runs[-1])
        if options.wait:
            rested = [await once_at_rest(client, run.run) for run in runs]
            await _print_comparison(client, rested)
            statuses.extend(map(_told_status, rested))

    await rejoining(deliver, machine=machine)
    return 1 if 1 in statuses else max(statuses)


def _told_status(run: Run) -> int:
    """Prints a run's failure and gives its exit status. Raising it would hide how the other runs ended."""
    try:
        return exit_status_of(run)
    except (CommandError, Refusal) as error:
        print(f"{run.run}: {one_line(str(error))}", file=sys.stderr)
        return 1


async def _group_of(client: Client, id: str) -> list[Run]:
    if (group := (await client.call(commands.Show(id))).run.group) is None:
        raise CommandError("The run is in no group; `etabli run` with several --agent starts one.")
    listed = await client.call(commands.ListRuns("all", here=True))
    runs = (run for run in listed if run.group == group and run.reviews is None)
    return sorted(runs, key=lambda run: run.listed_at)


async def _comparisons(client: Client, runs: list[Run]) -> dict[str, Comparison]:
    """A run whose changes cannot be read is named, and left out."""
    found = {}
    for run in runs:
        try:
            found[run.run] = await client.call(commands.Compare(run.run))
        except Refusal as refusal:
            print(f"{run.run}: {one_line(str(refusal))}", file=sys.stderr)
    return found


async def compare(options: Namespace) -> None:
    async with connect(run=options.run) as client:
        runs = await _group_of(client, options.run)
        if options.path:
            await _print_diffs(client, runs, options)
        elif options.json:
            found = await _comparisons(client, runs)
            print_json([{"run": run, "changes": found.get(run.run)} for run in runs])
        elif runs:
            await _print_comparison(client, runs)
        else:
            print("Every run of the group is archived.")


async def _print_comparison(client: Client, runs: list[Run]) -> None:
    found, rows = await _comparisons(client, runs), []
    for run in runs:
        cost, changes = (await client.call(commands.Show(run.run))).cost, found.get(run.run)
        lines = (str(changes.lines.added), str(changes.lines.removed)) if changes else ("-", "-")
        facts = (run.agent, run.model or "-", state_of(run), outcome_of(run))
        rows.append([run.run, *map(one_line, facts), *lines, "unknown" if cost is None else f"${cost:.2f}"])
    heading = ["RUN", "AGENT", "MODEL", "STATE", "OUTCOME", "ADDED", "REMOVED", "COST"]
    print_table([heading, *rows], figure_columns=3)
    files = [{change.path: change for change in each.files or ()} for each in found.values()]
    if paths := sorted({path for each in files for path in each}):
        print()
        table = [[one_line(path), *(_counts(each.get(path)) for each in files)] for path in paths]
        print_table([["FILE", *found], *table])


def _counts(change: FileChange | None) -> str:
    return "-" if change is None else change.opaque or f"+{change.added} -{change.removed}"


async def _print_diffs(client: Client, runs: list[Run], options: Namespace) -> None:
    found, diffs = await _comparisons(client, runs), dict[str, Any]()
    for id, comparison in found.items():
        if change := next((each for each in comparison.files or () if each.path == options.path), None):
            reading = commands.ReadDiff(id, change.path, comparison.before, comparison.after)
            diffs[id] = None if change.opaque else await client.call(reading)
    if not diffs:
        raise CommandError(f"No run has changed {options.path}. Give it from the repository's root.")
    if options.json:
        return print_json(diffs)
    for run in runs:
        print(one_line(f"== {run.run} {run.agent} {run.model or ''}".rstrip()))
        absent = "Binary, or too large." if run.run in diffs else "Not changed."
        print(*(diff_lines(diff) if (diff := diffs.get(run.run)) else [absent]), sep="\n")
    return None
