"""Reads the CLI's output, and takes the tokens out of it before the SDK sees them.

They are nearly all of its lines, and through the SDK each would cost several turns of the event loop.
"""

import os
from collections import deque
from collections.abc import Callable

import anyio
import msgspec
import trio
from anyio.abc import ByteReceiveStream

from etabli.workers.drivers.claude.sdk.messages import Streamed

# A token that the CLI spells otherwise goes through the SDK, to the same effect.
_TOKEN_START = b'{"type":"stream_event","event":{"type":"content_block_delta",'
_READ_BYTES = 64 * 1024
# A message needs this many turns of the event loop to get through the SDK's queue.
_TURNS_IN_QUEUE = 3
_decoder = msgspec.json.Decoder(Streamed)

# Takes tokens that were read together, and gives the seconds to wait before reading more.
OnTokens = Callable[[list[Streamed]], float]


def _token_in(line: bytes) -> Streamed | None:
    if not (line.startswith(_TOKEN_START) and line.endswith(b"\n")):
        return None
    try:
        return _decoder.decode(line)
    except (ValueError, RecursionError):
        return None  # It may hold half an emoji or a null, which are mended once it has been through the SDK.


class TokenTap(ByteReceiveStream):
    """The CLI's output as the SDK reads it, without the tokens, which go straight to `on_tokens`.

    `is_caught_up` says whether the SDK has delivered every earlier message. If it has not, the token is left
    to the SDK too, so that it overtakes none.
    """

    def __init__(self, descriptor: int, on_tokens: OnTokens, is_caught_up: Callable[[], bool]) -> None:
        self._descriptor = descriptor
        self._on_tokens = on_tokens
        self._is_caught_up = is_caught_up
        # A read can cut a line, so the first of these may lack its start, and the last its end.
        self._lines: deque[bytes] = deque()
        # Whether the SDK has been given only the start of a line.
        self._is_within_line = False
        # Seconds to sleep before the next read, as `on_tokens` last asked.
        self._rest = 0.0

    async def receive(self, max_bytes: int = _READ_BYTES) -> bytes:
        while True:
            if not self._lines:
                await self._read(max_bytes)
            if self._is_at_token() and (self._is_caught_up() or await self._catches_up()):
                self._take_tokens()
            if self._lines:
                self._rest, self._is_within_line = 0, not self._lines[0].endswith(b"\n")
                return self._lines.popleft()

    def _is_at_token(self) -> bool:
        return bool(self._lines) and not self._is_within_line and self._lines[0].startswith(_TOKEN_START)

    async def _read(self, max_bytes: int) -> None:
        """Waits, then reads. A trio stream tries to read first, which fails for nearly every token."""
        rest, self._rest = self._rest, 0
        if rest:
            await trio.sleep(rest)
        else:
            await trio.lowlevel.wait_readable(self._descriptor)
        try:
            if not (chunk := os.read(self._descriptor, max_bytes)):
                raise anyio.EndOfStream
        except BlockingIOError:
            return
        self._lines.extend(chunk.splitlines(keepends=True))

    async def _catches_up(self) -> bool:
        for _ in range(_TURNS_IN_QUEUE):
            await trio.lowlevel.checkpoint()
            if self._is_caught_up():
                return True
        return False

    def _take_tokens(self) -> None:
        tokens = []
        while self._lines and (token := _token_in(self._lines[0])):
            tokens.append(token)
            self._lines.popleft()
        if tokens:
            self._rest = self._on_tokens(tokens)

    async def aclose(self) -> None:
        """Does nothing, since the descriptor is closed with the process."""
