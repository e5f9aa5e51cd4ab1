"""Keeps a run in the folder where its CLI works, which the agent can change by entering a worktree."""

import contextlib
import functools
import os
from pathlib import Path

import trio

from etabli.protocol.text import well_formed
from etabli.workers.drivers.claude.files import member, read_registry_entry
from etabli.workers.drivers.claude.live.pacing import Pace
from etabli.workers.drivers.stored import Folders
from etabli.workers.git.baseline import ensure_baseline
from etabli.workers.git.command import GitError, git_line
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import RunUpdated

# The CLI updates its registry a moment after it has moved. The pause also keeps a look from delaying a token.
_PAUSE_SECONDS = 0.1
# Only a tool changes the folder, so it is looked at this seldom while the model writes.
_WRITING_SECONDS = 5


def real_folders(folders: Folders) -> tuple[str, ...]:
    """The real paths of the folder where a session began, and of the one where it is now."""
    return tuple(os.path.realpath(each.replace("\0", "")) for each in (folders.began, folders.present))


def worktree_ahead(folders: Folders, cwd: str) -> str | None:
    """The worktree that the agent had entered. The CLI returns there if it is resumed where it began."""
    began, present = real_folders(folders)
    return well_formed(present) if began == cwd != present and _is_linked(Path(present)) else None


async def follow_folder(live: LiveState) -> None:
    state, pace = live.state, Pace(live, _PAUSE_SECONDS, _WRITING_SECONDS)
    branches = {state.run.cwd: state.run.worktree}
    while True:
        await live.until(lambda: state.run.cli_pid and state.run.state != "ready")
        working_since = live.clock()
        is_working = True
        while is_working:
            await pace.next_look()
            is_working = state.run.state != "ready"
            if (cwd := _registered_folder(state.run.cli_pid)) and cwd != state.run.cwd:
                move = functools.partial(_move, state.run.work, Path(cwd), working_since)
                branch = await trio.to_thread.run_sync(move, abandon_on_cancel=True)
                live.apply(RunUpdated(cwd=cwd, returns_to=None, worktree=branches.setdefault(cwd, branch)))
            await live.until(lambda: state.run.state != "waiting")
        live.apply(RunUpdated(returns_to=None))


def _registered_folder(pid: int | None) -> str | None:
    """The folder in the CLI's registry. Unlike the one in its messages, a shell's `cd` does not change it."""
    cwd = member(read_registry_entry(pid), "cwd")
    return well_formed(os.path.realpath(cwd)) if isinstance(cwd, str) and Path(cwd).is_dir() else None


def _move(work: str, entered: Path, since: float) -> str | None:
    """Gives the folder a baseline for Changes. Returns its branch, if it is a linked worktree."""
    ensure_baseline(entered, work, as_of=since)
    with contextlib.suppress(GitError):
        if _is_linked(entered):
            return str(well_formed(git_line(entered, "branch", "--show-current"))) or None
    return None


def _is_linked(folder: Path) -> bool:
    with contextlib.suppress(OSError):
        return (folder / ".git").is_file()
    return False
