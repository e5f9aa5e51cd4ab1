"""The stream under a link, at either end.

Every token of a remote run passes here. Trio's own streams would try a read that is sure to fail before
each wait, and give up their turn before each write.
"""

import os

import trio


class Wire(trio.abc.Stream):
    """The caller owns the descriptors, which can be one and the same."""

    def __init__(self, reading: int, writing: int) -> None:
        self._reading, self._writing = reading, writing
        os.set_blocking(reading, False)
        os.set_blocking(writing, False)

    async def receive_some(self, max_bytes: int | None = None) -> bytes:
        while True:
            try:
                await trio.lowlevel.wait_readable(self._reading)
                return os.read(self._reading, max_bytes or 2**16)
            except BlockingIOError:
                continue
            except OSError as error:
                raise trio.BrokenResourceError from error

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        rest = memoryview(data)
        while rest:
            try:
                rest = rest[os.write(self._writing, rest) :]
            except BlockingIOError:
                await self.wait_send_all_might_not_block()
            except OSError as error:
                raise trio.BrokenResourceError from error

    async def wait_send_all_might_not_block(self) -> None:
        await trio.lowlevel.wait_writable(self._writing)

    async def aclose(self) -> None:
        await trio.lowlevel.checkpoint()
