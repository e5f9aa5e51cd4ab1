"""Answers the commands about a run's changes."""

import base64
import contextlib
import hashlib
import os
import threading
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from etabli.protocol import commands
from etabli.protocol.handlers import handles
from etabli.protocol.images import media_type_of
from etabli.protocol.limits import CHANGED_FILES
from etabli.protocol.private.pipe import Call
from etabli.protocol.refusals import Refusal, RefusalCode
from etabli.protocol.replies.changes import (
    Changes,
    Comparison,
    FileChange,
    FileDiff,
    Overwritten,
    TextDiff,
    Undoable,
)
from etabli.protocol.replies.groups import UnifiedDiff
from etabli.protocol.text import well_formed
from etabli.protocol.thread import ImageData
from etabli.workers.git.command import GitError
from etabli.workers.git.locking import write_lock
from etabli.workers.helpers.review.difference import Difference, not_among_them
from etabli.workers.helpers.review.diffs import hunks, text_diff
from etabli.workers.helpers.review.reverting import reverted
from etabli.workers.helpers.review.scopes import Review
from etabli.workers.helpers.review.tree_difference import TreeDifference
from etabli.workers.helpers.review.unified import unified_diff
from etabli.workers.run.line_counts import Counted

_writing_without_git = threading.Lock()


@contextlib.contextmanager
def _refusing(code: RefusalCode) -> Iterator[None]:
    try:
        yield
    except (GitError, OSError, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Refusal(code, well_formed(str(getattr(error, "strerror", None) or error))) from error


def count_lines(run: str, folder: Path) -> Counted:
    with _refusing("no_changes"):
        review = Review(run, folder)
        return Counted(review.of_run().lines(), review.now if review.start else None)


class ReviewQueries:
    @handles(commands.Compare)
    def compare(self, command: commands.Compare, call: Call) -> Comparison:
        with _refusing("no_changes"):
            review = Review(command.run, Path(call.folder), command.ignore_whitespace)
            difference = review.difference(command.scope)
            files, head = difference.files(), review.checkout and review.checkout.resolve("HEAD")
            before, after = (
                (difference.before, difference.after)
                if isinstance(difference, TreeDifference)
                else (None, None)
            )
            version = hashlib.sha256(msgspec.json.encode([head, before, after, files])).hexdigest()[:16]
            is_of_run = command.scope == "run" and not command.ignore_whitespace
            return Comparison(
                root=well_formed(str(review.root)),
                before=before,
                after=after,
                scopes=review.scopes(),
                base=well_formed(review.base) if command.scope == "branch" else None,
                version=version,
                files=None if version == command.known else _capped(files),
                more=len(files[CHANGED_FILES:]),
                lines=difference.lines(),
                run_lines=(difference if is_of_run else review.of_run()).lines(),
            )

    @handles(commands.ReadDiff)
    def read_diff(self, command: commands.ReadDiff, call: Call) -> TextDiff:
        with _refusing("no_changes"):
            review = Review(command.run, Path(call.folder), command.ignore_whitespace)
            return text_diff(_named(review, command.before, command.after).texts(command.path))

    @handles(commands.ReadUnifiedDiff)
    def read_unified_diff(self, command: commands.ReadUnifiedDiff, call: Call) -> UnifiedDiff:
        with _refusing("no_changes"):
            return unified_diff(Review(command.run, Path(call.folder)).of_run())

    @handles(commands.ReadChangedImage)
    def read_changed_image(self, command: commands.ReadChangedImage, call: Call) -> ImageData:
        with _refusing("no_changes"):
            difference = _named(Review(command.run, Path(call.folder)), command.before, command.after)
            data = difference.content(command.path, old=command.old)
        return ImageData(media_type_of(data), base64.b64encode(data).decode())

    @handles(commands.Revert)
    def revert(self, command: commands.Revert, call: Call) -> Overwritten:
        with _writing(command.run, call, command.ignore_whitespace) as review:
            difference = _named(review, command.before, command.before and review.now)
            files = reverted(difference, command.path, command.version, command.replacements)
            return Overwritten(review.undo_log.write("revert", files))

    @handles(commands.ListUndoable)
    def list_undoable(self, command: commands.ListUndoable, call: Call) -> list[Undoable]:
        with _refusing("no_changes"):
            return Review(command.run, Path(call.folder)).undo_log.listed()

    @handles(commands.Undo)
    def undo(self, command: commands.Undo, call: Call) -> Overwritten:
        with _writing(command.run, call) as review:
            return Overwritten(review.undo_log.undo(command.undo, force=command.force))

    @handles(commands.ListChanges)
    def list_changes(self, command: commands.ListChanges, call: Call) -> Changes:
        with _refusing("no_changes"):
            review = Review(command.run, Path(call.folder))
            own, earlier = (
                [
                    _from_folder(review, change)
                    for each in _differences(review, earlier)
                    for change in each.files()
                ]
                for earlier in (False, True)
            )
            more = len(own[CHANGED_FILES:]) + len(earlier[CHANGED_FILES:])
            return Changes("git" if review.start else "edits", _capped(own), _capped(earlier), more)

    @handles(commands.ReadChange)
    def read_change(self, command: commands.ReadChange, call: Call) -> FileDiff:
        with _refusing("no_changes"):
            review = Review(command.run, Path(call.folder))
            path = os.path.relpath(review.folder / command.path, review.root)
            for difference in _differences(review, command.earlier):
                if change := difference.change(path):
                    return FileDiff([] if change.opaque else hunks(text_diff(difference.texts(path))))
        raise not_among_them(command.path)


@contextlib.contextmanager
def _writing(run: str, call: Call, ignore_whitespace: bool = False) -> Iterator[Review]:
    with _refusing("not_reverted"):
        review = Review(run, Path(call.folder), ignore_whitespace)
        with write_lock(review.root) if review.checkout else _writing_without_git:
            yield review


def _named(review: Review, before: str | None, after: str | None) -> Difference:
    return review.between(before, after) if before and after else review.own_edits()


def _differences(review: Review, earlier: bool) -> Iterator[Difference]:
    if not earlier:
        yield review.difference("run")
        yield review.difference("ignored")
    elif difference := review.earlier():
        yield difference


def _from_folder(review: Review, change: FileChange) -> FileChange:
    path, old_path = (
        each and os.path.relpath(review.root / each, review.folder)
        for each in (change.path, change.renamed_from)
    )
    return replace(change, path=path, renamed_from=old_path)


def _capped(files: list[FileChange]) -> list[FileChange]:
    """Cuts a long list down to its shallowest files, so that dependencies do not hide the sources."""
    kept = sorted(files, key=lambda change: change.path.count("/"))[:CHANGED_FILES]
    return sorted(kept, key=lambda change: change.path)
