"""What commands answer when they look at the machine's processes and set-up."""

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
    # With the pid, this names the process for good.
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
