"""Reads a client's messages, and gets what it can from those that are not valid."""

import contextlib
import json
from typing import Any

import msgspec

from etabli.protocol.commands import IMAGE_ID_BYTES, Command, Hello
from etabli.protocol.handlers import decode_command
from etabli.protocol.refusals import Refusal
from etabli.protocol.text import well_formed

_CAUSE_CHARS = 200
_HELLO_CHARS = 4096


class _Identified(msgspec.Struct):
    id: int | None = None


def _leniently(message: str | bytes) -> Any:
    """Takes what msgspec refuses outright: half an emoji, NaN, a control character in a string."""
    try:
        return json.loads(message, strict=False)
    except (ValueError, RecursionError):
        return None


def id_of(message: str | bytes) -> int | None:
    if isinstance(message, bytes):
        return int.from_bytes(message[:IMAGE_ID_BYTES])
    try:
        return msgspec.json.decode(message, type=_Identified).id
    except (ValueError, RecursionError):
        value = _leniently(message)
        return value["id"] if isinstance(value, dict) and type(value.get("id")) is int else None


def command_in(message: str) -> Command[Any]:
    try:
        return decode_command(message)
    except (ValueError, RecursionError) as error:
        # msgspec can report half an emoji as a message cut short.
        cause = "it holds a lone surrogate, which is half a character" if _has_surrogate(message) else error
        raise Refusal("bad_message", str(cause)[:_CAUSE_CHARS]) from error


def hello_in(message: str | bytes) -> Hello:
    """Reads a hello, even with half an emoji in the device's name. Anything else gives one with no token."""
    with contextlib.suppress(ValueError, RecursionError):
        return msgspec.json.decode(message, type=Hello)
    # The client has not signed in yet, so only a short message gets the slow, lenient reading.
    if len(message) <= _HELLO_CHARS:
        with contextlib.suppress(ValueError, RecursionError):
            return msgspec.convert(well_formed(_leniently(message)), Hello)
    return Hello()


def _has_surrogate(message: str) -> bool:
    try:
        json.dumps(_leniently(message), ensure_ascii=False).encode()
    except UnicodeEncodeError:
        return True
    except RecursionError:
        pass
    return False
