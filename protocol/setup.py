"""How far a new worktree is from being ready to work in. Until it is, no message reaches the agent."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

SetupStatus = Literal["due", "running", "mending", "failed", "cut", "not_agreed", "done", "skipped"]

# In order: the ignored files that .worktreeinclude names, the submodules, and the `setup` of .etabli.toml.
SetupStep = Literal["files", "submodules", "command"]


class Setup(Struct, frozen=True, kw_only=True):
    status: SetupStatus = "due"
    # The step that is running, or at which the setup stopped. A retry begins at this step.
    step: SetupStep
    # The checkout that the worktree was made from, which has the files to copy.
    source: str
    # The start of the command's text.
    command: str = ""
    # Why it failed: a program's exit code, negative for a signal, or else a sentence.
    exit_code: int | None = None
    reason: str = ""
    # When the last attempt began and ended.
    started_at: float | None = None
    ended_at: float | None = None
    # The id of the last message that asked the agent to mend the setup. It is the only one that may reach the
    # agent meanwhile.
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
        """Resuming the queue skips a setup that failed, since the person has seen the failure. A setup that
        was cut short or not agreed to is tried again."""
        if not self.needs_person:
            return self
        return replace(self, status="skipped" if self.status == "failed" else "due")
