"""The latest sessions, straight from the files: only their ends are read."""

import functools
import itertools
from collections.abc import Iterator
from pathlib import Path

from etabli.protocol.replies.listings import StoredSession
from etabli.workers.drivers import latest
from etabli.workers.drivers.claude.files import all_files, folder_name, is_named_after
from etabli.workers.drivers.claude.transcript.session import Session
from etabli.workers.drivers.stored import Dated, StoredFile
from etabli.workers.git.repository import main_checkout

# A session can have moved to any folder, so this many of the latest are read, whatever their project.
_ALWAYS_READ = 200


def _files() -> list[StoredFile]:
    """Lists the sessions' files, the latest first. Of two copies of a session, only the later is listed."""
    by_session = {file.session: file for file in sorted(all_files([], with_tracks=False))}
    return sorted(by_session.values(), reverse=True)


def _kept_in(file: StoredFile) -> str:
    """The name of the CLI's folder that holds the file."""
    return file.path.rsplit("/", 2)[1]


@functools.lru_cache(2 * _ALWAYS_READ)
def _dated(file: StoredFile) -> Dated:
    with Session.open(Path(file.path)) as transcript:
        return latest.date(file, transcript)


def by_last_message() -> Iterator[Dated]:
    return latest.by_last_message(_files(), _dated)


def latest_sessions(folder: Path) -> list[StoredSession]:
    """Lists the latest sessions that began in the folder, moved to it or were last resumed in it."""
    files = _files()
    worktrees = folder_name(str((main_checkout(folder) or folder) / ".claude/worktrees"))
    names = set(map(_kept_in, files))
    near = {name for name in names if is_named_after(name, str(folder)) or name.startswith(worktrees)}
    likely = (file for rank, file in enumerate(files) if rank < _ALWAYS_READ or _kept_in(file) in near)
    ours = (session for session in latest.by_last_message(likely, _dated) if _belongs(session, folder))
    return list(itertools.islice(latest.described(ours, folder, Session.open), latest.LATEST_SESSIONS))


def _belongs(session: Dated, folder: Path) -> bool:
    if folder in map(latest.real_folder, set(session.folders)):
        return True
    # The CLI offers every session kept under the folder's name, unless another folder of that name owns it.
    kept_in = _kept_in(session.file)
    return is_named_after(kept_in, str(folder)) and not is_named_after(kept_in, session.folders.present)
