"""Long texts, read a part at a time so that no size freezes a tab."""

import codecs
import os
from typing import BinaryIO

from etabli.protocol.thread import Slice

_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


def read_slice(file: BinaryIO, offset: int | None, length: int) -> Slice:
    """Reads whole characters only, so that consecutive slices make up the text. No offset means the end."""
    size = file.seek(0, os.SEEK_END)
    start = file.seek(max(0, size - length) if offset is None else min(offset, size))
    data = file.read(min(length, size - start))
    skipped = bytes_before_character(data) if start else 0
    decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
    text = decoder.decode(data[skipped:])
    return Slice(text, start + skipped, start + len(data) - len(decoder.getstate()[0]), size)


def bytes_before_character(data: bytes) -> int:
    """How many of the first bytes are the end of a UTF-8 character that began earlier."""
    # A character has three continuation bytes at most. Any more are damage, and are shown as such.
    return len(data[:3]) - len(data[:3].lstrip(_CONTINUATION_BYTES))
