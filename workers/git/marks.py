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

# The files as the work began, its last commit at that time, and the files as its last turn began.
Mark = Literal["start", "committed", "turn"]


class Marks:
    def __init__(self, checkout: Checkout, work: str) -> None:
        self._checkout = checkout
        # All the worktrees of a repository share its refs, and an agent can go from one to another.
        self._prefix = f"{_NAMESPACE}/{work}/{zlib.crc32(os.fsencode(checkout.root)):08x}"

    def tree(self, mark: Mark) -> str | None:
        return self._checkout.resolve(f"{self._prefix}/{mark}")

    def set(self, trees: dict[Mark, str]) -> None:
        updates = "".join(f"update {self._prefix}/{mark} {tree}\n" for mark, tree in trees.items())
        self._checkout.git("update-ref", "--stdin", stdin=updates.encode())


def drop_marks(repository: Path, work: str) -> None:
    """Drops those of every checkout. `repository` is any folder of it."""
    names = git_line(repository, "for-each-ref", "--format=delete %(refname)", f"{_NAMESPACE}/{work}/")
    if names:
        git(repository, "update-ref", "--stdin", stdin=f"{names}\n".encode())


def hold(repository: Path, work: str, name: str, tree: str) -> str:
    """Keeps any other tree for as long as the marks, and gives its ref."""
    ref = f"{_NAMESPACE}/{work}/{name}"
    git(repository, "update-ref", ref, tree)
    return ref


def held(repository: Path, work: str, folder: str) -> list[str]:
    """The refs that `hold` gave for the names in that folder."""
    refs = git_line(repository, "for-each-ref", "--format=%(refname)", f"{_NAMESPACE}/{work}/{folder}/")
    return refs.splitlines()
