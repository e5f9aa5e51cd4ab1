"""Writes down how each request was settled."""

import secrets
from collections.abc import Iterable
from typing import NamedTuple

import structlog

from etabli.protocol.commands import Answer
from etabli.protocol.limits import DECISION_CHARS
from etabli.protocol.private.run_folder import Launch
from etabli.protocol.state import Request
from etabli.protocol.thread import Decision
from etabli.workers.run.decision_log import append_decisions, read_decisions
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import Decided

log = structlog.get_logger()


class Settled(NamedTuple):
    request: Request
    # None if nobody answered in time.
    answer: Answer | None
    device: str


def subject_of(request: Request) -> str:
    """The path, the command or the question that a request is about."""
    if request.kind == "question" and isinstance(questions := request.input.get("questions"), list):
        subjects = [each.get("question") for each in questions if isinstance(each, dict)]
    else:
        subjects = [
            request.input.get("message" if request.kind == "elicitation" else request.target or "plan")
        ]
    return " ".join(each for each in subjects if isinstance(each, str))


class Decisions:
    def __init__(self, live: LiveState, launch: Launch) -> None:
        self._live = live
        self._launch = launch

    def inherit(self) -> None:
        """A fork has the calls of its source, and so their decisions."""
        if source := self._live.state.run.forked_from:
            self._save(read_decisions(source))

    def record(self, settled: Settled, *, by_keyboard: bool = False) -> None:
        request, answer, device = settled
        thread = self._live.state.thread
        decision = Decision(
            id=request.id or secrets.token_hex(4),
            at=self._live.clock(),
            item=request.call or (thread[-1].id if thread else ""),
            tool=request.tool,
            text=subject_of(request)[:DECISION_CHARS],
            answer="keyboard" if by_keyboard else answer.decision if answer else "expired",
            message=answer.message.strip()[:DECISION_CHARS] if answer else "",
            device=device,
        )
        self._live.apply(Decided(decision))
        self._save([decision])

    def _save(self, decisions: Iterable[Decision]) -> None:
        try:
            if session := self._live.state.run.session or self._launch.new_session:
                append_decisions(session, decisions)
        except OSError as error:
            log.warning("decision not saved", error=str(error))
