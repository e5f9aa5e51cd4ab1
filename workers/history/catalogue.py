"""The latest projects and sessions, straight from the files: only their ends are read."""

import contextlib
import itertools
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.listings import StoredSession
from etabli.workers.claude.transcripts import Entry, entries, is_session_file, project_folders
from etabli.workers.thread import facts
from etabli.workers.thread.transcript import open_transcript

_RECENT_PROJECTS = 3
_LATEST_SESSIONS = 5
# The CLI cuts a longer name there, and adds a hash.
_FOLDER_NAME_CHARS = 200


def _latest_first(folders: Iterable[Entry]) -> Iterator[tuple[Path, float]]:
    files = []
    for entry in itertools.chain.from_iterable(entries(folder.path) for folder in folders):
        with contextlib.suppress(OSError):
            if is_session_file(entry.name) and entry.is_file():
                files.append((entry.stat().st_mtime, entry.path))
    return ((Path(path), modified_at) for modified_at, path in sorted(files, reverse=True))


def _describe(files: Iterable[tuple[Path, float]]) -> Iterator[StoredSession]:
    for path, modified_at in files:
        with contextlib.suppress(Refusal), open_transcript(path) as transcript:
            if (cwd := transcript.cwd()) and (title := facts.title(transcript)):
                yield StoredSession(path.stem, cwd, title, modified_at, transcript.size)


def _real_folder(cwd: str) -> Path | None:
    with contextlib.suppress(OSError, ValueError, RuntimeError):
        path = Path(cwd)
        if path.is_absolute() and path.is_dir() and os.access(path, os.R_OK | os.X_OK):
            return path.resolve()
    return None


def recent_projects() -> list[str]:
    found: dict[str, None] = {}
    for path, _ in _latest_first(project_folders()):
        with contextlib.suppress(Refusal), open_transcript(path) as transcript:
            if folder := _real_folder(transcript.cwd() or ""):
                found[str(folder)] = None
        if len(found) == _RECENT_PROJECTS:
            break
    return list(found)


def latest_sessions(folder: Path) -> list[StoredSession]:
    """The name of a transcript's folder narrows the search, but several projects can share one."""
    name = _flattened(str(folder))
    projects = (
        each
        for each in project_folders()
        if _flattened(each.name) == name or len(each.name) > _FOLDER_NAME_CHARS
    )
    sessions = (each for each in _describe(_latest_first(projects)) if _real_folder(each.cwd) == folder)
    return list(itertools.islice(sessions, _LATEST_SESSIONS))


def _flattened(path: str) -> str:
    """Without the dashes that stand for other characters, since one character can make two."""
    return re.sub(r"[^a-zA-Z0-9]", "", path)
