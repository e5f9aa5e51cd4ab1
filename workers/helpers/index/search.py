"""Searches the indexed texts, starting with those of the session that was written to last.

The words in the index narrow a search to a few candidates. Each of those is then read, and its text decides.
"""

import functools
import itertools
import os
import time
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from etabli.protocol.commands import Search
from etabli.protocol.replies.history import Match
from etabli.workers.helpers.index import words
from etabli.workers.helpers.index.database import Database
from etabli.workers.helpers.index.excerpts import excerpt_of
from etabli.workers.helpers.index.listings import folders_of
from etabli.workers.helpers.index.texts import Source, Text, TextReader, ids_before
from etabli.workers.helpers.sessions import reader_of

_SAMPLE = 100
_COMMON_IN_SAMPLE = 15
_PAST_THE_LAST = 2**62
# `main` is the session's own file, where `files` can be a subagent's.
_SESSION_OF = """SELECT main.id, main.session, main.agent, main.cwd, coalesce(main.title, ''), main.path
    FROM files CROSS JOIN files AS main ON main.session = files.owner WHERE files.id = ?"""
_LISTED_IN = """SELECT id, files.cwd FROM folders JOIN files ON id = file
    WHERE folders.cwd IN (SELECT value FROM json_each(?)) AND is_project"""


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
    # Someone who searches for punctuation alone may well mean Markdown's marks, so those are kept.
    is_punctuation = not any(map(str.isalnum, command.text))
    narrowing, probe = _queries(database, terms, set(ours.values()))
    before = _PAST_THE_LAST if command.before is None else command.before
    calls_to = functools.cache(_calls_to)
    # Several texts can belong to one item: a call, its track and its result, or a row that is written twice.
    matches: dict[tuple[str, str], Match] = {}
    for id, found in _candidates(database, narrowing, before, probe):
        if found and (not ours or found.session.file in ours):
            pieces = excerpt_of(found.text.text, found.text.kind, patterns, only_as_written=is_punctuation)
            if pieces and (match := _match(found, pieces, calls_to)):
                held = matches.get((match.session, match.item))
                if not held and len(matches) == command.limit:
                    return list(matches.values()), id + 1
                # A subagent's report is stored again as its call's result, but Replay shows it in the track.
                if not held or (held.kind in ("report", "result") and len(match.tracks) > len(held.tracks)):
                    matches[match.session, match.item] = match
        if time.monotonic() > deadline:
            return list(matches.values()), id
    return list(matches.values()), None


def _queries(database: Database, terms: list[str], cwds: Collection[str]) -> tuple[str, str]:
    """The FTS5 query for all the terms, and a quicker one that rules out whole volumes. Each can be empty."""
    is_common = functools.cache(functools.partial(_is_common, database))
    narrowing = words.narrowing(terms, cwds, is_common)
    if not narrowing and not all(map(str.isascii, terms)):
        narrowing = f'"{words.BEYOND_ASCII}"'
    # The longest term is often the rarest, and a common word is slow to look up.
    return narrowing, words.narrowing([max(terms, key=len)], (), is_common) if len(terms) > 1 else ""


def _candidates(
    database: Database, narrowing: str, before: int, probe: str = ""
) -> Iterator[tuple[int, _Candidate | None]]:
    """Yields the texts that fit the narrowing, or all if it is empty, with their ids, the latest first.

    An id comes with None if its text is gone, and between two volumes, so that the caller can stop there.
    """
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


def _match(
    found: _Candidate, pieces: list[str], calls_to: Callable[[bytes, bytes], tuple[str, ...]]
) -> Match | None:
    """None for a text in a subagent's track that no call leads to, since Replay cannot show it."""
    session, source, (item, kind, _, at) = found
    is_in_track = source.id != session.file
    calls = calls_to(source.path, session.path) if is_in_track else ()
    if is_in_track and not calls:
        return None
    item, inner = (calls[0], item) if calls else (item, "")
    excerpt = "".join(pieces)
    return Match(
        session.id, session.cwd, session.title, item, kind, at, excerpt, pieces, calls, inner, session.agent
    )


def _calls_to(track: bytes, session: bytes) -> tuple[str, ...]:
    path = Path(os.fsdecode(session))
    return reader_of(path).calls_leading_to(Path(os.fsdecode(track)), path)


def _is_common(database: Database, word: str) -> bool:
    """Whether a good share of the latest texts that hold the word's stem also hold the word."""
    with_stem = _candidates(database, f'"{word[: words.STEM_CHARS]}"*', _PAST_THE_LAST)
    sample = itertools.islice((each.text.text for _, each in with_stem if each), _SAMPLE)
    holders = (text for text in sample if word in words.folded(text))
    return len(list(itertools.islice(holders, _COMMON_IN_SAMPLE))) == _COMMON_IN_SAMPLE
