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
    # With the values of its opening's variables.
    schedule: Schedule
    # The latest occurrence of its cron line. None at or before it fires again, whatever the clock says.
    passed: float = 0
    progress: MessageProgress | None = None
    # What its last firing lacked consent for. Some of it shows only inside a new worktree.
    lacking: tuple[Power, ...] = ()


def prompt_of(schedule: str, at: float | None) -> uuid.UUID:
    """`at` is None for a schedule that fires once: it has one id, however often it is tried."""
    name = uuid.uuid5(uuid.NAMESPACE_URL, f"etabli:schedule/{schedule}/{at!r}")
    return uuid.UUID(name.hex[: -len(SCHEDULED_MARK)] + SCHEDULED_MARK)


def has_left(schedule: Schedule) -> bool:
    """Whether it was to fire once, and has."""
    return schedule.at is not None and any(each.result not in NOT_SENT for each in schedule.firings)


def cap_reached(schedule: Schedule) -> Refusal | None:
    if schedule.budget is None or schedule.spent < schedule.budget:
        return None
    # The subject is a bare number, around which the page puts each language's own signs.
    return Refusal("schedule_spent", dollars(schedule.budget).removeprefix("$").replace(",", ""))


def cap_of_run(schedule: Schedule, run_spent: float = 0) -> float | None:
    """For a run that it starts: that run's own cap, or what is left of the schedule's if that is less."""
    own = schedule.opening.budget if schedule.opening else None
    left = None if schedule.budget is None else run_spent + max(0, schedule.budget - schedule.spent)
    return min((each for each in (own, left) if each is not None), default=None)


def shown(schedule: Schedule) -> Schedule:
    """Without the values of its variables."""
    if not (opening := schedule.opening):
        return schedule
    return replace(schedule, opening=replace(opening, variables=dict.fromkeys(opening.variables, "")))


def listed(schedule: Schedule) -> Schedule:
    text = abridged(schedule.text, LISTED_CHARS)
    return replace(schedule, text=text, is_abridged=text != schedule.text)


def changed(entry: Entry, **fields: object) -> Entry:
    return replace(entry, schedule=replace(entry.schedule, **fields))


def timed(entry: Entry, now: float) -> Entry:
    """With its next times."""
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
    """What a folder needs consent for can run to pages, so only the refusal of a resumption lists it."""
    if not problem.powers:
        return problem
    return replace(
        problem, message=f"The folder {problem.subject} needs a new consent.", details=(), powers=()
    )


def with_firings(entry: Entry, firings: Iterable[Firing]) -> Entry:
    kept = [*entry.schedule.firings, *firings]
    followed = entry.progress and entry.progress.prompt
    # A long turn can see a great many occurrences skipped, and its own row must outlast them.
    while len(kept) > FIRINGS_KEPT:
        del kept[1 if followed and kept[0].prompt == followed else 0]
    return changed(entry, firings=tuple(kept))


def with_last_firing(entry: Entry, **fields: object) -> Entry:
    *earlier, last = entry.schedule.firings
    return changed(entry, firings=(*earlier, replace(last, **fields)))


def with_news(entry: Entry, news: MessageProgress | None) -> Entry:
    """With what has been seen of its latest message."""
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
