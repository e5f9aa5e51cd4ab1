"""All that can happen to a run, in words that fit any agent. A run's state changes in no other way.

Times are seconds since the epoch. A field that is left `UNSET` keeps the value that it has in the state.
"""

from collections.abc import Iterator
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from etabli.protocol.commands import SetLimits
from etabli.protocol.drivers import Capability
from etabli.protocol.modes import Effort, Mode
from etabli.protocol.requests import Request
from etabli.protocol.run import Caveat, FailureReason, StopReason, Trouble
from etabli.protocol.setup import Setup
from etabli.protocol.state import (
    Agent,
    Alert,
    AlertCode,
    Background,
    Context,
    Phase,
    Queued,
    RateLimit,
    Task,
    Timer,
    ToolInFlight,
    TurnResult,
)
from etabli.protocol.thread import Decision, Item, TurnSummary


class Event(Struct, frozen=True, tag=True):
    pass


# The events into which a driver translates a message of its agent. Each is applied before the next is asked
# for, so a generator always reads a state that is up to date.
Events = Iterator[Event]


class PromptQueued(Event, frozen=True):
    """A message joins the queue, or replaces the one there that has its id."""

    prompt: Queued
    # The id of the message to put it ahead of. With this, a message that is already queued is moved.
    before: str | None = None


class PromptUpdated(Event, frozen=True):
    id: str
    sending: bool | UnsetType = UNSET
    steer: bool | UnsetType = UNSET
    held_until: float | UnsetType | None = UNSET


class PromptDropped(Event, frozen=True):
    id: str


class SteerTaken(Event, frozen=True):
    """The agent has taken a queued message into the present turn."""

    id: str


class PromptsStored(Event, frozen=True):
    """The agent's transcript has these messages, so they no longer depend on the run's record."""

    ids: frozenset[str]


class DraftChanged(Event, frozen=True):
    text: str


class Seen(Event, frozen=True):
    item: str | None = None
    as_of: float | None = None
    dismiss: bool = False


class TurnStarted(Event, frozen=True):
    # This prompt leaves the queue. None if the agent began the turn itself, or it was typed in a terminal.
    prompt: Queued | None
    at: float
    phase: Phase = "requesting"


class TurnProgressed(Event, frozen=True):
    """Ignored between turns."""

    phase: Phase | UnsetType = UNSET
    detail: str | UnsetType = UNSET
    tools: tuple[ToolInFlight, ...] | UnsetType = UNSET
    item: str | UnsetType = UNSET


class TurnEnded(Event, frozen=True):
    result: TurnResult
    blocked: str | None = None


class TurnSummarised(Event, frozen=True):
    """Replaces the summary that has the same id, if there is one."""

    summary: TurnSummary


class ItemPlaced(Event, frozen=True):
    """An item replaces the one that has its id. A new one goes ahead of the item `before`, or at the end."""

    item: Item
    before: str | None = None


class ItemUpdated(Event, frozen=True):
    id: str
    fields: dict[str, Any]


class TextAppended(Event, frozen=True):
    id: str
    text: str


class ItemRemoved(Event, frozen=True):
    id: str


class ThreadReplaced(Event, frozen=True):
    items: list[Item]
    earlier: bool


class RequestShown(Event, frozen=True):
    request: Request
    replacing: str | None = None


class RequestClosed(Event, frozen=True):
    request: Request
    at: float


class Decided(Event, frozen=True):
    decision: Decision


class CommandStarted(Event, frozen=True):
    command: Background


class CommandObserved(Event, frozen=True):
    id: str
    output_bytes: int
    ports: tuple[int, ...]
    at: float


class CommandEnded(Event, frozen=True):
    id: str
    was_stopped: bool
    exit_code: int | None
    at: float


class Reported(Event, frozen=True):
    """The present value of parts of the state that only the agent knows."""

    agents: list[Agent] | UnsetType = UNSET
    timers: list[Timer] | UnsetType = UNSET
    tasks: list[Task] | UnsetType = UNSET
    rate_limits: list[RateLimit] | UnsetType = UNSET
    context: Context | UnsetType | None = UNSET
    cost: float | UnsetType | None = UNSET
    commands_seq: int | UnsetType = UNSET


class RunUpdated(Event, frozen=True):
    session: str | UnsetType = UNSET
    title: str | UnsetType = UNSET
    mode: Mode | UnsetType = UNSET
    model: str | UnsetType | None = UNSET
    confirmed: bool | UnsetType = UNSET
    capabilities: tuple[Capability, ...] | UnsetType = UNSET
    caveats: tuple[Caveat, ...] | UnsetType = UNSET
    cli_pid: int | UnsetType = UNSET
    trouble: Trouble | UnsetType | None = UNSET
    cwd: str | UnsetType = UNSET
    worktree: str | UnsetType | None = UNSET
    returns_to: UnsetType | None = UNSET
    effort: Effort | UnsetType | None = UNSET
    next_model: str | UnsetType | None = UNSET
    queue_paused: bool | UnsetType = UNSET
    cut_at_cap: bool | UnsetType = UNSET
    continues_at: UnsetType | None = UNSET
    added: int | UnsetType = UNSET
    removed: int | UnsetType = UNSET
    # Once a person has named the run, `title` is ignored unless `named` is true in the same event.
    named: bool | UnsetType = UNSET


class Spent(Event, frozen=True):
    """What the agent has spent since the last such event, in US dollars."""

    dollars: float
    # The models whose price it had to guess.
    unpriced: tuple[str, ...] = ()


class LimitsSet(Event, frozen=True):
    command: SetLimits
    at: float


class SettingsTold(Event, frozen=True):
    continue_after_limit: bool


class SetupChanged(Event, frozen=True):
    setup: Setup


class SessionLeft(Event, frozen=True):
    """The agent goes on in another session, as it does at a `/clear`."""


class AlertRaised(Event, frozen=True):
    alert: Alert
    # A minor alert does not replace a warning that text was lost.
    is_minor: bool = False


class AlertCleared(Event, frozen=True):
    """Ignored if the run's alert is another one."""

    code: AlertCode


class EndBegan(Event, frozen=True):
    """The run was told to stop, or has failed. Only the first reason counts."""

    reason: StopReason | FailureReason
    cause: str = ""
