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
            # Git keeps a worktree that has submodules, even clean ones, unless it is forced.
            force = ("--force",) if losses or (path / ".gitmodules").exists() else ()
            # With no timeout, since killing git would leave the worktree half deleted.
            git(Path(main["worktree"]), "worktree", "remove", *force, str(path), timeout=None)
            remove_empty_parent(Path(main["worktree"]), path)
    except GitError as error:
        raise Refusal("worktree_kept", well_formed(str(error))) from error


def remove_empty_parent(main: Path, path: Path) -> None:
    if path.parent == worktrees_folder(main):
        with contextlib.suppress(OSError):
            path.parent.rmdir()
