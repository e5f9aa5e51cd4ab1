"""Frames on a byte stream: a four-byte big-endian length, then that much MessagePack."""

from typing import TypeVar

import msgspec

from etabli.protocol.limits import FRAME_BYTES

HEADER_BYTES = 4

Message = TypeVar("Message")


class FrameError(Exception):
    """The stream cannot be trusted past this point."""


def frame(message: msgspec.Struct) -> bytes:
    payload = msgspec.msgpack.encode(message)
    _check(len(payload), FRAME_BYTES)
    return len(payload).to_bytes(HEADER_BYTES) + payload


def message_in(payload: bytes, decoder: "msgspec.msgpack.Decoder[Message]") -> Message:
    try:
        return decoder.decode(payload)
    except (ValueError, RecursionError) as error:  # Also for bad UTF-8, and for endless nesting.
        raise FrameError(str(error)) from error


def _check(size: int, limit: int) -> None:
    if size > limit:
        raise FrameError(f"a frame of {size} bytes is over the limit of {limit}")


class FrameReader:
    """Cuts chunks of any size back into payloads."""

    def __init__(self, limit: int = FRAME_BYTES) -> None:
        self._limit = limit
        self._buffer = bytearray()

    def feed(self, chunk: bytes | bytearray) -> None:
        self._buffer += chunk

    def take(self) -> bytes | None:
        """The next whole payload, if there is one."""
        if len(self._buffer) < HEADER_BYTES:
            return None
        size = int.from_bytes(self._buffer[:HEADER_BYTES])
        _check(size, self._limit)
        end = HEADER_BYTES + size
        if len(self._buffer) < end:
            return None
        payload = bytes(self._buffer[HEADER_BYTES:end])
        del self._buffer[:end]
        return payload

    def end(self) -> None:
        if self._buffer:
            raise FrameError(f"the stream ended {len(self._buffer)} bytes into a frame")
