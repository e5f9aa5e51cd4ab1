"""The requests that wait for a person. The first answer wins, and no answer in time is a denial."""

import math
import secrets
from dataclasses import dataclass, field
from typing import Any

import trio
from msgspec.structs import replace

from etabli.protocol.commands import Answer
from etabli.protocol.limits import NEVER
from etabli.protocol.private.pipe import RENEWAL_MARK, first_id
from etabli.protocol.private.run_folder import Launch
from etabli.protocol.refusals import Refusal
from etabli.protocol.requests import Request
from etabli.workers.run.answers import check_answer
from etabli.workers.run.decisions import Decisions, Settled
from etabli.workers.run.live_state import LiveState
from etabli.workers.run.written_file import Extent, WrittenFile
from etabli.workers.state.events import RequestClosed, RequestShown

_DENIED = "The user denied this request."
# How often the file behind a card is looked at. It is also looked at when the card is answered.
_LOOK_SECONDS = 1


@dataclass(eq=False)
class _Pending:
    request: Request
    file: WrittenFile | None
    # On trio's clock.
    since: float = field(default_factory=trio.current_time)
    patience: trio.CancelScope = field(default_factory=trio.CancelScope)
    # Every id under which it has been shown. A denial holds for any of them.
    ids: set[str] = field(default_factory=set)
    answer: Answer | None = None
    device: str = ""
    answered: trio.Event = field(default_factory=trio.Event)


class Requests:
    def __init__(self, live: LiveState, launch: Launch) -> None:
        self.decisions = Decisions(live, launch)
        self._live = live
        self._usual_timeout = launch.request_timeout
        self._pending: list[_Pending] = []
        self._ever_asked: set[str] = set()
        # The requests that were answered, until the driver takes the answer and records the decision.
        self._untaken: set[_Pending] = set()

    async def ask(self, request: Request, writes: Extent | None = None) -> Settled:
        """Cancelling withdraws the request. `writes` is given for a call that writes its target file."""
        now, file = self._live.clock(), None
        if writes and request.target:
            file = WrittenFile(request.input[request.target], writes, self._live.state.run.cwd)
        pending = _Pending(replace(request, asked_at=now), file)
        self._set_deadline(pending)
        try:
            self._pending.append(pending)
            self._show(pending)
            with pending.patience:
                while not pending.answered.is_set():
                    self._renew_if_stale(pending)
                    with trio.move_on_after(_LOOK_SECONDS if pending.file else math.inf):
                        await pending.answered.wait()
            return Settled(pending.request, pending.answer, pending.device)
        finally:
            self._withdraw(pending)
            self._untaken.discard(pending)
            self._live.wake()

    def apply_timeout(self) -> None:
        """Gives each pending request the run's present timeout, counted from when it was asked."""
        for pending in self._pending:
            self._set_deadline(pending)
            self._live.apply(RequestShown(pending.request))

    @property
    def _timeout(self) -> float:
        chosen = self._live.state.run.request_timeout
        return math.inf if chosen == "never" else chosen or self._usual_timeout

    def _set_deadline(self, pending: _Pending) -> None:
        pending.patience.deadline = pending.since + self._timeout
        expires_at = min(pending.request.asked_at + self._timeout, NEVER)
        pending.request = replace(pending.request, expires_at=expires_at)

    async def sync(self) -> None:
        """Returns once the answers given so far are decisions on the disk."""
        await self._live.until(lambda: not self._untaken)
        await self.decisions.sync()

    def answer(self, answer: Answer, device: str = "") -> bool:
        """False if the request was already settled, or no longer shows what would be approved."""
        if answer.request not in self._ever_asked:
            raise Refusal("unknown_request", answer.request)
        pending = next((each for each in self._pending if answer.request in each.ids), None)
        if pending is None or self._live.state.run.stopping:
            return False
        if answer.decision != "deny":
            self._renew_if_stale(pending)
            if answer.request != pending.request.id:
                return False
        check_answer(pending.request, answer)
        pending.answer, pending.device = answer, device
        pending.answered.set()
        self._untaken.add(pending)
        self._withdraw(pending)
        return True

    def link(self, tool: str, input: dict[str, Any], call: str) -> None:
        """Names the call of a request that came before its call was known."""
        for pending in self._pending:
            request = pending.request
            if (request.tool, request.input, request.call, request.agent) == (tool, input, None, None):
                pending.request = replace(request, call=call)
                self._live.apply(RequestShown(pending.request))
                return

    def denial(self, answer: Answer | None) -> str:
        """The words in which the agent is told of a denial."""
        if answer is None:
            return f"Denied: nobody answered within {_spell(self._timeout)}."
        reason = answer.message.strip()
        return f"{_DENIED} They said: {reason}" if reason else _DENIED

    def _show(self, pending: _Pending) -> None:
        """Each showing has a new id, so that an answer can only approve what the person saw."""
        earlier = pending.request.id if pending.ids else None
        id = f"{first_id(earlier)}{RENEWAL_MARK}{len(pending.ids)}" if earlier else secrets.token_hex(4)
        request = replace(pending.request, id=id, renewed=earlier is not None)
        pending.request = pending.file.shown_in(request) if pending.file else request
        pending.ids.add(request.id)
        self._ever_asked.add(request.id)
        self._live.apply(RequestShown(pending.request, replacing=earlier))

    def _renew_if_stale(self, pending: _Pending) -> None:
        if pending.file and pending.file.has_changed():
            self._show(pending)

    def _withdraw(self, pending: _Pending) -> None:
        if pending in self._pending:
            self._pending.remove(pending)
            self._live.apply(RequestClosed(pending.request, self._live.clock()))


def _spell(seconds: float) -> str:
    return f"{seconds / 60:g} minutes" if seconds >= 120 and seconds % 60 == 0 else f"{seconds:g} seconds"
