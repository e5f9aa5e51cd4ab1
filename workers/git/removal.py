"""Lists worktrees with what their removal would lose, and removes one without losing work unasked."""

import contextlib
import subprocess
from collections.abc import Callable
from pathlib import Path

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.listings import Repository, Worktree
from etabli.protocol.text import well_formed
from etabli.workers.git.command import GitError, git_answer, git_line
from etabli.workers.git.locking import write_lock
from etabli.workers.git.losses import find_losses, lines_of
from etabli.workers.git.worktrees import WorktreeEntry, worktree_entries, worktrees_folder

# Some tools make their folders read-only.
_DELETE = r'rm -rf "$1" || { find "$1" -type d -exec chmod u+rwx {} \; ; rm -rf "$1"; }'


def describe_worktrees(folder: Path) -> Repository | None:
    """None outside a repository."""
    try:
        main, *others = worktree_entries(folder)
    except GitError:
        return None
    described = [_describe(main.path, entry) for entry in others if not entry.is_prunable]
    return Repository(well_formed(str(main.path)), described)


def _describe(root: Path, entry: WorktreeEntry) -> Worktree:
    try:
        others = (f"--exclude={entry.branch}", "--branches", "--remotes")
        unmerged = int(git_line(root, "rev-list", "--count", entry.head, "--not", *others))
        losses = lines_of(find_losses(entry.path))
    except GitError as error:
        unmerged, losses = 0, (well_formed(str(error)),)
    return Worktree(well_formed(str(entry.path)), well_formed(entry.branch), unmerged, losses)


def remove_worktree(path: Path, discard: tuple[str, ...], check_unused: Callable[[Path], None]) -> None:
    """Keeps the branch. `discard` must list exactly what would be lost, so that nothing goes unseen."""
    try:
        with write_lock(path):
            main, *others = worktree_entries(path)
            entry = next((each for each in others if each.path.resolve() == path), None)
            if entry is None:
                raise GitError(f"{path} is not a linked worktree")
            if entry.lock is not None:
                raise GitError(f"{path} is locked; `git worktree unlock` frees it")
            check_unused(path)
            losses = lines_of(find_losses(path))
            if losses and losses != discard:
                raise Refusal("worktree_has_work", path, losses)
            if left := delete_worktree(main.path, path):
                raise GitError(f"some files could not be deleted, and are left in {left}")
    except (GitError, OSError) as error:
        raise Refusal("worktree_kept", well_formed(str(getattr(error, "strerror", None) or error))) from error


def delete_worktree(main: Path, path: Path) -> Path | None:
    """Deletes without any check, and can be repeated. Gives the folder that is left, if some files resisted.

    The folder is renamed first. If a kill left it half deleted in its place, the missing files would look
    like changes that the person has to save.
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
    """Deletes in a process of its own, which finishes even if this helper is killed for taking too long."""
    command = ["/bin/sh", "-c", _DELETE, "sh", str(folder)]
    subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,
    )
