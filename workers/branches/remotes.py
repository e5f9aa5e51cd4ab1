"""Where a branch is pushed, and pushing it there."""

from pathlib import Path

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import Done
from etabli.workers.branches.position import Position
from etabli.workers.git.bases import remotes_of
from etabli.workers.git.command import git_answer
from etabli.workers.git.console import Console
from etabli.workers.git.own_git import own_git


def push_remote(root: Path, branch: str) -> str | None:
    """The one that `git push` would choose, or else the only one."""
    if len(remotes := remotes_of(root)) < 2:
        return next(iter(remotes), None)
    keys = (f"branch.{branch}.pushRemote", "remote.pushDefault", f"branch.{branch}.remote")
    names = (*(git_answer(root, "config", key) for key in keys), "origin")
    return next((name for name in names if name in remotes), None)


def split_remote_branch(root: Path, name: str) -> tuple[str, str] | None:
    """Splits `origin/fix/login` into `origin` and `fix/login`."""
    remote = max((each for each in remotes_of(root) if name.startswith(f"{each}/")), key=len, default=None)
    return (remote, name.removeprefix(f"{remote}/")) if remote else None


def count_unpushed(root: Path, remote: str, branch: str) -> int | None:
    """As of the last fetch or push. None if the branch was never pushed."""
    count = git_answer(root, "rev-list", "--count", f"refs/remotes/{remote}/{branch}..refs/heads/{branch}")
    return int(count) if count else None


def was_pushed(root: Path, remote: str, branch: str) -> bool:
    """Also goes by the branch's settings, since a fetch forgets a branch that the forge has deleted."""
    is_tracking = git_answer(root, "config", f"branch.{branch}.merge") == f"refs/heads/{branch}"
    return is_tracking or count_unpushed(root, remote, branch) is not None


def push(console: Console, at: Position) -> Done:
    root, branch = at.root, at.settled_branch()
    at.committed_head()
    if (remote := push_remote(root, branch)) is None:
        raise Refusal("job_refused", "the repository has no remote to push to")
    tracking = () if git_answer(root, "config", f"branch.{branch}.merge") else ("--set-upstream",)
    # Both names in full, so that no setting can force the push or send it to another branch.
    own_git(console, root, "push", *tracking, "--", remote, f"refs/heads/{branch}:refs/heads/{branch}")
    return Done(f"Pushed {branch} to {remote}.")
