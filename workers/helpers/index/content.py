"""Adds one file's texts and charges to the index's tables, and removes them again."""

import re
import sqlite3
from collections.abc import Iterable, Iterator

from etabli.workers.drivers.price_list import Charge
from etabli.workers.drivers.stored import SessionRecord
from etabli.workers.helpers.index.words import indexed
from etabli.workers.text.markdown import without_marks

QUARTER_SECONDS = 900
# Kinds of passage that are shown as they are. The others are prose, and can be Markdown.
VERBATIM_KINDS = ("tool", "result", "command", "title")

# Markdown that splits a word or a phrase. A text that has some is also indexed without its marks.
_SPLITS_WORDS = re.compile(r"\]\(|[*`~](?<=\w.)[*~]*\w|```\w|\[[xX]\]")

_KEEP_LARGEST = """
INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    (model, input, output, cache_read, cache_write, cache_write_1h, searches, cost, is_reported) = (
        excluded.model, excluded.input, excluded.output, excluded.cache_read, excluded.cache_write,
        excluded.cache_write_1h, excluded.searches, excluded.cost, excluded.is_reported
    )
WHERE excluded.output >= output
"""

# Forks and resumed sessions repeat messages. Each counts in the one file that has most of it.
_ADD_UP = f"""
SELECT file, CAST(at / {QUARTER_SECONDS} AS INTEGER) AS quarter, model, count(*),
    sum(input), sum(output), sum(cache_read), sum(cache_write), sum(cache_write_1h), sum(searches), sum(cost),
    CASE WHEN is_reported THEN 'reported' WHEN cost IS NOT NULL THEN 'listed'
        WHEN input + output + cache_read + cache_write THEN 'tokens' ELSE 'nothing' END AS known
FROM messages AS ours
WHERE file = ? AND NOT EXISTS (
    SELECT 1 FROM messages WHERE id = ours.id AND (output, ours.file) > (ours.output, file)
)
GROUP BY quarter, model, known
"""


class FileContent:
    def __init__(self, connection: sqlite3.Connection, file: int, cwd: str) -> None:
        self._sql = connection
        self._file = file
        self._cwd = cwd
        self._charges: list[Charge] = []
        self._texts: list[tuple[str, str, str, float]] = []

    def add(self, record: SessionRecord, at: float, *, searched: bool) -> int:
        """Holds the record's content until the next `write`. Returns how many items it adds to the thread."""
        self._charges += record.charges(at)
        if not searched:
            return 0
        self._texts += [(*passage, at) for passage in record.passages()]
        return len(record.items)

    def name(self, name: str, at: float) -> None:
        """Replaces the session's name among the searched texts. An empty name only removes the old one."""
        query = "SELECT id, kind, text FROM texts INDEXED BY titles_by_file WHERE file = ? AND kind = 'title'"
        held = self._sql.execute(query, (self._file,)).fetchall()
        if [text for _, _, text in held] != [name]:
            self._delete(held)
            self._texts += [("", "title", name, at)] if name else []
            self.write()

    def write(self) -> None:
        """Writes what `add` has held, a table at a time, which is faster than a record at a time."""
        sql, file = self._sql, self._file
        (last,) = sql.execute("SELECT coalesce(max(id), 0) FROM texts").fetchone()
        texts = [(id, file, *text) for id, text in enumerate(self._texts, last + 1)]
        words = [(id, self._words(kind, text)) for id, _, _, kind, text, _ in texts]
        charges = [(file, id, at, model, *counts, *cost) for id, at, model, counts, *cost in self._charges]
        sql.executemany(_KEEP_LARGEST, charges)
        sql.executemany("INSERT INTO texts (id, file, item, kind, text, at) VALUES (?, ?, ?, ?, ?, ?)", texts)
        sql.executemany("INSERT INTO words (rowid, body) VALUES (?, ?)", words)
        self._charges, self._texts = [], []

    def add_up(self) -> None:
        self._add_up(self._files_sharing_messages() | {self._file})

    def remove(self) -> Iterator[None]:
        """Deletes the file's content. It yields often, and can be abandoned at any yield and begun again."""
        while texts := self._sql.execute(
            "SELECT id, kind, text FROM texts WHERE file = ? ORDER BY id LIMIT 100", (self._file,)
        ).fetchall():
            self._delete(texts)
            yield
        sharers = self._files_sharing_messages()
        self._sql.execute("DELETE FROM messages WHERE file = ?", (self._file,))
        self._add_up(sharers | {self._file})

    def _words(self, kind: str, text: str) -> str:
        reads_otherwise = kind not in VERBATIM_KINDS and _SPLITS_WORDS.search(text)
        return indexed(f"{text}\n{without_marks(text)}" if reads_otherwise else text, self._cwd)

    def _delete(self, texts: Iterable[tuple[int, str, str]]) -> None:
        for id, kind, text in texts:
            self._sql.execute(
                "INSERT INTO words (words, rowid, body) VALUES ('delete', ?, ?)",
                (id, self._words(kind, text)),
            )
            self._sql.execute("DELETE FROM texts WHERE id = ?", (id,))

    def _files_sharing_messages(self) -> set[int]:
        query = "SELECT DISTINCT file FROM messages WHERE id IN (SELECT id FROM messages WHERE file = ?)"
        return {file for (file,) in self._sql.execute(query, (self._file,))}

    def _add_up(self, files: Iterable[int]) -> None:
        for file in files:
            self._sql.execute("DELETE FROM totals WHERE file = ?", (file,))
            # Not INSERT ... SELECT, whose savepoint would have FTS5 write a small segment for every file.
            for total in self._sql.execute(_ADD_UP, (file,)).fetchall():
                self._sql.execute("INSERT INTO totals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", total)
