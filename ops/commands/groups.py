"""run with several agents, compare, keep, review and findings."""

import sys
import uuid
from argparse import Namespace
from typing import Any

import msgspec

from etabli.ops.client import places
from etabli.ops.client.connection import Client, connect, rejoining
from etabli.ops.client.turn_follower import TurnFollower
from etabli.ops.commands.branches import commit_message
from etabli.ops.commands.changes import diff_lines
from etabli.ops.commands.lasting import once_at_rest, status_of, tell_if_waiting
from etabli.ops.commands.runs import opening_fields, refuse_unknown_choices
from etabli.ops.commands.send import Message, read_stdin
from etabli.ops.errors import CommandError
from etabli.ops.output.alerts import tell_caveats
from etabli.ops.output.runs import outcome_of, state_of
from etabli.ops.output.terminal import one_line, print_json, print_table, visible
from etabli.protocol import commands
from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.limits import GROUP_RUNS
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.changes import Comparison, FileChange
from etabli.protocol.replies.groups import Keeping, KeepPlan, KeepStep
from etabli.protocol.state import Run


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
    """One run's failure must not hide how the others ended."""
    try:
        return status_of(run)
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


class _Keeper:
    """Starts a `keep` and follows it to its end, across a restart of the service."""

    def __init__(self, command: commands.Keep) -> None:
        self._command = command
        self._told: set[tuple[str, str]] = set()
        self.has_failed = False

    async def follow(self, client: Client) -> None:
        keeping: Keeping | None = await client.call(self._command)
        while keeping:
            for step in keeping.steps:
                if (step.done or step.problem) and (step.run, step.kind) not in self._told:
                    self._told.add((step.run, step.kind))
                    self._tell(step)
            if keeping.is_over:
                return
            keeping = await client.call(commands.ReadKeeping(self._command.run, keeping.version))

    def _tell(self, step: KeepStep) -> None:
        if step.problem:
            self.has_failed = True
            fate = "No other run was touched." if step.run == self._command.run else "It stays on the list."
            print(one_line(f"{step.run}: {step.problem.message} {fate}"), file=sys.stderr)
        elif step.done:
            print(one_line(" ".join((f"{step.run}:", step.done.summary, *step.done.notes))), flush=True)


async def keep(options: Namespace) -> int:
    command = commands.Keep(
        options.run,
        uuid.uuid4(),
        merge=not options.no_merge,
        squash=options.squash,
        message=commit_message(options),
        save=not options.discard,
        interrupt=options.force,
        teardown=not options.no_teardown,
    )
    async with connect(run=options.run) as client:
        plan = await client.call(commands.PreviewKeep(options.run))
    if options.dry_run:
        _print_plan(command, plan)
        return 0
    if options.force or options.discard:
        # --discard alone gives up the agents' changes, and not a file that git ignores.
        spared = {each.run: () if options.force else each.unsaveable for each in plan.others}
        lost = {
            each.run: tuple(line for line in each.plan.losses if line not in spared[each.run])
            for each in plan.others
        }
        command = msgspec.structs.replace(command, discard=lost)
    keeper = _Keeper(command)
    await rejoining(keeper.follow, run=options.run)
    return int(keeper.has_failed)


def _print_plan(command: commands.Keep, plan: KeepPlan) -> None:
    branch = plan.branch
    commit = f"its uncommitted files ({branch.uncommitted}) are committed, then " * bool(branch.uncommitted)
    merge = f"{commit}{branch.name} is {'squashed' if command.squash else 'merged'} into {branch.base}"
    print(one_line(f"{command.run}: {merge if command.merge else 'it stays as it is'}."))
    for other in plan.others:
        is_saved = command.save and other.uncommitted
        fates = {
            "stopped in the middle of its work": other.is_at_work,
            f"its files ({other.uncommitted}) committed to {other.plan.branch}": is_saved,
            "archived": True,
            f"{other.plan.worktree} removed": other.plan.worktree,
            f"{other.plan.branch} deleted": other.plan.deletes_branch and not is_saved,
        }
        print(one_line(f"{other.run}: {', '.join(fate for fate, holds in fates.items() if holds)}."))
        for line in other.unsaveable if command.save else other.plan.losses:
            print(f"    would lose {one_line(line)}")


async def review(options: Namespace) -> None:
    (agent, model), prompt = options.reviewer, uuid.uuid4()
    text = read_stdin() if options.message == "-" else options.message or commands.REVIEW_TEXT
    command = commands.StartReview(
        options.run, agent, model, options.effort, text, prompt=prompt, trust=options.trust
    )
    follower: TurnFollower | None = None

    async def deliver(client: Client) -> None:
        nonlocal follower
        if follower is None:
            run = await client.call(command)
            follower = TurnFollower(run.run, str(prompt))
            tell_caveats(run)
            await tell_if_waiting(client, run)
            print(run.run, file=sys.stderr if options.wait else sys.stdout)
        if options.wait:
            await follower.watch(client)
            await follower.follow(client)

    await rejoining(deliver, run=options.run)


async def findings(options: Namespace) -> None:
    async with connect(run=options.run) as client:
        if options.send:
            sending = commands.SendFindings(options.run, options.message or commands.FINDINGS_TEXT)
            print((await client.call(sending)).run)
            return
        found = await client.call(commands.ReadFindings(options.run))
    print_json(found) if options.json else print(visible(found.text))
