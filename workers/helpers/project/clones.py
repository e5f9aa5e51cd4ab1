"""Tells which folders hold the same repository as a folder of another machine."""

import os
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from etabli.protocol.limits import CLONE_REMOTES, CLONE_ROOTS
from etabli.protocol.replies.hub import RepositoryMarks
from etabli.protocol.text import well_formed
from etabli.workers.branches.forges.addresses import site_of
from etabli.workers.git.bases import commit_of
from etabli.workers.git.command import git_answer
from etabli.workers.git.repository import checkout_root, main_checkout


def marks_of(folder: Path, home: Path) -> RepositoryMarks | None:
    if (main := main_checkout(folder)) is None:
        return None
    is_shallow = git_answer(folder, "rev-parse", "--is-shallow-repository") == "true"
    roots = None if is_shallow else git_answer(folder, "rev-list", "--max-parents=0", "HEAD")
    checkout = "~" / main.relative_to(home) if main.is_relative_to(home) else main
    inner = folder.relative_to(checkout_root(folder))
    oldest = tuple((roots or "").split()[-CLONE_ROOTS:])
    remotes = _remotes(main)[:CLONE_REMOTES]
    return RepositoryMarks(oldest, remotes, well_formed(str(checkout)), well_formed(str(inner)))


def find_clone(marks: RepositoryMarks, folders: Iterable[str]) -> str | None:
    """The folder in the clone that best fits the marks. Among equals, the earlier of `folders` wins."""
    inner = PurePosixPath(marks.inner)
    if inner.is_absolute() or ".." in inner.parts:
        return None
    mains = (main_checkout(Path(each)) for each in folders if os.path.isdir(each))  # noqa: PTH112
    checkouts = [each for each in dict.fromkeys(mains) if each and os.path.isdir(each / inner)]  # noqa: PTH112
    likeness = {each: _likeness(each, marks) for each in checkouts}
    best = max(likeness, key=likeness.__getitem__, default=None)
    return well_formed(str(best / inner)) if best and likeness[best] else None


def _likeness(checkout: Path, marks: RepositoryMarks) -> int:
    """How sure it is that the checkout is of the marked repository, from 0 for another to 3.

    Two projects begun from one template share their first commit. So if both have remotes and share none,
    their folders must have the same name too.
    """
    remotes = _remotes(checkout)
    if set(remotes) & set(marks.remotes):
        return 3
    is_namesake = checkout.name == PurePosixPath(marks.checkout).name
    if remotes and marks.remotes and not is_namesake:
        return 0
    return 1 + is_namesake if any(commit_of(checkout, root) == root for root in marks.roots) else 0


def _remotes(checkout: Path) -> tuple[str, ...]:
    sites = (site_of(checkout, name) for name in (git_answer(checkout, "remote") or "").splitlines())
    return tuple(
        sorted({f"{each.origin.partition('://')[2]}/{each.project}".lower() for each in sites if each})
    )
