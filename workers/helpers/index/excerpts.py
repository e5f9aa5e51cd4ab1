"""Decides whether a text matches a search's terms, and cuts out the excerpt that shows it."""

import itertools
import re
from collections.abc import Iterator

from etabli.workers.helpers.index import words
from etabli.workers.text.markdown import without_marks

_CHARS_BEFORE = 60
_EXCERPT_CHARS = 220
_MATCHES_WEIGHED = 1000

Patterns = list[re.Pattern[str]]


def excerpt_of(text: str, kind: str, patterns: Patterns, *, only_as_written: bool) -> list[str] | None:
    """None unless the text has every pattern. Every second piece of the excerpt is a match."""
    for reading in [text] if only_as_written else _readings(text, kind):
        plain = words.folded(reading)
        if all(pattern.search(plain) for pattern in patterns):
            return _excerpt(reading, plain, patterns)
    return None


def _readings(text: str, kind: str) -> Iterator[str]:
    """Yields the text both with and without its Markdown marks, the better excerpt first."""
    if kind in words.VERBATIM_KINDS:
        yield text
    yield without_marks(text)
    if kind not in words.VERBATIM_KINDS:
        yield text


def _densest_match(plain: str, any_term: re.Pattern[str], patterns: Patterns) -> re.Match[str]:
    """Finds the first match whose excerpt would hold the most terms."""
    best, most = next(any_term.finditer(plain)), 0
    for found in itertools.islice(any_term.finditer(plain), _MATCHES_WEIGHED):
        reach = found.start() + max(_EXCERPT_CHARS - _CHARS_BEFORE, len(found[0]))
        held = sum(bool(pattern.search(plain, found.start(), reach)) for pattern in patterns)
        if held > most:
            best, most = found, held
        if most == len(patterns):
            break
    return best


def _excerpt(text: str, plain: str, patterns: Patterns) -> list[str]:
    any_term = re.compile("|".join(sorted((pattern.pattern for pattern in patterns), key=len, reverse=True)))
    first = _densest_match(plain, any_term, patterns)
    at = words.unfolded_offset(text, first.start())
    start = max(0, at - _CHARS_BEFORE)
    if start:
        start = text.find(" ", start, at) + 1 or start
    end = max(start + _EXCERPT_CHARS, at + len(first[0]))
    around = " ".join(text[start:end].split())
    around = "…" * (start > 0) + around + "…" * (end < len(text))
    cuts = (
        words.unfolded_offset(around, cut)
        for found in any_term.finditer(words.folded(around))
        for cut in found.span()
    )
    return [around[begin:stop] for begin, stop in itertools.pairwise([0, *cuts, len(around)])]
