"""The snapshots from which a piece of work counts its changes. Refs hold them, so that git never prunes them.

They are named after the work and not the run, so a resume, a move and a rewind find them again. Each points
at a tree and not at a commit, so `git log --all` shows none.
"""

import os
import zlib
from pathlib import Path
from typing import Literal

from etabli.workers.git.checkout import Checkout
from etabli.workers.git.command import git, git_line

_NAMESPACE = "refs/etabli/v1"

# The trees that are marked: the files as the work began, the commit that was checked out then, and the files
# as its latest turn began.
Mark = Literal["start", "committed", "turn"]


class Marks:
    def __init__(self, checkout: Checkout, work: str) -> None:
        self._checkout = checkout
        # The prefix names the checkout, since worktrees share their refs and a run can move between them.
        self._prefix = f"{_NAMESPACE}/{work}/{zlib.crc32(os.fsencode(checkout.root)):08x}"

    def tree(self, mark: Mark) -> str | None:
        return self._checkout.resolve(f"{self._prefix}/{mark}")

    def set(self, trees: dict[Mark, str]) -> None:
        updates = "".join(f"update {self._prefix}/{mark} {tree}\n" for mark, tree in trees.items())
        self._checkout.git("update-ref", "--stdin", stdin=updates.encode())


def drop_marks(repository: Path, work: str) -> None:
    """Deletes the work's refs, for every checkout. `repository` is any folder of the repository."""
    names = git_line(repository, "for-each-ref", "--format=delete %(refname)", f"{_NAMESPACE}/{work}/")
    if names:
        git(repository, "update-ref", "--stdin", stdin=f"{names}\n".encode())


def keep_tree(repository: Path, work: str, name: str, tree: str) -> str:
    """Keeps a tree from being pruned until the work's marks are dropped. Gives its ref."""
    ref = f"{_NAMESPACE}/{work}/{name}"
    git(repository, "update-ref", ref, tree)
    return ref


def kept_refs(repository: Path, work: str, folder: str) -> list[str]:
    """The refs that `keep_tree` made for the names that begin with `folder/`."""
    refs = git_line(repository, "for-each-ref", "--format=%(refname)", f"{_NAMESPACE}/{work}/{folder}/")
    return refs.splitlines()
