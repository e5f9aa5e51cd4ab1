"""Orders stored sessions by their last message, reading as few of their files as it can."""

import contextlib
import heapq
import math
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.listings import StoredSession
from etabli.workers.drivers.stored import Dated, SessionLog, StoredFile

LATEST_SESSIONS = 5


def date(file: StoredFile, log: SessionLog) -> Dated:
    last = log.last_activity()
    return Dated(min(last.at or math.inf, file.modified_at), file, last.folders)


def by_last_message(files: Iterable[StoredFile], dated: Callable[[StoredFile], Dated]) -> Iterator[Dated]:
    """Takes the files with the latest changed first, and yields the sessions by their last message.

    No message is later than its file's last change, so an old file is not read until its turn comes.
    """
    held: list[tuple[float, Dated]] = []

    def release(since: float) -> Iterator[Dated]:
        while held and held[0][1].at >= since:
            yield heapq.heappop(held)[1]

    for file in files:
        yield from release(file.modified_at)
        with contextlib.suppress(Refusal):
            session = dated(file)
            heapq.heappush(held, (-session.at, session))
    yield from release(-math.inf)


def real_folder(cwd: str) -> Path | None:
    with contextlib.suppress(OSError, ValueError, RuntimeError):
        path = Path(cwd)
        if path.is_absolute() and path.is_dir() and os.access(path, os.R_OK | os.X_OK):
            return path.resolve()
    return None


def described(
    sessions: Iterable[Dated],
    folder: Path,
    open_log: Callable[[Path], contextlib.AbstractContextManager[SessionLog]],
) -> Iterator[StoredSession]:
    """Describes each session for a list, leaving out those that hold no conversation."""
    for at, file, _ in sessions:
        with contextlib.suppress(Refusal), open_log(path := Path(file.path)) as log:
            if title := log.title():
                yield StoredSession(
                    path.stem, str(folder), title, at, log.size, log.is_listed_by_cli(), log.agent()
                )
