"""What one file puts in the index, and takes out of it again."""

import sqlite3
from collections.abc import Iterable, Iterator

from etabli.protocol.limits import SEARCHED_INPUT_CHARS, SEARCHED_RESULT_CHARS
from etabli.protocol.text import without_colours
from etabli.protocol.thread import Item, Tool
from etabli.workers.index.prices import Charge, charge_of
from etabli.workers.index.words import indexed
from etabli.workers.thread.items import ToolResult, read_row
from etabli.workers.thread.rows import Row

QUARTER_SECONDS = 900

_KEEP_LARGEST = """
INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    (input, output, cache_read, cache_write, cost)
    = (excluded.input, excluded.output, excluded.cache_read, excluded.cache_write, excluded.cost)
WHERE excluded.output >= output
"""

# Forks and resumed sessions repeat messages. Each counts in the one file that has most of it.
_ADD_UP = f"""
SELECT file, CAST(at / {QUARTER_SECONDS} AS INTEGER) AS quarter, model, count(*), count(*) - count(cost),
    sum(input), sum(output), sum(cache_read), sum(cache_write), sum(cost)
FROM messages AS ours
WHERE file = ? AND NOT EXISTS (
    SELECT 1 FROM messages WHERE id = ours.id AND (output, ours.file) > (ours.output, file)
)
GROUP BY quarter, model
"""


def _strings_in(value: object) -> Iterator[str]:
    waiting = [value]
    while waiting:
        match waiting.pop():
            case str() as text:
                yield text[:SEARCHED_INPUT_CHARS]
            case dict() as members:
                waiting += reversed(members.values())
            case list() as members:
                waiting += reversed(members)


def _searched_text(entry: Item | ToolResult) -> tuple[str, str, str]:
    """Its item, its kind and its text."""
    if isinstance(entry, ToolResult):
        return entry.call, "result", without_colours(entry.fields["result"][:SEARCHED_RESULT_CHARS])
    if isinstance(entry, Tool):
        return entry.id, "tool", "\n".join(_strings_in(entry.input))
    return entry.id, str(entry.__struct_config__.tag), without_colours(entry.text)


class Content:
    def __init__(self, connection: sqlite3.Connection, file: int, cwd: str) -> None:
        self._sql = connection
        self._file = file
        self._cwd = cwd
        self._charges: list[Charge] = []
        self._texts: list[tuple[str, str, str, float]] = []

    def add(self, row: Row, at: float, *, searched: bool) -> int:
        """How many items the row adds to the thread. They reach the tables at the next `write`."""
        if charge := charge_of(row, at):
            self._charges.append(charge)
        entries = list(read_row(row)) if searched and not row.is_sidechain else []
        self._texts += [(item, kind, text, at) for item, kind, text in map(_searched_text, entries) if text]
        return len(entries)

    def write(self) -> None:
        """A table at a time, which makes a scan faster than a row at a time."""
        sql, file = self._sql, self._file
        (last,) = sql.execute("SELECT coalesce(max(id), 0) FROM texts").fetchone()
        texts = [(id, file, *text) for id, text in enumerate(self._texts, last + 1)]
        words = [(id, indexed(text, self._cwd)) for id, _, _, _, text, _ in texts]
        sql.executemany(_KEEP_LARGEST, [(file, *charge) for charge in self._charges])
        sql.executemany("INSERT INTO texts (id, file, item, kind, text, at) VALUES (?, ?, ?, ?, ?, ?)", texts)
        sql.executemany("INSERT INTO words (rowid, body) VALUES (?, ?)", words)
        self._charges, self._texts = [], []

    def add_up(self) -> None:
        self._add_up(self._sharers() | {self._file})

    def remove(self) -> Iterator[None]:
        """It pauses often, and can be abandoned at any pause and begun again."""
        while texts := self._sql.execute(
            "SELECT id, text FROM texts WHERE file = ? ORDER BY id LIMIT 100", (self._file,)
        ).fetchall():
            for id, text in texts:
                self._sql.execute(
                    "INSERT INTO words (words, rowid, body) VALUES ('delete', ?, ?)",
                    (id, indexed(text, self._cwd)),
                )
                self._sql.execute("DELETE FROM texts WHERE id = ?", (id,))
            yield
        sharers = self._sharers()
        self._sql.execute("DELETE FROM messages WHERE file = ?", (self._file,))
        self._add_up(sharers | {self._file})

    def _sharers(self) -> set[int]:
        query = "SELECT DISTINCT file FROM messages WHERE id IN (SELECT id FROM messages WHERE file = ?)"
        return {file for (file,) in self._sql.execute(query, (self._file,))}

    def _add_up(self, files: Iterable[int]) -> None:
        for file in files:
            self._sql.execute("DELETE FROM totals WHERE file = ?", (file,))
            # Not INSERT ... SELECT, whose savepoint would have FTS5 write a small segment for every file.
            for total in self._sql.execute(_ADD_UP, (file,)).fetchall():
                self._sql.execute("INSERT INTO totals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", total)
