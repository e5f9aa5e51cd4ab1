"""keep."""

import sys
import uuid
from argparse import Namespace

import msgspec

from etabli.ops.client.connection import Client, connect, rejoining
from etabli.ops.client.message import commit_message
from etabli.ops.output.terminal import one_line
from etabli.protocol import commands
from etabli.protocol.replies.groups import Keeping, KeepPlan, KeepStep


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
        # Without --force, --discard loses only what a commit could have saved, and never an ignored file.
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
