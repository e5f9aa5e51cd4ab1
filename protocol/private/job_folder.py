"""The folder of a job. The job has a process of its own, which outlives the supervisor that started it."""

from pathlib import Path

from msgspec import Struct

from etabli.protocol.refusals import Problem
from etabli.protocol.replies.branches import Done, JobKind
from etabli.protocol.run import Run

# Set to the job's id, for its process and all that it starts.
JOB_VARIABLE = "ETABLI_JOB"


class Order(Struct, frozen=True, kw_only=True):
    """What the supervisor asks of the job's process."""

    version: int = 1
    kind: JobKind
    # The websocket command, as JSON.
    command: str
    # As it was when the job was asked for.
    run: Run
    started_at: float


class Report(Struct, frozen=True, kw_only=True):
    version: int = 1
    done: Done | None = None
    problem: Problem | None = None


class JobFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.job = path.name
        self.order = path / "order.json"
        # Holds the process's pid, and is locked for as long as it lives.
        self.lock = path / "lock"
        self.output = path / "output.log"
        # The process's last word. One that has ended without it was killed.
        self.report = path / "report.json"
        # These three are empty. The process makes the first while another job has the repository. The
        # supervisor makes the second to stop it, and the third once it has done all that follows its end.
        self.waiting = path / "waiting"
        self.stop = path / "stop"
        self.closed = path / "closed"
