"""Keeps the start and the end of a program's output, which can be endless."""

from collections.abc import Callable

from etabli.protocol.limits import KIB

_END_BYTES = 64 * KIB


class BoundedOutput:
    """Passes on the start as it comes. Of the rest it keeps the end, where a failure is explained."""

    def __init__(self, limit: int, keep: Callable[[bytes], None]) -> None:
        self._room = limit
        self._keep = keep
        self._end = b""
        self._has_gap = False

    def write(self, data: bytes) -> None:
        start, rest = data[: self._room], self._end + data[self._room :]
        self._room -= len(start)
        self._end = rest[-_END_BYTES:]
        self._has_gap |= len(rest) > _END_BYTES
        if start:
            self._keep(start)

    def close(self) -> None:
        if self._end:
            self._keep("\n[…]\n".encode() * self._has_gap + self._end)
