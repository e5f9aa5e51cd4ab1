"""A schedule as it is stored, and each step from one state of it to the next. No I/O."""

import uuid
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from etabli.protocol.attached import abridged
from etabli.protocol.commands import SCHEDULED_MARK, Schedule
from etabli.protocol.consent import Power
from etabli.protocol.limits import FIRINGS_KEPT, LISTED_CHARS
from etabli.protocol.refusals import Problem, Refusal
from etabli.protocol.replies.schedules import Firing
from etabli.protocol.text import dollars
from etabli.supervisor.schedules.progress import MessageProgress
from etabli.supervisor.schedules.times import Cron

ENTRY_VERSION = 1
NOT_SENT = ("missed", "skipped", "refused")


class Entry(Struct, frozen=True, kw_only=True):
    version: int = ENTRY_VERSION
    # Unlike the schedule that clients get, this one has the values of its opening's variables.
    schedule: Schedule
    # The time of the latest occurrence. No time up to this one fires again, even if the clock is set back.
    passed: float = 0
    progress: MessageProgress | None = None
    # What its last firing lacked consent for. It is kept, since some of that is only found inside a new
    # worktree, and `resume` must ask for it.
    lacking: tuple[Power, ...] = ()


def prompt_of(schedule: str, at: float | None) -> uuid.UUID:
    """The id of the message of one occurrence. `at` is None for a schedule that fires once, whose message
    keeps one id however often it is tried."""
    name = uuid.uuid5(uuid.NAMESPACE_URL, f"etabli:schedule/{schedule}/{at!r}")
    return uuid.UUID(name.hex[: -len(SCHEDULED_MARK)] + SCHEDULED_MARK)


def has_left(schedule: Schedule) -> bool:
    """Whether it is a message for one time that has been sent."""
    return schedule.at is not None and any(each.result not in NOT_SENT for each in schedule.firings)


def cap_reached(schedule: Schedule) -> Refusal | None:
    if schedule.budget is None or schedule.spent < schedule.budget:
        return None
    # The subject is a bare number, around which the page puts each language's own signs.
    return Refusal("schedule_spent", dollars(schedule.budget).removeprefix("$").replace(",", ""))


def cap_of_run(schedule: Schedule, run_spent: float = 0) -> float | None:
    """The cap of a run that the schedule starts: the opening's own cap, or what is left of the schedule's if
    that is less."""
    own = schedule.opening.budget if schedule.opening else None
    left = None if schedule.budget is None else run_spent + max(0, schedule.budget - schedule.spent)
    return min((each for each in (own, left) if each is not None), default=None)


def shown(schedule: Schedule) -> Schedule:
    """The schedule as clients get it: without the values of its variables, which can be secrets."""
    if not (opening := schedule.opening):
        return schedule
    return replace(schedule, opening=replace(opening, variables=dict.fromkeys(opening.variables, "")))


def listed(schedule: Schedule) -> Schedule:
    text = abridged(schedule.text, LISTED_CHARS)
    return replace(schedule, text=text, is_abridged=text != schedule.text)


def changed(entry: Entry, **fields: object) -> Entry:
    return replace(entry, schedule=replace(entry.schedule, **fields))


def timed(entry: Entry, now: float) -> Entry:
    """Gives the entry with its next times worked out from `now`."""
    schedule = entry.schedule
    times: tuple[float, ...] = ()
    if schedule.cron is not None:
        times = Cron(schedule.cron, schedule.zone).upcoming(max(now, entry.passed))
    elif schedule.at is not None and not has_left(schedule):
        times = (schedule.at,)
    times = () if schedule.paused else times
    return changed(entry, next=times[0] if times else None, upcoming=times)


def paused(entry: Entry, problem: Problem | None = None) -> Entry:
    entry = changed(entry, paused=True, problem=problem and brief(problem), next=None, upcoming=())
    return replace(entry, lacking=problem.powers) if problem else entry


def resumed(entry: Entry, now: float) -> Entry:
    return timed(replace(changed(entry, paused=False, problem=None), lacking=()), now)


def brief(problem: Problem) -> Problem:
    """Shortens a refusal for want of consent, whose list can run to pages. The person sees that list when
    they resume the schedule."""
    if not problem.powers:
        return problem
    return replace(
        problem, message=f"The folder {problem.subject} needs a new consent.", details=(), powers=()
    )


def with_firings(entry: Entry, firings: Iterable[Firing]) -> Entry:
    kept = [*entry.schedule.firings, *firings]
    followed = entry.progress and entry.progress.prompt
    # Drop the oldest rows, but keep the one whose message is being followed. During one long turn, many
    # skipped occurrences could push it out.
    while len(kept) > FIRINGS_KEPT:
        del kept[1 if followed and kept[0].prompt == followed else 0]
    return changed(entry, firings=tuple(kept))


def with_last_firing(entry: Entry, **fields: object) -> Entry:
    *earlier, last = entry.schedule.firings
    return changed(entry, firings=(*earlier, replace(last, **fields)))


def with_news(entry: Entry, news: MessageProgress | None) -> Entry:
    """Gives the entry with the result and the cost that have been seen of its latest message."""
    before, schedule = entry.progress, entry.schedule
    if not news or not before or news.prompt != before.prompt:
        return entry
    # It stays `sending` on the disk until the run has acknowledged it, whatever is seen meanwhile.
    firings = tuple(
        replace(each, result=news.result, cost=news.cost)
        if each.prompt == news.prompt and each.result not in (*NOT_SENT, "sending")
        else each
        for each in schedule.firings
    )
    return replace(
        changed(entry, firings=firings, spent=schedule.spent + news.cost - before.cost), progress=news
    )
