"""Adds what one file's messages were billed to the index's tables, and removes it again."""

import hashlib
import sqlite3

from msgspec.structs import astuple

from etabli.workers.drivers.price_list import Charge

QUARTER_SECONDS = 900

# A message spans several records, and the one with the most output has its final figures.
_KEEP_LARGEST = """
INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    (model, input, output, cache_read, cache_write, cache_write_1h, searches, cost, is_reported) = (
        excluded.model, excluded.input, excluded.output, excluded.cache_read, excluded.cache_write,
        excluded.cache_write_1h, excluded.searches, excluded.cost, excluded.is_reported
    )
WHERE excluded.output >= output
"""

# Forks and resumed sessions repeat messages. Each counts only in the file that gives it the most output.
_ADD_UP = """
INSERT INTO totals SELECT file, quarter, (SELECT name FROM models WHERE models.id = model), count(*),
    sum(input), sum(output), sum(cache_read), sum(cache_write), sum(cache_write_1h), sum(searches), sum(cost),
    CASE WHEN is_reported THEN 'reported' WHEN cost IS NOT NULL THEN 'listed'
        WHEN input + output + cache_read + cache_write THEN 'tokens' ELSE 'nothing' END AS known
FROM messages AS ours
WHERE file = :file AND (:is_alone OR NOT EXISTS (
    SELECT 1 FROM messages
    WHERE id = ours.id AND file != ours.file AND (output, ours.file) > (ours.output, file)
))
GROUP BY quarter, model, known
"""


def _number_of(id: str) -> int:
    """Hashes a message's id to 8 bytes, since the id itself can take 60."""
    return int.from_bytes(hashlib.blake2b(id.encode(), digest_size=8).digest(), signed=True)


class FileCharges:
    def __init__(self, connection: sqlite3.Connection, file: int) -> None:
        self._sql = connection
        self._file = file

    def write(self, charges: list[Charge]) -> None:
        models = {name: self._id_of(name) for name in {charge.model for charge in charges}}
        rows = [
            (
                self._file,
                _number_of(id),
                at // QUARTER_SECONDS,
                models[model],
                *counts,
                cost,
                int(is_reported),
            )
            for id, at, model, counts, cost, is_reported in map(astuple, charges)
        ]
        self._sql.executemany(_KEEP_LARGEST, rows)

    def add_up(self) -> None:
        self._add_up(self._files_sharing_messages())

    def remove(self) -> None:
        sharers = self._files_sharing_messages()
        self._sql.execute("DELETE FROM messages WHERE file = ?", (self._file,))
        self._add_up(sharers)

    def _id_of(self, model: str) -> int:
        self._sql.execute("INSERT OR IGNORE INTO models (name) VALUES (?)", (model,))
        return int(self._sql.execute("SELECT id FROM models WHERE name = ?", (model,)).fetchone()[0])

    def _files_sharing_messages(self) -> set[int]:
        """The files that hold any of this file's messages, and this file itself."""
        query = "SELECT DISTINCT file FROM messages WHERE id IN (SELECT id FROM messages WHERE file = ?)"
        return {self._file, *(file for (file,) in self._sql.execute(query, (self._file,)))}

    def _add_up(self, files: set[int]) -> None:
        for file in files:
            self._sql.execute("DELETE FROM totals WHERE file = ?", (file,))
            self._sql.execute(_ADD_UP, {"file": file, "is_alone": len(files) == 1})
