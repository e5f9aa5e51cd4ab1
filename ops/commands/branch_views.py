"""branch and disk: where a run's branch stands, and what worktrees take."""

from argparse import Namespace
from collections.abc import Iterator

import msgspec

from etabli.ops.client.connection import Client, connect
from etabli.ops.errors import CommandError
from etabli.ops.output.terminal import one_line, print_json, print_table
from etabli.protocol import commands
from etabli.protocol.limits import MIB
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import Branch, Conflict, PullRequest


async def with_titles(client: Client, conflicts: list[Conflict]) -> list[Conflict]:
    """Adds the other run's title to each conflict, since an id alone tells a person little."""
    runs = await client.call(commands.ListRuns("all", here=True)) if conflicts else []
    names = {run.run: f"“{run.title}” ({run.run})" for run in runs if run.title}
    return [Conflict(each.path, names.get(each.other, each.other)) for each in conflicts]


async def branch(options: Namespace) -> None:
    async with connect(run=options.run) as client:
        if (found := await client.call(commands.DescribeBranch(options.run))) is None:
            raise CommandError("The run's folder is in no git repository.")
        conflicts = await client.call(commands.ListConflicts(options.run))
        titled = await with_titles(client, conflicts)
        request, trouble = None, None
        try:
            request = await client.call(commands.ReadPullRequest(options.run))
        except Refusal as refusal:
            trouble = str(refusal)
    if options.json:
        more = {"conflicts": conflicts, "pull_request": request, "forge_error": trouble}
        print_json(msgspec.structs.asdict(found) | more)
        return
    lines = [*_about_branch(found), *(f"Conflicts with {each.other}: {each.path}" for each in titled)]
    for line in (*lines, *(_about_request(request) if request else ()), *([trouble] if trouble else ())):
        print(one_line(line))


def _about_branch(branch: Branch) -> Iterator[str]:
    against = f": {branch.ahead} ahead of {branch.base}, {branch.behind} behind" if branch.base else ""
    yield (branch.name or "Detached HEAD") + against + (", merged" if branch.merged and branch.ahead else "")
    if branch.under_way:
        yield f"A {branch.under_way} is under way."
    yield f"Uncommitted files: {branch.uncommitted}"
    if branch.unpushed is not None:
        yield f"Commits not on {branch.remote}: {branch.unpushed}"


def _about_request(request: PullRequest) -> Iterator[str]:
    review = f", {request.review.replace('_', ' ')}" if request.review else ""
    yield f"Pull request #{request.number} ({request.state}{review}): {request.address}"
    for check in request.checks:
        yield f"  {check.state}: {check.name}"
    for comment in request.comments:
        place = f" on {comment.path}" + (f":{comment.line}" if comment.line else "") if comment.path else ""
        yield f"  {comment.author}{place}: {' '.join(comment.text.split())}"


async def disk(options: Namespace) -> None:
    async with connect(machine=options.machine) as client:
        worktrees = await client.call(commands.ListKnownWorktrees())
        sizes = [await client.call(commands.MeasureFolder(each.path)) for each in worktrees]
    measured = list(zip(worktrees, sizes, strict=True))
    if options.json:
        print_json([msgspec.structs.asdict(each) | {"bytes": size} for each, size in measured])
    elif measured:
        rows = [["FOLDER", "BRANCH", "RUNS", "MiB"]]
        for each, size in measured:
            texts = (each.path, each.branch or "-", " ".join(each.runs) or "-")
            rows.append([*(one_line(text) for text in texts), f"{size / MIB:,.1f}"])
        print_table(rows, figure_columns=1)
    else:
        print("No worktrees.")
