"""Removes a worktree, without losing work unasked."""

import contextlib
import subprocess
from collections.abc import Callable
from pathlib import Path

from etabli.protocol.refusals import Refusal
from etabli.protocol.text import well_formed
from etabli.workers.git.command import GitError, git_answer
from etabli.workers.git.locking import write_lock
from etabli.workers.git.losses import find_losses, lines_of
from etabli.workers.git.worktrees import worktree_entries, worktrees_folder

# Some tools make their folders read-only.
_DELETE = r'rm -rf "$1" || { find "$1" -type d -exec chmod u+rwx {} \; ; rm -rf "$1"; }'


def remove_worktree(path: Path, discard: tuple[str, ...], check_unused: Callable[[Path], None]) -> None:
    """Keeps the branch. `discard` must list exactly what would be lost, so that nothing goes unseen."""
    try:
        with write_lock(path):
            main, *others = worktree_entries(path)
            entry = next((each for each in others if Path(each["worktree"]).resolve() == path), None)
            if entry is None:
                raise GitError(f"{path} is not a linked worktree")
            if "locked" in entry:
                raise GitError(f"{path} is locked; `git worktree unlock` frees it")
            check_unused(path)
            losses = lines_of(find_losses(path))
            if losses and losses != discard:
                raise Refusal("worktree_has_work", path, losses)
            if left := delete_worktree(Path(main["worktree"]), path):
                raise GitError(f"some files could not be deleted, and are left in {left}")
    except (GitError, OSError) as error:
        raise Refusal("worktree_kept", well_formed(str(getattr(error, "strerror", None) or error))) from error


def delete_worktree(main: Path, path: Path) -> Path | None:
    """Checks nothing, and can be repeated. Gives the folder of the files that could not be deleted, if any.

    The folder is renamed first: half deleted in its place, it would look like work to save.
    """
    doomed = path.with_name(f".{path.name}.removed")
    if path.exists():
        if doomed.exists():
            _delete(doomed)
        path.rename(doomed)
    git_answer(main, "worktree", "remove", str(path))
    _delete(doomed)
    if path.parent == worktrees_folder(main):
        with contextlib.suppress(OSError):
            path.parent.rmdir()
    return doomed if doomed.exists() else None


def _delete(folder: Path) -> None:
    """In a process of its own, which goes on to the end even if a helper that is late gets killed."""
    command = ["/bin/sh", "-c", _DELETE, "sh", str(folder)]
    subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,
    )
