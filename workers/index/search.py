"""Finding texts, the last to be read first. That is by session, from the one most recently written to."""

import functools
import itertools
import re
import sqlite3
import time

from etabli.protocol.commands import Search
from etabli.protocol.replies.history import Match
from etabli.workers.index import words

_CHARS_BEFORE = 60
_EXCERPT_CHARS = 220
_SAMPLE = 100
_COMMON_IN_SAMPLE = 15
_PAST_THE_LAST = 2**62
_FIELDS = "texts.id, session, cwd, coalesce(title, ''), item, kind, at, text"
_BY_WORDS = f"""
SELECT {_FIELDS} FROM words CROSS JOIN texts ON texts.id = words.rowid CROSS JOIN files ON files.id = file
WHERE words MATCH :narrowing AND words.rowid < :before ORDER BY words.rowid DESC
"""
# For a query that is all punctuation, of which the index knows nothing.
_ONE_BY_ONE = f"""
SELECT {_FIELDS} FROM texts CROSS JOIN files ON files.id = file
WHERE texts.id < :before ORDER BY texts.id DESC
"""


def search(sql: sqlite3.Connection, command: Search, seconds: float) -> tuple[list[Match], int | None]:
    """The matches, and where to go on if there may be more or the time ran out."""
    terms = words.terms_of(command.text)
    if not terms:
        return [], None
    patterns, deadline = list(map(words.pattern_of, terms)), time.monotonic() + seconds
    narrowing = words.narrowing(terms, command.cwd, functools.partial(_is_common, sql))
    before = _PAST_THE_LAST if command.before is None else command.before
    # A call and its result are one item, and a compaction writes some rows again.
    matches: dict[tuple[str, str], Match] = {}
    for id, session, cwd, title, item, kind, at, text in sql.execute(
        _BY_WORDS if narrowing else _ONE_BY_ONE, {"narrowing": narrowing, "before": before}
    ):
        plain = words.folded(text)
        if command.cwd in (None, cwd) and all(pattern.search(plain) for pattern in patterns):
            if len(matches) == command.limit:
                return list(matches.values()), id + 1
            pieces = _excerpt(text, plain, patterns)
            matches.setdefault(
                (session, item), Match(session, cwd, title, item, kind, at, "".join(pieces), pieces)
            )
        if time.monotonic() > deadline:
            return list(matches.values()), id
    return list(matches.values()), None


def _is_common(sql: sqlite3.Connection, word: str) -> bool:
    """Whether it is in a good share of the latest texts that hold its stem, when those are many."""
    stem = {"narrowing": f'"{word[: words.STEM_CHARS]}"*', "before": _PAST_THE_LAST}
    sample = [row[-1] for row in sql.execute(f"{_BY_WORDS} LIMIT {_SAMPLE}", stem)]
    return sum(word in words.folded(text) for text in sample) >= _COMMON_IN_SAMPLE


def _excerpt(text: str, plain: str, patterns: list[re.Pattern[str]]) -> list[str]:
    any_term = re.compile("|".join(sorted((pattern.pattern for pattern in patterns), key=len, reverse=True)))
    first = next(any_term.finditer(plain))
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
