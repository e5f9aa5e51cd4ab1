"""The searched texts. The index holds the place of each in its file, and reads it there when it is needed.

Texts are numbered in the order in which they are met, and no id is given twice. Texts that follow each other
in one file share a row, which is called a stretch.
"""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import astuple

from etabli.protocol.limits import KIB
from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.stored import SessionLog, SessionRecord
from etabli.workers.helpers.index.volumes import Batch
from etabli.workers.helpers.index.words import words_of
from etabli.workers.helpers.sessions import open_log

# What an odd record can raise. One such record must not stop the reading of all the others.
RECORD_ERRORS = (ValueError, TypeError, OverflowError, RecursionError)
# A longer line, which often holds an image, would slow down each search that had to read it again.
_LONGEST_LINE_BYTES = 64 * KIB


class Text(NamedTuple):
    item: str
    kind: str
    text: str
    at: float


# The offset of a text's record or, if reading that record again would not do, a copy of the text.
_Place = int | Text
_places_decoder = msgspec.msgpack.Decoder(list[_Place])


def last_id(sql: sqlite3.Connection) -> int:
    """The highest id that a text was ever given, even if that text has since been removed."""
    (last,) = sql.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence").fetchone()
    return int(last)


def ids_before(sql: sqlite3.Connection, before: int) -> Iterator[int]:
    """Yields the id of every text below `before`, the highest first."""
    for first, last in sql.execute(
        "SELECT first, last FROM stretches WHERE first < ? ORDER BY last DESC", (before,)
    ):
        yield from range(min(last, before - 1), first - 1, -1)


class FileTexts:
    """Adds one file's texts to the index: their places to its table, and their words to the batch."""

    def __init__(self, connection: sqlite3.Connection, batch: Batch, file: int, cwd: str) -> None:
        self._sql = connection
        self._batch = batch
        self._file = file
        self._cwd = cwd
        self._places: list[_Place] = []
        self._words: list[str] = []

    def add(self, record: SessionRecord, at: float, start: int, end: int) -> None:
        """Holds the texts of the record between these offsets, until the next `write`."""
        if passages := record.passages():
            can_be_read_again = record.at and record.stands_alone and end - start <= _LONGEST_LINE_BYTES
            for item, kind, text in map(astuple, passages):
                self._words.append(words_of(kind, text, self._cwd))
                self._places.append(start if can_be_read_again else Text(item, kind, text, at))

    def write(self, *, is_name: bool = False) -> None:
        if self._places:
            first, places = self._batch.add(self._words), msgspec.msgpack.encode(self._places)
            stretch = (first, first + len(self._places) - 1, self._file, is_name, places)
            self._sql.execute("INSERT INTO stretches VALUES (?, ?, ?, ?, ?)", stretch)
            self._places, self._words = [], []

    def name(self, name: str, at: float) -> None:
        """Replaces the session's name among the texts. An empty name only removes the old one."""
        query = "SELECT last, places FROM stretches WHERE file = ? AND is_name"
        if held := self._sql.execute(query, (self._file,)).fetchone():
            if [place.text for place in _decoded(held[1]) if isinstance(place, Text)] == [name]:
                return
            # The old name's words then lead to nothing. They are removed with those of the file.
            self._sql.execute("UPDATE stretches SET is_name = 0, places = NULL WHERE last = ?", held[:1])
        if name:
            self._places, self._words = [Text("", "title", name, at)], [words_of("title", name, self._cwd)]
            self.write(is_name=True)


class Source(NamedTuple):
    """The file that a text is from."""

    id: int
    path: bytes
    cwd: str


class TextReader(contextlib.ExitStack):
    """Reads texts by their ids. It keeps the last stretch and file, which the next text often shares."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__()
        self._sql = connection
        self._ids = range(0)
        self._places: list[_Place] = []
        self._source = Source(0, b"", "")
        self._log: SessionLog | None = None

    def read(self, id: int) -> tuple[Source, Text] | None:
        """None if the text was removed from the index or, since the last scan, from its file."""
        if id not in self._ids and not self._find_stretch(id):
            return None
        position = id - self._ids.start
        place = self._places[position]
        if isinstance(place, Text):
            return self._source, place
        try:
            self._log = self._log or self.enter_context(open_log(Path(os.fsdecode(self._source.path))))
            if (record := self._log.record_at(place)) and record.at:
                # The passages of one record all have its offset, and are in order.
                passage = record.passages()[position - self._places.index(place)]
                return self._source, Text(passage.item, passage.kind, passage.text, record.at)
        except (Refusal, OSError, IndexError, *RECORD_ERRORS):
            pass
        return None

    def path_of(self, id: int) -> bytes | None:
        """None if the text was removed from the index."""
        return self._source.path if id in self._ids or self._find_stretch(id) else None

    def _find_stretch(self, id: int) -> bool:
        query = """SELECT first, last, places, id, path, cwd FROM stretches LEFT JOIN files ON id = file
            WHERE last >= ? ORDER BY last LIMIT 1"""
        if (held := self._sql.execute(query, (id,)).fetchone()) is None:
            return False
        first, last, places, *source = held
        if first > id or places is None:
            return False
        if source[0] != self._source.id:
            self.close()
            self._source, self._log = Source(*source), None
        self._ids, self._places = range(first, last + 1), _decoded(places)
        return True


def _decoded(places: bytes) -> list[_Place]:
    try:
        return _places_decoder.decode(places)
    except (ValueError, TypeError) as error:
        raise sqlite3.DatabaseError(error) from error
