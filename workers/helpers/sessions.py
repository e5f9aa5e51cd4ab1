"""The stored sessions of every agent: Claude Code's transcripts, and the journals in the state folder."""

import functools
import heapq
import itertools
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from etabli.protocol.replies.listings import StoredSession
from etabli.workers.drivers.acp.journal.history import JournalReader, Journals, is_journal
from etabli.workers.drivers.latest import LATEST_SESSIONS, real_folder
from etabli.workers.drivers.price_list import ReportedCost
from etabli.workers.drivers.stored import SessionLog, SessionReader, SessionStore, StoredFile
from etabli.workers.git.repository import project_of

if TYPE_CHECKING:
    from etabli.workers.drivers.claude.history import ClaudeReader

_RECENT_PROJECTS = 3


@functools.cache
def _claude() -> "ClaudeReader":
    # Imported late: a worker reads its own session to count its changes, and must load no other driver.
    from etabli.workers.drivers.claude.history import ClaudeReader

    return ClaudeReader()


def reader_of(path: Path) -> SessionReader:
    return JournalReader() if is_journal(path) else _claude()


def open_log(path: Path, records: frozenset[str] | None = None) -> AbstractContextManager[SessionLog]:
    return reader_of(path).open_log(path, records)


class Sessions:
    def __init__(self, state: Path) -> None:
        self._state = state
        self._journals = Journals(state)

    def _stores(self) -> tuple[SessionStore, ...]:
        return _claude(), self._journals

    def find_transcript(self, session: str) -> Path:
        return self._journals.find(session) or _claude().find_transcript(session)

    def all_files(self, unreadable: list[OSError]) -> Iterator[StoredFile]:
        return (file for store in self._stores() for file in store.all_files(unreadable))

    def noted_costs(self) -> dict[str, list[ReportedCost]]:
        """The totals that runs have noted in the state folder, by session. A journal holds its own."""
        return _claude().noted_costs(self._state)

    def recent_projects(self) -> list[str]:
        found: dict[str, None] = {}
        for session in heapq.merge(*(each.by_last_message() for each in self._stores()), reverse=True):
            projects = map(project_of, (session.folders.present, session.folders.began))
            for folder in filter(None, map(real_folder, projects)):
                found[str(folder)] = None
            if len(found) >= _RECENT_PROJECTS:
                break
        return list(found)[:_RECENT_PROJECTS]

    def latest_sessions(self, folder: Path) -> list[StoredSession]:
        lists = (store.latest_sessions(folder) for store in self._stores())
        merged = heapq.merge(*lists, key=lambda session: -session.modified_at)
        return list(itertools.islice(merged, LATEST_SESSIONS))
