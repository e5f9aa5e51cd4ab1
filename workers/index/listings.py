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
from etabli.workers.thread import facts
from etabli.workers.thread.transcript import open_transcript

# Until it has been read, a file that names a folder is taken to hold a conversation.
_HAS_CONVERSATION = "session IS NOT NULL AND (items > 0 OR (title IS NULL AND cwd != ''))"


def projects(sql: sqlite3.Connection) -> list[Project]:
    query = f"""SELECT cwd, count(*), sum(size), max(modified_at) AS latest FROM files
        WHERE {_HAS_CONVERSATION} GROUP BY cwd ORDER BY latest DESC"""
    return [Project(cwd, _is_folder(cwd), *figures) for cwd, *figures in sql.execute(query)]


def _is_folder(cwd: str) -> bool:
    try:
        return cwd.startswith("/") and Path(cwd).is_dir()
    except OSError:
        return False


def sessions(sql: sqlite3.Connection, command: ListSessions) -> tuple[list[StoredSession], int]:
    """A page of them, and how many there are in all."""
    ours = f"FROM files WHERE cwd = ? AND {_HAS_CONVERSATION}"
    (total,) = sql.execute(f"SELECT count(*) {ours}", (command.cwd,)).fetchone()
    rows = sql.execute(
        f"""SELECT session, title, stamp, path, modified_at, size {ours}
        ORDER BY modified_at DESC LIMIT ? OFFSET ?""",
        (command.cwd, command.limit, command.offset),
    )
    page = [
        StoredSession(session, command.cwd, title if stamp else _title_now(path), modified_at, size)
        for session, title, stamp, path, modified_at, size in rows
    ]
    return page, total


def _title_now(path: bytes) -> str:
    with contextlib.suppress(Refusal), open_transcript(Path(os.fsdecode(path))) as transcript:
        return facts.title(transcript)
    return ""


def flawed_files(sql: sqlite3.Connection) -> list[FileTrouble]:
    query = """SELECT path, damaged FROM files
        WHERE damaged OR (session IS NOT NULL AND stamp IS NOT NULL AND NOT items)"""
    return [
        FileTrouble(well_formed(os.fsdecode(path)), "damaged" if damaged else "empty", str(damaged or ""))
        for path, damaged in sql.execute(query)
    ]
