"""Finds the two sides of each scope of a run's changes."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Generic, TypeVar

from etabli.protocol.private.disk import state_folder
from etabli.protocol.private.run_folder import RunFolder, runs_folder
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.changes import Scope
from etabli.workers.git.baseline import absorb_merges, find_baseline
from etabli.workers.git.bases import base_of, find_base
from etabli.workers.git.checkout import Checkout
from etabli.workers.git.command import GitError
from etabli.workers.git.contents import Versions
from etabli.workers.git.marks import Marks
from etabli.workers.git.repository import checkout_root
from etabli.workers.git.snapshots import leads_through_link, snapshot
from etabli.workers.git.undo import UndoLog
from etabli.workers.helpers.review.difference import Difference
from etabli.workers.helpers.review.own_edits import OwnEdits
from etabli.workers.helpers.review.tree_difference import TreeDifference
from etabli.workers.helpers.sessions import Sessions, reader_of
from etabli.workers.run.stored_run import stored_record

_Value = TypeVar("_Value")


class _Once(Generic[_Value]):
    """A cached property. Python 3.11's has one lock for all instances: a slow git would block every run."""

    def __init__(self, compute: Callable[["Review"], _Value]) -> None:
        self._compute = compute

    def __get__(self, review: "Review", _: type) -> _Value:
        value = vars(review)[self._compute.__name__] = self._compute(review)
        return value


class Review:
    """One look at a run's files. All its scopes end at the same snapshot."""

    def __init__(self, run: str, folder: Path, ignore_whitespace: bool = False) -> None:
        self.folder = folder
        self._ignore_whitespace = ignore_whitespace
        self._record = stored_record(run)
        self._run = self._record.summary.run
        self._files = RunFolder(runs_folder(state_folder()) / run)
        self._work_files = self._files.sibling(self._run.work)
        self.undo_log = UndoLog(self._work_files.undo)

    @_Once
    def checkout(self) -> Checkout | None:
        if not self.folder.is_dir():
            raise Refusal("no_changes", "the run's folder is gone")
        with contextlib.suppress(GitError):
            return None if (checkout := Checkout(self.folder)).ignores_folder() else checkout
        return None

    @_Once
    def start(self) -> str | None:
        if self.checkout and (start := find_baseline(self.checkout, self._run.work, self._files)):
            return absorb_merges(self.checkout, self._run, start)
        return None

    @_Once
    def now(self) -> str:
        return snapshot(self._known_checkout())

    @_Once
    def base(self) -> str | None:
        return base_of(self.folder, self._run.base) if self.checkout else None

    def scopes(self) -> list[Scope]:
        if self.checkout is None:
            return ["run"]
        return (
            ["run", "turn", "uncommitted", "branch", "ignored"]
            if self.start
            else ["run", "uncommitted", "branch"]
        )

    def difference(self, scope: Scope) -> Difference:
        if scope == "ignored" or (scope == "run" and not self.start):
            return self.own_edits(only_unseen=scope == "ignored")
        return self.between(self._before(scope), self.now)

    def of_run(self) -> Difference:
        """The run's changes, including those of whitespace even if this review ignores them."""
        if not self.start:
            return OwnEdits(self.root, self._edited())
        return TreeDifference(self._known_checkout(), self.start, self.now)

    def earlier(self) -> Difference | None:
        """What had changed before the run."""
        committed = self.start and self._marks().tree("committed")
        return self.between(committed, self.start) if committed and self.start else None

    def between(self, before: str, after: str) -> TreeDifference:
        return TreeDifference(self._known_checkout(), before, after, self._ignore_whitespace)

    def own_edits(self, *, only_unseen: bool = False) -> OwnEdits:
        pairs = self._unseen(self._edited()) if only_unseen else self._edited()
        return OwnEdits(self.root, pairs, self._ignore_whitespace)

    @property
    def root(self) -> Path:
        return self.checkout.root if self.checkout else self.folder

    def _before(self, scope: Scope) -> str:
        checkout = self._known_checkout()
        if scope == "uncommitted":
            return checkout.committed_tree()
        if scope == "branch":
            return self._fork_point()
        if not self.start:
            raise Refusal("no_changes", "git did not know the folder when the run opened")
        if scope == "turn" and self._work_files.toolless_turn.exists():
            return self.now
        return (scope == "turn" and self._marks().tree("turn")) or self.start

    def _fork_point(self) -> str:
        """The tree at which the branch left its base. On the trunk itself, that is the last commit's."""
        checkout = self._known_checkout()
        if not (self.base and checkout.resolve("HEAD")):
            return checkout.committed_tree()
        base = find_base(self.folder, self.base)
        shared = base and checkout.git("merge-base", base.commit, "HEAD", statuses=(0, 1)).decode().strip()
        if not shared:
            raise Refusal("no_changes", f"the base {self.base} is gone, or shares no commit with the branch")
        return checkout.line("rev-parse", f"{shared}^{{tree}}")

    def _edited(self) -> Iterator[Versions]:
        if not (session := self._run.stored_session):
            return
        try:
            transcript = Sessions(state_folder()).find_transcript(session)
        except Refusal:
            return
        inner = self.folder.relative_to(self.root)
        for pair in reader_of(transcript).own_edits(
            self.folder, transcript, self._record.launch.began_at or self._run.opened_at
        ):
            yield pair._replace(path=str(inner / pair.path))

    def _unseen(self, pairs: Iterable[Versions]) -> list[Versions]:
        """The edited files that a snapshot lacks: git ignores them, or they lie in a nested repository."""
        if not self.start:
            return []
        by_path = {pair.path: pair for pair in pairs}
        nested = {path for path in by_path if checkout_root((self.root / path).parent) != self.root}
        asked = [
            path
            for path in by_path
            if path not in nested and not leads_through_link(self.root, Path(path).parent)
        ]
        ignored = self._known_checkout().ignored(asked)
        return [by_path[path] for path in nested | ignored]

    def _marks(self) -> Marks:
        return Marks(self._known_checkout(), self._run.work)

    def _known_checkout(self) -> Checkout:
        if self.checkout is None:
            raise Refusal("no_changes", "git does not know the folder")
        return self.checkout
