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
    # The run as it was when the job was asked for.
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
        # The process writes this last. If it has ended without doing so, it was killed.
        self.report = path / "report.json"
        # The rest are empty files. The process makes this one while another job has the repository.
        self.waiting = path / "waiting"
        # The supervisor makes this one to stop the job.
        self.stop = path / "stop"
        # The supervisor makes this one once it has done all that follows the job's end.
        self.closed = path / "closed"
