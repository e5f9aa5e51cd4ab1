"""Works out where a new worktree's branch starts, from what the person named."""

import contextlib
from pathlib import Path
from typing import NamedTuple

from etabli.protocol.replies.listings import Branches
from etabli.protocol.text import well_formed
from etabli.workers.git.bases import answer, full_name, has_ref
from etabli.workers.git.command import GitError, git, git_line

# A remote that does not answer must not hold up an opening for long.
_FETCH_SECONDS = 10
_BRANCHES_OFFERED = 50


class Base(NamedTuple):
    # A branch, a remote branch, a tag, or else a commit's id.
    name: str
    commit: str


def find_base(folder: Path, wanted: str | None) -> Base:
    """With nothing `wanted`, it is what the folder has checked out."""
    if wanted in (None, "", "HEAD", "@"):
        if (commit := _commit(folder, "HEAD")) is None:
            raise GitError("the repository has no commit yet")
        return Base(git_line(folder, "branch", "--show-current") or commit, commit)
    assert wanted
    if base := _known_base(folder, wanted):
        return base
    remote, _, branch = wanted.partition("/")
    if remote in _remotes(folder):
        _fetch(folder, remote, branch)
    elif having := remote_having(folder, wanted):
        wanted = f"{having}/{wanted}"
    if base := _known_base(folder, wanted):
        return base
    raise GitError(f"the base “{wanted}” is no branch, tag or commit of the repository")


def latest_branches(folder: Path) -> Branches:
    # origin/HEAD and its like only point to another, and give an empty line.
    name = "--format=%(if)%(symref)%(then)%(else)%(refname:lstrip=2)%(end)"
    listing = ("for-each-ref", name, "--sort=-committerdate", f"--count={_BRANCHES_OFFERED}")
    lines = "\n".join(
        answer(folder, *listing, namespace) or "" for namespace in ("refs/heads", "refs/remotes")
    )
    current = answer(folder, "branch", "--show-current") or None
    return Branches(well_formed(current), well_formed([line for line in lines.split("\n") if line]))


def remote_having(folder: Path, branch: str) -> str | None:
    """The remote that has a branch of that name. The first is asked, since the branch may be new there."""
    remotes = _remotes(folder)
    if remotes:
        _fetch(folder, remotes[0], branch)
    return next((remote for remote in remotes if has_ref(folder, f"refs/remotes/{remote}/{branch}")), None)


def is_branch_name(folder: Path, name: str) -> bool:
    is_usable = not name.startswith("-") and name not in ("HEAD", "@")
    return is_usable and answer(folder, "check-ref-format", f"refs/heads/{name}") is not None


def _known_base(folder: Path, name: str) -> Base | None:
    ref = full_name(folder, name)
    if (commit := _commit(folder, ref or name)) is None:
        return None
    ref = ref or answer(folder, "rev-parse", "--symbolic-full-name", "--verify", name)
    # As origin/HEAD does, it may only point to a branch.
    ref = ref and (answer(folder, "symbolic-ref", ref) or ref)
    is_named = ref and ref.startswith(("refs/heads/", "refs/remotes/", "refs/tags/"))
    return Base(ref.split("/", 2)[2] if ref and is_named else commit, commit)


def _commit(folder: Path, name: str) -> str | None:
    return None if name.startswith("-") else answer(folder, "rev-parse", "--verify", f"{name}^{{commit}}")


def _remotes(folder: Path) -> list[str]:
    """The one that git's own checkout would prefer comes first."""
    preferred = answer(folder, "config", "checkout.defaultRemote") or "origin"
    return sorted(git_line(folder, "remote").splitlines(), key=lambda remote: remote != preferred)


def _fetch(folder: Path, remote: str, branch: str) -> None:
    """Offline, or with no such branch there, what was last fetched is all that is known."""
    if is_branch_name(folder, branch):
        flags = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc")
        refspec = f"+refs/heads/{branch}:refs/remotes/{remote}/{branch}"
        with contextlib.suppress(GitError):
            git(folder, "fetch", *flags, "--", remote, refspec, may_fetch=True, timeout=_FETCH_SECONDS)
