"""The kinds of command, by the process that answers, and the types of their fields."""

import re
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar, get_args

from msgspec import Meta, Struct

from etabli.protocol import limits

PROTOCOL_VERSION = 1

# A binary message is an image, after its command id in this many bytes, big-endian.
IMAGE_ID_BYTES = 4

Name = Annotated[str, Meta(max_length=256)]
PathText = Annotated[str, Meta(max_length=limits.PATH_CHARS)]
Prose = Annotated[str, Meta(max_length=limits.PROMPT_CHARS)]
Count = Annotated[int, Meta(ge=0, le=2**53)]
Answers = dict[str, Prose | list[Prose] | bool | int | float]
PageSize = Annotated[int, Meta(ge=1, le=limits.PAGE_ENTRIES)]
SliceOffset = Annotated[int, Meta(ge=0)] | None
SliceLength = Annotated[int, Meta(ge=4, le=limits.SLICE_BYTES)]
SLICE_LENGTH = 64 * limits.KIB
Folders = Annotated[tuple[PathText, ...], Meta(max_length=limits.EXTRA_FOLDERS)]
Files = Annotated[tuple[Name, ...], Meta(max_length=limits.MESSAGE_FILES)]
Variables = Annotated[
    dict[Name, Annotated[str, Meta(max_length=limits.VARIABLE_CHARS)]], Meta(max_length=limits.VARIABLES)
]

Reply = TypeVar("Reply")


def snake_case(class_name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", class_name).lower()


class Hello(Struct, frozen=True, tag="hello"):
    """A connection's first message."""

    # The service's secret, or a paired device's credential.
    token: str = ""
    protocol: int = PROTOCOL_VERSION
    # A pairing code, in place of a token.
    pair: Name | None = None
    # What to call this client, in the record of decisions and in the list of devices.
    device: Name = ""
    # The features of protocol/features.py that the client knows.
    features: tuple[Name, ...] = ()


class Command(Struct, Generic[Reply], frozen=True, kw_only=True, tag=snake_case, omit_defaults=True):
    # Chosen by the client, and repeated in the reply.
    id: int = 0
    # Only a command that changes nothing can be given up half way.
    cancellable: ClassVar[bool] = False
    # The hub answers this command itself, even when it is sent on another machine's socket.
    answered_by_hub: ClassVar[bool] = False

    @classmethod
    def reply_type(cls) -> Any:
        return get_args(vars(cls)["__orig_bases__"][0])[0]

    def _types(self) -> tuple[Self, Reply]:
        """Never called. It lets the type checker pair a command with its reply in `handles`."""
        raise NotImplementedError


class ServiceCommand(Command[Reply], frozen=True):
    """Answered by the supervisor."""


class HubCommand(ServiceCommand[Reply], frozen=True):
    """Never passed on to another machine: a hub's clients have no say over that machine's
    devices or links."""


class WorkerCommand(Command[Reply], frozen=True):
    """Answered by the run's worker."""

    run: Name
    # Whether it wakes a run that is asleep, since only the agent can answer it.
    wakes: ClassVar[bool] = False


class LastingCommand(WorkerCommand[Reply], frozen=True):
    """Answered by the run's worker or, if it has none, by the supervisor. The reply comes once the change is
    on the disk."""


class HistoryCommand(Command[Reply], frozen=True):
    """Answered by the history helper."""

    cancellable = True


class IndexCommand(HistoryCommand[Reply], frozen=True):
    """Answered by the history helper, from its index."""


class ProjectCommand(Command[Reply], frozen=True):
    """Answered by the project helper, about the run's working folder."""

    run: Name
    cancellable = True


class FolderCommand(Command[Reply], frozen=True):
    """Answered by the project helper, about a folder as a person typed or pasted it."""

    folder: PathText
    cancellable = True
