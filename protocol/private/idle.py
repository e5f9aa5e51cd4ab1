"""Works out when an unused run falls asleep. The supervisor asks, and so does a worker that has none."""

import math

from etabli.protocol.private.pipe import Summary


class IdleClock:
    """Times are on the caller's monotonic clock."""

    def __init__(self, timeout: float, now: float) -> None:
        self.timeout = timeout
        self._last_use = now
        self._watched = False
        self._working = False
        # For each running background command, when it last wrote.
        self._wrote_at: dict[str, float] = {}

    def note_use(self, now: float) -> None:
        self._last_use = now

    def watched(self, watched: bool, now: float) -> None:
        if self._watched:
            self._last_use = now
        self._watched = watched

    def observe(self, summary: Summary, now: float) -> None:
        if self._working:
            self._last_use = now
        self._working = summary.run.state != "ready" or summary.run.timers > 0
        self._wrote_at = {
            command.id: now - (command.silent_for or 0)
            for command in summary.background
            if command.status == "running"
        }

    def silent_for(self, command: str, now: float) -> float | None:
        return now - self._wrote_at[command] if command in self._wrote_at else None

    def deadline(self) -> float:
        if self._watched or self._working:
            return math.inf
        return max([self._last_use, *self._wrote_at.values()]) + self.timeout
