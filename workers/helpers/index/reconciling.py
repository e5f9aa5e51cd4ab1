"""Keeps the words in step with the texts.

The two are in files that are committed apart, so a scan that is cut short can leave either one ahead.
"""

import sqlite3
from collections.abc import Callable, Iterator

from etabli.workers.helpers.index.texts import TextReader, last_id
from etabli.workers.helpers.index.volumes import Batch, Volumes
from etabli.workers.helpers.index.words import words_of


def catch_up(sql: sqlite3.Connection, batch: Batch, forget_file: Callable[[bytes], None]) -> Iterator[None]:
    """Adds the words of the texts that have none yet.

    If the words are ahead instead, their ids get a stretch with no file, so `remove_forgotten` removes them.
    """
    last = last_id(sql)
    if batch.next_id > last + 1:
        sql.execute("INSERT INTO stretches (first, last) VALUES (?, ?)", (last + 1, batch.next_id - 1))
    with TextReader(sql) as reader:
        for id in range(batch.next_id, last + 1):
            found = reader.read(id)
            if not found and (path := reader.path_of(id)):
                forget_file(path)  # The next scan then reads it anew, even if it has not changed.
            batch.add([words_of(found[1].kind, found[1].text, found[0].cwd) if found else ""])
            yield from batch.write_if_full()
            yield


def forget(sql: sqlite3.Connection, file: int) -> None:
    """Hides the file's texts from searches at once. Their words stay until `remove_forgotten`."""
    sql.execute("UPDATE stretches SET file = NULL, places = NULL WHERE file = ?", (file,))


def remove_forgotten(sql: sqlite3.Connection, volumes: Volumes) -> Iterator[None]:
    """Removes the words of the stretches that have no file, and then those stretches."""
    if not (forgotten := sql.execute("SELECT first, last FROM stretches WHERE file IS NULL").fetchall()):
        return
    sql.commit()  # Or a crash could bring back texts without their words.
    for volume in volumes.ranges():
        shared = (range(max(first, volume.start), min(last + 1, volume.stop)) for first, last in forgotten)
        if ids := [id for each in shared for id in each]:
            query = "SELECT 1 FROM stretches WHERE last >= ? AND first < ? AND file IS NOT NULL"
            has_others = sql.execute(query, (volume.start, volume.stop)).fetchone()
            yield from volumes.remove(volume, ids) if has_others else volumes.empty(volume)
            yield from volumes.finish()
            # Each volume can take seconds, so a scan that is cut short must keep what it has done.
            sql.execute("DELETE FROM stretches WHERE file IS NULL AND first >= ?", (volume.start,))
            sql.commit()
