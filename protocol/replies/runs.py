"""What a run answers to messages, requests and keys."""

from msgspec import Struct

from etabli.protocol.modes import Mode


class Uploaded(Struct, frozen=True):
    """The reply to a binary message. One `send` on the same connection can cite this id."""

    image: str


class Sent(Struct, frozen=True, omit_defaults=True):
    prompt: str
    # It waits for a place, or for a higher spending cap.
    held: bool = False


class Answered(Struct, frozen=True):
    accepted: bool


class ModeSet(Struct, frozen=True):
    mode: Mode


class TerminalOutput(Struct, frozen=True):
    data: bytes
    # The offset to pass to the next `read_terminal`.
    end: int
    # The terminal's size when `data` was printed.
    columns: int
    rows: int
    # Whether `data` redraws the whole screen on a blank terminal, and does not continue the last read.
    fresh: bool = False
    # If the screen is redrawn because the reader fell behind, how many bytes it has missed.
    skipped: int = 0
