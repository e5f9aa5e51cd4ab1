"""Keeps a file's staged version when a later version is committed over it, until the run is finished."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from etabli.workers.git.checkout import Checkout
from etabli.workers.git.command import GitError, git, git_entries
from etabli.workers.git.losses import Loss
from etabli.workers.git.marks import keep_tree, kept_refs
from etabli.workers.git.snapshots import Entry, overlay

_NAME = "staged"


def keep_staged(root: Path, work: str, entries: Sequence[Entry]) -> str:
    """Gives a ref to a tree of only these files."""
    tree = overlay(Checkout(root), git(root, "mktree").decode().strip(), entries)
    return keep_tree(root, work, f"{_NAME}/{tree[:12]}", tree)


def staged_losses(repository: Path, work: str) -> list[Loss]:
    """What dropping the work's refs would lose. Each is named as `git show` takes it."""
    with contextlib.suppress(GitError):  # The run may be in no repository.
        return [
            Loss("staged", f"{ref}:{path}")
            for ref in kept_refs(repository, work, _NAME)
            for path in git_entries(repository, "ls-tree", "-r", "-z", "--full-tree", "--name-only", ref)
        ]
    return []
