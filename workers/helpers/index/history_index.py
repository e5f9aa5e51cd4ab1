"""Answers questions from the index, scans between them, and rebuilds the index if it is corrupt."""

import math
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Generator
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

from etabli.protocol import commands
from etabli.protocol.handlers import Handlers, handles
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.history import (
    FileTrouble,
    HistoryHealth,
    Matches,
    Progress,
    ProjectList,
    SessionList,
    UsageReport,
)
from etabli.protocol.text import well_formed
from etabli.workers.drivers.claude.registry import registry_flaws
from etabli.workers.helpers.index import listings
from etabli.workers.helpers.index.database import Database
from etabli.workers.helpers.index.prices import Prices, chosen_prices
from etabli.workers.helpers.index.scan import Scan
from etabli.workers.helpers.index.search import search
from etabli.workers.helpers.index.texts import last_id
from etabli.workers.helpers.index.usage import usage
from etabli.workers.helpers.sessions import Sessions

_FRESH_SECONDS = 1
_STEP_SECONDS = 0.01
_COMMIT_SECONDS = 2
# The first answer waits this long for the files to be listed.
_FIRST_PATIENCE_SECONDS = 0.25
_SEARCH_SECONDS = 0.05
_PRICES_PATIENCE_SECONDS = 2
_TROUBLES_LISTED = 50
# Other errors mean a full disk, a lock or a missing permission, which a rebuild would not mend.
_CORRUPT = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


_Answer = TypeVar("_Answer")


class _Reading(NamedTuple):
    database: Database
    sql: sqlite3.Connection
    # None once the index is whole.
    progress: Progress | None
    # How long a search may take.
    seconds: float


class HistoryIndex:
    def __init__(self, folder: Path, config: Path | None = None) -> None:
        self._folder = folder
        self._config = config
        self._sessions = Sessions(folder)
        self._database: Database | None = None
        self._scan: Generator[bool, None, None] | None = None
        self._scanned_at = -math.inf
        self._committed_at = 0.0
        self._troubles: list[FileTrouble] = []
        self._failure: Refusal | None = None
        self._handlers = Handlers(self)

    def answer(self, command: commands.IndexCommand[_Answer]) -> _Answer:
        """Answers at once from what has been scanned so far. Calls to `work` carry the scan on."""
        if failure := self._failure:
            self._failure = None
            raise failure

        def at_once(database: Database) -> _Answer:
            is_first = self._scanned_at == -math.inf and self._scan is None
            self._begin_scan(database, unless_within=_FRESH_SECONDS)
            self._advance(database, _FIRST_PATIENCE_SECONDS if is_first else _STEP_SECONDS, only_list=True)
            return self._look_up(database, command, _SEARCH_SECONDS)

        return self._with_database(at_once)

    def answer_in_full(
        self, command: commands.IndexCommand[_Answer], tell: Callable[[Progress], None]
    ) -> _Answer:
        """Answers once the whole history has been scanned, by this process or by another."""

        def in_full(database: Database) -> _Answer:
            while not self._begin_scan(database):
                if database.is_replaced():
                    return self.answer_in_full(command, tell)
                tell(_progress(database))
                time.sleep(_COMMIT_SECONDS)
            while self._advance(database, _COMMIT_SECONDS):
                tell(_progress(database))
            return self._look_up(database, command, math.inf)

        return self._with_database(in_full)

    def prices(self) -> Prices:
        """Scans briefly for new cost reports, then returns the present prices."""

        def after_a_moment(database: Database) -> Prices:
            self._begin_scan(database, unless_within=_FRESH_SECONDS)
            self._advance(database, _PRICES_PATIENCE_SECONDS)
            return self._prices(database.connection)

        return self._with_database(after_a_moment)

    def work(self) -> bool:
        """Scans for a moment. False when there is nothing left to do."""
        if self._scan:
            try:
                self._with_database(lambda database: self._advance(database, _STEP_SECONDS))
            except Refusal as refusal:
                self._failure = refusal
        return self._scan is not None

    def close(self, *, discard: bool = False) -> None:
        if self._scan:
            self._scan.close()
        if self._database:
            self._database.close(discard=discard)
        self._database, self._scan, self._scanned_at = None, None, -math.inf

    def _with_database(self, use: Callable[[Database], _Answer]) -> _Answer:
        """If the database proves corrupt, it is deleted and `use` is tried once more on an empty one."""
        for _ in range(2):
            try:
                if self._database and self._database.is_replaced():
                    self.close()
                self._database = self._database or Database(self._folder)
                return use(self._database)
            except sqlite3.DatabaseError as error:
                is_corrupt = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _CORRUPT
                self.close(discard=is_corrupt)
                if not is_corrupt:
                    raise Refusal("index_failed", error) from error
        raise Refusal("index_failed", "it is damaged again as soon as it is made")

    def _begin_scan(self, database: Database, unless_within: float = -math.inf) -> bool:
        """Begins a scan, unless one has just ended or it is not our turn. Returns whether we are scanning."""
        is_due = self._scan is None and time.monotonic() - self._scanned_at > unless_within
        if is_due and database.take_turn_to_scan():
            self._scan, self._committed_at = self._scanning(database), time.monotonic()
        return self._scan is not None

    def _scanning(self, database: Database) -> Generator[bool, None, None]:
        """At each pause, yields whether enough files are entered for a list to be shown."""
        scan = Scan(database, self._sessions)
        for _ in scan.steps():
            yield scan.has_listed
        database.connection.commit()
        database.end_turn()
        # Only one scan meets a file that vanished, so that trouble is kept for the health check to show.
        vanished = (each for each in self._troubles if each.kind == "vanished")
        self._troubles = list(dict.fromkeys([*vanished, *scan.troubles]))

    def _advance(self, database: Database, seconds: float, *, only_list: bool = False) -> bool:
        """Scans for up to that long, and returns whether the scan has more to do."""
        if self._scan is None:
            return False
        deadline = time.monotonic() + seconds
        for has_listed in self._scan:
            if (now := time.monotonic()) > deadline or (only_list and has_listed):
                if now - self._committed_at > _COMMIT_SECONDS:
                    database.connection.commit()
                    self._committed_at = time.monotonic()
                return True
        self._scan, self._scanned_at = None, time.monotonic()
        return False

    def _prices(self, sql: sqlite3.Connection) -> Prices:
        stored = sql.execute("SELECT owner, model, scale FROM scales JOIN files ON id = file")
        return Prices(chosen_prices(self._config), self._sessions.noted_costs(), stored)

    def _look_up(
        self, database: Database, command: commands.IndexCommand[_Answer], seconds: float
    ) -> _Answer:
        sql, read = database.connection, _progress(database)
        has_scanned = self._scan is None and self._scanned_at > -math.inf
        # Our own scan being over is not enough, since another process may have begun one.
        is_whole = has_scanned and read.read == read.total and database.volumes.last_id() >= last_id(sql)
        progress = None if is_whole else read
        return cast(_Answer, self._handlers.call(command, _Reading(database, sql, progress, seconds)))

    @handles(commands.ListProjects)
    def _list_projects(self, _: commands.ListProjects, reading: _Reading) -> ProjectList:
        return ProjectList(listings.projects(reading.sql), reading.progress)

    @handles(commands.ListSessions)
    def _list_sessions(self, command: commands.ListSessions, reading: _Reading) -> SessionList:
        return SessionList(*listings.sessions(reading.sql, command), reading.progress)

    @handles(commands.Search)
    def _search(self, command: commands.Search, reading: _Reading) -> Matches:
        return Matches(*search(reading.database, command, reading.seconds), reading.progress)

    @handles(commands.Usage)
    def _usage(self, command: commands.Usage, reading: _Reading) -> UsageReport:
        return usage(reading.sql, command.days, self._prices(reading.sql), reading.progress)

    @handles(commands.CheckHistory)
    def _check_history(self, _: commands.CheckHistory, reading: _Reading) -> HistoryHealth:
        database, troubles = reading.database, [*self._troubles, *listings.flawed_files(reading.sql)]
        return HistoryHealth(
            reading.sql.execute("SELECT count(*) FROM files").fetchone()[0],
            well_formed(str(database.path)) if database.path else None,
            database.bytes(),
            dict(Counter(trouble.kind for trouble in troubles)),
            sorted(troubles, key=lambda trouble: trouble.kind == "empty")[:_TROUBLES_LISTED],
            *registry_flaws(),
            reading.progress,
        )


def _progress(database: Database) -> Progress:
    query = "SELECT total(iif(stamp IS NULL, min(offset, size - 1), size)), total(size) FROM files"
    return Progress(*(max(0, int(figure)) for figure in database.connection.execute(query).fetchone()))
