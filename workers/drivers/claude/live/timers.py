"""The agent's own timers. Its tools tell of them as they are set, and the CLI lists them as a turn ends."""

from typing import Any

from etabli.protocol.state import WAKE_UP, Timer
from etabli.workers.state.store import Store

Message = dict[str, Any]

# The CLI looks at its timers once a second, and only between turns.
_LATENESS_SECONDS = 5


def _seconds(milliseconds: object) -> float | None:
    return milliseconds / 1000 if isinstance(milliseconds, int | float) and milliseconds > 0 else None


class Timers:
    def __init__(self, store: Store) -> None:
        self._store = store

    def note_result(self, tool: str, input: Message, result: Message, now: float) -> None:
        prompt = str(input.get("prompt") or "")
        if tool == "CronCreate" and "id" in result:
            lifetime = _seconds(result.get("maxAgeMs"))
            timer = Timer(
                id=str(result["id"]),
                prompt=prompt,
                schedule=str(input.get("cron")) if result.get("recurring") else None,
                fires_at=_seconds(result.get("nextFireAt")),
                ends_at=now + lifetime if lifetime else None,
            )
            self._store.upsert("timers", timer)
        elif tool == "CronDelete":
            self._store.remove("timers", WAKE_UP if result.get("endedLoopWakeup") else str(input.get("id")))
        elif tool == "ScheduleWakeup" and result.get("stopped"):
            self._store.remove("timers", WAKE_UP)
        elif tool == "ScheduleWakeup" and (fires_at := _seconds(result.get("scheduledFor"))):
            self._store.upsert("timers", Timer(id=WAKE_UP, prompt=prompt, fires_at=fires_at))

    def listed(self, crons: list[Message]) -> None:
        """With those that a resume has brought back, and those of subagents."""
        ends = {timer.id: timer.ends_at for timer in self._store.state.timers}
        timers = [
            Timer(
                id=WAKE_UP if cron.get("loop") else str(cron["id"]),
                prompt=str(cron.get("prompt") or ""),
                schedule=str(cron["schedule"]) if cron.get("recurring") else None,
                fires_at=_seconds(cron.get("next_fire_at")),
                ends_at=ends.get(cron["id"]),
            )
            for cron in crons
        ]
        self._store.set("timers", timers)

    def drop_past(self, now: float) -> None:
        if self._store.state.turn is None:
            for timer in list(self._store.state.timers):
                end = timer.ends_at if timer.schedule else timer.fires_at
                if end is not None and end + _LATENESS_SECONDS < now:
                    self._store.remove("timers", timer.id)
