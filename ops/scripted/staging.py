"""Fills the demo's list. It starts real runs, as any client would."""

import contextlib
import json
import os
import signal
import subprocess
from pathlib import Path

import trio

from etabli.ops.client.connection import Client, connect
from etabli.ops.errors import CommandError
from etabli.ops.scripted.environment import as_subscriber
from etabli.ops.scripted.workspace import FILES, LONG_COMMANDS, PIECES, UNFIRED, Piece
from etabli.protocol import commands
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.supervisor.schedules.times import local_zone
from etabli.supervisor.setup.home import Home

# Places under the cap: for the runs that stay awake, the one being staged, and one of the person's own.
PLACES_NEEDED = sum(piece.fate == "stays" for piece in PIECES) + 2
_LOOK_SECONDS = 0.05


def write_repositories(home: Path, variables: dict[str, str]) -> bool:
    """Writes the demo's repositories. Returns False if git is missing, which leaves them plain folders."""
    rules = [f"Bash({command})" for command in LONG_COMMANDS]
    (home / ".claude" / "settings.json").write_text(json.dumps({"permissions": {"allow": rules}}))
    for name, files in FILES.items():
        (home / name).mkdir()
        for file, content in files.items():
            (home / name / file).write_text(content)
    # The person's own commits and merges need an identity too.
    (home / ".gitconfig").write_text("[user]\nname = Demo\nemail = demo@example.invalid\n")
    try:
        for name in {piece.repository for piece in PIECES}:
            for step in ("init -qb main", "add .", "commit -qm Start"):
                subprocess.run(["git", *step.split()], cwd=home / name, env=variables, check=True)
    except (OSError, subprocess.CalledProcessError):
        return False
    return True


async def stage(home: Home, folder: Path, *, in_worktrees: bool) -> None:
    # The person can stop a run, or the demo, at any point of this.
    with contextlib.suppress(CommandError):
        async with connect(home) as client:
            with contextlib.suppress(Refusal):
                await _schedule(client, UNFIRED, folder / UNFIRED.repository)
            for piece in PIECES:
                with contextlib.suppress(Refusal):
                    await _stage(client, piece, folder / piece.repository, in_worktrees)


async def _schedule(client: Client, piece: Piece, folder: Path) -> str:
    opening = commands.Open(str(folder), mode="acceptEdits", request_timeout="never")
    add = commands.AddSchedule(piece.prompt, cron=piece.cron, zone=local_zone(), opening=opening, budget=20)
    return (await client.call(add)).id


async def _stage(client: Client, piece: Piece, folder: Path, in_worktrees: bool) -> None:
    if piece.cron:
        await client.call(commands.FireSchedule(await _schedule(client, piece, folder)))
        return
    steps = piece.steps("")
    is_limited = any(step.limit is not None for step in steps)
    start = commands.Start(
        str(folder),
        text=piece.prompt,
        mode="acceptEdits",
        new_worktree=in_worktrees and any(step.tool in ("Edit", "Write") for step in steps),
        variables={"ANTHROPIC_API_KEY": ""} | as_subscriber({}) if is_limited else {},
    )
    run = await _until_settled(client, await client.call(start))
    if piece.fate == "dies" and run.cli_pid:
        os.kill(run.cli_pid, signal.SIGKILL)
    elif piece.fate != "stays":
        await client.call(commands.Sleep(run.run))
    if piece.fate == "sleeps_read":
        await client.call(commands.MarkSeen(run.run))


async def _until_settled(client: Client, run: Run) -> Run:
    """Waits until the run has an outcome, has ended, or is in one of the long commands."""
    while not (run.outcome or run.ending or run.activity.endswith(LONG_COMMANDS)) or run.waits_since:
        await trio.sleep(_LOOK_SECONDS)
        run = (await client.call(commands.Show(run.run))).run
    return run
