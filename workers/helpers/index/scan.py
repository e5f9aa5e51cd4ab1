"""One pass over the transcripts, which reads only what was appended since the last.

It is a generator that pauses every few milliseconds, where questions are answered and where it can be
committed or abandoned: the tables always say how far each file was read.
"""

import os
import sqlite3
import stat
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from etabli.protocol.limits import KIB
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.history import FileTrouble
from etabli.protocol.text import well_formed
from etabli.workers.drivers.claude.files import (
    Entry,
    entries,
    is_session_file,
    is_track_file,
    project_folders,
    tracks_under,
)
from etabli.workers.drivers.claude.transcript import facts
from etabli.workers.drivers.claude.transcript.reader import Transcript, open_transcript
from etabli.workers.drivers.claude.transcript.rows import Row
from etabli.workers.helpers.index.content import Content
from etabli.workers.helpers.index.prices import scales_in

_BYTES_BETWEEN_PAUSES = 128 * KIB
# The projects of this many of the latest sessions make a first list.
_ENOUGH_TO_SHOW = 300


class _Found(NamedTuple):
    modified_at: float
    path: str
    size: int
    stamp: str
    session: str | None
    # For a subagent's file, that of its session.
    owner: str | None
    inode: int


class _Entered(NamedTuple):
    # Of its last message.
    at: float
    found: _Found
    id: int


def _add(content: Content, row: Row, at: float, *, searched: bool) -> int | None:
    """None for a row so odd that it must not stop the scan of all the others."""
    try:
        return content.add(row, at, searched=searched)
    except (ValueError, TypeError, OverflowError, RecursionError):
        return None


def _one_file_a_session(listed: list[_Found]) -> Iterator[_Found]:
    """A project's folder can have been copied. As for a resume, the latest file is the session."""
    seen = set()
    for found in sorted(listed, reverse=True):
        is_copy = found.session is not None and found.session in seen
        seen.add(found.session)
        yield found._replace(session=None, stamp=f"{found.stamp} copy") if is_copy else found


class Scan:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection
        # Files that could not be read this time.
        self.troubles: list[FileTrouble] = []
        self.has_listed = False

    def steps(self) -> Iterator[None]:
        known = dict(self._sql.execute("SELECT path, stamp FROM files"))
        listed = []
        for found in self._list():
            if found:
                listed.append(found)
            yield
        changed = [
            each
            for each in _one_file_a_session(listed)
            if known.pop(os.fsencode(each.path), None) != each.stamp
        ]
        # First only their folders, which is enough to list them: sessions before subagents, the latest first.
        entered = []
        for found in sorted(changed, key=lambda each: (each.session is None, -each.modified_at)):
            try:
                with open_transcript(Path(found.path)) as transcript:
                    entered.append((yield from self._enter(found, transcript)))
            except Refusal as refusal:
                yield from self._give_up(found.path, refusal)
            self.has_listed = len(entered) >= _ENOUGH_TO_SHOW
            yield
        for path in known:
            yield from self._forget(path)
        self.has_listed = True
        if entered:
            yield
        # The oldest first, so that the texts' ids follow time and a search can go by them.
        for _, found, id in sorted(entered):
            try:
                with open_transcript(Path(found.path)) as transcript:
                    yield from self._read(found, id, transcript)
            except Refusal as refusal:
                yield from self._give_up(found.path, refusal)
            yield

    def _list(self) -> Iterator[_Found | None]:
        unreadable: list[OSError] = []
        for project in project_folders(unreadable):
            for entry in entries(project.path, unreadable):
                if is_session_file(entry.name):
                    yield self._look_at(entry, entry.name.removesuffix(".jsonl"), None)
                elif is_track_file(entry.name):
                    yield self._look_at(entry, None, None)
                else:
                    for track in tracks_under(f"{entry.path}/subagents"):
                        yield self._look_at(track, None, f"{entry.path}.jsonl")
        for error in unreadable:
            self._note(str(error.filename), error)

    def _look_at(self, entry: Entry, session: str | None, owner: str | None) -> _Found | None:
        try:
            told = entry.stat()
        except OSError as error:
            self._note(entry.path, error)
            return None
        stamp = f"{told.st_size} {told.st_mtime_ns} {told.st_ctime_ns} {told.st_ino}"
        found = _Found(told.st_mtime, entry.path, told.st_size, stamp, session, owner, told.st_ino)
        return found if stat.S_ISREG(told.st_mode) else None

    def _enter(self, found: _Found, transcript: Transcript) -> Generator[None, None, _Entered]:
        path = os.fsencode(found.path)
        ending = facts.ending(transcript) if found.session else None
        owner, cwd = self._session_of(found, transcript)
        at = min((ending and ending.at) or found.modified_at, found.modified_at)
        query = "SELECT session, cwd, offset, fingerprint, stamp, size, modified_at FROM files WHERE path = ?"
        if held := self._sql.execute(query, (path,)).fetchone():
            *identity, offset, fingerprint, stamp, size, modified_at = held
            is_edited = stamp and size >= found.size and modified_at != found.modified_at
            is_same = offset <= transcript.size and fingerprint == transcript.fingerprint(offset, found.inode)
            if is_edited or not is_same or identity != [found.session, cwd]:
                yield from self._forget(path)
        (id,) = self._sql.execute(
            """INSERT INTO files (path, session, owner, cwd, modified_at, at, size)
            VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
                modified_at = excluded.modified_at, at = excluded.at, size = excluded.size, stamp = NULL
            RETURNING id""",
            (path, found.session, owner, cwd, found.modified_at, at, found.size),
        ).fetchone()
        if ending:
            self._place(id, ending.folders)
        return _Entered(at, found, id)

    def _place(self, id: int, folders: facts.Folders) -> None:
        visited = {folders.visited: False} if folders.visited else {}
        places = visited | {folders.began: True, folders.present: True}
        self._sql.execute("DELETE FROM places WHERE file = ?", (id,))
        self._sql.executemany(
            "INSERT INTO places VALUES (?, ?, ?)", [(cwd, id, own) for cwd, own in places.items()]
        )

    def _session_of(self, found: _Found, transcript: Transcript) -> tuple[str, str]:
        """Its id and folder. A subagent can work elsewhere, and still counts for its session's folder."""
        owner = found.owner
        if owner is None and is_track_file(transcript.path.name):
            owner = f"{transcript.path.parent}/{transcript.session()}.jsonl"
        held = (
            owner
            and self._sql.execute("SELECT cwd FROM files WHERE path = ?", (os.fsencode(owner),)).fetchone()
        )
        return well_formed(Path(owner or found.path).stem), str(held[0]) if held else transcript.cwd() or ""

    def _read(self, found: _Found, id: int, transcript: Transcript) -> Iterator[None]:
        query = "SELECT cwd, offset, items, damaged FROM files WHERE id = ?"
        cwd, offset, items, damaged = self._sql.execute(query, (id,)).fetchone()
        content, at, paused_at = Content(self._sql, id, cwd), found.modified_at, offset
        is_track, has_totals = is_track_file(transcript.path.name), False

        def note_place() -> None:
            content.write()
            self._sql.execute(
                "UPDATE files SET offset = ?, fingerprint = ?, items = ?, damaged = ? WHERE id = ?",
                (offset, transcript.fingerprint(offset, found.inode), items, damaged, id),
            )

        for row, end in transcript.rows_from(offset):
            if end is None:
                break
            offset = end
            at = (row and row.at) or at
            has_totals = has_totals or bool(row and row.type == facts.TOTALS_ROW)
            # A subagent's rows are searched only in a file of their own, where a call can be traced to them.
            searched = is_track or bool(found.session and row and not row.is_sidechain)
            added = _add(content, row, at, searched=searched) if row else None
            if added is None:
                damaged += 1
            else:
                items += added
            if offset - paused_at > _BYTES_BETWEEN_PAUSES:
                note_place()
                paused_at = offset
                yield
        note_place()
        content.add_up()
        if found.session:
            self._describe(id, content, transcript, at)
            self._note_scales(id, facts.reported_usage(transcript, is_known_to_exist=has_totals))
        self._sql.execute("UPDATE files SET stamp = ? WHERE id = ?", (found.stamp, id))

    def _describe(self, id: int, content: Content, transcript: Transcript, at: float) -> None:
        content.name(name := facts.name(transcript), at)
        self._sql.execute(
            "UPDATE files SET title = ?, listed_by_cli = ? WHERE id = ?",
            (name or facts.opening_words(transcript), facts.is_listed_by_cli(transcript), id),
        )

    def _note_scales(self, id: int, model_usage: object) -> None:
        scales = scales_in(model_usage)
        self._sql.executemany(
            "REPLACE INTO scales VALUES (?, ?, ?)", [(id, *each) for each in scales.items()]
        )

    def _give_up(self, path: str, refusal: Refusal) -> Iterator[None]:
        self._note(path, refusal.__cause__)
        yield from self._forget(os.fsencode(path))

    def _note(self, path: str, error: BaseException | None) -> None:
        kind: Literal["vanished", "unreadable"] = (
            "vanished" if isinstance(error, FileNotFoundError) else "unreadable"
        )
        self.troubles.append(FileTrouble(well_formed(path), kind, getattr(error, "strerror", None) or ""))

    def _forget(self, path: bytes) -> Iterator[None]:
        # Until it is all gone, no fingerprint fits it, so a scan that is cut short here leaves no half file.
        held = self._sql.execute(
            "UPDATE files SET fingerprint = -1, stamp = NULL WHERE path = ? RETURNING id, cwd", (path,)
        ).fetchone()
        if held:
            yield from Content(self._sql, *held).remove()
            self._sql.execute("DELETE FROM places WHERE file = ?", held[:1])
            self._sql.execute("DELETE FROM scales WHERE file = ?", held[:1])
            self._sql.execute("DELETE FROM files WHERE path = ?", (path,))
