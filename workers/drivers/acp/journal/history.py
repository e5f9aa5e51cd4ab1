"""Journals, behind the interfaces of workers/drivers/stored.py."""

import codecs
import contextlib
import functools
import itertools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from etabli.protocol.private.ids import is_plain_id
from etabli.protocol.private.run_folder import journal_file, journals_folder
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.listings import StoredSession
from etabli.protocol.thread import Tool
from etabli.workers.drivers import latest
from etabli.workers.drivers.acp import calls
from etabli.workers.drivers.acp.journal.edits import own_edits
from etabli.workers.drivers.acp.journal.lines import Facts, start_of
from etabli.workers.drivers.acp.journal.log import JournalLog
from etabli.workers.drivers.stored import Dated, StoredFile, Track, regular_file
from etabli.workers.git.contents import Versions

# A journal's name does not tell its folder, so a folder's latest sessions are looked for among this many.
_LATEST_READ = 1000


def is_journal(path: Path) -> bool:
    """Goes by the file's folder or, since a person can copy a journal anywhere, by its first line."""
    if path.parent == journals_folder(path.parent.parent):
        return True
    with contextlib.suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb", buffering=0) as file:
                return file.read(64).removeprefix(codecs.BOM_UTF8).startswith(start_of(Facts))
    return False


class JournalReader:
    """The protocol tells of no subagent's thread, and a journal holds each output whole."""

    def open_log(
        self, path: Path, records: frozenset[str] | None = None
    ) -> contextlib.AbstractContextManager[JournalLog]:
        return JournalLog.open(path)

    def find_track(self, session: Path, call: str) -> Track:
        raise Refusal("unknown_item", call)

    def calls_leading_to(self, track: Path, session: Path) -> tuple[str, ...]:
        return ()

    def starts_subagent(self, call: Tool) -> bool:
        return False

    def shown_result(self, call: Tool) -> str | None:
        return call.result

    def saved_output(self, result: str) -> BinaryIO | None:
        return None

    def target_key(self, input: dict[str, Any]) -> str | None:
        return calls.target_key(input)

    def own_edits(self, folder: Path, session: Path, since: float) -> Iterator[Versions]:
        return own_edits(folder, session, since)


class Journals:
    """The journals of one state folder."""

    def __init__(self, state: Path) -> None:
        self._state = state

    def find(self, session: str) -> Path | None:
        path = journal_file(self._state, session)
        return path if path and os.path.isfile(path) else None  # noqa: PTH113

    def all_files(self, unreadable: list[OSError]) -> Iterator[StoredFile]:
        try:
            entries = list(os.scandir(journals_folder(self._state)))
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            unreadable.append(error)
            return
        for entry in entries:
            if (session := entry.name.removesuffix(".jsonl")) != entry.name and is_plain_id(session):
                yield from regular_file(entry.path, session, unreadable)

    def by_last_message(self) -> Iterator[Dated]:
        return latest.by_last_message(sorted(self.all_files([]), reverse=True)[:_LATEST_READ], _dated)

    def latest_sessions(self, folder: Path) -> list[StoredSession]:
        real = functools.cache(latest.real_folder)
        ours = (each for each in self.by_last_message() if folder in map(real, each.folders))
        return list(itertools.islice(latest.described(ours, folder, JournalLog.open), latest.LATEST_SESSIONS))


@functools.lru_cache(2 * _LATEST_READ)
def _dated(file: StoredFile) -> Dated:
    with JournalLog.open(Path(file.path)) as log:
        return latest.date(file, log)
