"""A helper's main loop. It reads the supervisor's calls on stdin, and answers each from a thread of its own.

So handlers run side by side, and an object that keeps state between calls guards it with a lock.
"""

import contextlib
import os
import socket
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any

import msgspec

from etabli.protocol.commands import Command
from etabli.protocol.handlers import Handlers, decode_command
from etabli.protocol.private.disk import lossy
from etabli.protocol.private.framing import FrameReader, frame
from etabli.protocol.private.pipe import Call, Returned, ToHelper
from etabli.protocol.refusals import Refusal
from etabli.workers.git.command import Cancellation, current_cancellation

_READ_BYTES = 65536
# Background work would slow the calls down, so it waits for them. A slow call holds it back only this long.
_YIELD_SECONDS = 0.2


class Server:
    def __init__(self, handlers: Handlers) -> None:
        self._handlers = handlers
        self._channel = socket.socket(fileno=sys.stdin.fileno())
        self._sending = threading.Lock()
        self._calls: dict[int, Cancellation] = {}
        self._answered = threading.Event()

    def serve(self, background: Callable[[], bool] = lambda: False) -> None:
        """Serves until stdin closes. After a call, `background` is repeated until it returns false."""
        sys.stderr = lossy(sys.stderr.fileno())
        threading.Thread(target=self._work, args=(background,), daemon=True).start()
        frames = FrameReader()
        # The supervisor can die at any moment.
        with contextlib.suppress(ConnectionError):
            while chunk := self._channel.recv(_READ_BYTES):
                frames.feed(chunk)
                for payload in iter(frames.take, None):
                    self._receive(msgspec.msgpack.decode(payload, type=ToHelper))
        for cancellation in list(self._calls.values()):
            cancellation.request()

    def _receive(self, message: ToHelper) -> None:
        if isinstance(message, Call):
            command = decode_command(message.command)
            self._calls[message.id] = Cancellation()
            # A call that writes gets a thread that is no daemon, so that it finishes even if the supervisor
            # dies.
            threading.Thread(target=self._answer, args=(command, message), daemon=command.cancellable).start()
        elif cancellation := self._calls.get(message.id):
            cancellation.request()

    def _answer(self, command: Command[Any], call: Call) -> None:
        if command.cancellable:
            current_cancellation.set(self._calls[call.id])
        try:
            reply = frame(Returned(call.id, msgspec.json.encode(self._handlers.call(command, call))))
        except Refusal as refusal:
            reply = frame(Returned(call.id, problem=refusal.problem))
        except Exception as error:
            traceback.print_exc()
            reply = frame(Returned(call.id, problem=Refusal("internal", repr(error)).problem))
        with self._sending, contextlib.suppress(ConnectionError):
            self._channel.sendall(reply)
        del self._calls[call.id]
        self._answered.set()

    def _work(self, background: Callable[[], bool]) -> None:
        is_busy = False
        while True:
            if self._calls or not is_busy:
                self._answered.wait(_YIELD_SECONDS if is_busy else None)
            self._answered.clear()
            try:
                is_busy = background()
            except Exception:
                traceback.print_exc()
                os._exit(1)  # The next call starts a helper whose state is sound.
