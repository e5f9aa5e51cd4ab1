"""Keeps the count of the lines that a run has added and removed."""

import contextlib
import functools
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import trio

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.changes import Lines
from etabli.protocol.thread import Tool
from etabli.workers.run.live_state import LiveState
from etabli.workers.run.turn_start import TurnStart
from etabli.workers.state.events import RunUpdated

# Counting runs git. It waits this long for the turn to end, so a long turn counts only now and then.
_PAUSE_SECONDS = 5
_LAST_COUNT_SECONDS = 0.5


class Counted(NamedTuple):
    lines: Lines
    # The snapshot that was counted, in a repository.
    tree: str | None


class LineCounter:
    def __init__(self, live: LiveState, turn_start: TurnStart, count: Callable[[str, Path], Counted]) -> None:
        self._turn_start = turn_start
        self._tree: str | None = None
        self._live = live
        self._count = count
        self._counted_call = self._last_finished_call()
        # Any subagent makes the count outdated, since its tools are not in the thread.
        self._has_seen_agents = False

    async def follow(self) -> None:
        while True:
            await self._live.until(self._is_outdated)
            await self._turn_start.catch_up(self._tree)
            with trio.move_on_after(_PAUSE_SECONDS):
                await self._live.until(lambda: self._live.state.run.state == "ready")
            await self._update()

    async def finish(self) -> None:
        """Counts a last time. A run that is put to sleep just as its turn ends has not counted yet."""
        if self._is_outdated():
            with trio.move_on_after(_LAST_COUNT_SECONDS):
                await self._update()

    def _is_outdated(self) -> bool:
        self._has_seen_agents |= bool(self._live.state.agents)
        return self._has_seen_agents or self._last_finished_call() != self._counted_call

    async def _update(self) -> None:
        state = self._live.state
        last_call, has_agents = self._last_finished_call(), bool(state.agents)
        with contextlib.suppress(Refusal):
            counting = functools.partial(self._count, state.run.run, Path(state.run.cwd))
            lines, self._tree = await trio.to_thread.run_sync(counting, abandon_on_cancel=True)
            self._live.apply(RunUpdated(added=lines.added, removed=lines.removed))
        self._counted_call, self._has_seen_agents = last_call, has_agents

    def _last_finished_call(self) -> str | None:
        thread = reversed(self._live.state.thread)
        return next((each.id for each in thread if isinstance(each, Tool) and each.result is not None), None)
