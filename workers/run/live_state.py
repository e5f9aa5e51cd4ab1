"""A run's state while it lives. `apply` is the only way to change it, so no change goes unpublished."""

from collections.abc import Callable, Iterable

from etabli.protocol.patches import Patch
from etabli.protocol.state import Queued, RunState
from etabli.workers.run.signal import Signal
from etabli.workers.state.events import EndBegan, Event
from etabli.workers.state.reducer import Reducer


class LiveState(Signal):
    def __init__(self, state: RunState, clock: Callable[[], float]) -> None:
        super().__init__()
        self.state = state
        self.clock = clock
        self.publish: Callable[[list[Patch]], None] = lambda _: None
        # Seconds for which a driver lets tokens gather, after passing some on. Zero unless many runs work.
        self.token_rest = 0.0
        self._reducer = Reducer(state)

    @property
    def end(self) -> EndBegan | None:
        """Why the run is ending, once it is."""
        return self._reducer.end

    @property
    def started(self) -> Queued | None:
        return self._reducer.started

    @property
    def unstored(self) -> tuple[Queued, ...]:
        return self._reducer.unstored

    def apply(self, events: Event | Iterable[Event], *, wake: bool = True) -> None:
        """Changes the state, publishes and saves the change, and wakes the tasks that wait on it."""
        unstored = self.unstored
        try:
            self._reducer.apply([events] if isinstance(events, Event) else events, self.clock())
        finally:
            # A driver goes on after a message that it could translate only in part.
            patches = self._reducer.take_patches()
            if patches or unstored is not self.unstored:
                self.publish(patches)
            if wake:
                self.wake()

    async def until_a_turn_ends(self) -> None:
        last = self.state.last_turn
        await self.until(lambda: self.state.last_turn is not last)
