"""Keeps the count of the lines that a run has added and removed."""

import contextlib
import functools
from collections.abc import Callable
from pathlib import Path

import trio

from etabli.protocol.refusals import Refusal
from etabli.protocol.state import RunState
from etabli.protocol.thread import Tool
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import RunUpdated

# Counting runs git. It waits this long for the turn to end, so a long turn counts only now and then.
_PAUSE_SECONDS = 10


async def count_lines_after_tools(live: LiveState, count: Callable[[str, Path], tuple[int, int]]) -> None:
    state = live.state
    counted, is_outdated = _last_finished_call(state), False
    while True:
        while not (is_outdated or state.agents or _last_finished_call(state) != counted):
            await live.next()
        with trio.move_on_after(_PAUSE_SECONDS):
            await live.until(lambda: state.run.state == "ready")
        # A subagent's tools are not in the thread.
        counted, is_outdated = _last_finished_call(state), bool(state.agents)
        with contextlib.suppress(Refusal):
            counting = functools.partial(count, state.run.run, Path(state.run.cwd))
            added, removed = await trio.to_thread.run_sync(counting, abandon_on_cancel=True)
            live.apply(RunUpdated(added=added, removed=removed))


def _last_finished_call(state: RunState) -> str | None:
    calls = (each for each in reversed(state.thread) if isinstance(each, Tool) and each.result is not None)
    return next((call.id for call in calls), None)
