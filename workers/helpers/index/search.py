"""Searches the indexed texts, starting with those of the session that was written to last."""

import functools
import itertools
import os
import re
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from etabli.protocol.commands import Search
from etabli.protocol.replies.history import Match
from etabli.workers.helpers.index import words
from etabli.workers.helpers.index.database import Database
from etabli.workers.helpers.index.listings import folders_of
from etabli.workers.helpers.index.texts import Source, Text, TextReader, ids_before
from etabli.workers.helpers.index.words import VERBATIM_KINDS
from etabli.workers.helpers.sessions import reader_of
from etabli.workers.text.markdown import without_marks

_CHARS_BEFORE = 60
_EXCERPT_CHARS = 220
_MATCHES_WEIGHED = 1000
_SAMPLE = 100
_COMMON_IN_SAMPLE = 15
_PAST_THE_LAST = 2**62
# `main` is the session's own file, where `files` can be a subagent's.
_SESSION_OF = """SELECT main.id, main.session, main.agent, main.cwd, coalesce(main.title, ''), main.path
    FROM files CROSS JOIN files AS main ON main.session = files.owner WHERE files.id = ?"""
_LISTED_IN = """SELECT id, files.cwd FROM places JOIN files ON id = file
    WHERE places.cwd IN (SELECT value FROM json_each(?)) AND is_project"""

_Patterns = list[re.Pattern[str]]


class _Session(NamedTuple):
    file: int
    id: str
    agent: str
    cwd: str
    title: str
    path: bytes


class _Candidate(NamedTuple):
    session: _Session
    source: Source
    text: Text


def search(database: Database, command: Search, seconds: float) -> tuple[list[Match], int | None]:
    """Returns the matches, and where to go on if there may be more or the time ran out."""
    sql, terms = database.connection, words.terms_of(command.text)
    # The files of the chosen project, each with the folder under which its words are indexed.
    ours = {} if command.cwd is None else dict(sql.execute(_LISTED_IN, (folders_of(sql, command.cwd),)))
    if not terms or (command.cwd is not None and not ours):
        return [], None
    patterns, deadline = list(map(words.pattern_of, terms)), time.monotonic() + seconds
    is_common = functools.cache(functools.partial(_is_common, database))
    narrowing = words.narrowing(terms, set(ours.values()), is_common)
    # The longest term is often the rarest. A volume that lacks it is spared the slow look for a common word.
    probe = words.narrowing([max(terms, key=len)], (), is_common) if len(terms) > 1 else ""
    # A search for punctuation alone is about the marks themselves, of which the index knows little.
    has_words = any(map(str.isalnum, command.text))
    if not (has_words or narrowing or all(map(str.isascii, terms))):
        narrowing = f'"{words.BEYOND_ASCII}"'
    before = _PAST_THE_LAST if command.before is None else command.before
    calls_to = functools.cache(_calls_to)
    # A call, its track and its result are one item, and a compaction writes some rows again.
    matches: dict[tuple[str, str], Match] = {}
    for id, candidate in _candidates(database, narrowing, before, probe):
        if candidate and (not ours or candidate.session.file in ours):
            session, source, (item, kind, text, at) = candidate
            pieces = _found_in(_readings(text, kind) if has_words else [text], patterns)
            is_in_track = source.id != session.file
            calls = calls_to(source.path, session.path) if pieces and is_in_track else ()
            # Replay cannot show a track that no call leads to.
            if pieces and (calls or not is_in_track):
                item, inner = (calls[0], item) if calls else (item, "")
                held = matches.get((session.id, item))
                if not held and len(matches) == command.limit:
                    return list(matches.values()), id + 1
                # A subagent's report is stored again as its call's result, but Replay shows it in the track.
                if not held or (held.kind in ("report", "result") and len(calls) > len(held.tracks)):
                    found = (item, kind, at, "".join(pieces), pieces, calls, inner)
                    matches[session.id, item] = Match(
                        session.id, session.cwd, session.title, *found, session.agent
                    )
        if time.monotonic() > deadline:
            return list(matches.values()), id
    return list(matches.values()), None


def _candidates(
    database: Database, narrowing: str, before: int, probe: str = ""
) -> Iterator[tuple[int, _Candidate | None]]:
    """The texts that fit the narrowing, or else all, the latest first. None only marks how far it has got."""
    sql, volumes = database.connection, database.volumes

    @functools.cache
    def session_of(file: int) -> _Session | None:
        held = sql.execute(_SESSION_OF, (file,)).fetchone()
        return _Session(*held) if held else None

    def read(id: int) -> tuple[int, _Candidate | None]:
        found = reader.read(id)
        return id, _Candidate(session, *found) if found and (session := session_of(found[0].id)) else None

    with TextReader(sql) as reader:
        if not narrowing:
            yield from map(read, ids_before(sql, before))
            return
        has_begun = False
        for volume in volumes.ranges():
            if volume.start < before:
                if has_begun:
                    yield volume.stop, None
                has_begun = True
                if not probe or any(volumes.matching(volume, probe, before)):
                    yield from map(read, volumes.matching(volume, narrowing, before))


def _calls_to(track: bytes, session: bytes) -> tuple[str, ...]:
    path = Path(os.fsdecode(session))
    return reader_of(path).calls_leading_to(Path(os.fsdecode(track)), path)


def _is_common(database: Database, word: str) -> bool:
    """Whether a good share of the latest texts that hold the word's stem also hold the word."""
    with_stem = _candidates(database, f'"{word[: words.STEM_CHARS]}"*', _PAST_THE_LAST)
    sample = itertools.islice((each.text.text for _, each in with_stem if each), _SAMPLE)
    holders = (text for text in sample if word in words.folded(text))
    return len(list(itertools.islice(holders, _COMMON_IN_SAMPLE))) == _COMMON_IN_SAMPLE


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
