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
from etabli.workers.drivers.stored import Folders, SessionLog
from etabli.workers.helpers.index.content import Content
from etabli.workers.helpers.index.prices import scales_in
from etabli.workers.helpers.sessions import reader

_BYTES_BETWEEN_PAUSES = 128 * KIB
# The projects of this many of the latest sessions make a first list.
_ENOUGH_TO_SHOW = 300


class _Found(NamedTuple):
    modified_at: float
    path: str
    size: int
    # Changes whenever the file does.
    stamp: str
    # None for a subagent's file.
    session: str | None
    inode: int


class _Entered(NamedTuple):
    last_message_at: float
    found: _Found
    id: int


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
        listed: list[_Found] = []
        yield from self._list(listed)
        changed = [
            each
            for each in _one_file_a_session(listed)
            if known.pop(os.fsencode(each.path), None) != each.stamp
        ]
        # First only their folders, which is enough to list them: sessions before subagents, the latest first.
        entered = []
        for found in sorted(changed, key=lambda each: (each.session is None, -each.modified_at)):
            try:
                with reader.open_log(Path(found.path)) as log:
                    entered.append((yield from self._enter(found, log)))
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
                with reader.open_log(Path(found.path)) as log:
                    yield from self._read(found, id, log)
            except Refusal as refusal:
                yield from self._give_up(found.path, refusal)
            yield

    def _list(self, listed: list[_Found]) -> Iterator[None]:
        unreadable: list[OSError] = []
        for entry, session in reader.all_files(unreadable):
            try:
                status = entry.stat()
            except OSError as error:
                self._note_trouble(entry.path, error)
                continue
            if stat.S_ISREG(status.st_mode):
                stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
                listed.append(
                    _Found(status.st_mtime, entry.path, status.st_size, stamp, session, status.st_ino)
                )
            yield
        for each in unreadable:
            self._note_trouble(str(each.filename), each)

    def _enter(self, found: _Found, log: SessionLog) -> Generator[None, None, _Entered]:
        path = os.fsencode(found.path)
        last = log.last_activity() if found.session else None
        owner, cwd = self._session_of(log)
        at = min((last and last.at) or found.modified_at, found.modified_at)
        query = "SELECT session, cwd, offset, fingerprint, stamp, size, modified_at FROM files WHERE path = ?"
        if held := self._sql.execute(query, (path,)).fetchone():
            *identity, offset, fingerprint, stamp, size, modified_at = held
            is_edited = stamp and size >= found.size and modified_at != found.modified_at
            is_same = offset <= log.size and fingerprint == log.fingerprint(offset, found.inode)
            if is_edited or not is_same or identity != [found.session, cwd]:
                yield from self._forget(path)
        (id,) = self._sql.execute(
            """INSERT INTO files (path, session, owner, cwd, modified_at, at, size)
            VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
                modified_at = excluded.modified_at, at = excluded.at, size = excluded.size, stamp = NULL
            RETURNING id""",
            (path, found.session, owner, cwd, found.modified_at, at, found.size),
        ).fetchone()
        if last:
            self._place(id, last.folders)
        return _Entered(at, found, id)

    def _place(self, id: int, folders: Folders) -> None:
        visited = {folders.visited: False} if folders.visited else {}
        places = visited | {folders.began: True, folders.present: True}
        self._sql.execute("DELETE FROM places WHERE file = ?", (id,))
        self._sql.executemany(
            "INSERT INTO places VALUES (?, ?, ?)", [(cwd, id, own) for cwd, own in places.items()]
        )

    def _session_of(self, log: SessionLog) -> tuple[str, str]:
        """Its id and folder. A subagent can work elsewhere, and still counts for its session's folder."""
        file, query = log.session_file(), "SELECT cwd FROM files WHERE path = ?"
        held = log.is_track and self._sql.execute(query, (os.fsencode(file),)).fetchone()
        return well_formed(file.stem), str(held[0]) if held else log.cwd() or ""

    def _read(self, found: _Found, id: int, log: SessionLog) -> Iterator[None]:
        query = "SELECT cwd, offset, items, damaged FROM files WHERE id = ?"
        cwd, offset, items, damaged = self._sql.execute(query, (id,)).fetchone()
        content, at, paused_at = Content(self._sql, id, cwd), found.modified_at, offset

        def note_place() -> None:
            content.write()
            self._sql.execute(
                "UPDATE files SET offset = ?, fingerprint = ?, items = ?, damaged = ? WHERE id = ?",
                (offset, log.fingerprint(offset, found.inode), items, damaged, id),
            )

        for record, end in log.records_from(offset):
            if end is None:
                break
            offset = end
            if record is None:
                damaged += 1
            else:
                at = record.at or at
                # Only in a file of its own can a subagent's text be traced to the call that started it.
                searched = log.is_track or bool(found.session and not record.by_subagent)
                try:
                    items += content.add(record, at, searched=searched)
                except (ValueError, TypeError, OverflowError, RecursionError):
                    damaged += 1  # One odd record must not stop the scan of all the others.
            if offset - paused_at > _BYTES_BETWEEN_PAUSES:
                note_place()
                paused_at = offset
                yield
        note_place()
        content.add_up()
        if found.session:
            self._describe(id, content, log, at)
        self._sql.execute("UPDATE files SET stamp = ? WHERE id = ?", (found.stamp, id))

    def _describe(self, id: int, content: Content, log: SessionLog, at: float) -> None:
        content.name(name := log.name(), at)
        self._sql.execute(
            "UPDATE files SET title = ?, listed_by_cli = ? WHERE id = ?",
            (name or log.opening_words(), log.is_listed_by_cli(), id),
        )
        scales = [(id, *each) for each in scales_in(log.reported_costs()).items()]
        self._sql.executemany("REPLACE INTO scales VALUES (?, ?, ?)", scales)

    def _give_up(self, path: str, refusal: Refusal) -> Iterator[None]:
        self._note_trouble(path, refusal.__cause__)
        yield from self._forget(os.fsencode(path))

    def _note_trouble(self, path: str, error: BaseException | None) -> None:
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
