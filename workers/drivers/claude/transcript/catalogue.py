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
from etabli.workers.drivers.claude.files import all_files, folder_name, is_named_after
from etabli.workers.drivers.claude.transcript.session import Session
from etabli.workers.drivers.stored import Folders, StoredFile
from etabli.workers.git.repository import main_checkout, project_of

_RECENT_PROJECTS = 3
_LATEST_SESSIONS = 5
# A session can have moved to any folder, so this many of the latest are read wherever they are kept.
_ALWAYS_READ = 200


class _Dated(NamedTuple):
    # The time of the session's last message.
    at: float
    file: StoredFile
    folders: Folders


def _files() -> list[StoredFile]:
    """Lists the sessions' files, the latest first. Of two copies of a session, only the later is listed."""
    by_session = {file.session: file for file in sorted(all_files([], with_tracks=False))}
    return sorted(by_session.values(), reverse=True)


def _kept_in(file: StoredFile) -> str:
    """The name of the CLI's folder that holds the file."""
    return file.path.rsplit("/", 2)[1]


@functools.lru_cache(2 * _ALWAYS_READ)
def _dated(file: StoredFile) -> _Dated:
    with Session.open(Path(file.path)) as transcript:
        last = transcript.last_activity()
    return _Dated(min(last.at or math.inf, file.modified_at), file, last.folders)


def _by_last_message(files: Iterable[StoredFile]) -> Iterator[_Dated]:
    """Sorts lazily by last message. None is later than its file's last change, so old files stay unread."""
    held: list[tuple[float, _Dated]] = []

    def release(since: float) -> Iterator[_Dated]:
        while held and held[0][1].at >= since:
            yield heapq.heappop(held)[1]

    for file in files:
        yield from release(file.modified_at)
        with contextlib.suppress(Refusal):
            session = _dated(file)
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
        projects = map(project_of, (session.folders.present, session.folders.began))
        for folder in filter(None, map(_real_folder, projects)):
            found[str(folder)] = None
        if len(found) >= _RECENT_PROJECTS:
            break
    return list(found)[:_RECENT_PROJECTS]


def latest_sessions(folder: Path) -> list[StoredSession]:
    """Lists the latest sessions that began in the folder, moved to it or were last resumed in it."""
    files = _files()
    worktrees = folder_name(str((main_checkout(folder) or folder) / ".claude/worktrees"))
    names = set(map(_kept_in, files))
    near = {name for name in names if is_named_after(name, str(folder)) or name.startswith(worktrees)}
    likely = (file for rank, file in enumerate(files) if rank < _ALWAYS_READ or _kept_in(file) in near)
    ours = (session for session in _by_last_message(likely) if _belongs(session, folder))
    return list(itertools.islice(_describe(ours, folder), _LATEST_SESSIONS))


def _belongs(session: _Dated, folder: Path) -> bool:
    if folder in map(_real_folder, set(session.folders)):
        return True
    # The CLI offers every session kept under the folder's name, unless another folder of that name owns it.
    kept_in = _kept_in(session.file)
    return is_named_after(kept_in, str(folder)) and not is_named_after(kept_in, session.folders.present)


def _describe(sessions: Iterable[_Dated], folder: Path) -> Iterator[StoredSession]:
    for at, file, _ in sessions:
        with contextlib.suppress(Refusal), Session.open(Path(file.path)) as transcript:
            if title := transcript.title():
                listed = transcript.is_listed_by_cli()
                yield StoredSession(transcript.path.stem, str(folder), title, at, transcript.size, listed)
