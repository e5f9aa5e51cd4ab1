"""Keeps a run's requests in step with the terminal's dialogs. Either can answer, and the other follows.

A dialog that came through the hook is answered through it, which cannot reach any other. One that did not
is read from the screen, and answered with keys.
"""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import trio
from msgspec.structs import replace

from etabli.protocol.commands import Answer
from etabli.protocol.handlers import Result
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.runs import Answered
from etabli.protocol.requests import Request
from etabli.workers.drivers.claude.live.asking import (
    Elicitation,
    Verdict,
    request_for,
    verdict_on,
    verdict_on_form,
)
from etabli.workers.drivers.claude.settings.layers import hooks_are_disabled
from etabli.workers.drivers.claude.settings.trust import powers_of
from etabli.workers.drivers.claude.terminal import dialogs
from etabli.workers.drivers.claude.terminal.answering import GUARD_SECONDS, Answering, Overtaken
from etabli.workers.drivers.claude.terminal.console import Console
from etabli.workers.drivers.claude.terminal.dialogs import Sighting
from etabli.workers.drivers.claude.terminal.hook import PermissionCall
from etabli.workers.drivers.claude.terminal.status import RegistryStatus
from etabli.workers.drivers.claude.terminal.translator import TerminalTranslator
from etabli.workers.git.repository import main_checkout
from etabli.workers.run.decisions import Settled
from etabli.workers.run.driver import Host
from etabli.workers.run.written_file import WRITERS

# How long a dialog waits for the hook to report it, or for its call to reach the transcript, before its card
# is made from the screen.
_HOOK_SECONDS = 3
_TRANSCRIPT_SECONDS = 1.5


@dataclass(eq=False)
class _FromHook:
    """A dialog that the hook has told of."""

    tool: str
    input: dict[str, Any]
    is_main: bool
    since: float
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)
    call: str | None = None
    # When its dialog was last seen, and when the CLI last said that it waits.
    shown_at: float = -math.inf
    awaited_at: float | None = None


@dataclass
class _FromScreen:
    """A dialog read from the screen. It has a `scope` once its card is shown."""

    sighting: Sighting
    since: float
    scope: trio.CancelScope | None = None


class Cards:
    def __init__(
        self, host: Host, translator: TerminalTranslator, console: Console, status: RegistryStatus
    ) -> None:
        self._host = host
        self._live = host.live
        self._requests = host.requests
        self._translator = translator
        self._console = console
        self._status = status
        self._has_hook = not hooks_are_disabled(Path(host.live.state.run.cwd))
        self._hooked: list[_FromHook] = []
        self._read: _FromScreen | None = None
        # A dialog whose card a key has withdrawn, and the device that last pressed one.
        self._touched: Sighting | None = None
        self._keyboard = ""
        self._answering = False
        self._outcome: bool | Refusal = True
        # Set when a dialog of the CLI's start has expired. No key is known to dismiss it, so the run must
        # end.
        self.start_abandoned = False

    async def decide(self, call: PermissionCall) -> Verdict | None:
        """The hook's handler for a tool call. None leaves the dialog to the keyboard."""
        hooked = _FromHook(call.tool_name, call.tool_input, call.agent_id is None, trio.current_time())
        request = request_for(hooked.tool, hooked.input, agent=None if hooked.is_main else call.agent_type)
        self._hooked.append(hooked)
        self._touched = None
        self._forget_reading()
        self._console.activity.wake()
        verdict = None
        try:
            with hooked.scope:
                verdict = await verdict_on(request, call.permission_suggestions or (), self._requests)
            return verdict
        finally:
            self._hooked.remove(hooked)
            if verdict is None and self._console.chose_at > hooked.since:
                self._record_keyboard(replace(request, call=hooked.call))

    async def elicit(self, asked: Elicitation) -> Verdict | None:
        """The CLI shows its own form only once the hook has declined. So a key withdraws the card."""

        async def until_key() -> None:
            await self._console.activity.until(lambda: self._console.chose_at > since)
            nursery.cancel_scope.cancel()

        verdict, since = None, trio.current_time()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(until_key)
            verdict = await verdict_on_form(asked, self._host)
            nursery.cancel_scope.cancel()
        return verdict

    def answer(self, answer: Answer, device: str) -> Result[Answered]:
        accepted = self._requests.answer(answer, device)
        if accepted and self._read and self._read.scope:
            self._answering, self._outcome = True, True
        return self._outcome_of_keys() if accepted and self._answering else Answered(accepted)

    async def _outcome_of_keys(self) -> Answered:
        await self._live.until(lambda: not self._answering or self._live.state.run.stopping)
        if isinstance(self._outcome, Refusal):
            raise self._outcome
        return Answered(self._outcome)

    def key_pressed(self, device: str) -> None:
        """Withdraws a card read from the screen: the key may have led to another dialog that looks alike."""
        read = self._read
        self._keyboard = device
        if read and self._console.chose_at > read.since and not read.sighting.request.only_in_terminal:
            self._touched = None if self._answering else read.sighting
            self._forget_reading()

    def _record_keyboard(self, request: Request) -> None:
        self._touched = None
        self._requests.decisions.record(Settled(request, None, self._keyboard), by_keyboard=True)

    def look(self, nursery: trio.Nursery) -> None:
        now = trio.current_time()
        for hooked in self._hooked:
            if self._was_settled(hooked, now):
                hooked.scope.cancel()
        if self._answering:
            return
        sighting = None if self._hooked else self._sight()
        if self._touched and not self._hooked and self._touched.identity != (sighting and sighting.identity):
            self._record_keyboard(self._touched.request)
        if self._read and (sighting is None or sighting.identity != self._read.sighting.identity):
            self._forget_reading()
        if sighting is None:
            return
        read = self._read = self._read or _FromScreen(sighting, now)
        if read.scope is None and now - read.since >= self._patience(sighting):
            read.sighting, read.scope = sighting, trio.CancelScope()
            nursery.start_soon(self._offer, read, read.scope)

    @property
    def is_undecided(self) -> bool:
        unread = self._read is not None and self._read.scope is None
        return unread or any(hooked.awaited_at is None for hooked in self._hooked)

    def _patience(self, sighting: Sighting) -> float:
        if not self._status.asks_about_a_call:
            return (
                _TRANSCRIPT_SECONDS
                if not self._status.is_registered and sighting.identity == "unknown"
                else GUARD_SECONDS
            )
        if self._has_hook:
            return _HOOK_SECONDS
        request = sighting.request
        return GUARD_SECONDS if request.call or request.agent else _TRANSCRIPT_SECONDS

    def _sight(self) -> Sighting | None:
        view, cwd = self._console.view(), self._live.state.run.cwd
        self._status.refresh()
        if not self._status.is_registered:
            root = main_checkout(Path(cwd))
            return dialogs.sight_start(view, cwd, str(root) if root else None)
        if self._status.asks_about_a_call:
            return dialogs.sight_dialog(view, self._translator.open_calls(), cwd)
        return dialogs.sight_unknown() if self._status.is_waiting else None

    def _was_settled(self, hooked: _FromHook, now: float) -> bool:
        """The CLI leaves the hook's call open when the keyboard approves, so that has to be inferred.

        A mistake is harmless: the dialog is still there, and is read from the screen.
        """
        if hooked.is_main and hooked.call is None:
            self._find_call(hooked)
        dialog = self._console.view().dialog
        if self._status.is_waiting:
            hooked.awaited_at = now
            if dialog and dialogs.shows(dialog, hooked.tool, hooked.input, self._live.state.run.cwd):
                hooked.shown_at = now
        chose_at = self._console.chose_at
        if self._translator.has_result(hooked.call):
            return True
        if not self._status.is_waiting:
            # If the CLI never says that it waits, one of the user's own hooks has answered.
            unawaited = (
                hooked.since if self._status.is_free and hooked.is_main else hooked.since + _HOOK_SECONDS
            )
            last = hooked.awaited_at or (chose_at if chose_at > hooked.since else unawaited)
            return now - last >= GUARD_SECONDS
        # The call is settled if a key was pressed on its dialog, and another call's dialog has replaced it.
        pressed_on_it = hooked.since < chose_at < hooked.shown_at + self._status.STALEST_SECONDS
        return pressed_on_it and hooked.shown_at < now and any(each.shown_at == now for each in self._hooked)

    def _find_call(self, hooked: _FromHook) -> None:
        taken = {each.call for each in self._hooked}
        for call in self._translator.open_calls():
            if (call.tool, call.input) == (hooked.tool, hooked.input) and call.id not in taken:
                hooked.call = call.id
                self._requests.link(hooked.tool, hooked.input, call.id)
                return

    def _forget_reading(self) -> None:
        if self._read and not self._answering:
            if self._read.scope:
                self._read.scope.cancel()
            self._read = None

    async def _offer(self, read: _FromScreen, scope: trio.CancelScope) -> None:
        request = read.sighting.request
        with scope:
            if request.kind == "trust":
                folder = Path(self._live.state.run.cwd)
                powers = await trio.to_thread.run_sync(powers_of, folder, abandon_on_cancel=True)
                listed = {"runs": [power.line for power in powers], "powers": msgspec.to_builtins(powers)}
                request = replace(request, input=request.input | listed)
            settled = await self._requests.ask(request, WRITERS.get(request.tool))
        if scope.cancelled_caught:
            return
        answer, self._answering, self._touched = settled.answer, True, None
        try:
            await Answering(self._console, read.sighting, self._sight).carry_out(
                answer, self._requests.denial(answer)
            )
            self._requests.decisions.record(settled)
        except Overtaken:
            self._outcome = False
        except Refusal as refusal:
            self._outcome = refusal
        self.start_abandoned = answer is None and not self._status.is_registered
        self._answering, self._read = False, None
        self._live.wake()
        self._console.activity.wake()
