"""Schedules."""

from typing import Annotated
from uuid import UUID

from msgspec import UNSET, Meta, Struct, UnsetType

from etabli.protocol import limits
from etabli.protocol.commands.base import Files, Name, ServiceCommand
from etabli.protocol.commands.runs import Open
from etabli.protocol.refusals import Problem
from etabli.protocol.replies.schedules import Firing, RunTimer, ScheduleKind, Times

# The id of every message that a schedule sends ends with this.
SCHEDULED_MARK = "5c4ed01e"

ScheduledText = Annotated[str, Meta(max_length=limits.SCHEDULED_CHARS)]
# Up to the year 5000, which every date type can hold.
Moment = Annotated[float, Meta(ge=0, le=1e11)]
Cap = Annotated[float, Meta(gt=0, le=1e9)]


class Schedule(Struct, frozen=True, kw_only=True):
    """A schedule as clients see it. It holds an `open` command, so protocol/replies cannot declare it without
    a circular import."""

    id: str
    kind: ScheduleKind
    text: str
    # In a list or an event, a long `text` is only its start. `show_schedule` gives it whole.
    is_abridged: bool = False
    # Either a cron line, read in `zone`, or the time `at` which it fires once.
    cron: str | None = None
    zone: str = "UTC"
    at: float | None = None
    # The cron line in English.
    words: str = ""
    # Either the run that it sends to, with that run's `work`, or the choices of the runs that it starts.
    # The values of their variables can be secrets, and are given as empty.
    run: str | None = None
    work: str | None = None
    opening: Open | None = None
    # How many images go with a message for later.
    images: int = 0
    created_at: float
    # None while it is paused, and once it has no time left. `upcoming` begins with it.
    next: float | None = None
    upcoming: tuple[float, ...] = ()
    paused: bool = False
    # Why it paused by itself.
    problem: Problem | None = None
    # In US dollars, for all its firings together.
    budget: float | None = None
    spent: float = 0
    # The latest, oldest first.
    firings: tuple[Firing, ...] = ()


class AddSchedule(ServiceCommand[Schedule], frozen=True):
    """Adds a [schedule](../schedules.md). Give a `cron` line or one time `at`, and a `run` or an `opening`,
    which is an `open` command. `zone` is the service's if left out. Under the same `key`, a UUID, a retry
    gives the same schedule. `images` and `files` need `at` and `run`."""

    text: ScheduledText
    cron: Name | None = None
    zone: Name | None = None
    at: Moment | None = None
    run: Name | None = None
    opening: Open | None = None
    budget: Cap | None = None
    key: UUID | None = None
    images: tuple[Name, ...] = ()
    files: Files = ()


class EditSchedule(ServiceCommand[Schedule], frozen=True):
    """Changes the fields that are given. A null `budget` lifts the cap. In `opening`, a variable with an
    empty value keeps the one that it had. A schedule that had paused by itself goes on, if it now can."""

    schedule: Name
    text: ScheduledText | None = None
    cron: Name | None = None
    zone: Name | None = None
    at: Moment | None = None
    run: Name | None = None
    opening: Open | None = None
    budget: Cap | UnsetType | None = UNSET


class PauseSchedule(ServiceCommand[Schedule], frozen=True):
    """Keeps a schedule from firing, and clears its `problem`. The times that pass meanwhile are not caught
    up."""

    schedule: Name


class ResumeSchedule(ServiceCommand[Schedule], frozen=True):
    """Lets a paused schedule go on, and wakes its run if that was stopped. It is refused while the cause of
    the pause remains, such as a folder that needs [consent](#consent). A message for later whose time has
    passed is sent now."""

    schedule: Name
    trust: bool = False
    agreed: tuple[Name, ...] | None = None


class FireSchedule(ServiceCommand[Schedule], frozen=True):
    """Fires a schedule now, even while it is paused. That firing is the last of the reply's `firings`."""

    schedule: Name


class RemoveSchedule(ServiceCommand[None], frozen=True):
    """Deletes a schedule. The messages that it has sent and the runs that it has started go on. With
    `unsent`, it is refused if the schedule is a message for later that has already been sent."""

    schedule: Name
    unsent: bool = False


class ShowSchedule(ServiceCommand[Schedule], frozen=True):
    """Gives one schedule."""

    schedule: Name


class ListSchedules(ServiceCommand[list[Schedule]], frozen=True):
    """Lists the schedules, oldest first. One that `is_abridged` has only the start of its `text`."""


class WatchSchedules(ServiceCommand[None], frozen=True):
    """Asks for a `schedules` event, now and at each change. There, each is abridged as in the list, and has
    only its last firing."""


class PreviewSchedule(ServiceCommand[Times], frozen=True):
    """Gives the next times of a cron line, and saves nothing."""

    cron: Name
    zone: Name | None = None


class ListTimers(ServiceCommand[list[RunTimer]], frozen=True):
    """Lists the timers that the agents of awake runs have set for themselves."""
