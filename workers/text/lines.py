"""Files of JSON lines. They are read from the end, so that a huge one costs no more than a small one."""

import json
import os
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO

from etabli.protocol.text import well_formed

_CHUNK_BYTES = 256 * 1024
# Most readers want only the last few lines, so chunks start small and double.
_FIRST_CHUNK_BYTES = 16 * 1024
_FINGERPRINT_BYTES = 4096


def lines_backward(
    file: BinaryIO, end: int, holding: bytes = b"", stop: int = 0
) -> Iterator[tuple[int, bytes]]:
    """Each line that starts before `end` and is not blank, with its offset. Only LF ends a line.

    Reading ends with the chunk that reaches `stop`.
    """
    # The later pieces of a line whose start is not read yet.
    pieces: list[bytes] = []
    size = min(_FIRST_CHUNK_BYTES, _CHUNK_BYTES)
    while end > max(0, stop):
        start, size = max(0, end - size), min(2 * size, _CHUNK_BYTES)
        chunk = os.pread(file.fileno(), end - start, start)
        end = start
        cut = chunk.find(b"\n") + 1 if start else 0
        if start and not cut:
            pieces.append(chunk)
            continue
        block = b"".join([memoryview(chunk)[cut:], *reversed(pieces)])
        pieces = [chunk[:cut]]
        if block.rfind(holding) < 0:  # For such short texts, that is nearly twice as fast as `in`.
            continue
        offset = start + cut + len(block) + 1
        for line in reversed(block.split(b"\n")):
            offset -= len(line) + 1
            if holding in line and line.strip():
                yield offset, line


def decode_leniently(line: bytes) -> Any:
    """A line of JSON, despite a BOM, a stray byte, half an emoji or the NULs that a crash leaves.

    Raises ValueError, or RecursionError if it is nested too deeply.
    """
    return well_formed(json.loads(line.decode("utf-8-sig", "replace").strip("\0")))


def fingerprint(file: BinaryIO, end: int, inode: int) -> int:
    """A checksum of the inode and of the bytes just before `end`."""
    start = max(0, end - _FINGERPRINT_BYTES)
    return zlib.crc32(os.pread(file.fileno(), end - start, start) + b"%d" % inode)
