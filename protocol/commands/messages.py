"""Messages and requests."""

from typing import Annotated
from uuid import UUID

from msgspec import Meta

from etabli.protocol import limits
from etabli.protocol.commands.base import (
    Answers,
    Files,
    LastingCommand,
    Name,
    PathText,
    Prose,
    ServiceCommand,
    WorkerCommand,
)
from etabli.protocol.modes import Mode
from etabli.protocol.replies.controls import FileUploaded
from etabli.protocol.replies.runs import Answered, Sent
from etabli.protocol.requests import Request
from etabli.protocol.thread import Verdict


class Send(LastingCommand[Sent], frozen=True):
    """Queues a message, wakes a run that is asleep, and lets a paused queue go on. `prompt` is a UUID: under
    the same one, a retry is delivered once. `steer` puts it into the present turn, and `first` at the head
    of the queue."""

    text: Prose
    prompt: UUID | None = None
    images: tuple[Name, ...] = ()
    files: Files = ()
    steer: bool = False
    first: bool = False


class UploadFile(ServiceCommand[FileUploaded], frozen=True):
    """Takes a piece of a file, in base64. Pass the reply's `file` with each later piece, then in the `files`
    of one message."""

    name: PathText
    data: Annotated[bytes, Meta(max_length=limits.FILE_PIECE_BYTES)]
    file: Name | None = None


class Steer(WorkerCommand[None], frozen=True):
    """Puts a queued message into the present turn."""

    prompt: Name


class ResumeQueue(LastingCommand[None], frozen=True):
    """Lets a paused queue go on, which wakes a run that is asleep."""


class Edit(LastingCommand[None], frozen=True):
    """Changes the text of a queued message, and releases the hold of that `editor`."""

    prompt: Name
    text: Prose
    editor: Name = ""


class Withdraw(LastingCommand[None], frozen=True):
    """Takes a message out of the queue."""

    prompt: Name


class Hold(LastingCommand[None], frozen=True):
    """Keeps a queued message, and those behind it, from starting for five minutes. `editor` is a name of
    your choice: each has its own hold, and the message waits for them all."""

    prompt: Name
    editor: Name = ""


class Release(LastingCommand[None], frozen=True):
    """Ends the hold of that `editor`."""

    prompt: Name
    editor: Name = ""


class Answer(WorkerCommand[Answered], frozen=True):
    """Answers a request. `accepted` is false if it was already settled or `renewed`. `answers` is for a
    question or a form, and only a form takes numbers and booleans. `mode` is the one after a plan.
    `option` is the id of one of the request's [options](#other-agents), of the same kind."""

    request: Name
    decision: Verdict
    message: Prose = ""
    answers: Answers | None = None
    mode: Mode | None = None
    option: Name | None = None


class ListRequests(WorkerCommand[list[Request]], frozen=True):
    """Lists the pending requests, without the rest of the state."""


class Interrupt(WorkerCommand[None], frozen=True):
    """Stops the present turn. Given a turn's `id`, it does nothing once that turn is over."""

    turn: Name | None = None


class SetDraft(LastingCommand[None], frozen=True):
    """Keeps what a person has typed and not sent, for their other devices."""

    text: Prose


class MarkSeen(LastingCommand[None], frozen=True):
    """Says that a person has seen the thread as far as `item`. The run stays `unread` if its `active_at` is
    later than `as_of`. With `dismiss`, it is also `dismissed` until it next does something."""

    item: Name | None = None
    as_of: float | None = None
    dismiss: bool = False
