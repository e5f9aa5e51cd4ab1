"""How often to look at a file that the CLI writes. It has no news while only the model is at work."""

import trio

from etabli.workers.run.live_state import LiveState

_MODEL_PHASES = ("requesting", "thinking", "writing")
# The CLI's files run a moment behind its output.
_QUICK_LOOKS = 3


class Pace:
    def __init__(self, live: LiveState, quick_seconds: float, slow_seconds: float) -> None:
        self._live = live
        self._quick_seconds = quick_seconds
        self._slow_seconds = slow_seconds
        self._quick_looks_left = _QUICK_LOOKS

    async def next_look(self) -> None:
        if not self._quick_looks_left:
            with trio.move_on_after(self._slow_seconds) as quiet:
                await self._live.until(lambda: not self._only_model_works())
            if quiet.cancelled_caught:
                return
            self._quick_looks_left = _QUICK_LOOKS
        self._quick_looks_left = self._quick_looks_left - 1 if self._only_model_works() else _QUICK_LOOKS
        await trio.sleep(self._quick_seconds)

    def _only_model_works(self) -> bool:
        state = self._live.state
        has_tools = state.tools_in_flight or state.agents
        return bool(state.turn and state.turn.phase in _MODEL_PHASES and not has_tools)
