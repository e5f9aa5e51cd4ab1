"""Brings the index up to date. Of each transcript, it reads only what was appended since the last scan.

A scan is a generator that pauses every few milliseconds. At any pause, questions can be answered and the scan
can be committed or abandoned, since the tables always say how far each file was read.
"""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from etabli.protocol.limits import KIB
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.history import FileTrouble
from etabli.protocol.text import well_formed
from etabli.workers.drivers.price_list import Charge
from etabli.workers.drivers.stored import Folders, SessionLog, StoredFile
from etabli.workers.helpers.index import reconciling
from etabli.workers.helpers.index.charges import FileCharges
from etabli.workers.helpers.index.database import Database
from etabli.workers.helpers.index.prices import scales_in
from etabli.workers.helpers.index.texts import RECORD_ERRORS, FileTexts
from etabli.workers.helpers.index.volumes import Batch
from etabli.workers.helpers.sessions import Sessions, open_log

_BYTES_BETWEEN_PAUSES = 128 * KIB
# A first list of projects can be shown once this many of the latest sessions are entered.
_ENOUGH_TO_SHOW = 300


def _with_copies_marked(listed: list[StoredFile]) -> Iterator[StoredFile]:
    """If a project's folder was copied, the latest file is the session, as it is for a resume."""
    seen = set()
    for file in sorted(listed, reverse=True):
        is_copy = file.session is not None and file.session in seen
        seen.add(file.session)
        yield file._replace(session=None, stamp=f"{file.stamp} copy") if is_copy else file


def _trouble(path: str, error: BaseException | None) -> FileTrouble:
    is_gone, cause = isinstance(error, FileNotFoundError), getattr(error, "strerror", None) or ""
    return FileTrouble(well_formed(path), "vanished" if is_gone else "unreadable", cause)


class Scan:
    def __init__(self, database: Database, sessions: Sessions) -> None:
        self._sessions = sessions
        self._sql = database.connection
        self._volumes = database.volumes
        self._batch = Batch(database.volumes)
        # Files that could not be read this time.
        self.troubles: list[FileTrouble] = []
        self.has_listed = False
        # The files that the first pass has put in the table, each with the time of its last message.
        self._entered: list[tuple[float, StoredFile]] = []

    def steps(self) -> Iterator[None]:
        known = dict(self._sql.execute("SELECT path, stamp FROM files"))
        listed: list[StoredFile] = []
        unreadable: list[OSError] = []
        for file in self._sessions.all_files(unreadable):
            listed.append(file)
            yield
        self.troubles += (_trouble(str(error.filename), error) for error in unreadable)
        changed = [
            each
            for each in _with_copies_marked(listed)
            if known.pop(os.fsencode(each.path), None) != each.stamp
        ]
        # The first pass reads only enough to list each file: sessions before subagents, the latest first.
        for file in sorted(changed, key=lambda each: (each.session is None, -each.modified_at)):
            yield from self._visit(file, self._enter)
            self.has_listed = len(self._entered) >= _ENOUGH_TO_SHOW
        for path in known:  # Only the files that are gone are left in it.
            self._forget(path)
            yield
        self.has_listed = True
        if self._entered:
            yield
        yield from reconciling.catch_up(self._sql, self._batch, self._forget)
        # The second pass takes the oldest first, so that the texts' ids follow time, as a search needs.
        for _, file in sorted(self._entered):
            yield from self._visit(file, self._read)
        yield from self._batch.write()
        yield from self._volumes.finish()
        yield from reconciling.remove_forgotten(self._sql, self._volumes)

    def _visit(
        self, file: StoredFile, read: Callable[[StoredFile, SessionLog], Iterator[None]]
    ) -> Iterator[None]:
        try:
            with open_log(Path(file.path)) as log:
                yield from read(file, log)
        except Refusal as refusal:
            self.troubles.append(_trouble(file.path, refusal.__cause__))
            self._forget(os.fsencode(file.path))
            yield

    def _enter(self, file: StoredFile, log: SessionLog) -> Iterator[None]:
        path = os.fsencode(file.path)
        last = log.last_activity() if file.session else None
        owner, cwd = self._session_of(log)
        at = min((last and last.at) or file.modified_at, file.modified_at)
        query = "SELECT session, cwd, offset, fingerprint, stamp, size, modified_at FROM files WHERE path = ?"
        if held := self._sql.execute(query, (path,)).fetchone():
            *identity, offset, fingerprint, stamp, size, modified_at = held
            # A file that was written to, but has not grown, was not appended to.
            is_edited = stamp and size >= file.size and modified_at != file.modified_at
            is_same = offset <= log.size and fingerprint == log.fingerprint(offset, file.inode)
            if is_edited or not is_same or identity != [file.session, cwd]:
                self._forget(path)
        (id,) = self._sql.execute(
            """INSERT INTO files (path, session, owner, agent, cwd, modified_at, at, size)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
                modified_at = excluded.modified_at, at = excluded.at, size = excluded.size, stamp = NULL
            RETURNING id""",
            (path, file.session, owner, log.agent(), cwd, file.modified_at, at, file.size),
        ).fetchone()
        if last:
            self._set_folders(id, last.folders)
        self._entered.append((at, file))
        yield

    def _set_folders(self, id: int, folders: Folders) -> None:
        visited = {folders.visited: False} if folders.visited else {}
        is_project = visited | {folders.began: True, folders.present: True}
        self._sql.execute("DELETE FROM folders WHERE file = ?", (id,))
        self._sql.executemany(
            "INSERT INTO folders VALUES (?, ?, ?)", [(cwd, id, own) for cwd, own in is_project.items()]
        )

    def _session_of(self, log: SessionLog) -> tuple[str, str]:
        """The file's session and its folder. A subagent counts for that folder, wherever it works."""
        file, query = log.session_file(), "SELECT cwd FROM files WHERE path = ?"
        held = log.is_track and self._sql.execute(query, (os.fsencode(file),)).fetchone()
        return well_formed(file.stem), str(held[0]) if held else log.cwd() or ""

    def _read(self, file: StoredFile, log: SessionLog) -> Iterator[None]:
        query = "SELECT id, cwd, offset, items, damaged FROM files WHERE path = ?"
        if not (held := self._sql.execute(query, (os.fsencode(file.path),)).fetchone()):
            return  # `catch_up` could not read it, and has left it to the next scan.
        id, cwd, offset, items, damaged = held
        texts, billed = FileTexts(self._sql, self._batch, id, cwd), FileCharges(self._sql, id)
        charges: list[Charge] = []
        at, paused_at = file.modified_at, offset

        def save_progress() -> None:
            texts.write()
            billed.write(charges)
            charges.clear()
            self._sql.execute(
                "UPDATE files SET offset = ?, fingerprint = ?, items = ?, damaged = ? WHERE id = ?",
                (offset, log.fingerprint(offset, file.inode), items, damaged, id),
            )

        for record, end in log.records_from(offset):
            if end is None:
                break
            if record is None:
                damaged += 1
            else:
                at = record.at or at
                try:
                    charges += record.charges(at)
                    # Only in a file of its own can a subagent's text be traced to the call that started it.
                    if log.is_track or (file.session and not record.by_subagent):
                        texts.add(record, at, offset, end)
                        items += len(record.items)
                except RECORD_ERRORS:
                    damaged += 1
            offset = end
            if offset - paused_at > _BYTES_BETWEEN_PAUSES:
                save_progress()
                paused_at = offset
                yield from self._pause()
        save_progress()
        billed.add_up()
        if file.session:
            self._describe(id, texts, log, at)
        self._sql.execute("UPDATE files SET stamp = ? WHERE id = ?", (file.stamp, id))
        yield from self._pause()

    def _pause(self) -> Iterator[None]:
        yield
        yield from self._batch.write_if_full()

    def _describe(self, id: int, texts: FileTexts, log: SessionLog, at: float) -> None:
        """Stores what is known of a session once its file is read to the end: its name and its cost."""
        texts.name(name := log.name(), at)
        self._sql.execute(
            "UPDATE files SET title = ?, listed_by_cli = ? WHERE id = ?",
            (name or log.opening_words(), log.is_listed_by_cli(), id),
        )
        scales = [(id, *each) for each in scales_in(log.reported_costs()).items()]
        self._sql.executemany("REPLACE INTO scales VALUES (?, ?, ?)", scales)

    def _forget(self, path: bytes) -> None:
        if held := self._sql.execute("DELETE FROM files WHERE path = ? RETURNING id", (path,)).fetchone():
            reconciling.forget(self._sql, *held)
            FileCharges(self._sql, *held).remove()
            self._sql.execute("DELETE FROM folders WHERE file = ?", held)
            self._sql.execute("DELETE FROM scales WHERE file = ?", held)
