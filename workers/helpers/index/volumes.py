"""Which texts hold which words: FTS5 tables in a file of their own, which a second thread writes.

SQLite takes as long over the words as Python takes over all the rest, and it needs no GIL for them. So the
scan gathers a batch while the thread writes the one before, with a few large statements.

Each table, called a volume, covers a range of the texts' ids. To look up the start of a word, FTS5 gathers
all the table's matches before it gives one. A volume is small enough for that to be quick, which saves an
index of starts that would be nearly as large as the words' own.
"""

import functools
import sqlite3
from collections.abc import Iterator

import msgspec

from etabli.protocol.limits import MIB
from etabli.workers.helpers.index.words import TOKENIZER
from etabli.workers.helpers.index.writer import Writer

# Writing a batch takes about ten times its size in memory, and larger ones are written no faster.
BATCH_CHARS = 2 * MIB
VOLUME_BYTES = 48 * MIB

SCHEMA = "CREATE TABLE volumes (first INTEGER PRIMARY KEY, last INTEGER, bytes INTEGER);"
_VOLUME = 'CREATE VIRTUAL TABLE {0} USING fts5(body, content="", columnsize=0, tokenize="{1}")'
# With these, each batch becomes one FTS5 segment, and a first scan merges them only once a volume is full.
_SETTINGS = "INSERT INTO {0} ({0}, rank) VALUES ('hashsize', 32000000), ('automerge', 0), ('crisismerge', 32)"
_ADD = "INSERT INTO {0} (rowid, body) SELECT ? + key, value FROM json_each(CAST(? AS TEXT))"
# FTS5 must be told a text's words to remove it. The text itself is gone, so they come from the volume.
_REMOVE = """INSERT INTO {0} ({0}, rowid, body) SELECT 'delete', doc, group_concat(term, ' ') FROM temp.uses
    WHERE doc IN (SELECT value FROM json_each(?)) GROUP BY doc ORDER BY doc"""


def _table(first: int) -> str:
    return f"words_{first}"


class Volumes:
    """The methods that write are generators, which pause for as long as they wait for the thread."""

    def __init__(self, reader: sqlite3.Connection, writer: sqlite3.Connection) -> None:
        self._reader = reader
        self._writer = Writer(writer, is_shared=writer is reader)

    def last_id(self) -> int:
        (last,) = self._reader.execute("SELECT coalesce(max(last), 0) FROM volumes").fetchone()
        return int(last)

    def ranges(self) -> list[range]:
        """The ids of each volume, the latest volume first."""
        held = self._reader.execute("SELECT first, last FROM volumes ORDER BY first DESC")
        return [range(first, last + 1) for first, last in held]

    def matching(self, volume: range, query: str, before: int) -> Iterator[int]:
        """The highest ids first."""
        statement = f"SELECT rowid FROM {_table(volume.start)}(?) WHERE rowid < ? ORDER BY rowid DESC"
        return (id for (id,) in self._reader.execute(statement, (query, before)))

    def add(self, first: int, texts: list[str]) -> Iterator[None]:
        """Gives the texts the ids from `first` on."""
        encoded, last = msgspec.json.encode(texts), first + len(texts) - 1
        return self._writer.begin(functools.partial(_add, first, last, encoded))

    def remove(self, volume: range, ids: list[int]) -> Iterator[None]:
        return self._writer.begin(functools.partial(_remove, _table(volume.start), ids))

    def empty(self, volume: range) -> Iterator[None]:
        """The table is not dropped, since another process may be about to search it."""
        return self._writer.begin(functools.partial(_command, _table(volume.start), "delete-all"))

    def finish(self) -> Iterator[None]:
        return self._writer.finish()

    def close(self) -> None:
        self._writer.close()
        self._reader.close()


def _add(first: int, last: int, texts: bytes, sql: sqlite3.Connection) -> None:
    """Adds a JSON array of texts to the latest volume, or to a new one if that is full."""
    latest = sql.execute("SELECT first, bytes FROM volumes ORDER BY first DESC LIMIT 1").fetchone()
    volume, size = latest if latest and latest[1] < VOLUME_BYTES else (first, 0)
    table = _table(volume)
    if not size:
        sql.execute(_VOLUME.format(table, TOKENIZER))
        sql.execute(_SETTINGS.format(table))
    sql.execute(_ADD.format(table), (first, texts))
    sql.execute("REPLACE INTO volumes VALUES (?, ?, ?)", (volume, last, size + len(texts)))
    if size + len(texts) >= VOLUME_BYTES:
        _command(table, "optimize", sql)


def _remove(table: str, ids: list[int], sql: sqlite3.Connection) -> None:
    sql.execute(f"CREATE VIRTUAL TABLE temp.uses USING fts5vocab(main, {table}, instance)")
    sql.execute(_REMOVE.format(table), (msgspec.json.encode(ids).decode(),))
    sql.execute("DROP TABLE temp.uses")
    # Until the segments are merged, the words are only marked as deleted.
    _command(table, "optimize", sql)


def _command(table: str, command: str, sql: sqlite3.Connection) -> None:
    sql.execute(f"INSERT INTO {table} ({table}) VALUES (?)", (command,))


class Batch:
    """Numbers new texts, and holds their words until there are enough to be worth writing."""

    def __init__(self, volumes: Volumes) -> None:
        self._volumes = volumes
        self._first = volumes.last_id() + 1
        self._texts: list[str] = []
        self._chars = 0

    @property
    def next_id(self) -> int:
        return self._first + len(self._texts)

    def add(self, texts: list[str]) -> int:
        """Returns the id that the first of these texts is given."""
        first = self.next_id
        self._texts += texts
        self._chars += sum(map(len, texts))
        return first

    def write_if_full(self) -> Iterator[None]:
        if self._chars >= BATCH_CHARS:
            yield from self.write()

    def write(self) -> Iterator[None]:
        if self._texts:
            writing = self._volumes.add(self._first, self._texts)
            self._first, self._texts, self._chars = self.next_id, [], 0
            yield from writing
