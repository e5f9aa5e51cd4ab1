"""When many runs work at once, each is told to pass on its text in fewer, larger pieces.

Waking a worker and the supervisor for a token costs far more than the token does. Past a few streams for each
core, that would take the processor from the agents, and all text would come late.
"""

import os
from typing import Protocol

_RUNS_FOR_A_CORE = 6
_STEP_SECONDS = 0.05
_LONGEST_REST_SECONDS = 0.2


class Paced(Protocol):
    def set_rest(self, seconds: float) -> None: ...


class Crowd:
    def __init__(self, cores: int = os.cpu_count() or 1) -> None:
        self._runs_for_a_step = _RUNS_FOR_A_CORE * cores
        self._working: set[Paced] = set()

    def note(self, run: Paced, *, is_working: bool) -> None:
        before = self._rest()
        if is_working:
            self._working.add(run)
        else:
            self._working.discard(run)
        rest = self._rest()
        for each in self._working if rest != before else self._working & {run}:
            each.set_rest(rest)

    def _rest(self) -> float:
        steps = max(0, len(self._working) - 1) // self._runs_for_a_step
        return min(steps * _STEP_SECONDS, _LONGEST_REST_SECONDS)
