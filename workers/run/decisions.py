"""Writes down how each request was settled."""

import secrets
from collections.abc import Iterable
from typing import NamedTuple

import structlog
import trio

from etabli.protocol.commands import Answer
from etabli.protocol.limits import DECISION_CHARS
from etabli.protocol.private.run_folder import Launch
from etabli.protocol.requests import Request
from etabli.protocol.thread import Decision
from etabli.workers.run.answers import chosen_option
from etabli.workers.run.decision_log import append_decisions, read_decisions, sync_decisions
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import Decided
from etabli.workers.state.standing import subject_of

log = structlog.get_logger()


class Settled(NamedTuple):
    request: Request
    # None if nobody answered in time.
    answer: Answer | None
    device: str


class Decisions:
    def __init__(self, live: LiveState, launch: Launch) -> None:
        self._live = live
        self._launch = launch

    def inherit(self) -> None:
        """Copies the decisions of a fork's source, and of the run's sessions that were never written down."""
        sources = [
            each for each in (self._live.state.run.forked_from, *self._launch.unwritten_sessions) if each
        ]
        if sources and (session := self._session()):
            own = {each.id for each in read_decisions(session)}
            theirs = {each.id: each for source in sources for each in read_decisions(source)}
            self._save(each for id, each in theirs.items() if id not in own)

    def record(self, settled: Settled, *, by_keyboard: bool = False) -> None:
        request, answer, device = settled
        option = chosen_option(request, answer)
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
            option=option.label[:DECISION_CHARS] if option else "",
        )
        self._live.apply(Decided(decision))
        self._save([decision])

    async def sync(self) -> None:
        if session := self._session():
            await trio.to_thread.run_sync(sync_decisions, session)

    def _session(self) -> str | None:
        return self._live.state.run.session or self._launch.new_session

    def _save(self, decisions: Iterable[Decision]) -> None:
        try:
            if session := self._session():
                append_decisions(session, decisions)
        except OSError as error:
            log.warning("decision not saved", error=str(error))
