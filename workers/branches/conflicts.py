"""Warns of conflicts before any merge: with the base, and with the unmerged work of other runs."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from etabli.protocol.replies.branches import Conflict
from etabli.protocol.run import Run
from etabli.protocol.text import well_formed
from etabli.workers.branches.position import Position, tree_of
from etabli.workers.branches.standing import changed_paths, is_merged
from etabli.workers.branches.trial import try_merge
from etabli.workers.git.checkout import Checkout
from etabli.workers.git.command import GitError, git
from etabli.workers.git.repository import checkout_root
from etabli.workers.git.snapshots import snapshot

# With a fixed author and date, the same files always give the same commit, so cached trials are reused.
_NOBODY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Etabli"), ("EMAIL", "etabli@invalid"), ("DATE", "@0 +0000"))
}


def find_conflicts(at: Position, others: Iterable[Run]) -> list[Conflict]:
    if (work := _work_of(at)) is None:
        return []
    found = [(path, at.base.name) for path in _conflicts(at.root, at.base.commit, work)] if at.base else []
    # On the trunk itself, only what is not committed is still to be merged.
    base = at.base.commit if at.base else str(at.head)
    ours = set(changed_paths(at.root, base, work))
    for run, root in _in_other_checkouts(at, others):
        # One run's broken checkout must not hide the conflicts with the rest.
        with contextlib.suppress(GitError):
            theirs = _work_of(Position.of(root, run.base))
            # Only the files that both runs changed count. Otherwise one run's conflicts with the base would
            # show as conflicts between the two.
            shared = ours.intersection(changed_paths(at.root, base, theirs)) if theirs else ()
            if theirs and shared:
                found += [(path, run.run) for path in _conflicts(at.root, work, theirs) if path in shared]
    return [Conflict(well_formed(path), well_formed(other)) for path, other in found]


def _in_other_checkouts(at: Position, runs: Iterable[Run]) -> Iterator[tuple[Run, Path]]:
    """One run for each checkout, since those that share one have the same work."""
    seen = {at.root}
    for run in runs:
        if (root := checkout_root(Path(run.cwd))) not in seen and Path(run.cwd).is_dir():
            seen.add(root)
            yield run, root


def _work_of(at: Position) -> str | None:
    """A commit that holds the checkout's files, uncommitted ones included.

    None if it has nothing to merge.
    """
    if at.head is None:
        return None
    if (tree := snapshot(Checkout(at.root))) != tree_of(at.root, at.head):
        arguments = ("commit-tree", "--no-gpg-sign", "-p", at.head, "-m", "Uncommitted work", tree)
        return git(at.root, *arguments, variables=_NOBODY).decode().strip()
    return at.head if at.base and not is_merged(at.root, at.head, at.base.commit) else None


def _conflicts(root: Path, ours: str, theirs: str) -> tuple[str, ...]:
    return trial.conflicts if (trial := try_merge(root, ours, theirs)) else ()
