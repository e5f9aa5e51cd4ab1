"""The latest projects and sessions, straight from the files: only their ends are read."""

import contextlib
import functools
import heapq
import itertools
import math
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.listings import StoredSession
from etabli.workers.drivers.claude.files import (
    all_files,
    folder_name,
    is_named_after,
)
from etabli.workers.drivers.claude.transcript import session as facts
from etabli.workers.drivers.claude.transcript.reader import open_transcript
from etabli.workers.drivers.stored import Folders
from etabli.workers.git.repository import main_checkout

_RECENT_PROJECTS = 3
_LATEST_SESSIONS = 5
# A session can have moved to any folder, so this many of the latest are read wherever they are kept.
_ALWAYS_READ = 200


class _File(NamedTuple):
    modified_at: float
    path: str
    # The name of the CLI's folder that holds it.
    kept_in: str
    size: int


class _Session(NamedTuple):
    at: float
    file: _File
    folders: Folders


def _files() -> list[_File]:
    """Lists the sessions' files, the latest first. Of two copies of a session, only the later is listed."""
    files = []
    for entry, session in all_files([], with_tracks=False):
        with contextlib.suppress(OSError):
            if entry.is_file():
                status, kept_in = entry.stat(), entry.path.rsplit("/", 2)[1]
                files.append((_File(status.st_mtime, entry.path, kept_in, status.st_size), session))
    return sorted({session: file for file, session in sorted(files)}.values(), reverse=True)


@functools.lru_cache(2 * _ALWAYS_READ)
def _session_in(file: _File) -> _Session:
    with open_transcript(Path(file.path)) as transcript:
        last = facts.last_activity(transcript)
    return _Session(min(last.at or math.inf, file.modified_at), file, last.folders)


def _by_last_message(files: Iterable[_File]) -> Iterator[_Session]:
    """Sorts lazily by last message. None is later than its file's last change, so old files stay unread."""
    held: list[tuple[float, _Session]] = []

    def release(since: float) -> Iterator[_Session]:
        while held and held[0][1].at >= since:
            yield heapq.heappop(held)[1]

    for file in files:
        yield from release(file.modified_at)
        with contextlib.suppress(Refusal):
            session = _session_in(file)
            heapq.heappush(held, (-session.at, session))
    yield from release(-math.inf)


def _real_folder(cwd: str) -> Path | None:
    with contextlib.suppress(OSError, ValueError, RuntimeError):
        path = Path(cwd)
        if path.is_absolute() and path.is_dir() and os.access(path, os.R_OK | os.X_OK):
            return path.resolve()
    return None


def recent_projects() -> list[str]:
    found: dict[str, None] = {}
    for session in _by_last_message(_files()):
        for folder in filter(None, map(_real_folder, (session.folders.present, session.folders.began))):
            found[str(folder)] = None
        if len(found) >= _RECENT_PROJECTS:
            break
    return list(found)[:_RECENT_PROJECTS]


def latest_sessions(folder: Path) -> list[StoredSession]:
    """Lists the latest sessions that began in the folder, moved to it or were last resumed in it."""
    files = _files()
    worktrees = folder_name(str((main_checkout(folder) or folder) / ".claude/worktrees"))
    names = {file.kept_in for file in files}
    near = {name for name in names if is_named_after(name, str(folder)) or name.startswith(worktrees)}
    likely = (file for rank, file in enumerate(files) if rank < _ALWAYS_READ or file.kept_in in near)
    ours = (session for session in _by_last_message(likely) if _belongs(session, folder))
    return list(itertools.islice(_describe(ours, folder), _LATEST_SESSIONS))


def _belongs(session: _Session, folder: Path) -> bool:
    if folder in map(_real_folder, set(session.folders)):
        return True
    # The CLI offers every session kept under the folder's name, unless another folder of that name owns it.
    kept_in = session.file.kept_in
    return is_named_after(kept_in, str(folder)) and not is_named_after(kept_in, session.folders.present)


def _describe(sessions: Iterable[_Session], folder: Path) -> Iterator[StoredSession]:
    for at, file, _ in sessions:
        with contextlib.suppress(Refusal), open_transcript(Path(file.path)) as transcript:
            if title := facts.title(transcript):
                listed = facts.is_listed_by_cli(transcript)
                yield StoredSession(transcript.path.stem, str(folder), title, at, transcript.size, listed)
