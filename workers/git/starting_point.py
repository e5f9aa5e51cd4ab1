"""Works out where a new worktree's branch starts, from what the person named."""

import contextlib
from pathlib import Path

from etabli.protocol.replies.listings import Branches
from etabli.protocol.text import well_formed
from etabli.workers.git.bases import NAMESPACES, Base, commit_of, find_base, has_ref, remotes_of
from etabli.workers.git.command import GitError, git, git_answer, git_line

# A remote that does not answer must not hold up an opening for long.
_FETCH_SECONDS = 10
_BRANCHES_OFFERED = 50


def starting_base(folder: Path, wanted: str | None) -> Base:
    """With nothing `wanted`, it is what the folder has checked out."""
    if wanted in (None, "", "HEAD", "@"):
        if (commit := commit_of(folder, "HEAD")) is None:
            raise GitError("the repository has no commit yet")
        branch = git_line(folder, "branch", "--show-current")
        return Base(branch, commit, f"refs/heads/{branch}") if branch else Base(commit, commit, None)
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
        git_answer(folder, *listing, namespace) or "" for namespace in ("refs/heads", "refs/remotes")
    )
    current = git_answer(folder, "branch", "--show-current") or None
    return Branches(well_formed(current), well_formed([line for line in lines.split("\n") if line]))


def remote_having(folder: Path, branch: str) -> str | None:
    """The remote that has a branch of that name.

    The preferred remote is fetched from first, since the branch may be new there.
    """
    remotes = _remotes(folder)
    if remotes:
        _fetch(folder, remotes[0], branch)
    return next((remote for remote in remotes if has_ref(folder, f"refs/remotes/{remote}/{branch}")), None)


def is_branch_name(folder: Path, name: str) -> bool:
    is_usable = not name.startswith("-") and name not in ("HEAD", "@")
    return is_usable and git_answer(folder, "check-ref-format", f"refs/heads/{name}") is not None


def _known_base(folder: Path, name: str) -> Base | None:
    """Finds a base, under a name that will mean the same later.

    So `origin/HEAD` is named by its branch, and `HEAD~1` by its commit.
    """
    if name.startswith("-") or (base := find_base(folder, name)) is None:
        return None
    ref = base.ref or git_answer(folder, "rev-parse", "--symbolic-full-name", "--verify", name)
    ref = ref and (git_answer(folder, "symbolic-ref", ref) or ref)
    if ref and ref.startswith(NAMESPACES):
        return Base(ref.split("/", 2)[2], base.commit, ref)
    return Base(base.commit, base.commit, None)


def _remotes(folder: Path) -> list[str]:
    """The one that git's own checkout would prefer comes first."""
    preferred = git_answer(folder, "config", "checkout.defaultRemote") or "origin"
    return sorted(remotes_of(folder), key=lambda remote: remote != preferred)


def _fetch(folder: Path, remote: str, branch: str) -> None:
    """A failure is ignored: offline, or if the remote lacks the branch, the last fetch has to do."""
    if is_branch_name(folder, branch):
        flags = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc")
        refspec = f"+refs/heads/{branch}:refs/remotes/{remote}/{branch}"
        with contextlib.suppress(GitError):
            git(folder, "fetch", *flags, "--", remote, refspec, may_fetch=True, timeout=_FETCH_SECONDS)
