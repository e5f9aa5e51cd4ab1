"""The worker's end of the pipes. Any supervisor can hand it a fresh pair, which replaces the last.

So a first attachment and an adoption take the same path, and half a frame is dropped with the old pipes.
"""

import contextlib
import os
import socket
from typing import Protocol

import msgspec
import structlog
import trio
from trio.lowlevel import FdStream

from etabli.protocol.limits import UNSENT_PIPE_BYTES
from etabli.protocol.private.framing import FrameError, FrameReader, frame, message_in
from etabli.protocol.private.pipe import ToWorker

log = structlog.get_logger()
_decoder = msgspec.msgpack.Decoder(ToWorker)

_HAND_OVER_SECONDS = 5


class Pipes:
    """One pair of pipes. Posting never waits, since a frozen supervisor must not stall the agent."""

    def __init__(self, outgoing: FdStream) -> None:
        self._outgoing = outgoing
        self.scope = trio.CancelScope()
        self.unsent_bytes = 0
        self._frames: list[bytes] = []
        self._posted = trio.Event()

    def post(self, message: msgspec.Struct) -> None:
        if self.unsent_bytes > UNSENT_PIPE_BYTES:
            self.scope.cancel()  # Once the supervisor reads again, it attaches anew and takes a snapshot.
            return
        data = frame(message)
        if not self.unsent_bytes:
            # Written at once if the pipe has room: waking the `write` task is most of the cost of a token.
            with contextlib.suppress(OSError):
                data = data[os.write(self._outgoing.fileno(), data) :]
        if data:
            self._frames.append(data)
            self.unsent_bytes += len(data)
            self._posted.set()

    async def write(self) -> None:
        while True:
            await self._posted.wait()
            data, self._frames, self._posted = b"".join(self._frames), [], trio.Event()
            await self._outgoing.send_all(data)
            self.unsent_bytes -= len(data)


class PipeOwner(Protocol):
    def attached(self, pipes: Pipes) -> None: ...
    def detached(self, pipes: Pipes) -> None: ...
    def received(self, pipes: Pipes, message: ToWorker) -> None: ...


class PipeServer:
    def __init__(self, listener: socket.socket, owner: PipeOwner) -> None:
        self._listener = trio.socket.from_stdlib_socket(listener)
        self._owner = owner
        self._pipes: Pipes | None = None

    async def serve(self) -> None:
        async with trio.open_nursery() as nursery:
            while True:
                connection, _ = await self._listener.accept()
                with connection:
                    descriptors = await _receive_descriptors(connection)
                if len(descriptors) != 2:
                    for descriptor in descriptors:
                        os.close(descriptor)
                    continue
                if self._pipes:
                    self._pipes.scope.cancel()
                incoming, outgoing = map(FdStream, descriptors)
                self._pipes = Pipes(outgoing)
                self._owner.attached(self._pipes)
                nursery.start_soon(self._use, self._pipes, incoming, outgoing)

    @property
    def is_attached(self) -> bool:
        return self._pipes is not None

    async def flushed(self) -> None:
        while self._pipes and self._pipes.unsent_bytes:
            await trio.sleep(0.002)

    async def _use(self, pipes: Pipes, incoming: FdStream, outgoing: FdStream) -> None:
        try:
            with pipes.scope:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(pipes.write)
                    await self._read(pipes, incoming)
                    nursery.cancel_scope.cancel()
        except* trio.BrokenResourceError:
            pass
        except* FrameError as errors:
            log.warning("bad frame from the supervisor", error=str(errors.exceptions[0]))
        finally:
            pipes.scope.cancel()
            incoming.close()
            outgoing.close()
            if self._pipes is pipes:
                self._pipes = None
            self._owner.detached(pipes)

    async def _read(self, pipes: Pipes, incoming: FdStream) -> None:
        frames = FrameReader()
        async for chunk in incoming:
            frames.feed(chunk)
            for payload in iter(frames.take, None):
                self._owner.received(pipes, message_in(payload, _decoder))
        frames.end()


async def _receive_descriptors(connection: trio.socket.SocketType) -> list[int]:
    with trio.move_on_after(_HAND_OVER_SECONDS), socket.socket(fileno=os.dup(connection.fileno())) as plain:
        await trio.lowlevel.wait_readable(plain)
        try:
            descriptors = socket.recv_fds(plain, 1, 2)[1]
        except OSError:
            return []
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
        return descriptors
    return []
