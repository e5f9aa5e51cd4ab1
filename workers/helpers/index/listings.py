"""Projects, their sessions, and the files that gave trouble."""

import contextlib
import json
import os
import sqlite3
from collections import defaultdict
from pathlib import Path

from etabli.protocol.commands import ListSessions
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.history import FileTrouble, Project
from etabli.protocol.replies.listings import StoredSession
from etabli.protocol.text import well_formed
from etabli.workers.git.repository import project_of
from etabli.workers.helpers.sessions import open_log

# Until it has been read, a file that names a folder is taken to hold a conversation.
_HAS_CONVERSATION = "session IS NOT NULL AND (items > 0 OR (title IS NULL AND files.cwd != ''))"


def projects(sql: sqlite3.Connection) -> list[Project]:
    """Lists the projects, the latest first. The sessions of a worktree count towards its repository."""
    query = f"""SELECT folders.cwd, max(is_project), json_group_array(id) FROM files JOIN folders ON file = id
        WHERE {_HAS_CONVERSATION} GROUP BY folders.cwd"""
    files: dict[str, set[int]] = defaultdict(set)
    shown = set()
    for cwd, is_project, ids in sql.execute(query).fetchall():
        files[project := project_of(cwd)].update(json.loads(ids))
        shown |= {project} if is_project else set()
    totals = "SELECT count(*), sum(size), max(at) FROM files WHERE id IN (SELECT value FROM json_each(?))"
    found = (
        Project(cwd, _exists(cwd), *sql.execute(totals, (json.dumps([*files[cwd]]),)).fetchone())
        for cwd in shown
    )
    return sorted(found, key=lambda project: -project.modified_at)


def _exists(cwd: str) -> bool:
    return cwd.startswith("/") and os.path.isdir(cwd)  # noqa: PTH112


def folders_of(sql: sqlite3.Connection, project: str) -> str:
    """The project's own folder and those of its worktrees, as a JSON array."""
    known = (cwd for (cwd,) in sql.execute("SELECT DISTINCT cwd FROM folders"))
    return json.dumps([cwd for cwd in known if project in (cwd, project_of(cwd))])


def sessions(sql: sqlite3.Connection, command: ListSessions) -> tuple[list[StoredSession], int]:
    """Returns one page of a project's sessions, and how many it has in all."""
    ours = f"""FROM folders JOIN files ON id = file
        WHERE folders.cwd IN (SELECT value FROM json_each(:folders)) AND {_HAS_CONVERSATION}"""
    given = {"folders": folders_of(sql, command.cwd), "cwd": command.cwd}
    (total,) = sql.execute(f"SELECT count(DISTINCT id) {ours}", given).fetchone()
    rows = sql.execute(
        f"""SELECT session, agent, title, listed_by_cli, stamp, path, at, size,
            folders.cwd, max(folders.cwd = :cwd)
        {ours} GROUP BY id ORDER BY at DESC, modified_at DESC LIMIT :limit OFFSET :offset""",
        given | {"limit": command.limit, "offset": command.offset},
    )
    page = []
    for session, agent, *held, stamp, path, at, size, cwd, _ in rows:
        title, is_listed = held if stamp else _read_now(path)
        # A session of a worktree resumes there, for as long as that is still there.
        folder = cwd if _exists(cwd) else command.cwd
        page.append(StoredSession(session, folder, title, at, size, bool(is_listed), agent))
    return page, total


def _read_now(path: bytes) -> tuple[str, bool]:
    with contextlib.suppress(Refusal), open_log(Path(os.fsdecode(path))) as log:
        return log.title(), log.is_listed_by_cli()
    return "", True


def flawed_files(sql: sqlite3.Connection) -> list[FileTrouble]:
    query = """SELECT path, damaged FROM files
        WHERE damaged OR (session IS NOT NULL AND stamp IS NOT NULL AND NOT items)"""
    return [
        FileTrouble(well_formed(os.fsdecode(path)), "damaged" if damaged else "empty", str(damaged or ""))
        for path, damaged in sql.execute(query)
    ]
