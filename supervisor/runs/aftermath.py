"""What can be told of a run whose worker cannot speak for it."""

import contextlib
import time
from typing import Any

import msgspec
from msgspec.structs import replace

from etabli.protocol.commands import Replay
from etabli.protocol.private.pipe import Summary
from etabli.protocol.private.run_folder import Launch
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import FAILURE_REASONS, Ending, RunState, StopReason
from etabli.supervisor.readers import Reader
from etabli.supervisor.runs.files import EncodedWindow


def decide_ending(told: Ending | None, asked: StopReason | None, log_tail: str) -> Ending:
    """`told` is the worker's own account; `asked`, the stop that the supervisor asked of it."""
    if told and told.reason in FAILURE_REASONS:
        return replace(told, output=log_tail)
    if told:
        return replace(told, reason=asked or told.reason)
    if asked:
        return Ending(asked, time.time(), "kill")
    return Ending("worker_died", time.time(), cause="The run's worker died", output=log_tail)


async def final_summary(summary: Summary, launch: Launch, ending: Ending, history: Reader) -> Summary:
    session, unsent = summary.run.session, list(summary.queue)
    # Only a CLI that closed in good order is known to have written down all that it was given.
    if ending.step == "terminate" or not ending.is_clean:
        session = session or launch.new_session
        if session and not await _has_conversation(history, session):
            session = None  # It died before its first prompt was written, so there is nothing to resume.
        unsent[:0] = [summary.started] if summary.started else []
        while unsent and session and await _is_stored(history, session, unsent[0].id):
            del unsent[0]
    run = replace(
        summary.run,
        session=session,
        state="failed" if ending.reason in FAILURE_REASONS else "ended",
        worker_pid=None,
        cli_pid=None,
        asking=(),
        stopping=False,
        trouble=None,
        ending=ending,
    )
    background = [
        replace(command, status="stopped", silent_for=None, deadline=None, ports=(), ended_at=ending.at)
        if command.status == "running"
        else command
        for command in summary.background
    ]
    return Summary(run, tuple(replace(prompt, sending=False) for prompt in unsent), tuple(background))


async def _has_conversation(history: Reader, session: str) -> bool:
    try:
        window = msgspec.json.decode(await history.ask(Replay(session)), type=EncodedWindow)
    except Refusal as refusal:
        return refusal.problem.code != "unknown_session"  # In doubt, the session is kept.
    return window.thread != EncodedWindow().thread


async def _is_stored(history: Reader, session: str, item: str) -> bool:
    try:
        await history.ask(Replay(session, before=item))
    except Refusal:
        return False  # In doubt, the message is offered back.
    return True


async def stored_window(session: str | None, before: str | None, history: Reader) -> EncodedWindow:
    if session:
        with contextlib.suppress(Refusal):
            return msgspec.json.decode(await history.ask(Replay(session, before)), type=EncodedWindow)
    return EncodedWindow()


def stand_in_state(summary: Summary, window: EncodedWindow) -> bytes:
    thread: Any = window.thread
    decisions: Any = window.decisions
    state = RunState(
        run=summary.run,
        thread=thread,
        earlier=window.earlier,
        decisions=decisions,
        queue=list(summary.queue),
        background=list(summary.background),
    )
    return msgspec.json.encode(state)
