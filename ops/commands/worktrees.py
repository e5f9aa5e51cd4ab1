"""worktree list and worktree remove. They need no service."""

from argparse import Namespace
from pathlib import Path

from etabli.ops import printing
from etabli.ops.client.connection import connect, served_home
from etabli.ops.errors import CommandError
from etabli.protocol.commands import RemoveWorktree
from etabli.supervisor.folders.pasted import resolve_folder
from etabli.workers.drivers.claude.registry import check_unused
from etabli.workers.git.removal import remove_worktree
from etabli.workers.git.worktrees import repository


async def worktree(options: Namespace) -> None:
    folder = resolve_folder(options.folder, Path(), Path.home())
    found = repository(folder)
    if found is None:
        raise CommandError(f"{folder} is not in a git repository.")
    if options.action == "remove":
        losses = [
            loss for each in found.worktrees if Path(each.path).resolve() == folder for loss in each.losses
        ]
        await _remove(folder, tuple(losses) if options.force else ())
    elif options.json:
        printing.print_json(found.worktrees)
    elif found.worktrees:
        rows = [["FOLDER", "BRANCH", "UNMERGED", "UNSAVED"]]
        for each in found.worktrees:
            names = (printing.visible(text, one_line=True) for text in (each.path, each.branch or "-"))
            rows.append([*names, str(each.unmerged), str(len(each.losses))])
        printing.print_table(rows, figure_columns=2)
    else:
        print("No worktrees.")


async def _remove(folder: Path, discard: tuple[str, ...]) -> None:
    # Only the service knows of a run whose CLI has not started.
    if served_home().is_served():
        async with connect() as client:
            await client.call(RemoveWorktree(str(folder), discard))
    else:
        remove_worktree(folder, discard, check_unused)
