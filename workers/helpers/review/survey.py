"""Lists a run's changes (its folder against its baseline) and earlier ones (the baseline against git)."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import msgspec

from etabli.protocol.commands import ListChanges, ReadChange
from etabli.protocol.limits import CHANGED_FILES
from etabli.protocol.private.disk import Slate, state_folder
from etabli.protocol.private.run_folder import Record, RunFolder, runs_folder
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.changes import Changes, FileChange, FileDiff
from etabli.protocol.text import well_formed
from etabli.workers.git.baseline import Baseline, load_baseline
from etabli.workers.git.command import GitError
from etabli.workers.git.contents import Content, Versions, is_same, read_content
from etabli.workers.git.folder_checkout import Checkout
from etabli.workers.helpers.review.diffs import hunks, list_changes
from etabli.workers.helpers.sessions import reader

_PATHS_AT_ONCE = 100


def changes_of(command: ListChanges, folder: Path) -> Changes:
    with _surveying(command.run, folder) as (comparison, edited):
        return comparison.changes() if comparison else Changes("edits", list_changes(edited), [])


def count_lines(run: str, folder: Path) -> tuple[int, int]:
    """The lines added and removed. In a repository it leaves out ignored files, and reads no transcript."""
    with _surveying(run, folder, with_ignored=False) as (comparison, edited):
        files = comparison.own() if comparison else list_changes(edited)
    return sum(file.added for file in files), sum(file.removed for file in files)


def diff_of(command: ReadChange, folder: Path) -> FileDiff:
    names = (command.path, command.renamed_from or command.path)
    with _surveying(command.run, folder) as (comparison, edited):
        pairs = comparison.named(names, command.earlier) if comparison else edited
        found = {well_formed(pair.path): pair for pair in pairs}
    if not found.keys() >= set(names):
        raise Refusal("no_changes", f"{command.path} is not among them")
    return FileDiff(hunks(Versions(command.path, found[names[1]].before, found[names[0]].after)))


@contextlib.contextmanager
def _surveying(
    run: str, folder: Path, *, with_ignored: bool = True
) -> Iterator[tuple["_Comparison | None", Iterator[Versions]]]:
    files = RunFolder(runs_folder(state_folder()) / run)
    try:
        baseline = load_baseline(files.baseline)
        edited = _edited(folder, files) if with_ignored or not baseline else iter(())
        yield _Comparison(folder, baseline, edited) if baseline else None, edited
    except (GitError, OSError, msgspec.DecodeError) as error:
        raise Refusal("no_changes", well_formed(str(error))) from error


def _edited(folder: Path, files: RunFolder) -> Iterator[Versions]:
    record = msgspec.json.decode(Slate(files.slate).read() or files.record.read_bytes(), type=Record)
    run = record.summary.run
    try:
        transcript = reader.find_transcript(run.stored_session or "")
    except Refusal:
        return iter(())
    return reader.own_edits(folder, transcript, record.launch.began_at or run.opened_at)


class _Comparison:
    def __init__(self, folder: Path, baseline: Baseline, edited: Iterator[Versions]) -> None:
        self._edited = {pair.path: pair for pair in edited}
        self._folder = folder
        self._checkout = Checkout(folder)
        self._commit = baseline.commit
        self._base = {os.fsdecode(path): content for path, content in baseline.files.items()}

    def changes(self) -> Changes:
        own, earlier = (
            sorted(self._paths(each), key=lambda path: (path.count("/"), path)) for each in (False, True)
        )
        return Changes(
            "git",
            list_changes(self._pairs(own[:CHANGED_FILES], earlier=False)),
            list_changes(self._pairs(earlier[:CHANGED_FILES], earlier=True)),
            len(own[CHANGED_FILES:]) + len(earlier[CHANGED_FILES:]),
        )

    def own(self) -> list[FileChange]:
        return list_changes(self._pairs(sorted(self._paths(earlier=False))[:CHANGED_FILES], earlier=False))

    def named(self, names: tuple[str, str], earlier: bool) -> Iterator[Versions]:
        """Reads the paths only if they are among the changes, so that a client can name no other file."""
        return self._pairs([path for path in self._paths(earlier) if well_formed(path) in names], earlier)

    def _paths(self, earlier: bool) -> set[str]:
        if earlier:
            return set(self._base)
        untouched = {
            path for path, was in self._base.items() if is_same(was, read_content(self._folder / path, 0))
        }
        since = self._checkout.uncommitted() | self._checkout.committed_since(self._commit)
        # What git does not report, such as an ignored file, is still known if the agent wrote it.
        self._edited = {
            path: pair for path, pair in self._edited.items() if path not in since and path not in self._base
        }
        return (since | set(self._base) | set(self._edited)) - untouched

    def _pairs(self, paths: list[str], earlier: bool) -> Iterator[Versions]:
        for start in range(0, len(paths), _PATHS_AT_ONCE):
            some = paths[start : start + _PATHS_AT_ONCE]
            committed = self._checkout.contents(self._commit, some)
            now = {path: self._base[path] if earlier else read_content(self._folder / path) for path in some}
            has_crlf = any(b"\r\n" in (each.data or b"") for each in now.values() if each)
            for path, after in now.items():
                if path in self._base and not earlier:
                    yield Versions(path, self._base[path], after)
                elif path in self._edited and not earlier:
                    yield self._edited[path]
                else:
                    before = committed.get(path)
                    yield Versions(path, self._as_checked_out(before, path) if has_crlf else before, after)

    def _as_checked_out(self, blob: Content | None, path: str) -> Content | None:
        if self._commit and blob and blob.data:
            data = self._checkout.as_checked_out(self._commit, path)
            return Content(len(data), data, blob.executable)
        return blob
