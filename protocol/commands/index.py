"""The index."""

from typing import Annotated

from msgspec import Meta

from etabli.protocol import limits
from etabli.protocol.commands.base import Count, IndexCommand, PageSize, PathText
from etabli.protocol.replies.history import HistoryHealth, Matches, ProjectList, SessionList, UsageReport


class ListProjects(IndexCommand[ProjectList], frozen=True):
    """Lists the folders that have sessions."""


class ListSessions(IndexCommand[SessionList], frozen=True):
    """Lists a folder's sessions, the latest first. A session's `modified_at` is the time of its last message.
    `listed_by_cli` is false if `claude --resume` leaves it out of its list."""

    cwd: PathText
    offset: Count = 0
    limit: PageSize = 50


class Search(IndexCommand[Matches], frozen=True):
    """Searches for 50 ms at a time: unless `next` is null, pass it as `before` to go on. A match's `kind` is
    an item's, or `result`, `report` or `title`. For a match in a subagent's track, `tracks` lists the calls
    that lead there, and `inner` is the item."""

    text: Annotated[str, Meta(max_length=limits.SEARCH_CHARS)]
    cwd: PathText | None = None
    before: Count | None = None
    limit: PageSize = 30


class Usage(IndexCommand[UsageReport], frozen=True):
    """Gives the [usage](command-line.md#json) of all time, or of the last `days`, of which today is one."""

    days: Annotated[int, Meta(ge=1, le=limits.USAGE_DAYS)] | None = None


class CheckHistory(IndexCommand[HistoryHealth], frozen=True):
    """Counts the transcripts that have each kind of trouble."""
