"""The loop of a reader: it answers the supervisor's calls on stdin and stdout, one at a time."""

import contextlib
import os
import select
import sys
import traceback
from collections.abc import Callable

import msgspec

from etabli.protocol.handlers import Handlers, decode_command
from etabli.protocol.private.disk import lossy
from etabli.protocol.private.framing import FrameReader, frame
from etabli.protocol.private.pipe import Call, Returned
from etabli.protocol.refusals import Refusal

_READ_BYTES = 65536


def serve(handlers: Handlers, work: Callable[[], bool] = lambda: False) -> None:
    """Until stdin closes. Between calls, `work` is done a moment at a time until it says that it is done."""
    sys.stderr = lossy(sys.stderr.fileno())
    frames = FrameReader()
    # The supervisor can die at any point of an exchange.
    with contextlib.suppress(ConnectionError), open(sys.stdout.fileno(), "wb", closefd=False) as replies:
        while chunk := _next_chunk(work):
            frames.feed(chunk)
            while (payload := frames.take()) is not None:
                replies.write(_reply(handlers, msgspec.msgpack.decode(payload, type=Call)))
                replies.flush()


def _next_chunk(work: Callable[[], bool]) -> bytes:
    while not select.select([sys.stdin], [], [], 0)[0] and work():
        pass
    return os.read(sys.stdin.fileno(), _READ_BYTES)


def _reply(handlers: Handlers, call: Call) -> bytes:
    try:
        return frame(
            Returned(call.id, msgspec.json.encode(handlers.call(decode_command(call.command), call)))
        )
    except Refusal as refusal:
        return frame(Returned(call.id, problem=refusal.problem))
    except Exception as error:
        traceback.print_exc()
        return frame(Returned(call.id, problem=Refusal("internal", repr(error)).problem))
