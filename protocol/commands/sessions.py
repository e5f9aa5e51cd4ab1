"""Stored sessions."""

from typing import Annotated, Literal

from msgspec import Meta

from etabli.protocol.commands.base import (
    SLICE_LENGTH,
    HistoryCommand,
    Name,
    ServiceCommand,
    SliceLength,
    SliceOffset,
)
from etabli.protocol.replies.history import Renamed, SessionReport
from etabli.protocol.thread import ImageData, ReplayWindow, Slice


class Replay(HistoryCommand[ReplayWindow | None], frozen=True):
    """Gives the last window of a thread, the one `before` an item, or the one that starts at the item
    `since`. The reply is null if the transcript's size is still `unless_size`. `track` is the id of the call
    that started a subagent."""

    session: Name
    before: Name | None = None
    unless_size: int | None = None
    track: Name | None = None
    since: Name | None = None


class ReadTool(HistoryCommand[Slice], frozen=True):
    """Gives a slice of a call's `input` or `result`."""

    session: Name
    item: Name
    part: Literal["input", "result"]
    track: Name | None = None
    offset: SliceOffset = 0
    length: SliceLength = SLICE_LENGTH


class ReadImage(HistoryCommand[ImageData], frozen=True):
    """Gives one of an item's images."""

    session: Name
    item: Name
    index: Annotated[int, Meta(ge=0)] = 0
    track: Name | None = None


class Export(HistoryCommand[Slice], frozen=True):
    """Gives a slice of the session as Markdown."""

    session: Name
    offset: SliceOffset = 0
    length: SliceLength = SLICE_LENGTH


class ReportSession(HistoryCommand[SessionReport], frozen=True):
    """Tells where a session's time and tokens went."""

    session: Name


class Rename(ServiceCommand[Renamed], frozen=True):
    """Names a session, live or not, and gives the name as it was stored."""

    session: Name
    title: Name
