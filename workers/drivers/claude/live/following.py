"""Reads the end of the transcript as it grows, for what the CLI stores and never sends."""

import contextlib
import functools
from pathlib import Path

import trio

from etabli.protocol.private.disk import sync_path
from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.claude.files import find_transcript
from etabli.workers.drivers.claude.live.pacing import Pace
from etabli.workers.drivers.claude.live.summaries import TurnSummaries
from etabli.workers.drivers.claude.live.translator import Translator
from etabli.workers.drivers.claude.transcript.reader import Tail
from etabli.workers.drivers.claude.transcript.session import Session
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import PromptsStored

_POLL_SECONDS = 0.15
_SLOW_POLL_SECONDS = 2
# The transcript runs a little behind the CLI's output. After these pauses, an idle run is left alone.
_PAUSES_AFTER_WORK = (0.15, 0.15, 0.3, 0.3, 0.6, 0.6, 0.9)


class TranscriptFollower:
    def __init__(self, live: LiveState, translator: Translator) -> None:
        self.path: Path | None = None
        self._live = live
        self._state = live.state
        self._translator = translator
        self._size = 0
        self._seen = live.state.last_turn
        # The id of the item from which the next reading starts.
        self._anchor: str | None = None
        # The prompts that the run's record still holds, and that the transcript now has too.
        self._stored: frozenset[str] = frozenset()
        self._summaries = TurnSummaries(live)

    async def follow(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._summaries.count_costs)
            await self._poll()

    async def _poll(self) -> None:
        state, pace = self._state, Pace(self._live, _POLL_SECONDS, _SLOW_POLL_SECONDS)
        while True:
            await self._live.until(lambda: state.run.state == "working" or state.last_turn is not self._seen)
            while state.run.state == "working":
                await pace.next_look()
                await self.catch_up()
            self._seen = state.last_turn
            await self._await_last_lines()

    async def _await_last_lines(self) -> None:
        """Reads the transcript until it has stopped growing, or until work begins again."""
        pauses = list(_PAUSES_AFTER_WORK)
        while pauses:
            with trio.move_on_after(pauses.pop(0)):
                await self._live.until(lambda: self._state.run.state == "working")
                return
            if await self.catch_up():
                pauses = list(_PAUSES_AFTER_WORK)

    async def catch_up(self) -> bool:
        """Applies what is new in the transcript. Returns whether there was anything."""
        session = self._state.run.session
        # There is no transcript before the first prompt, or if the CLI was told to keep none.
        with contextlib.suppress(Refusal, OSError):
            if session and (self.path is None or self.path.stem != session):
                self.path, self._size, self._anchor = find_transcript(session), 0, None
            elif session and self.path and not self.path.exists():
                self.path = find_transcript(session)  # The CLI moves it when the session changes folder.
            if session and self.path and (size := self.path.stat().st_size) != self._size:
                known = self._state.run.title
                with_title = self._state.turn is None or not known
                taken = {each.id for each in (self._live.started, *self._live.unstored) if each}
                awaited, summed_up = taken - self._stored, self._summaries.known
                read = functools.partial(_read, self.path, self._anchor, summed_up, with_title, awaited)
                tail, title = await trio.to_thread.run_sync(read, abandon_on_cancel=True)
                self._stored = frozenset(taken & {*self._stored, *(item.id for item in tail.items)})
                self._live.apply(PromptsStored(self._stored))
                self._size, self._anchor = size, tail.anchor
                # A rename during the reading is newer than what was read.
                title = title if known == self._state.run.title else ""
                self._live.apply(self._translator.stored(session, tail.items, tail.from_start, title))
                self._summaries.publish(tail.turns if session == self._state.run.session else [])
                return True
        self._summaries.publish([])
        return False


def _read(
    path: Path, anchor: str | None, summed_up: frozenset[str], with_title: bool, awaited: set[str]
) -> tuple[Tail, str]:
    with Session.open(path) as transcript:
        tail, title = transcript.tail(anchor, summed_up), transcript.title() if with_title else ""
    if any(item.id in awaited for item in tail.items):
        # The run's record is about to drop its own copy of that prompt, and the CLI never syncs the file.
        sync_path(path)
        sync_path(path.parent)
    return tail, title
