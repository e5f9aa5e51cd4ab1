"""Carries out a job's command, while it holds the repository's lock."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from etabli.protocol import commands
from etabli.protocol.private.disk import state_folder
from etabli.protocol.private.run_folder import RunFolder, runs_folder
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import Done
from etabli.protocol.run import Run
from etabli.protocol.text import well_formed
from etabli.workers.branches.committing import commit, mend_index
from etabli.workers.branches.finishing import finish
from etabli.workers.branches.forges.requests import open_request
from etabli.workers.branches.merging import merge, update
from etabli.workers.branches.position import Position
from etabli.workers.branches.remotes import push
from etabli.workers.branches.scratch import remove_scratch
from etabli.workers.drivers.claude.registry import check_unused
from etabli.workers.git.checkout import Checkout, common_folder
from etabli.workers.git.command import GitError
from etabli.workers.git.console import Console
from etabli.workers.git.locking import write_lock
from etabli.workers.run.stored_run import stored_run


def carry_out(
    console: Console, run: Run, command: commands.Command[Any], note_waiting: Callable[[bool], None]
) -> Done:
    def while_waiting() -> None:
        note_waiting(True)
        console.check_not_stopped()

    is_finish = isinstance(command, commands.Finish)
    # A finish locks the main checkout, since the worktree may be gone already.
    folder = Path(run.repository if is_finish else run.cwd)
    try:
        with contextlib.ExitStack() as held:
            if not is_finish or _is_repository(folder):
                held.enter_context(write_lock(folder, while_waiting))
                note_waiting(False)
                remove_scratch(folder)
            return _act(console, run, command)
    except GitError as error:
        raise Refusal("job_failed", well_formed(str(error))) from error
    except OSError as error:
        raise Refusal("job_failed", well_formed(f"{error.filename or folder}: {error.strerror}")) from error


def _act(console: Console, run: Run, command: commands.Command[Any]) -> Done:
    if isinstance(command, commands.Finish):
        return finish(console, run, command, _stored_runs, check_unused)
    if Checkout(Path(run.cwd)).ignores_folder():
        raise Refusal("job_refused", "the repository around the run's folder ignores it")
    began_without_git = RunFolder(runs_folder(state_folder()) / run.work).sandboxed_without_git.exists()
    if began_without_git and os.path.lexists(Path(run.cwd, ".git")):
        raise Refusal(
            "job_refused",
            "the sandboxed agent may have made this .git; check its config and hooks, then open a new run",
        )
    at = Position.of(Path(run.cwd), run.base)
    mend_index(at.root)
    match command:
        case commands.Commit():
            return commit(console, at, command, run.work)
        case commands.UpdateBranch():
            return update(console, at, run.work)
        case commands.MergeBranch():
            return merge(console, at, command, run.title)
        case commands.PushBranch():
            return push(console, at)
        case commands.OpenPullRequest():
            return open_request(console, at, command, run.title)
    raise TypeError(command)


def _is_repository(folder: Path) -> bool:
    with contextlib.suppress(GitError):
        return bool(common_folder(folder))
    return False


def _stored_runs() -> list[Run]:
    """Read from their records, since the supervisor that knew them may be gone."""
    runs = []
    for folder in runs_folder(state_folder()).iterdir():
        with contextlib.suppress(Refusal):
            runs.append(stored_run(folder.name))
    return runs
