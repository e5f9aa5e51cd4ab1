"""The index's two files: the main one, whose tables are below, and that of the words (volumes.py).

The service and the command share them. One process scans at a time, and WAL lets the others read meanwhile.
"""

import contextlib
import fcntl
import functools
import importlib.metadata
import os
import sqlite3
import unicodedata
import zlib
from pathlib import Path

from etabli.workers.drivers.claude.files import config_folder
from etabli.workers.helpers.index import volumes

# Increase this with any change to the tables, or to the passages and charges that a record gives.
INDEX_VERSION = 8

_BUSY_SECONDS = 10
_SETTINGS = "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -12000"

_SCHEMA = """
CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    path BLOB UNIQUE NOT NULL,
    session TEXT,  -- Null for a subagent's file.
    owner TEXT NOT NULL,  -- The session that the file is part of.
    agent TEXT NOT NULL,
    cwd TEXT NOT NULL,  -- Where that session began.
    title TEXT,  -- Null until the file has been read to its end.
    listed_by_cli INTEGER,  -- Null until then too.
    modified_at REAL NOT NULL,
    at REAL NOT NULL,  -- The time of its last message.
    size INTEGER NOT NULL,
    stamp TEXT,  -- See `StoredFile.stamp`. Null while some of the file is still to be read.
    offset INTEGER NOT NULL DEFAULT 0,  -- How far it has been read.
    fingerprint INTEGER NOT NULL DEFAULT 0,
    items INTEGER NOT NULL DEFAULT 0,
    damaged INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX files_by_session ON files (session);

-- The folders under which a session is listed. Only resuming it in a folder does not make that a project.
CREATE TABLE folders (
    cwd TEXT, file INTEGER, is_project INTEGER, PRIMARY KEY (cwd, file)
) WITHOUT ROWID;
CREATE INDEX folders_by_file ON folders (file);

-- How each model's rates are scaled in a session, to match the agent's own report. See prices.py.
CREATE TABLE scales (
    file INTEGER, model TEXT, scale REAL, PRIMARY KEY (file, model)
) WITHOUT ROWID;

-- Where the searched texts with the ids from `first` to `last` lie in their file. See texts.py.
CREATE TABLE stretches (
    first INTEGER,
    last INTEGER PRIMARY KEY AUTOINCREMENT,
    file INTEGER,  -- Null once the file is forgotten, until the words of these texts are removed too.
    is_name INTEGER,
    places BLOB
);
CREATE INDEX stretches_by_file ON stretches (file);

CREATE TABLE models (id INTEGER PRIMARY KEY, name TEXT UNIQUE);
-- What each message was billed. See charges.py.
CREATE TABLE messages (
    file INTEGER, id INTEGER, quarter INTEGER, model INTEGER,
    input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER, cache_write_1h INTEGER,
    searches INTEGER, cost REAL, is_reported INTEGER,
    UNIQUE (id, file)
);
CREATE INDEX messages_by_file ON messages (file);

-- Messages added up by quarter of an hour, since every time zone starts its days on one.
CREATE TABLE totals (
    file INTEGER, quarter INTEGER, model TEXT, messages INTEGER,
    input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER, cache_write_1h INTEGER,
    searches INTEGER, cost REAL,
    known TEXT,  -- 'reported', 'listed', 'tokens' or 'nothing'. Each is priced in its own way.
    PRIMARY KEY (quarter, file, model, known)
) WITHOUT ROWID;
CREATE INDEX totals_by_file ON totals (file);
"""


@functools.cache
def _version() -> int:
    """The index is also rebuilt when the price list or Unicode's tables change, since it depends on both."""
    makers = f"{INDEX_VERSION} {importlib.metadata.version('genai-prices')} {unicodedata.unidata_version}"
    return zlib.crc32(makers.encode()) >> 1


class Database:
    def __init__(self, folder: Path) -> None:
        self.path: Path | None = (
            folder / f"history-{zlib.crc32(os.fsencode(config_folder().resolve())):08x}.db"
        )
        self._lock: int | None = None
        self._inodes: dict[Path, int] = {}
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = os.open(self.path.with_suffix(".lock"), os.O_RDWR | os.O_CREAT, 0o600)
            self.connection, self._words, writer = self._open_or_replace(self.path)
        except (OSError, sqlite3.OperationalError):
            # With no folder to write in, SQLite's own temporary files serve until this process ends.
            self.path, self._inodes = None, {}
            self.connection = _temporary(_SCHEMA)
            self._words = writer = _temporary(volumes.SCHEMA)
        self.volumes = volumes.Volumes(self._words, writer)

    def is_replaced(self) -> bool:
        return not all(map(self._is_ours, self._inodes))

    def bytes(self) -> int:
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return sum(sql.execute(query).fetchone()[0] for sql in (self.connection, self._words))

    def take_turn_to_scan(self) -> bool:
        """False while another process scans, or if either file has been replaced since it was opened."""
        try:
            if self._lock is not None:
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        # A scan with an outdated main file would remove the words of the texts that the new one holds.
        if self.is_replaced():
            self.end_turn()
            return False
        return True

    def end_turn(self) -> None:
        if self._lock is not None:
            fcntl.flock(self._lock, fcntl.LOCK_UN)

    def close(self, *, discard: bool = False) -> None:
        self.volumes.close()
        self.connection.close()
        if discard and not self.is_replaced():
            for path in self._inodes:
                _remove(path)
        if self._lock is not None:
            os.close(self._lock)

    def _is_ours(self, path: Path) -> bool:
        try:
            return path.stat().st_ino == self._inodes[path]
        except OSError:
            return False

    def _open_or_replace(self, path: Path) -> list[sqlite3.Connection]:
        """Connects to the main file, and to the words' file once to read and once to write.

        If either is missing, unreadable or of another version, both are made anew.
        """
        words = path.with_suffix(".words")
        with contextlib.suppress(FileNotFoundError, sqlite3.DatabaseError):
            return self._connect(path, words, words)
        _make(words, volumes.SCHEMA)
        _make(path, _SCHEMA)
        return self._connect(path, words, words)

    def _connect(self, *paths: Path) -> list[sqlite3.Connection]:
        connections, version = [], _version()
        self._inodes = {path: path.stat().st_ino for path in paths}
        with contextlib.ExitStack() as unless_sound:
            for path in paths:
                sql = sqlite3.connect(path, timeout=_BUSY_SECONDS, check_same_thread=False)
                unless_sound.callback(sql.close)
                sql.executescript(_SETTINGS)
                if sql.execute("PRAGMA user_version").fetchone()[0] != version:
                    raise sqlite3.OperationalError(f"{path} is of another version")
                connections.append(sql)
            unless_sound.pop_all()
        return connections


def _make(path: Path, schema: str) -> None:
    # It is made under another name, so that no other process opens it half made.
    draft = path.with_suffix(f".{os.getpid()}.draft")
    os.close(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600))
    try:
        with contextlib.closing(sqlite3.connect(draft)) as fresh:
            fresh.executescript(
                f"""PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL;
                BEGIN; {schema} PRAGMA user_version = {_version()}; COMMIT; PRAGMA journal_mode = WAL"""
            )
        _remove(path)
        draft.replace(path)
    finally:
        _remove(draft)


def _temporary(schema: str) -> sqlite3.Connection:
    connection = sqlite3.connect("", check_same_thread=False)
    connection.executescript(schema)
    return connection


def _remove(path: Path) -> None:
    for ending in ("", "-journal", "-wal", "-shm"):
        path.with_name(path.name + ending).unlink(missing_ok=True)
