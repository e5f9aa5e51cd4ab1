"""The private folder through which a run is found again, whichever process died."""

from pathlib import Path

from msgspec import Struct

from etabli.protocol.agents import AgentKind
from etabli.protocol.modes import Mode
from etabli.protocol.private.ids import is_plain_id
from etabli.protocol.private.pipe import Leaving, Summary
from etabli.protocol.run import Run
from etabli.protocol.state import Context, RateLimit, Task
from etabli.protocol.thread import Window

RECORD_VERSION = 2

# Set to the run's id for the CLI. Every descendant inherits it, orphans too.
RUN_VARIABLE = "ETABLI_RUN"
# Also set to the run's id, for an agent that leaves no mark of its own on the processes that it starts.
AGENT_VARIABLE = "ETABLI_AGENT_OF"
# Set to the state folder. It tells the runs of this service from those of another, long after they ended.
OWNER_VARIABLE = "ETABLI_OWNER"


def port_variable(run: Run) -> dict[str, str]:
    """For every process that works for the run: its agent, its shells and its repository's commands."""
    return {"ETABLI_PORT": str(run.port)} if run.port else {}


class Rehearsal(Struct, frozen=True):
    """The worker only finds out whether its run could open, or replace a live one, and leaves."""

    # The live run's worker. Its CLI has the session open, which must not count against the new run.
    worker_pid: int | None
    needs_transcript: bool


class NotedProcess(Struct, frozen=True):
    """A process that a worker has seen among its descendants, or beside its CLI."""

    pid: int
    # This tells it apart from a later process with the same pid.
    started_at: float
    # Whether it is in the CLI's process session, as an MCP server is. Each tool has a session of its own.
    is_beside_cli: bool


class NotedProcesses(Struct, frozen=True, kw_only=True):
    version: int = 1
    processes: list[NotedProcess]


class Launch(Struct, frozen=True, kw_only=True):
    """What the supervisor asks of a new worker."""

    resume: str | None = None
    fork: bool = False
    # The prompt before which a fork is cut, and the last row to keep, which the worker finds.
    before: str | None = None
    resume_at: str | None = None
    # We choose a new session's id, so that its transcript is found even if the CLI dies before naming it.
    new_session: str | None = None
    # The run's earlier sessions that died before they had a transcript. Their decisions pass to the new one.
    unwritten_sessions: tuple[str, ...] = ()
    mode: Mode | None = None
    trust: bool = False
    # The ids of the powers agreed to. None, with `trust`, agrees to all that the folder has as the run opens.
    agreed: tuple[str, ...] | None = None
    # Whether that consent is also written to the CLI's own list of trusted folders.
    mark_trusted: bool = False
    # `trust` came with no list, and so covers the commands that .etabli.toml has as the run opens.
    trusts_commands: bool = False
    # The branch of a worktree to make, and to work in. With `new_worktree`, the worker chooses its name.
    worktree: str | None = None
    new_worktree: bool = False
    base: str | None = None
    # Where the branch starts, even if the base has moved on.
    base_commit: str | None = None
    # The start of the run's first message. It gives the run a title, and a new worktree's branch a name.
    first_words: str = ""
    # Environment variables for the agent and all that it starts.
    variables: dict[str, str] = {}
    # The run has been open before, and has its baseline.
    is_waking: bool = False
    # There is no place under the cap yet, so the worker opens the run and leaves.
    opens_asleep: bool = False
    # After a move, a rewind, a resume or a fork: the run whose baseline it takes.
    predecessor: str | None = None
    # When the first run with that baseline opened.
    began_at: float | None = None
    # The run whose place in the list it takes, after a move, a rewind or a resume.
    replaces: str | None = None
    rehearsal: Rehearsal | None = None
    cli_path: str | None = None
    # The agent to start, with the whole path of its program. None for Claude Code.
    agent: AgentKind | None = None
    idle_timeout: float
    # The service's settings, for a run that has made no choice of its own.
    request_timeout: float
    continue_after_limit: bool = False
    # The command that removes all that the run leaves, should its worker die.
    sweep: tuple[str, ...] = ()

    @property
    def consent(self) -> tuple[str, ...]:
        return (self.trust and self.agreed) or ()


class Record(Struct, frozen=True, kw_only=True):
    version: int = RECORD_VERSION
    # Rises at each change, whoever makes it, and so tells which of two copies is the newer.
    revision: int = 0
    launch: Launch
    summary: Summary
    # The folder of the CLI's registry files.
    registry: str
    # The last item of the thread when the latest message was handed to the CLI.
    sent_after: str | None = None
    # The ids of the latest messages, so that a retry is recognised even after a restart.
    accepted: tuple[str, ...] = ()
    # Written by the worker as it leaves. A dead worker without it has crashed.
    leaving: Leaving | None = None


class FinalWindow(Struct, frozen=True, kw_only=True):
    version: int = 1
    window: Window
    tasks: list[Task] = []
    context: Context | None = None
    cost: float | None = None
    rate_limits: list[RateLimit] = []


RECORD_NAME, SLATE_NAME, LOCK_NAME = "record.json", "record.slate", "lock"


class _Named:
    """A path in the folder, made when it is asked for: a supervisor can know thousands of folders."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, folder: "RunFolder", owner: type) -> Path:
        return folder.path / self._name


class RunFolder:
    # Holds the worker's pid, and is locked for as long as the worker lives.
    lock = _Named(LOCK_NAME)
    # Where the worker takes a fresh pair of pipes.
    socket = _Named("socket")
    record = _Named(RECORD_NAME)
    # The same as the record, and up to a moment newer, but not synced.
    slate = _Named(SLATE_NAME)
    # A record that could not be read, as it was before its run was archived.
    damaged_record = _Named("record.damaged")
    # The processes that the worker has seen under it.
    noted_processes = _Named("family.slate")
    # Holds room on the disk for a run that is about to replace another.
    room = _Named("room")
    final_window = _Named("window.json")
    # For the files that a driver needs while its agent lives, such as settings and images.
    driver_files = _Named("terminal")
    # The baseline of a run that the first release opened. Later ones are in the repository.
    released_baseline = _Named("baseline.msgpack")
    # The stderr of the worker and of its CLI.
    log = _Named("stderr.log")
    # These are in the folder of the work's first run, and serve its successors too.
    attachments = _Named("attachments")
    queued_images = _Named("queued")
    undo = _Named("undo")
    # It exists if the last turn used no tool.
    toolless_turn = _Named("toolless-turn")
    # It exists if a sandboxed agent has had a folder with no `.git`, and so could write the hooks of one.
    sandboxed_without_git = _Named("sandboxed-without-git")
    setup_output = _Named("setup.log")

    def __init__(self, path: Path) -> None:
        self.path = path
        self.run = path.name

    def sibling(self, run: str) -> "RunFolder":
        return RunFolder(self.path.with_name(run))


def sandbox_mark(state: Path, session: str) -> Path:
    """It exists if the session has been sandboxed. After `/clear`, no run can tell that any more."""
    return state / "sandboxed" / session


def journals_folder(state: Path) -> Path:
    return state / "journals"


def journal_file(state: Path, session: str) -> Path | None:
    """The thread of a session of any agent but the default one. None if the id is unfit for a path."""
    return journals_folder(state) / f"{session}.jsonl" if is_plain_id(session) else None


def runs_folder(state: Path) -> Path:
    return state / "runs"
