"""What a run answers to messages, requests and keys."""

from msgspec import Struct

from etabli.protocol.state import Mode


class Uploaded(Struct, frozen=True):
    """The reply to a binary message. One `send` on the same connection can cite this id."""

    image: str


class Sent(Struct, frozen=True):
    prompt: str


class Answered(Struct, frozen=True):
    accepted: bool


class ModeSet(Struct, frozen=True):
    mode: Mode


class TerminalOutput(Struct, frozen=True):
    data: bytes
    # Where to read on from.
    end: int
    # The size for which it was printed.
    columns: int
    rows: int
    # Whether `data` draws the present screen on a blank terminal, in place of going on.
    fresh: bool = False
    # How many bytes the reader has missed, if that is why.
    skipped: int = 0
