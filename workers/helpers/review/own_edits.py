"""The changes that the agent's own tools made, for the files that git does not know."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from etabli.protocol.limits import DIFF_BYTES, DIFF_LINES
from etabli.protocol.replies.changes import FileChange
from etabli.protocol.text import well_formed
from etabli.workers.git.comparing import Span
from etabli.workers.git.contents import Content, Versions, is_binary, is_same
from etabli.workers.git.undo import Held
from etabli.workers.helpers.review.difference import (
    Difference,
    no_text,
    not_among_them,
    permissions_for,
    unkept,
)
from etabli.workers.helpers.review.diffs import Texts, split_lines


class OwnEdits(Difference):
    def __init__(self, root: Path, pairs: Iterable[Versions], ignore_whitespace: bool = False) -> None:
        self.root = root
        self._pairs = {well_formed(pair.path): pair for pair in sorted(pairs, key=lambda pair: pair.path)}
        self._ignore_whitespace = ignore_whitespace
        self._files: list[FileChange] | None = None

    def files(self) -> list[FileChange]:
        """The list is cached, since it compares every file, and one answer needs it several times."""
        if self._files is None:
            changed = (path for path, pair in self._pairs.items() if not is_same(pair.before, pair.after))
            self._files = [self._described(path) for path in changed]
        return self._files

    def texts(self, path: str) -> Texts:
        # Imported late: it takes 4 MiB, and a worker in a repository counts its lines without it.
        from rapidfuzz.distance import Indel

        if _opaque(pair := self._pair(path)):
            raise no_text(path)
        old, new = split_lines(_data(pair.before)), split_lines(_data(pair.after))
        keys = (
            [hash(b"".join(line.split()) if self._ignore_whitespace else line) for line in side]
            for side in (old, new)
        )
        spans, old_at, new_at = [], 0, 0
        for kept in Indel.opcodes(*keys).as_matching_blocks():
            if (kept.a, kept.b) != (old_at, new_at):
                spans.append(Span(range(old_at, kept.a), range(new_at, kept.b)))
            old_at, new_at = kept.a + kept.size, kept.b + kept.size
        return Texts(old, new, spans)

    def content(self, path: str, *, old: bool) -> bytes:
        side = self._pair(path).before if old else self._pair(path).after
        if side is None or side.data is None:
            raise not_among_them(path)
        return side.data

    def places(self, path: str) -> tuple[Path, Path]:
        return (self.root / self._pair(path).path,) * 2

    def original(self, path: str) -> Held | None:
        if (before := self._pair(path).before) is None:
            return None
        if before.data is None:
            raise unkept(path)
        return Held(before.data, permissions_for(self.places(path)[1], executable=before.executable))

    def _pair(self, path: str) -> Versions:
        if path not in self._pairs:
            raise not_among_them(path)
        return self._pairs[path]

    def _described(self, path: str) -> FileChange:
        _, before, after = pair = self._pairs[path]
        opaque = _opaque(pair)
        spans = [] if opaque else self.texts(path).spans
        return FileChange(
            path=path,
            status="added" if before is None else "deleted" if after is None else "modified",
            opaque=opaque,
            added=sum(len(span.new) for span in spans),
            removed=sum(len(span.old) for span in spans),
            bytes_before=before.size if before else None,
            bytes_after=after.size if after else None,
            version=f"{_digest(before)}-{_digest(after)}",
        )


def _data(content: Content | None) -> bytes:
    return (content and content.data) or b""


def _digest(content: Content | None) -> str:
    told = content.data if content and content.data is not None else repr(content).encode()
    return hashlib.sha256(told).hexdigest()[:16]


def _opaque(pair: Versions) -> Literal["binary", "huge", "unkept"] | None:
    sides = [side for side in (pair.before, pair.after) if side]
    if any(is_binary(_data(side)) for side in sides):
        return "binary"
    if any((side.size or 0) > DIFF_BYTES or _data(side).count(b"\n") > DIFF_LINES for side in sides):
        return "huge"
    return "unkept" if any(side.data is None for side in sides) else None
