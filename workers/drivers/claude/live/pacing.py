"""How often to look at a file that the CLI writes. While only the model works, the file does not change."""

import trio

from etabli.workers.run.live_state import LiveState

_MODEL_PHASES = ("requesting", "thinking", "writing")
# The CLI's files lag behind its output, so this many more quick looks are made before slowing down.
_QUICK_LOOKS = 3


class Pace:
    def __init__(self, live: LiveState, quick_seconds: float, slow_seconds: float) -> None:
        self._live = live
        self._quick_seconds = quick_seconds
        self._slow_seconds = slow_seconds
        self._quick_looks_left = _QUICK_LOOKS

    async def next_look(self) -> None:
        """Waits until it is time to look. A slow wait is cut short when a tool starts or the turn ends."""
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
