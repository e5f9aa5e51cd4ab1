"""Puts a file's change into the form that clients read, and works out a partial revert. No I/O."""

import codecs
import io
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from etabli.protocol.limits import DIFF_LINE_CHARS
from etabli.protocol.replies.changes import DiffLine, Replacement, TextDiff
from etabli.workers.git.comparing import Span

_CONTEXT_LINES = 3


class Texts(NamedTuple):
    """Both sides of a change, as lines with their ends."""

    old: list[bytes]
    new: list[bytes]
    spans: list[Span]


def split_lines(data: bytes) -> list[bytes]:
    """As git does: a lone carriage return ends no line."""
    return io.BytesIO(data).readlines()


def ends_with_crlf(lines: Iterable[bytes]) -> bool:
    endings = {line[-2:] == b"\r\n" for line in lines if line[-1:] == b"\n"}
    return endings == {True}


def with_crlf(line: bytes) -> bytes:
    return line[:-1] + b"\r\n" if line[-1:] == b"\n" and line[-2:] != b"\r\n" else line


def text_diff(texts: Texts) -> TextDiff:
    old, new, spans = texts
    # Line ends and a BOM show only where they are part of the change.
    changed = [
        line
        for span in spans
        for line in (*old[span.old.start : span.old.stop], *new[span.new.start : span.new.stop])
    ]
    shows_crlf = not ends_with_crlf(changed) and bool(old and new)
    hides_bom = all(lines[0].startswith(codecs.BOM_UTF8) for lines in (old, new) if lines)

    def shown(line: bytes, is_changed: bool) -> str:
        bare = (
            line.removesuffix(b"\n")
            if is_changed and shows_crlf
            else line.removesuffix(b"\n").removesuffix(b"\r")
        )
        text = bare.removeprefix(codecs.BOM_UTF8 if hides_bom else b"").decode(errors="replace")
        return text if len(text) <= DIFF_LINE_CHARS else f"{text[:DIFF_LINE_CHARS]}…"

    added = {index for span in spans for index in span.new}
    return TextDiff(
        lines=[shown(line, index in added) for index, line in enumerate(new)],
        replacements=[
            Replacement(span.new.start, len(span.new), [shown(old[index], True) for index in span.old])
            for span in spans
        ],
        was_unended=_is_unended(old),
        is_unended=_is_unended(new),
    )


def _is_unended(lines: list[bytes]) -> bool:
    return bool(lines) and not lines[-1].endswith(b"\n")


def taken_back(old: list[bytes], new: list[bytes], spans: Iterable[Span]) -> bytes:
    """The new text, with these spans reverted to their old lines."""
    lines = list(new)
    for span in sorted(spans, key=lambda span: span.new.start, reverse=True):
        lines[span.new.start : span.new.stop] = old[span.old.start : span.old.stop]
    # With whitespace ignored, a line that had no end can now have others after it.
    ending = b"\r\n" if ends_with_crlf(lines) else b"\n"
    return b"".join([*(line if line[-1:] == b"\n" else line + ending for line in lines[:-1]), *lines[-1:]])


def hunks(diff: TextDiff) -> list[list[DiffLine]]:
    """The changed lines with their context, as `read_change` gives them."""
    old_length = len(diff.lines) + sum(len(each.removed) - each.added for each in diff.replacements)

    def new_lines(sign: Literal["+", " "], start: int, stop: int) -> Iterator[DiffLine]:
        for number, text in enumerate(diff.lines[start:stop], start + 1):
            yield DiffLine(sign, number, text, diff.is_unended and number == len(diff.lines))

    found, shift = [], 0
    for group in neighbours(diff.replacements):
        hunk, reached = [], max(diff.replacements[group[0]].at - _CONTEXT_LINES, 0)
        for each in (diff.replacements[index] for index in group):
            hunk += [*new_lines(" ", reached, each.at)]
            for number, text in enumerate(each.removed, each.at + shift + 1):
                hunk.append(DiffLine("-", number, text, diff.was_unended and number == old_length))
            reached, shift = each.at + each.added, shift + len(each.removed) - each.added
            hunk += new_lines("+", each.at, reached)
        found.append([*hunk, *new_lines(" ", reached, reached + _CONTEXT_LINES)])
    return found


def neighbours(replacements: list[Replacement]) -> list[list[int]]:
    """Groups the replacements into hunks, by index. Two are in one hunk if their lines of context meet."""
    groups: list[list[int]] = []
    reached = 0
    for index, each in enumerate(replacements):
        if not groups or each.at - reached > 2 * _CONTEXT_LINES:
            groups.append([])
        groups[-1].append(index)
        reached = each.at + each.added
    return groups
