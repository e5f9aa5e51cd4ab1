"""How the tasks of a worker wait on its state."""

from collections.abc import Callable

import trio


class Changes:
    def __init__(self) -> None:
        # Sends what has changed to the supervisor.
        self.publish: Callable[[], None] = lambda: None
        self._event = trio.Event()

    def announce(self) -> None:
        self.publish()
        self._event.set()
        self._event = trio.Event()

    async def next(self) -> None:
        await self._event.wait()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._event.wait()
