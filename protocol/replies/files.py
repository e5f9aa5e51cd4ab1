"""What commands answer about the files of a run's folder. Their paths are from that folder."""

from typing import Literal

from msgspec import Struct

from etabli.protocol.thread import ImageData


class Directory(Struct, frozen=True):
    path: str
    # Those of folders end in a slash.
    names: list[str]
    more: bool


class TextPage(Struct, frozen=True):
    """From `start` to `end` of a text's `size` bytes. Its lines end in LF, whatever the file has."""

    text: str
    first_line: int
    start: int
    end: int
    size: int


class FileView(Struct, frozen=True):
    path: str
    # An image that is too large to send is `binary`.
    kind: Literal["text", "image", "binary", "folder"]
    bytes: int
    # It changes whenever the file does.
    stamp: str
    page: TextPage | None = None
    # An SVG has both this and a page.
    image: ImageData | None = None
