"""What becomes of a firing's message, as its run's summaries tell it. No I/O."""

from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from etabli.protocol.commands import CONTINUE_TEXT
from etabli.protocol.private.pipe import Summary
from etabli.protocol.private.run_limits import AFTER_LIMIT_TEXT
from etabli.protocol.replies.schedules import FiringResult, UnderWay

UNDER_WAY: tuple[FiringResult, ...] = get_args(UnderWay)
HELD_UP = ("limited", "over_budget")
_IN_TURN = ("working", "waiting")


class MessageProgress(Struct, frozen=True, kw_only=True):
    """A schedule's latest message."""

    prompt: str
    work: str
    # The last message that the run had taken before it.
    sent_after: str | None = None
    result: FiringResult = "sending"
    cost: float = 0
    # What the run had spent in all, when it was last seen.
    run_spent: float = 0
    # The schedule started the run for this message, so all that the run spends counts against the schedule.
    owns_run: bool = False
    # The later message that continued its work, after a usage limit or a cap.
    taken_up_by: str | None = None

    @property
    def latest(self) -> str:
        return self.taken_up_by or self.prompt


def progressed(before: MessageProgress, summary: Summary) -> MessageProgress:
    if sequel := _taking_up(before, summary):
        before = replace(before, taken_up_by=sequel, result="queued")
    run, last, started = summary.run, summary.last_turn, summary.started
    turn = started.id if started else last and last.prompt
    is_ours = before.owns_run or before.result in _IN_TURN or turn == before.latest
    cost = before.cost + (max(0, run.spent - before.run_spent) if is_ours else 0)
    return replace(before, result=_result(before, summary), cost=cost, run_spent=run.spent)


def _taking_up(before: MessageProgress, summary: Summary) -> str | None:
    last, started = summary.last_turn, summary.started
    if before.result not in HELD_UP:
        return None
    if before.owns_run and started:
        return started.id
    if last and last.prompt != before.latest:
        return None
    coming = started or next(iter(summary.queue), None)
    return coming.id if coming and coming.text in (AFTER_LIMIT_TEXT, CONTINUE_TEXT) else None


def _result(before: MessageProgress, summary: Summary) -> FiringResult:
    run, last, started = summary.run, summary.last_turn, summary.started
    at_work: FiringResult = "waiting" if run.asking else "working"
    if started and (started.id == before.latest or (before.owns_run and before.result in _IN_TURN)):
        return at_work
    if any(each.id == before.latest for each in summary.queue):
        if run.archived or (run.is_stopped and not run.stopping):
            return "failed" if run.outcome == "failed" else "interrupted"
        return "waiting" if run.setup and run.setup.needs_person else "queued"
    if before.result not in (*UNDER_WAY, "sent"):
        return before.result
    if last and last.prompt == before.latest:
        # Its subagents can go on after its turn.
        return last.result if started else run.outcome or (at_work if summary.in_turn else last.result)
    if before.result in _IN_TURN and not started:
        return run.outcome or (at_work if summary.in_turn else "sent")
    # The message has left the queue, and no turn was seen for it. It was withdrawn, or its turn ran while no
    # supervisor was there.
    return "sending" if before.result == "sending" else "sent"
