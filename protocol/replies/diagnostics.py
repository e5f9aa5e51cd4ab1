"""What commands answer about the service's settings, its set-up and the machine's processes."""

from typing import Literal

from msgspec import Struct


class Registered(Struct, frozen=True):
    """A file of the CLI's registry. A ghost is one whose process is gone."""

    pid: int
    ghost: bool
    session: str | None
    cwd: str | None
    title: str
    has_transcript: bool
    status: str | None
    waiting_for: str | None
    entrypoint: str | None
    # When it took that status.
    since: float | None


class Process(Struct, frozen=True):
    pid: int
    # A pid can be reused, so it takes this time too to identify the process.
    started_at: float
    role: Literal["worker", "cli", "guard", "tool"]
    depth: int
    command: str
    memory: int
    ports: tuple[int, ...]


class ProcessTree(Struct, frozen=True):
    run: str
    # None for a run that ended long ago.
    cwd: str | None
    live: bool
    # Each before its descendants.
    processes: list[Process]


class Finding(Struct, frozen=True):
    subject: str
    fact: str
    # None when all is well.
    remedy: str | None = None


class ServiceSettings(Struct, frozen=True, kw_only=True):
    file: str
    max_sessions: int
    idle_timeout: float
    request_timeout: float
    continue_after_limit: bool = False
    # The keys that a flag of the service sets. Writing one changes the file, and not what is in force.
    overridden: tuple[str, ...] = ()
