"""The changes between two trees, as git tells them."""

import functools
import re
from collections.abc import Container
from pathlib import Path
from typing import Literal

from etabli.protocol.limits import DIFF_BYTES, DIFF_LINES, IMAGE_BYTES
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.changes import FileChange
from etabli.protocol.text import well_formed
from etabli.workers.git import comparing
from etabli.workers.git.checkout import Checkout, common_folder
from etabli.workers.git.clone_settings import skipped_filters
from etabli.workers.git.command import git
from etabli.workers.git.comparing import Changed, Span, has_blob
from etabli.workers.git.snapshots import (
    ABSENT,
    EXECUTABLE,
    LINK,
    STAND_IN_BYTES,
    SUBMODULE,
    Entry,
    size_stood_for,
)
from etabli.workers.git.undo import Held
from etabli.workers.helpers.review.difference import (
    Difference,
    no_text,
    not_among_them,
    permissions_for,
    unkept,
)
from etabli.workers.helpers.review.diffs import Texts, ends_with_crlf, split_lines, with_crlf

# Trees never change, so an answer can be kept. A pane asks for the same one with each file that it draws.
_ANSWERS_KEPT = 8
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\noid sha256:([0-9a-f]{64})\n")

_Listing = dict[str, tuple[Changed, FileChange]]


class TreeDifference(Difference):
    def __init__(self, checkout: Checkout, before: str, after: str, ignore_whitespace: bool = False) -> None:
        self.root, self.before, self.after = checkout.root, before, after
        self._checkout = checkout
        self._ignore_whitespace = ignore_whitespace
        self._listing = _listing(checkout, before, after, ignore_whitespace)

    def files(self) -> list[FileChange]:
        return [change for _, change in self._listing.values()]

    def texts(self, path: str) -> Texts:
        """A file that has not changed can be read too, since a comment on it outlasts the change."""
        if path not in self._listing:
            lines = split_lines(self._read(self._unchanged(path), DIFF_BYTES))
            return Texts(lines, lines, [])
        (before, after, _), change = self._listing[path]
        if change.opaque:
            raise no_text(path)
        blobs = comparing.read_blobs(
            self._checkout, [side.blob for side in (before, after) if has_blob(side)]
        )
        old, new = (split_lines(blobs.get(side.blob, _submodule_text(side))) for side in (before, after))
        if max(len(old), len(new)) > DIFF_LINES:
            raise no_text(path)
        if not (has_blob(before) and has_blob(after)):
            return Texts(old, new, [Span(range(len(old)), range(len(new)))] if old or new else [])
        blind = self._ignore_whitespace
        return Texts(
            old,
            new,
            comparing.spans_between(self._checkout, before.blob, after.blob, ignore_whitespace=blind),
        )

    def content(self, path: str, *, old: bool) -> bytes:
        changed = self._changed(path)
        data = self._read(changed.before if old else changed.after, IMAGE_BYTES)
        if not (pointer := _LFS_POINTER.match(data)):
            return data
        # The file is read from the LFS store, since the LFS filter would download it if it were missing.
        name = pointer[1].decode()
        with (common_folder(self.root) / "lfs/objects" / name[:2] / name[2:4] / name).open("rb") as stored:
            if len(data := stored.read(IMAGE_BYTES + 1)) > IMAGE_BYTES:
                raise no_text(path)
        return data

    def places(self, path: str) -> tuple[Path, Path]:
        changed = self._changed(path)
        if SUBMODULE in (changed.before.mode, changed.after.mode):
            raise Refusal("not_reverted", f"{path} is a submodule")
        return self.root / changed.before.path, self.root / changed.after.path

    def original(self, path: str) -> Held | None:
        before, after, _ = self._changed(path)
        if before.mode == ABSENT:
            return None
        stored = self._checkout.git("cat-file", "blob", before.blob)
        if size_stood_for(stored) is not None:
            raise unkept(path)
        if before.mode == LINK:
            return Held(stored, None)
        data = self._checked_out(before)
        if has_blob(after) and after.mode != LINK and self._has_crlf_only_on_disk(after):
            data = b"".join(map(with_crlf, split_lines(data)))
        return Held(data, permissions_for(self.root / after.path, executable=before.mode == EXECUTABLE))

    def _checked_out(self, entry: Entry) -> bytes:
        """The blob as a checkout would write it.

        The person has asked for this revert, so the clone's own filter may run. But it runs only on a blob
        that was staged or committed. Any other comes from a snapshot, which skips that filter, and is already
        as it was on the disk.
        """
        command = ("cat-file", "--filters", f"--path={entry.path}", entry.blob)
        if skipped_filters(self.root) and self._is_staged_or_committed(entry):
            return git(self.root, *command)
        return self._checkout.git(*command)

    def _is_staged_or_committed(self, entry: Entry) -> bool:
        if any(
            entry.blob in line
            for line in self._checkout.entries("ls-files", "-z", "--stage", "--", entry.path)
        ):
            return True
        history = ("--objects", "--no-object-names", "--branches", "--ignore-missing", "HEAD")
        return entry.blob in self._checkout.line("rev-list", *history, "--", entry.path).split()

    def _has_crlf_only_on_disk(self, entry: Entry) -> bool:
        """Whether the file has CRLF on the disk and LF in git. A checkout might not put the CRs back."""
        on_disk = (self.root / entry.path).read_bytes()
        return ends_with_crlf(split_lines(on_disk)) and on_disk.replace(b"\r\n", b"\n") == self._checkout.git(
            "cat-file", "blob", entry.blob
        )

    def _changed(self, path: str) -> Changed:
        if path not in self._listing:
            raise not_among_them(path)
        return self._listing[path][0]

    def _unchanged(self, path: str) -> Entry:
        if not path or Path(path).is_absolute() or ".." in Path(path).parts:
            raise not_among_them(path)
        return comparing.entry_in(self._checkout, self.after, path)

    def _read(self, entry: Entry, most_bytes: int) -> bytes:
        if not has_blob(entry):
            raise not_among_them(well_formed(entry.path))
        if int(self._checkout.line("cat-file", "-s", entry.blob)) > most_bytes:
            raise no_text(well_formed(entry.path))
        return self._checkout.git("cat-file", "blob", entry.blob)


def _submodule_text(entry: Entry) -> bytes:
    return f"Subproject commit {entry.blob}\n".encode() if entry.mode == SUBMODULE else b""


@functools.lru_cache(_ANSWERS_KEPT)
def _listing(checkout: Checkout, before: str, after: str, ignore_whitespace: bool) -> _Listing:
    changes = comparing.compare(checkout, before, after, ignore_whitespace=ignore_whitespace)
    sizes = comparing.blob_sizes(
        checkout, {side.blob for each in changes for side in each[:2] if has_blob(side)}
    )
    suspects = comparing.read_blobs(
        checkout, [blob for blob, size in sizes.items() if size == STAND_IN_BYTES]
    )
    stood_for = {blob: size for blob, data in suspects.items() if (size := size_stood_for(data)) is not None}
    sizes |= stood_for
    described = ((each, _described(each, sizes, stood_for.keys())) for each in changes)
    return {change.path: (changed, change) for changed, change in described}


def _described(changed: Changed, sizes: dict[str, int], stand_ins: Container[str]) -> FileChange:
    before, after, counts = changed
    is_renamed = before.path != after.path
    is_huge = any(side.blob in stand_ins or sizes.get(side.blob, 0) > DIFF_BYTES for side in (before, after))
    is_huge |= max(counts or (0,)) > DIFF_LINES
    is_binary = counts is None and before.blob not in stand_ins and after.blob not in stand_ins
    status: Literal["added", "deleted", "modified"] = (
        "added" if before.mode == ABSENT else "deleted" if after.mode == ABSENT else "modified"
    )
    return FileChange(
        path=well_formed(after.path),
        status="renamed" if is_renamed else status,
        renamed_from=well_formed(before.path) if is_renamed else None,
        opaque="binary" if is_binary else "huge" if is_huge else None,
        added=counts[0] if counts else 0,
        removed=counts[1] if counts else 0,
        bytes_before=sizes.get(before.blob),
        bytes_after=sizes.get(after.blob),
        version=f"{before.blob[:16]}-{after.blob[:16]}-{after.mode}",
    )
