"""Searches the indexed texts, starting with those of the session that was written to last."""

import functools
import itertools
import os
import re
import sqlite3
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from etabli.protocol.commands import Search
from etabli.protocol.replies.history import Match
from etabli.workers.helpers.index import words
from etabli.workers.helpers.index.content import VERBATIM_KINDS
from etabli.workers.helpers.index.listings import folders_of
from etabli.workers.helpers.sessions import reader_of
from etabli.workers.text.markdown import without_marks

_CHARS_BEFORE = 60
_EXCERPT_CHARS = 220
_MATCHES_WEIGHED = 1000
_SAMPLE = 100
_COMMON_IN_SAMPLE = 15
_PAST_THE_LAST = 2**62
# `main` is the session's own file, where `files` can be a subagent's.
_FIELDS = """texts.id, main.id, main.session, main.agent, main.cwd, coalesce(main.title, ''),
    iif(files.id = main.id, NULL, files.path), main.path, item, kind, texts.at, text"""
_FILES = "CROSS JOIN files ON files.id = file CROSS JOIN files AS main ON main.session = files.owner"
_BY_WORDS = f"""
SELECT {_FIELDS} FROM words CROSS JOIN texts ON texts.id = words.rowid {_FILES}
WHERE words MATCH :narrowing AND words.rowid < :before ORDER BY words.rowid DESC
"""
# For a query that is all punctuation, of which the index knows nothing.
_ONE_BY_ONE = f"SELECT {_FIELDS} FROM texts {_FILES} WHERE texts.id < :before ORDER BY texts.id DESC"
_LISTED_IN = """SELECT id, files.cwd FROM places JOIN files ON id = file
    WHERE places.cwd IN (SELECT value FROM json_each(?)) AND is_project"""

_Patterns = list[re.Pattern[str]]


def search(sql: sqlite3.Connection, command: Search, seconds: float) -> tuple[list[Match], int | None]:
    """Returns the matches, and where to go on if there may be more or the time ran out."""
    terms = words.terms_of(command.text)
    # The files of the chosen project, each with the folder under which its words are indexed.
    ours = {} if command.cwd is None else dict(sql.execute(_LISTED_IN, (folders_of(sql, command.cwd),)))
    if not terms or (command.cwd is not None and not ours):
        return [], None
    patterns, deadline = list(map(words.pattern_of, terms)), time.monotonic() + seconds
    narrowing = words.narrowing(terms, set(ours.values()), functools.partial(_is_common, sql))
    before = _PAST_THE_LAST if command.before is None else command.before
    # A search for punctuation alone reads every text, and is about the marks themselves.
    has_words = any(map(str.isalnum, command.text))
    calls_to = functools.cache(_calls_to)
    # A call, its track and its result are one item, and a compaction writes some rows again.
    matches: dict[tuple[str, str], Match] = {}
    for id, file, session, agent, cwd, title, track, path, item, kind, at, text in sql.execute(
        _BY_WORDS if narrowing else _ONE_BY_ONE, {"narrowing": narrowing, "before": before}
    ):
        readings = _readings(text, kind) if has_words else [text]
        pieces = _found_in(readings, patterns) if not ours or file in ours else None
        calls = calls_to(track, path) if pieces and track else ()
        # Replay cannot show a track that no call leads to.
        if pieces and (calls or not track):
            item, inner = (calls[0], item) if calls else (item, "")
            held = matches.get((session, item))
            if not held and len(matches) == command.limit:
                return list(matches.values()), id + 1
            # A subagent's report is stored again as its call's result, but Replay shows it in the track.
            if not held or (held.kind in ("report", "result") and len(calls) > len(held.tracks)):
                excerpt = "".join(pieces)
                matches[session, item] = Match(
                    session, cwd, title, item, kind, at, excerpt, pieces, calls, inner, agent
                )
        if time.monotonic() > deadline:
            return list(matches.values()), id
    return list(matches.values()), None


def _calls_to(track: bytes, session: bytes) -> tuple[str, ...]:
    path = Path(os.fsdecode(session))
    return reader_of(path).calls_leading_to(Path(os.fsdecode(track)), path)


def _is_common(sql: sqlite3.Connection, word: str) -> bool:
    """Whether a good share of the latest texts that hold the word's stem also hold the word."""
    stem = {"narrowing": f'"{word[: words.STEM_CHARS]}"*', "before": _PAST_THE_LAST}
    sample = [row[-1] for row in sql.execute(f"{_BY_WORDS} LIMIT {_SAMPLE}", stem)]
    return sum(word in words.folded(text) for text in sample) >= _COMMON_IN_SAMPLE


def _readings(text: str, kind: str) -> Iterator[str]:
    """Yields the text both with and without its Markdown marks, the better excerpt first."""
    if kind in VERBATIM_KINDS:
        yield text
    yield without_marks(text)
    if kind not in VERBATIM_KINDS:
        yield text


def _found_in(readings: Iterable[str], patterns: _Patterns) -> list[str] | None:
    for reading in readings:
        plain = words.folded(reading)
        if all(pattern.search(plain) for pattern in patterns):
            return _excerpt(reading, plain, patterns)
    return None


def _densest_match(plain: str, any_term: re.Pattern[str], patterns: _Patterns) -> re.Match[str]:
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


def _excerpt(text: str, plain: str, patterns: _Patterns) -> list[str]:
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
