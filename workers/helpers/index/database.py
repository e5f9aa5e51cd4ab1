"""The index's file. The service and the command can share it: WAL lets one read while the other scans."""

import contextlib
import fcntl
import importlib.metadata
import os
import sqlite3
import unicodedata
import zlib
from pathlib import Path

from etabli.workers.drivers.claude.files import config_folder
from etabli.workers.helpers.index.words import STEM_CHARS

# Increase this with any change to the tables, or to how records become their content.
INDEX_VERSION = 4

_BUSY_SECONDS = 10

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY,
    path BLOB UNIQUE NOT NULL,
    session TEXT,  -- Null for a subagent's file.
    owner TEXT NOT NULL,  -- The session that it is part of.
    agent TEXT NOT NULL,
    cwd TEXT NOT NULL,  -- Where that session began.
    title TEXT,  -- Null until the file has been read to its end.
    listed_by_cli INTEGER,  -- Likewise.
    modified_at REAL NOT NULL,
    at REAL NOT NULL,  -- Of its last message.
    size INTEGER NOT NULL,
    stamp TEXT,  -- What stat said of the file that was read to its end.
    offset INTEGER NOT NULL DEFAULT 0,
    fingerprint INTEGER NOT NULL DEFAULT 0,
    items INTEGER NOT NULL DEFAULT 0,
    damaged INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX IF NOT EXISTS files_by_session ON files (session);

-- The folders under which a session is listed. One that it was only resumed in is not a project for that.
CREATE TABLE IF NOT EXISTS places (
    cwd TEXT, file INTEGER, is_project INTEGER, PRIMARY KEY (cwd, file)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS places_by_file ON places (file);

-- How each model's rates are scaled in a session, to match the agent's own report. See prices.py.
CREATE TABLE IF NOT EXISTS scales (
    file INTEGER, model TEXT, scale REAL, PRIMARY KEY (file, model)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS texts (
    id INTEGER PRIMARY KEY, file INTEGER, item TEXT, kind TEXT, at REAL, text TEXT
);
CREATE INDEX IF NOT EXISTS texts_by_file ON texts (file);
CREATE INDEX IF NOT EXISTS titles_by_file ON texts (file) WHERE kind = 'title';
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
    body, content='', columnsize=0, tokenize=ascii, prefix={STEM_CHARS}
);
-- Fewer and larger segments make a first scan faster.
INSERT INTO words (words, rank) VALUES ('hashsize', 16000000), ('automerge', 16), ('crisismerge', 32);

CREATE TABLE IF NOT EXISTS messages (
    file INTEGER, id TEXT, at REAL, model TEXT,
    input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER, cache_write_1h INTEGER,
    searches INTEGER, cost REAL, is_reported INTEGER,
    PRIMARY KEY (file, id)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS messages_by_id ON messages (id, output);

-- Every time zone starts its days on a quarter of an hour.
CREATE TABLE IF NOT EXISTS totals (
    file INTEGER, quarter INTEGER, model TEXT, messages INTEGER,
    input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER, cache_write_1h INTEGER,
    searches INTEGER, cost REAL,
    known TEXT,  -- 'reported', 'listed', 'tokens' or 'nothing'. Each is priced in its own way.
    PRIMARY KEY (file, quarter, model, known)
) WITHOUT ROWID;
"""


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
        self._inode = 0
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = os.open(self.path.with_suffix(".lock"), os.O_RDWR | os.O_CREAT, 0o600)
            self.connection = self._open_or_replace(self.path)
        except (OSError, sqlite3.OperationalError):
            # With no folder to write in, SQLite's own temporary file serves until this process ends.
            self.path = None
            self.connection = sqlite3.connect("", check_same_thread=False)
            self.connection.executescript(_SCHEMA)

    def is_replaced(self) -> bool:
        try:
            return self.path is not None and self.path.stat().st_ino != self._inode
        except OSError:
            return True

    def bytes(self) -> int:
        (size,) = self.connection.execute(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        ).fetchone()
        return int(size)

    def take_turn_to_scan(self) -> bool:
        try:
            if self._lock is not None:
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def end_turn(self) -> None:
        if self._lock is not None:
            fcntl.flock(self._lock, fcntl.LOCK_UN)

    def close(self, *, discard: bool = False) -> None:
        self.connection.close()
        if discard and self.path and not self.is_replaced():
            _remove(self.path)
        if self._lock is not None:
            os.close(self._lock)

    def _open_or_replace(self, path: Path) -> sqlite3.Connection:
        if path.exists():
            with contextlib.suppress(sqlite3.DatabaseError), contextlib.ExitStack() as unless_sound:
                connection = unless_sound.enter_context(contextlib.closing(self._connect(path)))
                if connection.execute("PRAGMA user_version").fetchone()[0] == _version():
                    unless_sound.pop_all()
                    return connection
        # It is made under another name, so that no other process opens it half made.
        draft = path.with_suffix(f".{os.getpid()}.draft")
        os.close(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600))
        try:
            with contextlib.closing(sqlite3.connect(draft)) as fresh:
                fresh.executescript(
                    f"""PRAGMA page_size = 16384; BEGIN; {_SCHEMA} PRAGMA user_version = {_version()}; COMMIT;
                    PRAGMA journal_mode = WAL"""
                )
            _remove(path)
            draft.replace(path)
        finally:
            _remove(draft)
        return self._connect(path)

    def _connect(self, path: Path) -> sqlite3.Connection:
        self._inode = path.stat().st_ino
        connection = sqlite3.connect(path, timeout=_BUSY_SECONDS, check_same_thread=False)
        connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000")
        return connection


def _remove(path: Path) -> None:
    for ending in ("", "-journal", "-wal", "-shm"):
        path.with_name(path.name + ending).unlink(missing_ok=True)
