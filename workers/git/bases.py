"""A run's base: what its branch started from, is compared with, and is merged into."""

from pathlib import Path
from typing import NamedTuple

from etabli.workers.git.command import git_answer, git_line

_USUAL_TRUNKS = ("main", "master")
# A name that is both a branch and a tag means the branch here, unlike in git.
NAMESPACES = ("refs/heads/", "refs/remotes/", "refs/tags/")


class Base(NamedTuple):
    # A branch, a remote branch, a tag, or else a commit's id.
    name: str
    commit: str
    # Such as `refs/heads/main`. None for a base that is only a commit.
    ref: str | None

    @property
    def is_local(self) -> bool:
        return (self.ref or "").startswith("refs/heads/")

    @property
    def is_remote(self) -> bool:
        return (self.ref or "").startswith("refs/remotes/")


def base_of(folder: Path, recorded: str | None) -> str | None:
    """The base that the run recorded or, for a run with no worktree of ours, the trunk.

    None if the folder has the trunk itself checked out.
    """
    if recorded:
        return recorded
    trunk = trunk_of(folder)
    return None if trunk == git_answer(folder, "branch", "--show-current") else trunk


def trunk_of(folder: Path) -> str | None:
    """The branch that origin's HEAD names, or else `main` or `master`: the local one if there is one."""
    remote = git_answer(folder, "symbolic-ref", "--short", "refs/remotes/origin/HEAD")
    names = (remote.removeprefix("origin/"), remote, *_USUAL_TRUNKS) if remote else _USUAL_TRUNKS
    return next((name for name in names if _full_name(folder, name)), None)


def find_base(root: Path, name: str) -> Base | None:
    ref = _full_name(root, name)
    return Base(name, commit, ref) if (commit := commit_of(root, ref or name)) else None


def commit_of(root: Path, name: str) -> str | None:
    return git_answer(root, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")


def remotes_of(root: Path) -> list[str]:
    return git_line(root, "remote").splitlines()


def _full_name(folder: Path, name: str) -> str | None:
    """Such as `refs/heads/main`. None if it is no branch or tag: a base can also be a commit's id."""
    refs = (namespace + name for namespace in NAMESPACES)
    return next((ref for ref in refs if has_ref(folder, ref)), None)


def has_ref(folder: Path, ref: str) -> bool:
    return git_answer(folder, "show-ref", "--verify", ref) is not None
