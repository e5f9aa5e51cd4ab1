"""Follows the CLI through its registry and its transcript."""

import contextlib
import math
from pathlib import Path

import trio

from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Queued
from etabli.protocol.thread import Tool
from etabli.workers.drivers.claude.files import find_transcript
from etabli.workers.drivers.claude.live.following import TranscriptFollower
from etabli.workers.drivers.claude.registry import writer_of
from etabli.workers.drivers.claude.terminal.status import RegistryStatus
from etabli.workers.drivers.claude.terminal.translator import TerminalTranslator
from etabli.workers.drivers.claude.transcript.reader import open_transcript
from etabli.workers.drivers.claude.transcript.rows import Row
from etabli.workers.run.live_state import LiveState

# The transcript runs behind the registry. So a turn ends only this long after its last word is stored, to
# take in the rows that follow.
_AFTER_LAST_WORD_SECONDS = 0.3
# An early interrupt leaves no last word, and some commands leave no trace at all.
_UNTOLD_TURN_SECONDS = 3


class CliWatcher:
    def __init__(
        self,
        live: LiveState,
        translator: TerminalTranslator,
        status: RegistryStatus,
        follower: TranscriptFollower,
    ) -> None:
        self._live = live
        self._translator = translator
        self._status = status
        self._follower = follower
        self._session: str | None = None
        self._rows: tuple[Path, int] | None = None
        # A resumed transcript, until it has been read for the timers that the CLI takes up again.
        self._past: Path | None = None
        self._first_session: str | None = None
        self._active_at = -math.inf
        self._was_in_turn = False
        # When the registry's status last changed before our prompt. A new value shows that the CLI took it.
        self._mark_before_prompt: object = None

    def before_start(self, new_session: str | None) -> None:
        """Skips the rows that a resumed session already has: their calls and commands are over."""
        self._first_session = new_session
        if session := self._live.state.run.session:
            path = find_transcript(session)
            self._rows = path, path.stat().st_size
            self._past = path

    def prompt_entered(self, prompt: Queued) -> None:
        self._live.apply(self._translator.begin_turn(prompt, self._live.clock()))
        self._mark_before_prompt = self._status.entry.status_updated_at
        self._active_at = trio.current_time()

    async def look(self) -> None:
        # Taken first, so that a delay of ours does not count as the CLI's silence.
        looked_at = trio.current_time()
        self._status.refresh()
        self._follow_session()
        live, translator, status = self._live, self._translator, self._status
        if status.is_in_turn and live.state.turn is None:
            live.apply(translator.begin_turn(None, live.clock()))
        grew = await self._follower.catch_up()
        if grew:
            live.apply(translator.split_turn_at_interrupt(live.clock()))
        await self._read_rows()
        turn = live.state.turn
        has_begun = self._mark_before_prompt not in (None, status.entry.status_updated_at)
        was_in_turn, self._was_in_turn = self._was_in_turn, status.is_in_turn
        patience = _UNTOLD_TURN_SECONDS if translator.awaits_last_word() else _AFTER_LAST_WORD_SECONDS
        if status.is_in_turn or was_in_turn or has_begun or (grew and turn and turn.item):
            self._active_at, self._mark_before_prompt = trio.current_time(), None
        elif looked_at - self._active_at >= patience and not grew:
            live.apply(translator.became_idle(status.entry.status, live.clock()))

    def _follow_session(self) -> None:
        entry, run = self._status.entry, self._live.state.run
        session = entry.session_id
        if session is None or session == run.session:
            return
        if session != self._session and (other := writer_of(session, besides=self._status.pid)):
            # From its own /resume, the CLI only warns of a second writer.
            raise Refusal("session_elsewhere", other)
        self._session = session
        if session != self._first_session or entry.prompted_at is not None or self._live.state.turn:
            with contextlib.suppress(Refusal, OSError):
                path = find_transcript(session)
                self._rows = path, 0 if session == self._first_session else path.stat().st_size
                self._live.apply(self._translator.enter_session(session))

    async def _read_rows(self) -> None:
        moved = self._follower.path
        if self._rows and moved and moved.stem == self._rows[0].stem:
            self._rows = moved, self._rows[1]
        with contextlib.suppress(Refusal, OSError):
            past, self._past = self._past, None
            if past:
                calls = await trio.to_thread.run_sync(_cron_calls, past, abandon_on_cancel=True)
                self._live.apply(self._translator.restore_timers(calls, self._live.clock()))
            if self._rows and self._rows[0].stat().st_size > self._rows[1]:
                rows, end = await trio.to_thread.run_sync(_rows_from, *self._rows, abandon_on_cancel=True)
                self._rows = self._rows[0], end
                self._live.apply(self._translator.read_rows(rows, self._live.clock()))


def _cron_calls(path: Path) -> list[tuple[Tool, Row]]:
    """The timer calls of the live branch, oldest first, each with the row of its result."""
    with open_transcript(path) as transcript:
        if not any(transcript.lines_holding('"name":"CronCreate"')):
            return []
        items = (item for step in transcript.steps() for item in reversed(step.items))
        calls = [
            item for item in items if isinstance(item, Tool) and item.tool in ("CronCreate", "CronDelete")
        ]
        results = (
            (call, next(transcript.rows_holding(f'"tool_use_id":"{call.id}"'), None)) for call in calls
        )
        return [(call, row) for call, row in results if row][::-1]


def _rows_from(path: Path, offset: int) -> tuple[list[Row], int]:
    with open_transcript(path) as transcript:
        whole = [(row, end) for row, end in transcript.rows_from(offset) if end]
    return [row for row, _ in whole if row], whole[-1][1] if whole else offset
