"""Removes a worktree, without losing work unasked."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from etabli.protocol.refusals import Refusal
from etabli.protocol.text import well_formed
from etabli.workers.git.command import GitError, git
from etabli.workers.git.locking import write_lock
from etabli.workers.git.losses import find_losses, lines_of
from etabli.workers.git.worktrees import worktree_entries, worktrees_folder


def remove_worktree(path: Path, discard: tuple[str, ...], check_unused: Callable[[Path], None]) -> None:
    """Keeps the branch. `discard` must list exactly what would be lost, so that nothing goes unseen."""
    try:
        with write_lock(path):
            main, *others = worktree_entries(path)
            if not any(Path(each["worktree"]).resolve() == path for each in others):
                raise GitError(f"{path} is not a linked worktree")
            check_unused(path)
            losses = lines_of(find_losses(path))
            if losses and losses != discard:
                raise Refusal("worktree_has_work", path, losses)
            delete_worktree(Path(main["worktree"]), path, force=bool(losses))
    except GitError as error:
        raise Refusal("worktree_kept", well_formed(str(error))) from error


def delete_worktree(main: Path, path: Path, *, force: bool) -> None:
    # With no timeout, since killing git would leave the worktree half deleted.
    git(main, "worktree", "remove", *(("--force",) if force else ()), str(path), timeout=None)
    if path.parent == worktrees_folder(main):
        with contextlib.suppress(OSError):
            path.parent.rmdir()
