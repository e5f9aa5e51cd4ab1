"""How far a new worktree is from being ready to work in. Until it is, no message reaches the agent."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

SetupStatus = Literal["due", "running", "mending", "failed", "cut", "not_agreed", "done", "skipped"]

# In order: the ignored files that .worktreeinclude names, the submodules, and the `setup` of .etabli.toml.
SetupStep = Literal["files", "submodules", "command"]


class Setup(Struct, frozen=True, kw_only=True):
    status: SetupStatus = "due"
    # The step that it is at, or that it stopped at. Another attempt begins there.
    step: SetupStep
    # The checkout that the worktree was made from, which has the files to copy.
    source: str
    # The start of the command's text.
    command: str = ""
    # Why it failed: a program's exit code, negative for a signal, or else a sentence.
    exit_code: int | None = None
    reason: str = ""
    # Of the last attempt.
    started_at: float | None = None
    ended_at: float | None = None
    # The id of the last message that asked the agent to mend it. That message alone is not held.
    mender: str | None = None

    @property
    def holds_messages(self) -> bool:
        return self.status not in ("done", "skipped")

    @property
    def is_under_way(self) -> bool:
        return self.status in ("due", "running")

    @property
    def needs_person(self) -> bool:
        return self.status in ("failed", "cut", "not_agreed")

    def lets_through(self, message: str) -> bool:
        return not self.holds_messages or (self.status == "mending" and message == self.mender)

    def once_worker_ended(self, at: float) -> "Setup":
        if self.status == "running":
            return replace(self, status="cut", ended_at=at)
        return replace(self, status="failed") if self.status == "mending" else self

    def once_queue_resumed(self) -> "Setup":
        """The person has seen a failure, and goes on despite it. A setup that never finished is run first."""
        if not self.needs_person:
            return self
        return replace(self, status="skipped" if self.status == "failed" else "due")
