"""Projects, their sessions, and the files that gave trouble."""

import contextlib
import os
import sqlite3
from pathlib import Path

from etabli.protocol.commands import ListSessions
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.history import FileTrouble, Project
from etabli.protocol.replies.listings import StoredSession
from etabli.protocol.text import well_formed
from etabli.workers.helpers.sessions import reader

# Until it has been read, a file that names a folder is taken to hold a conversation.
_HAS_CONVERSATION = "session IS NOT NULL AND (items > 0 OR (title IS NULL AND files.cwd != ''))"


def projects(sql: sqlite3.Connection) -> list[Project]:
    query = f"""SELECT places.cwd, count(*), sum(size), max(at) AS latest FROM files JOIN places ON file = id
        WHERE {_HAS_CONVERSATION} GROUP BY places.cwd HAVING max(is_project) ORDER BY latest DESC"""
    rows = sql.execute(query)
    return [Project(cwd, cwd.startswith("/") and os.path.isdir(cwd), *rest) for cwd, *rest in rows]  # noqa: PTH112


def sessions(sql: sqlite3.Connection, command: ListSessions) -> tuple[list[StoredSession], int]:
    """Returns one page of a folder's sessions, and how many it has in all."""
    ours = f"FROM places JOIN files ON id = file WHERE places.cwd = ? AND {_HAS_CONVERSATION}"
    (total,) = sql.execute(f"SELECT count(*) {ours}", (command.cwd,)).fetchone()
    rows = sql.execute(
        f"""SELECT session, title, listed_by_cli, stamp, path, at, size {ours}
        ORDER BY at DESC, modified_at DESC LIMIT ? OFFSET ?""",
        (command.cwd, command.limit, command.offset),
    )
    page = []
    for session, *held, stamp, path, at, size in rows:
        title, is_listed = held if stamp else _read_now(path)
        page.append(StoredSession(session, command.cwd, title, at, size, bool(is_listed)))
    return page, total


def _read_now(path: bytes) -> tuple[str, bool]:
    with contextlib.suppress(Refusal), reader.open_log(Path(os.fsdecode(path))) as log:
        return log.title(), log.is_listed_by_cli()
    return "", True


def flawed_files(sql: sqlite3.Connection) -> list[FileTrouble]:
    query = """SELECT path, damaged FROM files
        WHERE damaged OR (session IS NOT NULL AND stamp IS NOT NULL AND NOT items)"""
    return [
        FileTrouble(well_formed(os.fsdecode(path)), "damaged" if damaged else "empty", str(damaged or ""))
        for path, damaged in sql.execute(query)
    ]
