"""Reads a text of any size a page at a time, and knows the number of each line. It holds one page."""

import bisect
import codecs
import functools
import threading
from typing import BinaryIO

from etabli.protocol.limits import FILE_PAGE_BYTES, FILE_PAGE_LINES
from etabli.protocol.replies.files import TextPage
from etabli.workers.git.command import check_not_cancelled
from etabli.workers.text.slices import bytes_before_character

_BLOCK_BYTES = 1024 * 1024
_FILES_REMEMBERED = 8
# A page that is opened at a line starts this many lines before it.
_LINES_BEFORE = 100


class _LineIndex:
    """How many lines end before each block. It is counted only as far as someone has looked."""

    def __init__(self) -> None:
        self.before_block = [0]
        self.lock = threading.Lock()


@functools.lru_cache(_FILES_REMEMBERED)
def _index_of(stamp: str) -> _LineIndex:
    return _LineIndex()


class Pages:
    def __init__(self, file: BinaryIO, size: int, stamp: str) -> None:
        self._file = file
        self._size = size
        self._index = _index_of(stamp)

    def starting_at(self, offset: int) -> TextPage:
        """The page that starts at the first line from `offset` on.

        In a very long line, it starts within it.
        """
        start = self._line_start_from(min(offset, self._size))
        if start >= self._size > 0:
            return self.ending_at(self._size)
        return self._page(start, self._forwards(start))

    def ending_at(self, offset: int) -> TextPage:
        end = min(offset, self._size)
        if end <= 0:
            return self.starting_at(0)
        start = self._line_start_from(max(0, end - FILE_PAGE_BYTES), before=end)
        data = self._read(start, end - start)
        surplus, *kept = data.removesuffix(b"\n").rsplit(b"\n", FILE_PAGE_LINES)
        dropped = len(surplus) + 1 if len(kept) == FILE_PAGE_LINES else 0
        return self._page(start + dropped, data[dropped:])

    def around(self, line: int) -> TextPage:
        wanted = self._offset_of(line)
        for start in (0, self._offset_of(max(1, line - _LINES_BEFORE)), wanted):
            page = self.starting_at(start)
            if wanted < page.end or page.end == self._size:
                break
        return page

    def _forwards(self, start: int) -> bytes:
        data = self._read(start, FILE_PAGE_BYTES)
        *lines, rest = data.split(b"\n", FILE_PAGE_LINES)
        if lines and (len(lines) == FILE_PAGE_LINES or start + len(data) < self._size):
            return data[: len(data) - len(rest)]
        if start + len(data) < self._size:
            # One line fills the page. It is cut between two characters.
            decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
            decoder.decode(data[-3:])
            return data[: len(data) - len(decoder.getstate()[0])]
        return data

    def _line_start_from(self, offset: int, before: int | None = None) -> int:
        if offset == 0:
            return 0
        ahead = self._read(offset - 1, FILE_PAGE_BYTES)
        line_end = ahead.find(b"\n")
        # If the previous page ended within a long line, this one must start with the rest of that line.
        is_rest_of_long_line = line_end > 0 and not self._has_line_end_before(offset)
        if line_end >= 0 and not is_rest_of_long_line and offset + line_end < (before or self._size + 1):
            return offset + line_end
        return offset + bytes_before_character(ahead[1:])

    def _has_line_end_before(self, offset: int) -> bool:
        reach = FILE_PAGE_BYTES // 2
        return offset < reach or b"\n" in self._read(offset - reach, reach)

    def _page(self, start: int, data: bytes) -> TextPage:
        text = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
        return TextPage(text, self._line_at(start), start, start + len(data), self._size)

    def _line_at(self, offset: int) -> int:
        block, within = divmod(offset, _BLOCK_BYTES)
        with self._index.lock:
            while len(self._index.before_block) <= block:
                self._count_next_block()
        return 1 + self._index.before_block[block] + self._read(offset - within, within).count(b"\n")

    def _offset_of(self, line: int) -> int:
        """The offset at which a line starts, or the file's size for a line that is past the end."""
        counts, ends = self._index.before_block, line - 1
        with self._index.lock:
            while counts[-1] < ends and (len(counts) - 1) * _BLOCK_BYTES < self._size:
                self._count_next_block()
        if ends == 0 or counts[-1] < ends:
            return self._size if ends else 0
        block = bisect.bisect_left(counts, ends) - 1
        data = self._read(block * _BLOCK_BYTES, _BLOCK_BYTES)
        return block * _BLOCK_BYTES + len(data) - len(data.split(b"\n", ends - counts[block])[-1])

    def _count_next_block(self) -> None:
        check_not_cancelled()
        counts = self._index.before_block
        counts.append(counts[-1] + self._read((len(counts) - 1) * _BLOCK_BYTES, _BLOCK_BYTES).count(b"\n"))

    def _read(self, start: int, length: int) -> bytes:
        self._file.seek(start)
        return self._file.read(max(0, min(length, self._size - start)))
