"""The journal's format: one JSON object a line, only ever appended.

An item is `added` once, which fixes its place in the thread. Later lines change it by its id. An item that
was added unfinished is `replaced` whole as it finishes, so that one line holds all that a search needs.
"""

import codecs
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from etabli.protocol.private.run_folder import journal_file
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Context, Task, TurnResult
from etabli.protocol.thread import ImageData, Item, Text, Thinking, Tool, TurnSummary
from etabli.workers.git.contents import Content

JOURNAL_VERSION = 1


class _Line(Struct, frozen=True, tag_field="line", tag=str.lower, omit_defaults=True):
    pass


class Facts(_Line, frozen=True, kw_only=True):
    """All that is known of the session as a whole. The first line is one, and the latest one counts."""

    version: int
    session: str
    agent: str
    # Where the session began, and where it last ran.
    began_in: str
    cwd: str
    # The agent's own id for the session, and its own title.
    agent_session: str | None = None
    agent_title: str = ""
    # The name that a person gave it.
    name: str = ""
    tasks: list[Task] = []
    context: Context | None = None
    # In US dollars, for the whole session. None if the agent has reported none.
    cost: float | None = None
    # What the driver must remember from one waking to the next.
    memo: dict[str, Any] = {}


class Added(_Line, frozen=True):
    item: Item
    at: float


class Replaced(_Line, frozen=True):
    item: Item
    at: float


class Appended(_Line, frozen=True):
    id: str
    text: str


class Removed(_Line, frozen=True):
    id: str


class Images(_Line, frozen=True):
    """An item's images. They have a line of their own, which a walk through the thread need not decode."""

    id: str
    images: list[ImageData]


class Original(_Line, frozen=True):
    """A file as it was before the agent first changed it in this waking. None if it did not exist."""

    path: str
    at: float
    content: Content | None


class Tokens(Struct, frozen=True, omit_defaults=True):
    # Without those read from the cache or written to it.
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0


class Turn(_Line, frozen=True, kw_only=True):
    """Written as a turn starts, so that one that is cut still counts, and again whenever more is known."""

    id: str
    at: float
    model: str | None = None
    result: TurnResult | None = None
    tokens: Tokens | None = None
    cost: float | None = None
    # None until the turn is over, and if the agent added nothing to it.
    summary: TurnSummary | None = None


Line = Facts | Added | Replaced | Appended | Removed | Images | Original | Turn

_decoder = msgspec.json.Decoder(Line)


def start_of(kind: type[Line]) -> bytes:
    """How every line of that kind starts."""
    return b'{"line":"%s",' % kind.__name__.lower().encode()


def encode_line(line: Line) -> bytes:
    return msgspec.json.encode(line) + b"\n"


def decode_line(text: bytes) -> Line | None:
    """None if the line is damaged. An editor may have put a BOM before it."""
    try:
        line: Line = _decoder.decode(text.removeprefix(codecs.BOM_UTF8))
    except (ValueError, RecursionError):
        return None
    return line


def is_finished(item: Item) -> bool:
    if isinstance(item, Tool):
        return item.result is not None
    return not (isinstance(item, Text | Thinking) and item.streaming)


def journal_path(state: Path, session: str) -> Path:
    if not (path := journal_file(state, session)):
        raise Refusal("unknown_session", session)
    return path
