"""Terminals."""

from typing import Annotated

from msgspec import Meta

from etabli.protocol import limits
from etabli.protocol.commands.base import Count, Prose, WorkerCommand
from etabli.protocol.replies.runs import TerminalOutput

Cells = Annotated[int, Meta(ge=2, le=limits.TERMINAL_CELLS)]


class ReadTerminal(WorkerCommand[TerminalOutput], frozen=True):
    """Waits up to 20 s for output, and gives it in base64. Pass the last `end` as `offset`, or none for the
    present screen. If the reply is `fresh`, reset your terminal first. `about` asks for replies of
    that many bytes at most."""

    offset: Count | None = None
    about: Count | None = None


class WriteTerminal(WorkerCommand[None], frozen=True):
    """Types in the terminal."""

    text: Prose


class ResizeTerminal(WorkerCommand[None], frozen=True):
    """Changes the terminal's size."""

    columns: Cells
    rows: Cells
