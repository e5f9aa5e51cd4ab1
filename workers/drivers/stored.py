"""How the helpers read an agent's stored sessions, in terms that belong to no agent.

A driver supplies a `SessionStore`, which lists them, and a `SessionReader`. Each session is one file, named
after the session's id, that grows by appended records. A subagent's thread is called a track, and can have a
file of its own.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, BinaryIO, Literal, NamedTuple, Protocol

from msgspec import Struct

from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.replies.history import Incident
from etabli.protocol.replies.listings import StoredSession
from etabli.protocol.thread import ImageData, Item, Tool, Window
from etabli.workers.drivers.price_list import Charge, ReportedCost
from etabli.workers.git.contents import Versions

Actor = Literal["model", "tools", "person"]


class StoredFile(NamedTuple):
    modified_at: float
    path: str
    # Changes whenever the file does.
    stamp: str
    # None for a track's file.
    session: str | None
    size: int
    inode: int


def regular_file(path: str, session: str | None, unreadable: list[OSError]) -> Iterator[StoredFile]:
    """Yields the file if it is a regular one. An error in looking at it is added to `unreadable`."""
    try:
        now = os.stat(path)  # noqa: PTH116
    except OSError as error:
        unreadable.append(error)
        return
    if stat.S_ISREG(now.st_mode):
        stamp = f"{now.st_size} {now.st_mtime_ns} {now.st_ctime_ns} {now.st_ino}"
        yield StoredFile(now.st_mtime, path, stamp, session, now.st_size, now.st_ino)


class Track(NamedTuple):
    path: Path
    # The ids of the track's records, if it shares its file with the main thread.
    records: frozenset[str] | None = None


class Folders(NamedTuple):
    """The folders under which a session is listed. Each is empty if it is not known."""

    began: str
    # Where the session is now: the agent can move it, to a worktree for instance.
    present: str
    # Where its last message was sent, if it was resumed outside of the other two.
    visited: str


class LastActivity(NamedTuple):
    # The time of the last message, if it is known.
    at: float | None
    folders: Folders


class Dated(NamedTuple):
    # The time of the session's last message.
    at: float
    file: StoredFile
    folders: Folders


class ToolResult(Struct, frozen=True):
    call: str
    # The fields that the result sets in its call's `Tool` item.
    fields: dict[str, Any]


class Passage(Struct, frozen=True):
    """A text that a search can find. Its `kind` is that of a `Match`."""

    item: str
    kind: str
    text: str


class WholeReplay(Struct):
    session: str
    cwd: str | None
    thread: list[Item]
    output_tokens: int
    skipped_lines: int
    agent: str = DEFAULT_AGENT


class SessionRecord(Protocol):
    """One line of a session's file."""

    id: str | None
    at: float | None
    by_subagent: bool

    @property
    def items(self) -> list[Item | ToolResult]: ...
    @property
    def stands_alone(self) -> bool:
        """Whether `SessionLog.record_at` will give the same passages, whatever happens to other files."""

    def passages(self) -> list[Passage]: ...
    def incident(self) -> Incident | None: ...
    def charges(self, at: float) -> Iterator[Charge]: ...
    def actor(self) -> Actor | None:
        """Who was at work until this record was written, for the session report's shares of time."""


class SessionLog(Protocol):
    """The open file of a session or of a track. `bookmarks` is a cache that the caller keeps for it."""

    size: int
    is_track: bool
    can_fork: bool

    def session(self) -> str: ...
    def agent(self) -> str: ...
    def speaker(self) -> str:
        """What a document calls the agent."""

    def cwd(self) -> str | None: ...
    def name(self) -> str: ...
    def opening_words(self) -> str: ...
    def title(self) -> str: ...
    def last_activity(self) -> LastActivity: ...
    def is_listed_by_cli(self) -> bool: ...
    def window(self, before: str | None, bookmarks: dict[str, Any]) -> Window: ...
    def window_since(self, first: str, bookmarks: dict[str, Any]) -> tuple[Window, bool]: ...
    def item(self, id: str) -> Item: ...
    def whole(self) -> WholeReplay: ...
    def track_files(self) -> list[Path]: ...
    def session_file(self) -> Path:
        """The file of the session that this track is part of, or this very file."""

    def images(self, item: str | None = None) -> Iterator[tuple[str, list[ImageData]]]:
        """Yields an item's id with its images, for one item or for all, the latest first."""

    def records_from(self, offset: int) -> Iterator[tuple[SessionRecord | None, int | None]]:
        """Each record (None if damaged) and the offset after it (None if it is still being written)."""

    def record_at(self, offset: int) -> SessionRecord | None:
        """Reads again a record that stands alone, given the offset after the record before it."""

    def reported_costs(self) -> list[ReportedCost]:
        """The agent's own last totals. Totals far from the end are found only after `records_from`."""

    def fingerprint(self, end: int, inode: int) -> int:
        """A checksum that changes if the file was replaced, or rewritten just before `end`."""


class SessionStore(Protocol):
    """The sessions that one driver keeps."""

    def latest_sessions(self, folder: Path) -> list[StoredSession]: ...
    def by_last_message(self) -> Iterator[Dated]:
        """The latest first. A file is read only when its turn comes."""

    def all_files(self, unreadable: list[OSError]) -> Iterator[StoredFile]:
        """The file of every session and of every track. Errors are added to `unreadable`."""


class SessionReader(Protocol):
    """Reads one driver's files. A session or a track that cannot be found or read raises `Refusal`."""

    def find_track(self, session: Path, call: str) -> Track: ...
    def starts_subagent(self, call: Tool) -> bool: ...
    def shown_result(self, call: Tool) -> str | None: ...
    def target_key(self, input: dict[str, Any]) -> str | None: ...
    def open_log(
        self, path: Path, records: frozenset[str] | None = None
    ) -> AbstractContextManager[SessionLog]: ...
    def calls_leading_to(self, track: Path, session: Path) -> tuple[str, ...]:
        """The calls from the main thread down to a track. Empty if one of them is not known."""

    def saved_output(self, result: str) -> BinaryIO | None:
        """The whole of a tool's result, if the session's file holds only its start."""

    def own_edits(self, folder: Path, session: Path, since: float) -> Iterator[Versions]:
        """The files in the folder that the agent's own tools have written since a time."""
