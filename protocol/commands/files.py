"""The files of a run's folder."""

from typing import Annotated

from msgspec import Meta

from etabli.protocol.commands.base import Count, Name, PageSize, PathText, ProjectCommand
from etabli.protocol.limits import FOLDER_ENTRIES
from etabli.protocol.replies.files import Directory, FileView


class ListDirectory(ProjectCommand[Directory], frozen=True):
    """Lists the first `limit` entries of a folder, its subfolders first. Here and in `read_file`, a path is
    absolute or from the run's folder, and [cannot leave it](../files.md#if-a-file-is-not-shown)."""

    path: PathText = ""
    limit: PageSize = FOLDER_ENTRIES


class ReadFile(ProjectCommand[FileView | None], frozen=True):
    """Gives an image, or a page of text: the one around `line`, or else the one that starts at the byte
    `offset` or, `backwards`, ends there. The reply is null if the file's `stamp` is still `unless`."""

    path: PathText
    line: Annotated[int, Meta(ge=1, le=2**53)] | None = None
    offset: Count = 0
    backwards: bool = False
    unless: Name | None = None
