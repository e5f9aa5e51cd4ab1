"""Interrupts the CLI with Esc, which means something else when it is idle: a second one opens Rewind."""

import trio

from etabli.workers.drivers.claude.terminal.answering import GUARD_SECONDS
from etabli.workers.drivers.claude.terminal.console import Console
from etabli.workers.drivers.claude.terminal.status import RegistryStatus
from etabli.workers.drivers.claude.terminal.translator import TerminalTranslator
from etabli.workers.drivers.pty import keys
from etabli.workers.run.live_state import LiveState

_REACTION_SECONDS = 1.5
_MOST_PRESSES = 3
# An interrupted turn is seen to end in the transcript, which runs behind.
_ENDING_SECONDS = 4


class Escape:
    def __init__(
        self, live: LiveState, translator: TerminalTranslator, console: Console, status: RegistryStatus
    ) -> None:
        self._console = console
        self._status = status
        self._translator = translator
        self._live = live

    async def until_last_took_effect(self) -> None:
        """Waits for an interrupted turn to end. Until then, the next turn would be mistaken for it."""
        turn = self._turn_id()
        if turn and self._translator.was_interrupted:
            with trio.move_on_after(_ENDING_SECONDS):
                await self._live.until(lambda: self._turn_id() != turn)

    async def interrupt(self) -> None:
        console, status, state = self._console, self._status, self._live.state
        status.refresh()
        await self._live.until(lambda: state.run.stopping or not status.is_free or not state.turn)
        if status.is_waiting:
            await trio.sleep(GUARD_SECONDS)
            status.refresh()
        if not (status.is_in_turn or status.is_waiting):
            return
        self._translator.was_interrupted = True
        if was_inserting := console.view().is_inserting:
            console.press(keys.ESCAPE)
            await console.until(lambda view: not view.is_inserting, _REACTION_SECONDS)
        await self._press()
        if was_inserting and console.view().box is not None:
            console.press("i")

    async def _press(self) -> None:
        """Presses Esc again if nothing moves: a new dialog or a list of completions can take it."""
        status = self._status
        turn, entry = self._turn_id(), status.entry
        for _ in range(_MOST_PRESSES):
            self._console.press(keys.ESCAPE)
            with trio.move_on_after(_REACTION_SECONDS):
                await self._live.until(lambda: status.is_free or self._turn_id() != turn)
            status.refresh()
            is_unmoved = (status.entry, self._turn_id()) == (entry, turn)
            if not (is_unmoved and (status.is_waiting or self._console.view().box)):
                return

    def _turn_id(self) -> str | None:
        turn = self._live.state.turn
        return turn.id if turn else None
