"""Where a checkout stands: its branch, its last commit and its base."""

import contextlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import Operation
from etabli.workers.git.bases import Base, base_of, commit_of, find_base
from etabli.workers.git.checkout import git_folder
from etabli.workers.git.command import git_answer, git_line

_MARKS: dict[str, Operation] = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_START": "bisect",
}


@dataclass(frozen=True)
class Position:
    root: Path
    # None when HEAD is detached.
    branch: str | None
    # None before the first commit.
    head: str | None
    # The name is kept even if the base has been deleted, in which case `base` is None.
    base_name: str | None
    base: Base | None

    @classmethod
    def of(cls, folder: Path, recorded_base: str | None) -> Self:
        """Raises a `GitError` outside a repository."""
        root = Path(git_line(folder, "rev-parse", "--show-toplevel"))
        branch = git_line(root, "branch", "--show-current") or None
        name = base_of(root, recorded_base)
        name = None if name == branch else name
        return cls(root, branch, commit_of(root, "HEAD"), name, find_base(root, name) if name else None)

    def settled_branch(self) -> str:
        """The branch. Refuses if there is none, or if a merge, a rebase or the like is under way."""
        check_nothing_under_way(self.root)
        if self.branch is None:
            raise Refusal("job_refused", "HEAD is detached; switch to a branch first")
        return self.branch

    def committed_head(self) -> str:
        if self.head is None:
            raise Refusal("job_refused", "the branch has no commit yet")
        return self.head

    def existing_base(self) -> Base:
        if self.base:
            return self.base
        if self.base_name:
            raise Refusal("job_refused", f"the base, {self.base_name}, no longer exists")
        raise Refusal("job_refused", "the run works on the trunk itself, so it has no base")


def tree_of(root: Path, commit: str) -> str:
    return git_line(root, "rev-parse", f"{commit}^{{tree}}")


def is_ancestor(root: Path, older: str, newer: str) -> bool:
    return git_answer(root, "merge-base", "--is-ancestor", older, newer) is not None


def short(root: Path, commit: str) -> str:
    return git_line(root, "rev-parse", "--short", commit)


def under_way(root: Path) -> Operation | None:
    folder = git_folder(root)
    return next((operation for mark, operation in _MARKS.items() if (folder / mark).exists()), None)


def check_nothing_under_way(root: Path) -> None:
    if operation := under_way(root):
        raise Refusal("job_refused", f"a {operation} is under way in {root}; end it or abort it")


def branch_set_aside(root: Path) -> str | None:
    """The branch that a rebase or a bisection will come back to, while HEAD is detached."""
    folder = git_folder(root)
    for name in ("rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"):
        with contextlib.suppress(OSError):
            return (folder / name).read_text(errors="surrogateescape").strip().removeprefix("refs/heads/")
    return None
