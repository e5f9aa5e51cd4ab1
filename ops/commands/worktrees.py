"""worktree list and worktree remove. On this machine they need no service."""

from argparse import Namespace
from pathlib import Path

from etabli.ops.client import places
from etabli.ops.client.connection import connect, served_home
from etabli.ops.errors import CommandError
from etabli.ops.output.terminal import one_line, print_json, print_table
from etabli.protocol.commands import ListFolders, ListWorktrees, RemoveWorktree
from etabli.workers.drivers.claude.registry import check_unused
from etabli.workers.git.removal import describe_worktrees, remove_worktree


async def worktree(options: Namespace) -> None:
    folder = Path(await places.folder_on(options.machine, options.folder))
    if options.machine is None:
        found = describe_worktrees(folder)
    else:
        async with connect(machine=options.machine) as client:
            folder = Path((await client.call(ListFolders(str(folder)))).path)
            found = await client.call(ListWorktrees(str(folder)))
    if found is None:
        raise CommandError(f"{folder} is not in a git repository.")
    if options.action == "remove":
        losses = [
            loss
            for each in found.worktrees
            if folder in (Path(each.path), Path(each.path).resolve())
            for loss in each.losses
        ]
        await _remove(folder, tuple(losses) if options.force else (), options.machine)
    elif options.json:
        print_json(found.worktrees)
    elif found.worktrees:
        rows = [["FOLDER", "BRANCH", "UNMERGED", "UNSAVED"]]
        for each in found.worktrees:
            names = (one_line(text) for text in (each.path, each.branch or "-"))
            rows.append([*names, str(each.unmerged), str(len(each.losses))])
        print_table(rows, figure_columns=2)
    else:
        print("No worktrees.")


async def _remove(folder: Path, discard: tuple[str, ...], machine: str | None) -> None:
    # Ask the service if it runs: a run whose agent has not started yet is in no registry, so only the service
    # knows that it uses the worktree.
    if machine or served_home().is_served():
        async with connect(machine=machine) as client:
            await client.call(RemoveWorktree(str(folder), discard))
    else:
        remove_worktree(folder, discard, check_unused)
