"""How two trees, or two blobs, differ. Git does the comparing, and this reads its answers."""

import io
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from etabli.workers.git.checkout import Checkout
from etabli.workers.git.snapshots import ABSENT, SUBMODULE, Entry

# `git diff` and not its plumbing, which would ignore the person's choice of algorithm.
_DIFF = ("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=none")
_HUNK_HEADER = re.compile(rb"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")


class Changed(NamedTuple):
    before: Entry
    after: Entry
    # The lines added and removed. None for a binary file.
    counts: tuple[int, int] | None


class Span(NamedTuple):
    """Neighbouring lines that were replaced, as indexes into the old lines and into the new."""

    old: range
    new: range


def compare(checkout: Checkout, before: str, after: str, *, ignore_whitespace: bool = False) -> list[Changed]:
    if before == after:
        return []
    flags = (
        "-z",
        "--raw",
        "--no-abbrev",
        "--numstat",
        "--find-renames",
        *_whitespace_flags(ignore_whitespace),
    )
    fields = iter(checkout.entries(*_DIFF, *flags, before, after, "--"))
    pairs, counts = [], {}
    for field in fields:
        if field.startswith(":"):
            pairs.append(_pair(field, fields))
            continue
        added, removed, path = field.split("\t", 2)
        if not path:
            _, path = next(fields), next(fields)
        counts[path] = None if added == "-" else (int(added), int(removed))
    changes = (Changed(old, new, counts.get(new.path, (0, 0))) for old, new in pairs)
    return [each for each in changes if each.counts != (0, 0) or each.before[:2] != each.after[:2]]


def differing_entries(checkout: Checkout, before: str, after: str) -> list[Entry]:
    """The entries that turn the first tree into the second, when `overlay` lays them over it."""
    fields = iter(checkout.entries("diff-tree", "-r", "-z", "--no-renames", before, after))
    return [_pair(field, fields)[1] for field in fields]


def _pair(field: str, fields: Iterator[str]) -> tuple[Entry, Entry]:
    old_mode, new_mode, old_blob, new_blob, status = field.removeprefix(":").split()
    old_path = next(fields)
    new_path = next(fields) if status.startswith("R") else old_path
    return Entry(old_path, old_mode, old_blob), Entry(new_path, new_mode, new_blob)


def _whitespace_flags(ignore_whitespace: bool) -> tuple[str, ...]:
    return ("--ignore-all-space",) if ignore_whitespace else ()


def entry_in(checkout: Checkout, tree: str, path: str) -> Entry:
    for line in checkout.entries("ls-tree", "-z", tree, "--", path):
        facts, _, name = line.partition("\t")
        mode, kind, blob = facts.split()
        if name == path and kind != "tree":
            return Entry(path, mode, blob)
    return Entry(path, ABSENT, "")


def has_blob(entry: Entry) -> bool:
    return entry.mode not in (ABSENT, SUBMODULE)


def blob_sizes(checkout: Checkout, blobs: Iterable[str]) -> dict[str, int]:
    names = "".join(f"{blob}\n" for blob in blobs).encode()
    lines = checkout.line("cat-file", "--batch-check", stdin=names).splitlines() if names else []
    return {blob: int(rest[-1]) for blob, *rest in map(str.split, lines) if rest != ["missing"]}


def read_blobs(checkout: Checkout, blobs: list[str]) -> dict[str, bytes]:
    names = "".join(f"{blob}\n" for blob in blobs).encode()
    batch = io.BytesIO(checkout.git("cat-file", "--batch", stdin=names) if names else b"")
    return {blob: batch.read(int(batch.readline().split()[-1]) + 1)[:-1] for blob in blobs}


def spans_between(checkout: Checkout, old: str, new: str, *, ignore_whitespace: bool) -> list[Span]:
    """Compares two blobs.

    It asks for one line of context. With none, git first trims the ends that the blobs share, and can then
    find other changes than those that `compare` counted.
    """
    patch = checkout.git(*_DIFF, "--text", "--unified=1", *_whitespace_flags(ignore_whitespace), old, new)
    lines = itertools.dropwhile(lambda line: not line.startswith(b"@@"), patch.split(b"\n"))
    spans, old_at, new_at, removed, added = [], 0, 0, 0, 0
    # The patch ends with a line feed, so its last change is followed by an empty line.
    for line in lines:
        if (sign := line[:1]) == b"+":
            added += 1
        elif sign == b"-":
            removed += 1
        elif sign != b"\\":
            if removed or added:
                spans.append(Span(range(old_at, old_at + removed), range(new_at, new_at + added)))
            old_at, new_at, removed, added = old_at + removed + 1, new_at + added + 1, 0, 0
            if sign == b"@" and (header := _HUNK_HEADER.match(line)):
                # Git numbers lines from 1, but gives an empty range the number of the line before it.
                old_at, new_at = (int(header[at]) - (header[at + 1] != b"0") for at in (1, 3))
    return spans
