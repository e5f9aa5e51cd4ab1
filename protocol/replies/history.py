"""What commands answer when they look at all the sessions of the machine."""

from typing import Literal

from msgspec import Struct

from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.replies.listings import StoredSession


class Progress(Struct, frozen=True):
    """How far a scan has come, in bytes. Until it ends, answers hold only what it has read."""

    read: int
    total: int


class Project(Struct, frozen=True):
    # Empty for transcripts that name no folder.
    cwd: str
    exists: bool
    sessions: int
    bytes: int
    modified_at: float


class ProjectList(Struct, frozen=True):
    projects: list[Project]
    progress: Progress | None


class SessionList(Struct, frozen=True):
    sessions: list[StoredSession]
    total: int
    progress: Progress | None


class Match(Struct, frozen=True):
    session: str
    cwd: str
    title: str
    # The id of an item of the main thread. Empty if the match is in the session's name.
    item: str
    # An item's kind, or `result`, `report` (a subagent's) or `title`.
    kind: str
    at: float
    excerpt: str
    # The same excerpt, cut so that every second piece is a match.
    pieces: list[str]
    # For a match in a subagent's track: the calls that lead to it, of which `item` is the first,
    # and the item in the last one's track.
    tracks: tuple[str, ...] = ()
    inner: str = ""
    agent: str = DEFAULT_AGENT


class Matches(Struct, frozen=True):
    matches: list[Match]
    # Where to go on from. None once everything was searched.
    next: int | None
    progress: Progress | None


class Spend(Struct, kw_only=True):
    messages: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    # An estimate in US dollars, of the messages whose price is known. None if none of them is.
    cost: float | None = None
    unpriced_messages: int = 0


class Share(Spend, kw_only=True):
    name: str


class Day(Share, kw_only=True):
    models: list[Share]


class UsageReport(Spend, kw_only=True):
    days: list[Day]
    projects: list[Share]
    models: list[Share]
    agents: list[Share] = []
    progress: Progress | None


class ToolUse(Struct):
    tool: str
    calls: int = 0
    failures: int = 0
    seconds: float = 0
    result_chars: int = 0
    last_error: str = ""
    last_failed_call: str | None = None


class Incident(Struct, frozen=True):
    kind: Literal["retry", "error", "compaction"]
    at: float | None
    detail: str


class SessionReport(Struct, frozen=True):
    """Where a session's time and tokens went."""

    title: str
    cwd: str | None
    prompts: int
    # The session's time, split by who was being waited for: the model, the tools or the person.
    seconds: dict[str, float]
    main: Spend
    subagents: Spend
    tools: list[ToolUse]
    incidents: list[Incident]
    damaged_lines: int
    agent: str = DEFAULT_AGENT


class FileTrouble(Struct, frozen=True):
    path: str
    kind: Literal["empty", "damaged", "unreadable", "vanished"]
    detail: str


class HistoryHealth(Struct, frozen=True):
    files: int
    index_path: str | None
    index_bytes: int
    # How many files have each kind of trouble, and the first of them.
    counts: dict[str, int]
    troubles: list[FileTrouble]
    unreadable_registry_files: int
    unknown_registry_fields: list[str]
    progress: Progress | None


class Renamed(Struct, frozen=True):
    title: str
