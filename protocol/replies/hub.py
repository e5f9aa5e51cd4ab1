"""What a service tells of all its machines together. A `machine` that is null is the service itself."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from etabli.protocol.limits import CLONE_REMOTES, CLONE_ROOTS, PATH_CHARS
from etabli.protocol.refusals import Problem
from etabli.protocol.thread import Verdict

# The hub passes one machine's marks on to the others. They are bounded, since a huge message would end those
# machines' links.
_Mark = Annotated[str, Meta(max_length=PATH_CHARS)]


class HeldMessage(Struct, frozen=True, kw_only=True):
    """A message or an answer that the service keeps for a run of another machine."""

    # For a message, its `prompt`.
    id: str
    machine: str
    run: str
    held_at: float
    # A message's text, or the words that came with an answer.
    text: str
    # Only an answer has these two.
    request: str | None = None
    decision: Verdict | None = None
    # An answer is `too_late` if its request was settled otherwise. One that is delivered leaves the list.
    state: Literal["waiting", "too_late", "refused"] = "waiting"
    # Why it was `refused`.
    problem: Problem | None = None


class RunLocation(Struct, frozen=True):
    machine: str | None


class PortLocation(Struct, frozen=True):
    host: str


class RepositoryMarks(Struct, frozen=True):
    """What identifies a repository across its clones, and where a folder is inside it."""

    # Its first commits. A shallow clone does not know them.
    roots: Annotated[tuple[_Mark, ...], Meta(max_length=CLONE_ROOTS)]
    # Each as `host/project`, so without any credential.
    remotes: Annotated[tuple[_Mark, ...], Meta(max_length=CLONE_REMOTES)]
    # Its main checkout, starting with `~` if that is under the home.
    checkout: _Mark
    # The folder, relative to the root of its checkout.
    inner: _Mark


class Place(Struct, frozen=True):
    machine: str | None
    folder: str
    # The places under its cap that no run has or waits for.
    free: int
    # The places of awake runs that are doing nothing. `start` can take one, by putting its run to sleep;
    # `open` cannot.
    resting: int
