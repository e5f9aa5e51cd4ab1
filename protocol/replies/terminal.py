"""What a terminal run prints."""

from msgspec import Struct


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
