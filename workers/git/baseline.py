"""A baseline is the tree of the files as a piece of work found them, and its changes are counted from it.

Without a baseline, only the agent's own edits are shown.
"""

import contextlib
import itertools
import math
import re
from pathlib import Path
from typing import NamedTuple

from etabli.protocol.private.run_folder import RunFolder
from etabli.protocol.run import Run
from etabli.workers.git.bases import base_of, find_base
from etabli.workers.git.checkout import Checkout
from etabli.workers.git.command import GitError, git_answer
from etabli.workers.git.comparing import differing_entries
from etabli.workers.git.marks import Mark, Marks
from etabli.workers.git.released_baseline import converted_baseline
from etabli.workers.git.snapshots import Entry, overlay, snapshot

_MARKS: tuple[Mark, ...] = ("start", "committed", "turn")
_REFLOG_ENTRIES = 200
_REBASE = re.compile(r"\w+ \S*@\{(?P<at>\d+)\} .*finish.*: refs/heads/\S+ onto (?P<onto>[0-9a-f]{40,})")


class _Meeting(NamedTuple):
    """The branch's last commit before a merge or a rebase, and the commit that it took in."""

    ours: str
    theirs: str


def take_baseline(folder: Path, work: str, *, as_of: float = math.inf) -> None:
    """Counts the work's changes from now. A file that was written after `as_of` is already one of them."""
    with contextlib.suppress(GitError, OSError):
        if not (checkout := Checkout(folder)).ignores_folder():
            start = snapshot(checkout, as_of=as_of)
            Marks(checkout, work).set({"start": start, "committed": checkout.committed_tree(), "turn": start})


def ensure_baseline(folder: Path, work: str, *, as_of: float) -> None:
    """Takes a baseline in a checkout that the run has moved to, unless it has one there from a past visit."""
    with contextlib.suppress(GitError, OSError):
        if not Marks(Checkout(folder), work).tree("start"):
            take_baseline(folder, work, as_of=as_of)


def find_baseline(checkout: Checkout, work: str, run: RunFolder) -> str | None:
    """The tree from which the work's changes are counted. `run` is in that checkout."""
    marks = Marks(checkout, work)
    if not (start := marks.tree("start")) and (trees := converted_baseline(checkout, run.released_baseline)):
        marks.set(trees)
        return trees["start"]
    return start


def inherit_baseline(run: Run, source: Run, source_files: RunFolder) -> bool:
    """Gives a run the baseline that another has in the same checkout, if it has one."""
    with contextlib.suppress(GitError, OSError):
        checkout = Checkout(Path(run.cwd))
        if source.cwd == run.cwd:
            find_baseline(checkout, source.work, source_files)
        theirs = Marks(checkout, source.work)
        if trees := {mark: tree for mark in _MARKS if (tree := theirs.tree(mark))}:
            Marks(checkout, run.work).set(trees)
            return True
    return False


def absorb(folder: Path, work: str, before: str, after: str) -> None:
    """Keeps a change that is not the agent's, such as an update from the base, out of the work's changes.

    The change goes from the tree `before` to the tree `after`. A file that the work had changed too stays
    among the work's changes.
    """
    with contextlib.suppress(GitError, OSError):
        marks = Marks(checkout := Checkout(folder), work)
        brought = differing_entries(checkout, before, after)
        for mark in ("start", "turn"):
            if tree := marks.tree(mark):
                marks.set({mark: _with_brought(checkout, tree, before, brought)})


def absorb_merges(checkout: Checkout, run: Run, start: str) -> str:
    """As `absorb`, for each merge of the base or rebase on it, whoever made it. Gives the new baseline.

    It absorbs the base's side and not the merge's result, so what was edited in merging stays in view.
    """
    rebases = _rebases(checkout, run.opened_at)
    if not (rebases or _merges(checkout, run.opened_at, "HEAD")):
        return start
    name, tree = base_of(checkout.root, run.base), start
    if not (base := name and find_base(checkout.root, name)):
        return start
    meetings: list[_Meeting] = []
    for rebase in rebases:
        # A rebase drops the earlier merges from the branch, so they are looked for from its old tip.
        meetings += [*_merges(checkout, run.opened_at, rebase.ours, f"^{base.commit}"), rebase]
    for ours, theirs in meetings + _merges(checkout, run.opened_at, "HEAD", f"^{base.commit}"):
        if git_answer(checkout.root, "merge-base", theirs, base.commit) == theirs:
            fork = git_answer(checkout.root, "merge-base", ours, theirs) or theirs
            tree = _with_brought(checkout, tree, ours, differing_entries(checkout, fork, theirs))
    if tree != start:
        Marks(checkout, run.work).set({"start": tree})
    return tree


def _merges(checkout: Checkout, since: float, *commits: str) -> list[_Meeting]:
    listing = ("rev-list", "--first-parent", "--merges", "--parents", "--reverse", f"--max-age={int(since)}")
    lines = git_answer(checkout.root, *listing, *commits, "--") or ""
    return [_Meeting(*line.split()[1:3]) for line in lines.splitlines()]


def _rebases(checkout: Checkout, since: float) -> list[_Meeting]:
    """Oldest first. A rebase leaves no trace in the commits, but the branch's reflog tells of it."""
    listing = ("log", "--walk-reflogs", "--no-show-signature", f"--max-count={_REFLOG_ENTRIES}")
    lines = git_answer(checkout.root, *listing, "--date=unix", "--format=%H %gd %gs", "@{0}", "--") or ""
    return [
        _Meeting(earlier.partition(" ")[0], rebase["onto"])
        for earlier, entry in itertools.pairwise(reversed(lines.split("\n")))
        if (rebase := _REBASE.fullmatch(entry)) and int(rebase["at"]) >= int(since)
    ]


def _with_brought(checkout: Checkout, mark: str, before: str, brought: list[Entry]) -> str:
    """The mark's tree with the entries that were brought, except in the files that the work has changed."""
    own = {entry.path for entry in differing_entries(checkout, mark, before)}
    taken = [entry for entry in brought if entry.path not in own]
    return overlay(checkout, mark, taken) if taken else mark
