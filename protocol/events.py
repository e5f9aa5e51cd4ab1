"""What the service sends on the websocket."""

from typing import Any

import msgspec
from msgspec import Struct

from etabli.protocol.commands import Schedule, snake_case
from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.patches import Patch
from etabli.protocol.refusals import Problem
from etabli.protocol.replies.devices import Occasion
from etabli.protocol.replies.hub import HeldMessage
from etabli.protocol.replies.machines import Machine
from etabli.protocol.replies.shells import Shell
from etabli.protocol.run import Run
from etabli.protocol.state import RunState


class _Event(Struct, frozen=True, tag=snake_case):
    pass


class Demo(Struct, frozen=True):
    folder: str
    prompts: tuple[str, ...]


class Welcome(_Event, frozen=True):
    protocol: int
    version: str
    pid: int
    # Names the build of the page, so that a tab knows when an upgrade has outdated it.
    page: str
    # The service's time. A client's own clock may differ, so it counts ages and delays from this.
    now: float
    home: str
    max_runs: int
    # Whether `pick_folder` has a dialog to show.
    folder_dialog: bool
    demo: Demo | None
    # Whether the service has a notification command.
    notifies: bool = False
    # The id of the paired device that this client is.
    device: str | None = None
    # Only in answer to a pairing code: the token to use from now on.
    credential: str | None = None
    # The fields of `open` that this service knows. It ignores any other.
    choices: tuple[str, ...] = ()
    # The names of protocol/features.py that it has. A later version may list names that this one does not
    # know.
    features: tuple[str, ...] = ()
    # A random id, new at each start. With it, a hub notices that a machine is the hub itself, or one that it
    # already has under another name.
    instance: str = ""


class Reply(_Event, frozen=True):
    id: int
    value: Any


class Error(_Event, frozen=True):
    # None when the message that caused it had no readable id.
    id: int | None
    error: Problem


class Runs(_Event, frozen=True):
    runs: list[Run]
    # Those that ended or failed lately, latest first.
    ended: list[Run]


class Listing(_Event, frozen=True):
    """Every run that is neither archived nor replaced, awake or not."""

    runs: list[Run]


class ListingChanged(_Event, frozen=True):
    added: list[Run]
    # For each run, by its id, the fields that have changed.
    changed: dict[str, dict[str, Any]]
    removed: list[str]


class Shells(_Event, frozen=True):
    """The shells of every run."""

    shells: list[Shell]


class Schedules(_Event, frozen=True):
    """Every schedule if `whole`, as in the first event. Otherwise those that are new or have changed."""

    whole: bool
    schedules: list[Schedule]
    removed: list[str]


class Machines(_Event, frozen=True):
    machines: list[Machine]


class Held(_Event, frozen=True):
    """Every held message and answer, the oldest first."""

    held: list[HeldMessage]


class Snapshot(_Event, frozen=True):
    run: str
    seq: int
    state: RunState


class Patches(_Event, frozen=True):
    """Takes the state numbered `base` to the one numbered `seq`."""

    run: str
    base: int
    seq: int
    patches: list[Patch]


class Notification(_Event, frozen=True):
    occasion: Occasion
    run: str | None
    request: str | None
    # Where it leads, relative to the page's root.
    address: str
    # These two tell what the work is about, so only a person who has asked for details is shown them.
    folder: str
    text: str
    # The name of the run's agent.
    agent: str = DEFAULT_AGENT
    # The schedule that it is about, if it is about one.
    schedule: str | None = None


ServiceEvent = (
    Welcome
    | Reply
    | Error
    | Runs
    | Listing
    | ListingChanged
    | Snapshot
    | Patches
    | Notification
    | Shells
    | Schedules
    | Machines
    | Held
)


# A worker encodes its state and its patches once. The supervisor relays those bytes without decoding them.


def encode_snapshot(run: str, seq: int, state: bytes) -> bytes:
    return b'{"type":"snapshot","run":%b,"seq":%d,"state":%b}' % (msgspec.json.encode(run), seq, state)


def encode_patches(run: str, base: int, batches: list[bytes]) -> bytes:
    """Merges consecutive batches, each a JSON array of at least one patch, into one message."""
    merged = b",".join(batch[1:-1] for batch in batches)
    head = (msgspec.json.encode(run), base, base + len(batches))
    return b'{"type":"patches","run":%b,"base":%d,"seq":%d,"patches":[%b]}' % (*head, merged)
