"""A run's state as it is made from what is stored, when no worker can give it."""

import contextlib
from typing import Any

import msgspec

from etabli.protocol.commands import Replay
from etabli.protocol.private.pipe import Summary
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.protocol.state import RunState
from etabli.supervisor.processes.helper import Helper
from etabli.supervisor.runs.files import EncodedWindow, FinalState


class _Identified(msgspec.Struct):
    id: str


async def read_window(run: Run, history: Helper) -> EncodedWindow:
    """The end of the thread, from the transcript."""
    if not run.stored_session:
        return EncodedWindow()
    replay = Replay(run.stored_session, None if run.session else run.forked_before)
    return msgspec.json.decode(await history.ask(replay), type=EncodedWindow)


async def stored_state(run: Run, history: Helper) -> FinalState:
    with contextlib.suppress(Refusal):
        return FinalState(await read_window(run, history))
    return FinalState(EncodedWindow())


def goes_further(window: EncodedWindow, than: EncodedWindow) -> bool:
    """Whether the session has gone on since, as when it was resumed in a terminal of the person's own."""
    items, known = (msgspec.json.decode(each.thread, type=list[_Identified]) for each in (window, than))
    return bool(items) and items[-1] not in known


def stand_in_state(summary: Summary, final: FinalState) -> bytes:
    window: Any = final.window
    state = RunState(
        run=summary.run,
        thread=window.thread,
        earlier=window.earlier,
        decisions=window.decisions,
        turns=window.turns,
        queue=list(summary.queue),
        draft=summary.draft,
        background=list(summary.background),
        tasks=final.tasks,
        context=final.context,
        cost=final.cost,
        rate_limits=final.rate_limits,
        last_turn=summary.last_turn if summary.run.ending else None,
    )
    return msgspec.json.encode(state)
