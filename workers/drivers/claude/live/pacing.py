"""How often to look at a file that the CLI writes. It writes nothing while the model has the floor."""

import trio

from etabli.protocol.state import Phase
from etabli.workers.run.live_state import LiveState

_MODEL_PHASES = ("requesting", "thinking", "writing")
# The CLI's files run a moment behind its output.
_QUICK_LOOKS = 3
_SLOW_SECONDS = 2


class Pace:
    def __init__(self, live: LiveState, quick_seconds: float) -> None:
        self._live = live
        self._quick_seconds = quick_seconds
        self._phase: Phase | None = None
        self._looks_in_phase = 0

    async def next_look(self) -> None:
        if (phase := self._model_phase()) != self._phase:
            self._phase, self._looks_in_phase = phase, 0
        self._looks_in_phase += 1
        if phase and self._looks_in_phase > _QUICK_LOOKS:
            with trio.move_on_after(_SLOW_SECONDS) as quiet:
                await self._live.until(lambda: self._model_phase() != phase)
            if quiet.cancelled_caught:
                return
            self._phase = None
        await trio.sleep(self._quick_seconds)

    def _model_phase(self) -> Phase | None:
        state = self._live.state
        is_only_model = not (state.tools_in_flight or state.agents)
        return (
            state.turn.phase if state.turn and state.turn.phase in _MODEL_PHASES and is_only_model else None
        )
