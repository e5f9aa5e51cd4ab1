"""Works out how a run ended and what it keeps, from what is stored, once its worker is dead."""

import itertools
import time

import msgspec
from msgspec.structs import replace

from etabli.protocol.commands import Replay
from etabli.protocol.drivers import next_capabilities
from etabli.protocol.private.pipe import Summary
from etabli.protocol.private.run_folder import Record
from etabli.protocol.private.run_limits import under_limits
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import FAILURE_REASONS, Ending, StopReason
from etabli.protocol.state import Queued
from etabli.supervisor.processes.helper import Helper


class _StoredItem(msgspec.Struct):
    kind: str
    id: str
    text: str


class _TranscriptEnd(msgspec.Struct):
    thread: list[_StoredItem]
    earlier: bool = False
    exists: bool = True


def decide_ending(reported: Ending | None, asked: StopReason | None, log_tail: str) -> Ending:
    """`reported` is the worker's own account; `asked`, the stop that the supervisor asked of it."""
    if reported and reported.reason in FAILURE_REASONS:
        return replace(reported, output=log_tail)
    if reported:
        return replace(reported, reason=asked or reported.reason)
    if asked:
        return Ending(asked, time.time(), "kill")
    return Ending("worker_died", time.time(), cause="The run's worker died", output=log_tail)


def leaves_asleep(ending: Ending, asked: StopReason | None, *, was_found_dead: bool) -> bool:
    """A run is left asleep unless a person stopped it, it was replaced, or it failed by itself."""
    if asked:
        return asked in ("idle", "shutdown")
    # A stop that we did not ask for came as a signal from outside, as when the machine shuts down.
    return ending.reason in ("idle", "stopped") or (was_found_dead and ending.reason == "worker_died")


async def final_summary(record: Record, ending: Ending, history: Helper, *, asleep: bool) -> Summary:
    summary = record.summary
    session, unsent = summary.run.session, list(summary.queue)
    # Only a CLI that closed in good order is known to have written down all that it was given.
    is_in_doubt = ending.step == "terminate" or not ending.is_clean
    if is_in_doubt:
        session = session or record.launch.new_session
        taken = (summary.started, *summary.unstored) if summary.started else summary.unstored
        unsent[:0] = sorted(taken, key=lambda each: _place_among(record.accepted, each))
    # If the transcript cannot be read, the session is kept and all the messages are offered back.
    if session and (is_in_doubt or unsent) and (end := await _transcript_end(history, session)):
        unsent = await _not_stored(unsent, record, end, session, history)
        if is_in_doubt and not end.thread and (end.exists or session != record.launch.resume):
            session = None  # It died before its first prompt was written, so there is nothing to resume.
    queue = tuple(_back_in_queue(each, summary) for each in unsent)
    was_cut = summary.run.state != "ready" or any(each.was_cut for each in queue)
    has_failed = ending.reason in FAILURE_REASONS
    outcome = "failed" if has_failed and not asleep else "interrupted" if was_cut else summary.run.outcome
    # A cut turn is news only if the run fell asleep. Whoever stops or moves a run knows what that cuts.
    is_news = outcome == "failed" or (asleep and (was_cut or summary.run.unread))
    run = replace(
        summary.run,
        session=session,
        # Its next worker is of the present version, whichever this one was.
        capabilities=next_capabilities(summary.run.driver, summary.run.capabilities),
        state="failed" if has_failed else "ended",
        worker_pid=None,
        cli_pid=None,
        asking=(),
        timers=0,
        stopping=False,
        trouble=None,
        ending=ending,
        asleep=asleep,
        outcome=outcome,
        unread=is_news or (summary.run.unread and outcome != "interrupted"),
        dismissed=summary.run.dismissed and outcome == summary.run.outcome,
        activity="",
        was_cut=asleep and (was_cut or summary.run.was_cut),
        was_asking=tuple(summary.briefs.values()) or summary.run.was_asking,
        setup=summary.run.setup and summary.run.setup.once_worker_ended(ending.at),
        commands=0,
        queued=len(queue),
        queue_paused=bool(queue),
    )
    background = [
        replace(command, status="stopped", silent_for=None, deadline=None, ports=(), ended_at=ending.at)
        if command.status == "running"
        else command
        for command in summary.background
    ]
    return Summary(
        under_limits(run),
        queue,
        tuple(background),
        seq=summary.seq,
        last_turn=summary.last_turn,
        draft=summary.draft,
    )


def _place_among(accepted: tuple[str, ...], prompt: Queued) -> int:
    return accepted.index(prompt.id) if prompt.id in accepted else -1


def _back_in_queue(prompt: Queued, summary: Summary) -> Queued:
    was_taken = prompt not in summary.queue or (prompt.sending and not summary.in_turn)
    is_next = summary.run.state == "working" and not summary.in_turn and (prompt,) == summary.queue[:1]
    return replace(prompt, sending=False, held_until=None, steer=False, was_cut=was_taken or is_next)


async def is_empty(history: Helper, session: str, *, must_exist: bool) -> bool:
    """Whether the session is known to hold no conversation, as after a rewind to the first prompt."""
    end = await _transcript_end(history, session)
    return end is not None and not end.thread and (end.exists or not must_exist)


async def _transcript_end(history: Helper, session: str) -> _TranscriptEnd | None:
    """None if the transcript cannot be read."""
    try:
        return msgspec.json.decode(await history.ask(Replay(session)), type=_TranscriptEnd)
    except Refusal as refusal:
        return _TranscriptEnd([], exists=False) if refusal.problem.code == "unknown_session" else None


async def _not_stored(
    prompts: list[Queued], record: Record, end: _TranscriptEnd, session: str, history: Helper
) -> list[Queued]:
    if "prompt_ids" not in record.summary.run.capabilities:
        return [prompt for prompt in prompts if not _is_stored_under_another_id(prompt, record, end)]
    stored = {item.id for item in end.thread}
    missing = [prompt for prompt in prompts if prompt.id not in stored]
    # This stops at the first one that is missing: the later ones are too, and each miss reads the whole file.
    while missing and end.earlier and await _is_stored(history, session, missing[0].id):
        del missing[0]
    return missing


def _is_stored_under_another_id(prompt: Queued, record: Record, end: _TranscriptEnd) -> bool:
    """Looks for the message among the prompts that were stored after it was sent."""
    later = itertools.takewhile(lambda item: item.id != record.sent_after, reversed(end.thread))
    said = [" ".join(item.text.split()) for item in later if item.kind in ("prompt", "command")]
    if prompt == record.summary.started:
        return bool(said)
    # Until Enter is known to have been pressed, what was stored may have come from the keyboard.
    return prompt.sending and any(" ".join(prompt.text.split()) in text for text in said)


async def _is_stored(history: Helper, session: str, item: str) -> bool:
    try:
        await history.ask(Replay(session, before=item))
    except Refusal:
        return False  # In doubt, the message is offered back.
    return True
