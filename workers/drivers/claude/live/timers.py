"""The agent's own timers. They are known from the calls that set them, and from a list as a turn ends."""

from typing import Any

from msgspec import Struct

from etabli.protocol.state import WAKE_UP, RunState, Timer
from etabli.workers.drivers.claude.transcript.rows import ResultDetails
from etabli.workers.state.events import Reported
from etabli.workers.state.lookup import by_id

# The CLI looks at its timers once a second, and only between turns.
_LATENESS_SECONDS = 5


def _seconds(milliseconds: object) -> float | None:
    return milliseconds / 1000 if isinstance(milliseconds, int | float) and milliseconds > 0 else None


class Cron(Struct):
    """A timer, as the CLI lists it."""

    id: str
    prompt: str = ""
    schedule: str | None = None
    recurring: bool = False
    next_fire_at: float | None = None
    # Whether it is the one that `ScheduleWakeup` has set.
    loop: Any = None


def after_call(
    state: RunState, tool: str, input: dict[str, Any], details: ResultDetails, now: float
) -> Reported:
    timers, prompt = by_id(state.timers), str(input.get("prompt") or "")
    if tool == "CronCreate" and details.id is not None:
        lifetime = _seconds(details.max_age_ms)
        timers[str(details.id)] = Timer(
            id=str(details.id),
            prompt=prompt,
            schedule=str(input.get("cron")) if details.recurring else None,
            fires_at=_seconds(details.next_fire_at),
            ends_at=now + lifetime if lifetime else None,
        )
    elif tool == "CronDelete":
        timers.pop(WAKE_UP if details.ended_loop_wakeup else str(input.get("id")), None)
    elif tool == "ScheduleWakeup" and details.stopped:
        timers.pop(WAKE_UP, None)
    elif tool == "ScheduleWakeup" and (fires_at := _seconds(details.scheduled_for)):
        timers[WAKE_UP] = Timer(id=WAKE_UP, prompt=prompt, fires_at=fires_at)
    return Reported(timers=[*timers.values()])


def listed(state: RunState, crons: list[Cron]) -> Reported:
    """Replaces the timers with the CLI's list, which also has those of subagents and of a resumed session."""
    ends = {timer.id: timer.ends_at for timer in state.timers}
    timers = [
        Timer(
            id=WAKE_UP if cron.loop else cron.id,
            prompt=cron.prompt,
            schedule=cron.schedule if cron.recurring else None,
            fires_at=_seconds(cron.next_fire_at),
            ends_at=ends.get(cron.id),
        )
        for cron in crons
    ]
    return Reported(timers=timers)


def drop_past(state: RunState, now: float) -> Reported:
    def is_past(timer: Timer) -> bool:
        end = timer.ends_at if timer.schedule else timer.fires_at
        return end is not None and end + _LATENESS_SECONDS < now

    return Reported(timers=[timer for timer in state.timers if state.turn or not is_past(timer)])
