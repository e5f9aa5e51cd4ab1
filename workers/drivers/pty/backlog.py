"""The terminal's latest output. It is held once, and each reader takes from it at its own pace."""

import bisect
from typing import NamedTuple

from etabli.protocol.limits import KIB, TERMINAL_BACKLOG_BYTES, TERMINAL_READ_BYTES
from etabli.protocol.replies.runs import TerminalOutput

# Small writes are gathered, or their bookkeeping would outweigh them.
_PAGE_BYTES = 64 * KIB


class _Page(NamedTuple):
    start: int
    size: tuple[int, int]
    data: bytearray


class Backlog:
    def __init__(self, limit: int = TERMINAL_BACKLOG_BYTES) -> None:
        self.end = 0
        self._limit = limit
        self._pages: list[_Page] = []

    def add(self, data: bytes, size: tuple[int, int]) -> None:
        if not self._pages or self._pages[-1].size != size or len(self._pages[-1].data) >= _PAGE_BYTES:
            self._pages.append(_Page(self.end, size, bytearray()))
        self._pages[-1].data.extend(data)
        self.end += len(data)
        while len(self._pages) > 1 and self.end - self._pages[1].start >= self._limit:
            del self._pages[0]

    def read(self, offset: int, about: int | None = None) -> TerminalOutput | None:
        """The output from the offset on, up to the next change of size. None if that offset is not held."""
        if not self._pages or not self._pages[0].start <= offset < self.end:
            return None
        first = bisect.bisect_right(self._pages, offset, key=lambda page: page.start) - 1
        start, size, data = self._pages[first]
        taken = data[offset - start :]
        enough = min(about or TERMINAL_READ_BYTES, TERMINAL_READ_BYTES)
        for page in self._pages[first + 1 :]:
            if page.size != size or len(taken) >= enough:
                break
            taken += page.data
        del taken[enough:]
        return TerminalOutput(bytes(taken), offset + len(taken), *size)
