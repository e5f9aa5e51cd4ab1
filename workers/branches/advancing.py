"""Moves a branch forward, and its checkout with it. Nothing else ever changes a base."""

from pathlib import Path

from etabli.protocol.refusals import Refusal
from etabli.workers.branches.committing import mend_index
from etabli.workers.branches.position import branch_set_aside, check_nothing_under_way
from etabli.workers.branches.uncommitted import check_index_is_usable, uncommitted_files
from etabli.workers.git.bases import commit_of
from etabli.workers.git.command import git_entries
from etabli.workers.git.console import Console
from etabli.workers.git.own_git import own_git
from etabli.workers.git.worktrees import worktree_entries

# Unasked, git would overwrite ignored files such as .env, and a setting could make it stash.
_CAREFULLY = ("--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore")


def checkout_of(root: Path, branch: str) -> Path | None:
    """The checkout that has the branch, if any. Refuses if a rebase or the like is under way there."""
    for entry in worktree_entries(root):
        # A bare repository has no `.git`, and neither has a worktree whose folder is gone.
        if (entry.path / ".git").exists() and (entry.branch or branch_set_aside(entry.path)) == branch:
            check_nothing_under_way(entry.path)
            return entry.path
    return None


def advance(console: Console, root: Path, branch: str, old: str, new: str) -> None:
    ref, checkout = f"refs/heads/{branch}", checkout_of(root, branch)
    if commit_of(root, ref) != old:
        raise Refusal("job_refused", "the branch has moved meanwhile; try again")
    if checkout is None:
        own_git(console, root, "update-ref", "-m", "merge: Fast-forward", ref, new, old)
        return
    _check_nothing_in_the_way(checkout, old, new)

    def has_moved() -> bool:
        return commit_of(root, ref) == new

    try:
        # Stopped before the branch has moved, git would leave the checkout half written.
        own_git(console, checkout, "merge", *_CAREFULLY, new, may_stop=has_moved)
    except Refusal:
        # If the branch has moved, only the post-merge hook can have failed, and the merge stands.
        if not has_moved():
            raise


def _check_nothing_in_the_way(checkout: Path, old: str, new: str) -> None:
    """Git makes this check too, but it would bring back a file that the person has deleted."""
    mend_index(checkout)
    files = uncommitted_files(checkout)
    check_index_is_usable(checkout, files)
    arriving = set(git_entries(checkout, "diff-tree", "-r", "-z", "--name-only", old, new))
    if touched := [file.path for file in files if file.path in arriving]:
        raise Refusal("in_the_way", f"these files have uncommitted changes in {checkout}", touched)
