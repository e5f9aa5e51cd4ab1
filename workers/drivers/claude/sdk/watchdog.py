"""Marks a run as hung while its CLI does not answer. It never ends the CLI, which may yet recover."""

import contextlib
import math
from collections.abc import Iterator

import trio

from etabli.workers.drivers.claude.sdk.cli import Cli
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import RunUpdated

# Both the pause between two pings, and the time that the CLI has to answer one.
_PING_SECONDS = 10


class Watchdog:
    def __init__(self, live: LiveState) -> None:
        self._live = live
        self._answer_deadline = trio.CancelScope()

    async def ping(self, cli: Cli) -> None:
        while True:
            await trio.sleep(_PING_SECONDS)
            with self.expecting_answer():
                while not await cli.answers():
                    await trio.sleep(1)

    @contextlib.contextmanager
    def expecting_answer(self) -> Iterator[None]:
        """A block that takes too long marks the run as hung, until it ends. It is not cancelled."""
        self._answer_deadline.deadline = trio.current_time() + _PING_SECONDS
        try:
            yield
        finally:
            self._answer_deadline.deadline = math.inf
        self._live.apply(RunUpdated(trouble=None))

    async def report_silence(self) -> None:
        while True:
            with self._answer_deadline:
                await trio.sleep_forever()
            self._answer_deadline = trio.CancelScope()
            self._live.apply(RunUpdated(trouble="cli_hung"))
