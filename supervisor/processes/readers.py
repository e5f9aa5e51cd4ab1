"""The supervisor's way to transcripts and project files: it asks another process, and relays the JSON."""

import itertools
import socket
from typing import Any

import msgspec
import trio

from etabli.protocol.commands import Command, Reply
from etabli.protocol.private.framing import FrameError, FrameReader, frame
from etabli.protocol.private.pipe import Call, Returned
from etabli.protocol.refusals import Refusal
from etabli.supervisor.processes.helper import Helper

_ANSWER_SECONDS = 60
_READ_BYTES = 256 * 1024


class Reader:
    def __init__(self, helper: Helper, subject: str) -> None:
        self.helper = helper
        self._subject = subject
        self._ids = itertools.count()
        self._frames: tuple[socket.socket, FrameReader] | None = None

    async def call(self, command: Command[Reply], folder: str = "") -> Reply:
        reply: Reply = msgspec.json.decode(await self.ask(command, folder), type=command.reply_type())
        return reply

    async def ask(self, command: Command[Any], folder: str = "") -> msgspec.Raw:
        call = Call(next(self._ids), msgspec.json.encode(command), folder=folder)
        try:
            async with self.helper.exchange(survives_cancel=True) as channel:
                with trio.fail_after(_ANSWER_SECONDS):
                    # A call is far smaller than the socket's buffer.
                    channel.sendall(frame(call))
                    # The answer to a caller that gave up can come first.
                    while (returned := await self._receive(channel)).id != call.id:
                        pass
        except (OSError, FrameError, msgspec.DecodeError, trio.TooSlowError) as error:
            raise Refusal("reader_failed", self._subject) from error
        if returned.problem:
            raise Refusal.of(returned.problem)
        return msgspec.Raw(returned.value)

    async def _receive(self, channel: socket.socket) -> Returned:
        if self._frames is None or self._frames[0] is not channel:
            self._frames = channel, FrameReader()
        frames = self._frames[1]
        while (payload := frames.take()) is None:
            await trio.lowlevel.wait_readable(channel)
            chunk = channel.recv(_READ_BYTES)
            if not chunk:
                raise ConnectionResetError
            frames.feed(chunk)
        return msgspec.msgpack.decode(payload, type=Returned)
