"""What schedules have done, and will do. Times are seconds since the epoch."""

from typing import Literal

from msgspec import Struct

from etabli.protocol.refusals import Problem
from etabli.protocol.run import Outcome
from etabli.protocol.state import Timer

# `later` is a message that a person has set for one time. `limit` is the message that the service sets, to
# make a run go on after a usage limit.
ScheduleKind = Literal["cron", "later", "limit"]

# On its way to the run, in the run's queue, in its turn, or at a request in that turn.
UnderWay = Literal["sending", "queued", "working", "waiting"]
# `sent` reached the run, but how it ended is not known. The other three never reached it.
FiringResult = UnderWay | Outcome | Literal["sent", "missed", "skipped", "refused"]


class Firing(Struct, frozen=True, kw_only=True):
    """What became of one occurrence."""

    # The time that it was set for.
    at: float
    run: str | None = None
    result: FiringResult
    # Why it was skipped or refused.
    problem: Problem | None = None
    # The id of its message, if one was sent.
    prompt: str | None = None
    # When it was sent, which after an outage is later than `at`.
    fired_at: float | None = None
    by_hand: bool = False
    # In US dollars.
    cost: float = 0
    # One row stands for a long series of missed occurrences, from `at` to `until`.
    # They are counted up to MISSED_COUNTED.
    count: int = 1
    until: float | None = None


class Times(Struct, frozen=True):
    zone: str
    words: str
    upcoming: tuple[float, ...]


class RunTimer(Struct, frozen=True):
    """A timer that a run's agent has set for itself."""

    run: str
    timer: Timer
