"""Across machines."""

from typing import Annotated, Any, Self
from uuid import UUID

from msgspec import Meta

from etabli.protocol import limits
from etabli.protocol.commands.base import (
    Answers,
    Count,
    FolderCommand,
    HubCommand,
    Name,
    PathText,
    Prose,
    ServiceCommand,
)
from etabli.protocol.commands.messages import Answer
from etabli.protocol.modes import Mode
from etabli.protocol.replies.devices import NotificationLog
from etabli.protocol.replies.hub import HeldMessage, Place, PortLocation, RepositoryMarks, RunLocation
from etabli.protocol.thread import Verdict

AgentNames = Annotated[tuple[Name, ...], Meta(max_length=64)]


class LocateRun(ServiceCommand[RunLocation], frozen=True):
    """Names the machine that has a run, even an archived one. With `here`, no other machine is asked."""

    run: Name
    here: bool = False
    cancellable = True


class HoldMessage(HubCommand[HeldMessage], frozen=True):
    """Keeps a message for a run of another machine, and [delivers it](#held-messages) as soon as it can. The
    reply comes once the message is on the hub's disk. After a `send` that got no reply, give the same
    `prompt`, so that the message arrives once."""

    machine: Name
    run: Name
    text: Prose
    prompt: UUID | None = None
    steer: bool = False


class HoldAnswer(HubCommand[HeldMessage], frozen=True):
    """As `hold_message`, for an `answer`. If two answers are held for one request, the first is kept."""

    machine: Name
    run: Name
    request: Name
    decision: Verdict
    message: Prose = ""
    answers: Answers | None = None
    mode: Mode | None = None
    option: Name | None = None

    @classmethod
    def of(cls, machine: str, answer: Answer) -> Self:
        return cls(machine, **_answered_in(answer))

    @property
    def answer(self) -> Answer:
        return Answer(**_answered_in(self))


def _answered_in(command: Answer | HoldAnswer) -> dict[str, Any]:
    """Goes by the fields of `Answer`, so one that `HoldAnswer` lacks is an error and is never dropped."""
    return {name: getattr(command, name) for name in Answer.__struct_fields__ if name != "id"}


class ListHeld(HubCommand[list[HeldMessage]], frozen=True):
    """Lists the held messages and answers, the oldest first."""


class WatchHeld(HubCommand[None], frozen=True):
    """Asks for a `held` event, now and at each change."""


class DismissHeld(HubCommand[None], frozen=True):
    """Forgets a held message or answer. One that is `waiting` is then not delivered. If it is on its way at
    that moment, the error is `already_sent`."""

    held: Name


class FindPlaces(HubCommand[list[Place]], frozen=True):
    """Lists the machines in reach that have the repository of a folder, this one included, the one with
    most room first. `machine` names the one that the folder is on: the list is then empty outside a
    repository. Given `agents`, it lists only the machines that have them all."""

    folder: PathText
    machine: Name | None = None
    agents: AgentNames = ()
    cancellable = True


class IdentifyRepository(FolderCommand[RepositoryMarks | None], frozen=True):
    """Gives what the clones of the folder's repository have in common. The reply is null outside one."""


class FindClone(FolderCommand[str | None], frozen=True):
    """Finds the best clone of the repository of `marks` among `folder` and `others`, and gives the matching
    folder inside it."""

    marks: RepositoryMarks
    others: Annotated[tuple[PathText, ...], Meta(max_length=limits.CLONES_TRIED)] = ()


class OfferPlace(ServiceCommand[Place | None], frozen=True):
    """Looks among this machine's projects for a clone of the repository of `marks`. `find_places` asks this
    of each machine."""

    marks: RepositoryMarks
    agents: AgentNames = ()
    cancellable = True


class LocatePort(ServiceCommand[PortLocation], frozen=True):
    """Gives the address at which the run listens on a port. A link asks before it carries a preview."""

    run: Name
    port: int


class ReadNotifications(HubCommand[NotificationLog], frozen=True):
    """Waits for the notifications that follow the one numbered `after`. Without it, gives only the `last`
    number. From the first such call on, the service keeps its latest hundred."""

    after: Count | None = None
    cancellable = True


class LookFor(HubCommand[None], frozen=True):
    """As `look`, sent by a hub for one of its own clients, whom `viewer` names. `gone` says that this
    client's connection has closed."""

    viewer: Name
    run: Name | None = None
    inbox: bool = False
    gone: bool = False
