"""The stream under a websocket. trio-websocket reads, pings and closes on it, and `send_text` writes to it.

Through trio-websocket a message costs several turns of the event loop, and sixty sockets that follow streams
then take a whole core. So `send_text` has wsproto make the frame, and gives it to the socket at once.
"""

import contextlib
import os

import trio
from wsproto.frame_protocol import FrameProtocol


class SharedStream(trio.abc.Stream):
    def __init__(self, stream: trio.abc.Stream, read: bytes) -> None:
        """`read` holds the bytes that h11 has read. They are replayed, as trio-websocket needs them too."""
        self._stream = stream
        self._read = read
        self._frames = FrameProtocol(client=False, extensions=[])
        self._sending = trio.Lock()
        # False for good once a send is cancelled, since a part of its frame may have left.
        self.is_between_frames = True

    async def send_text(self, text: bytes) -> None:
        frame = self._frames.send_data(text.decode())
        if self._sending.locked() or not isinstance(self._stream, trio.SocketStream):
            return await self.send_all(frame)
        sent = 0
        # If the socket is broken, the ordinary send below raises that.
        with contextlib.suppress(OSError):
            sent = os.write(self._stream.socket.fileno(), frame)
        if sent < len(frame):
            self._sending.acquire_nowait()
            try:
                await self._send(memoryview(frame)[sent:])
            finally:
                self._sending.release()
        return None

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        async with self._sending:
            await self._send(data)

    async def _send(self, data: bytes | bytearray | memoryview) -> None:
        try:
            await self._stream.send_all(data)
        except trio.Cancelled:
            self.is_between_frames = False
            raise

    async def receive_some(self, max_bytes: int | None = None) -> bytes | bytearray:
        if self._read:
            read, self._read = self._read, b""
            return read
        return await self._stream.receive_some(max_bytes)

    async def wait_send_all_might_not_block(self) -> None:
        await self._stream.wait_send_all_might_not_block()

    async def aclose(self) -> None:
        await self._stream.aclose()
