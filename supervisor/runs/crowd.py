"""When many runs work at once, each is told to pass on its text in fewer, larger pieces.

Waking a worker and the supervisor for a token costs far more than the token does. Past a few streams for each
core, that would take the processor from the agents, and all text would come late.
"""

import os
import sys
from typing import Protocol

# With more working runs for each core than the first number, each rests for the second, in seconds.
_RESTS = ((24, 0.25), (12, 0.12), (6, 0.05))


class Paced(Protocol):
    def set_rest(self, seconds: float) -> None: ...


def _usable_cores() -> int:
    """A container can be given a few of its machine's cores."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Crowd:
    def __init__(self, cores: int | None = None) -> None:
        self._cores = cores or _usable_cores()
        self._working: set[Paced] = set()

    def note(self, run: Paced, *, is_working: bool) -> None:
        """Tells a working run its rest. If that has just changed, all the working runs are told."""
        before = self._rest()
        if is_working:
            self._working.add(run)
        else:
            self._working.discard(run)
        rest = self._rest()
        for each in self._working if rest != before else self._working & {run}:
            each.set_rest(rest)

    def _rest(self) -> float:
        return next((rest for runs, rest in _RESTS if len(self._working) > runs * self._cores), 0)
