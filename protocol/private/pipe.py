"""What the supervisor and a worker say to each other. Private, unlike the websocket."""

import re

from msgspec import Struct

from etabli.protocol.refusals import Problem
from etabli.protocol.run import Ending, Run
from etabli.protocol.state import Background, Queued, TurnOutcome

# Increase this for any change that a worker still running from before an upgrade would misread.
PIPE_VERSION = 1


class Greeting(Struct, frozen=True):
    """A worker's first frame on every pair of pipes. Its shape never changes."""

    version: int
    pid: int
    run: str


class Attachment(Struct, frozen=True):
    media_type: str
    data: bytes


# Sent in place of a command. The worker syncs its record, and then replies.
SYNC = b"sync"


class Call(Struct, frozen=True, tag=True):
    id: int
    # A websocket command, as JSON.
    command: bytes
    images: tuple[Attachment, ...] = ()
    # The real path of the folder that the command is about, which the supervisor has worked out.
    folder: str = ""
    # The name of the client that sent it.
    device: str = ""
    # For a helper: the runs that the command is about, its own first.
    runs: tuple[Run, ...] = ()


class CancelCall(Struct, frozen=True, tag=True):
    """Asks a helper to give up a call. The helper still answers it, once the work has stopped."""

    id: int


class TakeSnapshot(Struct, frozen=True, tag=True):
    pass


class SettingsChanged(Struct, frozen=True, tag=True):
    """Only for a worker with the capability `limit_resets`, since an older one could not read it."""

    continue_after_limit: bool


class Heartbeat(Struct, frozen=True, tag=True):
    """The supervisor sends it, and the worker sends it back."""

    # Seconds for which the worker lets tokens gather, after passing some on. An older worker ignores it.
    rest: float = 0


class Returned(Struct, frozen=True, tag=True):
    id: int
    value: bytes = b"null"
    problem: Problem | None = None


class SnapshotTaken(Struct, frozen=True, tag="Taken"):
    """The answer to `TakeSnapshot`."""

    seq: int
    state: bytes


class Changed(Struct, frozen=True, tag=True):
    """The patches, as a JSON array, that raise the state's number by one."""

    patches: bytes


# A renewed request's id is its first one, this mark, and a count.
RENEWAL_MARK = "-r"


def first_id(request: str) -> str:
    return re.sub(rf"{RENEWAL_MARK}\d+$", "", request)


class Summary(Struct, frozen=True, tag=True):
    """All that the supervisor knows of a run. Sent after the greeting, then at each change."""

    run: Run
    queue: tuple[Queued, ...] = ()
    background: tuple[Background, ...] = ()
    # The prompt of the present turn, which a crash could keep from reaching the transcript.
    started: Queued | None = None
    # The state's number, which tells which of two summaries is the newer.
    seq: int = 0
    last_turn: TurnOutcome | None = None
    # One line on each pending request, by its id, for notifications.
    briefs: dict[str, str] = {}
    # Messages that the agent has taken, besides `started`, and that its transcript has not shown yet.
    unstored: tuple[Queued, ...] = ()
    draft: str = ""
    in_turn: bool = False

    @property
    def held(self) -> set[str]:
        """The ids of the messages that the record must keep, since the transcript may not have them."""
        return {each.id for each in (*self.unstored, self.started, *self.queue) if each}


class Leaving(Struct, frozen=True, tag=True):
    """A worker's last frame: how the run ended, or why it could not open."""

    ending: Ending | None = None
    refusal: Problem | None = None


class Foreground(Struct, frozen=True, tag=True):
    """From a shell's host: the command line of the program at work. It is empty at the prompt."""

    command: str


ToHelper = Call | CancelCall
ToWorker = Call | TakeSnapshot | SettingsChanged | Heartbeat
FromWorker = Returned | SnapshotTaken | Changed | Summary | Leaving | Heartbeat | Foreground
