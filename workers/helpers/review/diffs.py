"""How two contents differ. No I/O."""

import codecs
import difflib
import io
import itertools
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace
from rapidfuzz.distance import Indel, LCSseq

from etabli.protocol.limits import DIFF_BYTES, DIFF_LINE_CHARS, DIFF_LINES
from etabli.protocol.replies.changes import DiffLine, FileChange
from etabli.protocol.text import well_formed
from etabli.workers.git.contents import Content, Versions, is_same

_CONTEXT_LINES = 3
# Like git, we call a file binary if it has a NUL within this many bytes.
_SNIFFED_BYTES = 8000
_RENAME_SIMILARITY = 0.5
_RENAME_COMPARISONS = 2500


class _Counted(NamedTuple):
    change: FileChange
    # For an added or deleted file, what recognises it under another name: its hash and its lines' hashes.
    digest: int | None
    lines: list[int]


def _lines(content: Content | None) -> list[bytes]:
    return io.BytesIO((content and content.data) or b"").readlines()


def _opaque(pair: Versions) -> Literal["binary", "huge", "unkept"] | None:
    sides = [side for side in (pair.before, pair.after) if side]
    if any(b"\0" in (side.data or b"")[:_SNIFFED_BYTES] for side in sides):
        return "binary"
    if any((side.size or 0) > DIFF_BYTES or (side.data or b"").count(b"\n") > DIFF_LINES for side in sides):
        return "huge"
    return "unkept" if any(side.data is None for side in sides) else None


def _counted(pair: Versions) -> _Counted:
    path, before, after = pair
    opaque = _opaque(pair)
    old, new = ([] if opaque else [hash(line) for line in _lines(side)] for side in (before, after))
    common = LCSseq.similarity(old, new)
    change = FileChange(
        path=well_formed(path),
        status="added" if before is None else "deleted" if after is None else "modified",
        opaque=opaque,
        added=len(new) - common,
        removed=len(old) - common,
        bytes_before=before.size if before else None,
        bytes_after=after.size if after else None,
    )
    lone = None if before and after else before or after
    # Two huge files of the very same size are taken for one.
    digest = (hash(lone.data) if lone.data else lone.size if opaque == "huge" else None) if lone else None
    return _Counted(change, digest, old + new if lone else [])


def list_changes(pairs: Iterable[Versions]) -> list[FileChange]:
    counted = {pair.path: _counted(pair) for pair in pairs if not is_same(pair.before, pair.after)}
    changes = {path: each.change for path, each in counted.items()}
    for old, new, common in _renames(counted):
        if old in changes and changes[new].status == "added":
            gone = changes.pop(old)
            changes[new] = replace(
                changes[new],
                status="renamed",
                renamed_from=gone.path,
                added=changes[new].added - common,
                removed=gone.removed - common,
                bytes_before=gone.bytes_before,
            )
    return sorted(changes.values(), key=lambda change: change.path)


def _renames(counted: dict[str, _Counted]) -> Iterator[tuple[str, str, int]]:
    """Yields the likeliest renames first: the old path, the new one, and how many lines they share."""
    gone, added = (
        {path: each for path, each in counted.items() if each.change.status == status and each.digest}
        for status in ("deleted", "added")
    )
    by_digest: dict[int | None, list[str]] = {}
    for path, each in gone.items():
        by_digest.setdefault(each.digest, []).append(path)
    for path, each in list(added.items()):
        if by_digest.get(each.digest):
            old = by_digest[each.digest].pop(0)
            del gone[old], added[path]
            yield old, path, len(each.lines)
    if len(gone) * len(added) <= _RENAME_COMPARISONS:
        scored = []
        for (old, before), (new, after) in itertools.product(gone.items(), added.items()):
            common = LCSseq.similarity(before.lines, after.lines)
            scored.append((common / max(len(before.lines), len(after.lines), 1), old, new, common))
        yield from (each[1:] for each in sorted(scored, reverse=True) if each[0] >= _RENAME_SIMILARITY)


class _Matcher(difflib.SequenceMatcher[bytes]):
    """Lets difflib group rapidfuzz's matches into hunks. Its own matches are not the longest possible."""

    a: list[bytes]
    b: list[bytes]

    def get_matching_blocks(self) -> Any:
        return Indel.opcodes([*map(hash, self.a)], [*map(hash, self.b)]).as_matching_blocks()


def hunks(pair: Versions) -> list[list[DiffLine]]:
    if _opaque(pair):
        return []
    old, new = _lines(pair.before), _lines(pair.after)
    # Line ends and a BOM show only where they are part of the change.
    ending = b"\r\n" if all(line[-2:] == b"\r\n" for line in old + new if line[-1:] == b"\n") else b"\n"
    has_bom = all(lines[0].startswith(codecs.BOM_UTF8) for lines in (old, new) if lines)

    def shown(sign: Literal["+", "-", " "], lines: list[bytes], start: int, end: int) -> Iterator[DiffLine]:
        for index in range(start, end):
            text = lines[index].removesuffix(ending).decode("utf-8-sig" if has_bom else "utf-8", "replace")
            clipped = text if len(text) <= DIFF_LINE_CHARS else f"{text[:DIFF_LINE_CHARS]}…"
            yield DiffLine(sign, index + 1, clipped, not lines[index].endswith(b"\n"))

    found: list[list[DiffLine]] = []
    for group in _Matcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES):
        found.append([])
        for tag, old_start, old_end, new_start, new_end in group:
            if tag != "equal":
                found[-1] += shown("-", old, old_start, old_end)
            found[-1] += shown(" " if tag == "equal" else "+", new, new_start, new_end)
    return found
