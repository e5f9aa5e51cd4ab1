"""Keeps the journal of a live run. A driver applies its events here, on their way to the run's state.

A finished item is written before any client hears of it, so that history can serve its whole text at once,
and so that a prompt which the agent got is never offered again. Streamed text is written a moment after it
is published. No write waits for the disk: the file is synced apart, as a turn starts and ends.
"""

import contextlib
import secrets
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import structlog
import trio
from msgspec import UNSET
from msgspec.structs import replace

from etabli.protocol.limits import KIB
from etabli.protocol.private.disk import state_folder
from etabli.protocol.private.run_folder import Launch
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Alert, Queued
from etabli.protocol.thread import Command, Image, ImageData, Item, Prompt, Text, Thinking, Tool
from etabli.workers.drivers.acp.journal import lines
from etabli.workers.drivers.acp.journal.appending import Appender
from etabli.workers.drivers.acp.journal.edits import Originals
from etabli.workers.drivers.acp.journal.opening import stored_facts
from etabli.workers.drivers.acp.journal.thread import StoredThread
from etabli.workers.drivers.acp.journal.turns import TurnTally
from etabli.workers.run.live_state import LiveState
from etabli.workers.run.signal import Signal
from etabli.workers.state import events
from etabli.workers.state.events import Event, Events
from etabli.workers.state.lookup import find
from etabli.workers.state.window import clip
from etabli.workers.text.titles import as_preview, checked_name

log = structlog.get_logger()

# All that a kill can lose: this much of a text that is streaming.
STREAM_DELAY_SECONDS = 0.05
RETRY_SECONDS = 2
_BYTES_BETWEEN_FACTS = 256 * KIB


class Journal:
    def __init__(self, live: LiveState, launch: Launch) -> None:
        self._live = live
        self._state = live.state
        run, session = live.state.run, launch.resume or launch.new_session or ""
        self._file = Appender(lines.journal_path(state_folder(), session))
        new = lines.Facts(
            version=lines.JOURNAL_VERSION, session=session, agent=run.agent, began_in=run.cwd, cwd=run.cwd
        )
        self.facts = replace(stored_facts(session), agent=run.agent, cwd=run.cwd) if launch.resume else new
        # A session with no item has no file, so the lines that come before its first one wait here.
        self._early: list[lines.Line] | None = None if launch.resume else []
        self._bytes_since_facts = _BYTES_BETWEEN_FACTS
        # The calls under way, whole. The run's state has them clipped.
        self._calls: dict[str, Tool] = {}
        self._originals = Originals(Path(run.cwd))
        self._streamed: dict[str, list[str]] = {}
        self._turn: TurnTally | None = None
        self._unsynced_prompts: set[str] = set()
        self._is_urgent = False
        self._needs_sync = False
        self._work = Signal()

    def apply(self, happenings: Event | Iterable[Event], *, wake: bool = True) -> None:
        """As `LiveState.apply`. Items are given whole, and only ever join the thread at its end."""
        self._live.apply(
            self._stored([happenings] if isinstance(happenings, Event) else happenings), wake=wake
        )

    def note(
        self,
        *,
        agent_session: str | None = None,
        agent_title: str | None = None,
        memo: dict[str, Any] | None = None,
    ) -> None:
        given = {"agent_session": agent_session, "agent_title": as_preview(agent_title or "") or None}
        self._set_facts(
            **{key: value for key, value in (given | {"memo": memo}).items() if value is not None}
        )
        self._ask_for_sync()
        is_titled = given["agent_title"] and not self.facts.name
        self.apply([events.RunUpdated(title=self.facts.agent_title)] if is_titled else [])

    def rename(self, title: str) -> str:
        """Returns the run's title from now on."""
        self._set_facts(name=checked_name(title))
        self._ask_for_sync()
        self.apply(events.RunUpdated(title=self.facts.name, named=self._state.run.named))
        return self._state.run.title

    def keep_images(self, item: str, images: Sequence[ImageData]) -> tuple[Image, ...]:
        """To be called before the item is placed. Gives its `images`."""
        if images:
            self._add(lines.Images(item, list(images)))
        return tuple(Image(each.media_type, len(each.base64.rstrip("=")) * 3 // 4) for each in images)

    def count_tokens(self, tokens: lines.Tokens) -> None:
        """Adds to those of the present turn, or of the one that has just ended."""
        if self._turn:
            self._turn.count(tokens)
            self.apply(self._sum_up(self._turn) if self._turn.is_over else [])

    async def keep_written(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._keep_synced)
            while True:
                await self._work.until(lambda: self._streamed or self._file.is_behind)
                await trio.sleep(RETRY_SECONDS if self._file.has_failed else STREAM_DELAY_SECONDS)
                self._live.apply(self._write(), wake=self._file.has_failed)

    async def close(self) -> None:
        self._live.apply(self._write())
        if self._early is None:
            await self._sync()
        if self._file.has_failed:
            self._live.apply(self._offer_back(self._live.unstored))

    def _offer_back(self, prompts: Sequence[Queued]) -> Events:
        """The run's record has room of its own, so a message that the disk refused is kept in the queue."""
        first = next((each.id for each in self._state.queue), None)
        for prompt in prompts:
            yield events.PromptQueued(replace(prompt, sending=True), first)
        yield events.PromptsStored(frozenset(each.id for each in prompts))

    async def _keep_synced(self) -> None:
        while True:
            await self._work.until(lambda: self._needs_sync and self._early is None)
            # The sync waits a moment, so that starting its thread does not delay the agent's first words.
            await trio.sleep(RETRY_SECONDS if self._file.has_failed else STREAM_DELAY_SECONDS)
            await self._sync()

    async def _sync(self) -> None:
        if self._file.has_failed:
            return
        self._needs_sync, prompts = False, frozenset(self._unsynced_prompts)
        await trio.to_thread.run_sync(self._file.sync)
        self._unsynced_prompts -= prompts
        if prompts:
            self._live.apply(events.PromptsStored(prompts))

    def _ask_for_sync(self) -> None:
        self._needs_sync = True
        self._work.wake()

    def _stored(self, happenings: Iterable[Event]) -> Events:
        for event in happenings:
            yield from self._store(event)
        if self._is_urgent and not self._file.has_failed:
            yield from self._write()

    def _store(self, event: Event) -> Events:
        match event:
            case events.TextAppended():
                if not self._streamed:
                    self._work.wake()
                self._streamed.setdefault(event.id, []).append(event.text)
                yield event
            case events.ItemPlaced():
                yield from self._place(event.item)
            case events.ItemUpdated():
                yield from self._update(event)
            case events.ItemRemoved():
                self._calls.pop(event.id, None)
                self._add(lines.Removed(event.id))
                yield event
            case events.TurnStarted():
                id = event.prompt.id if event.prompt else secrets.token_hex(8)
                self._turn = TurnTally(id, event.at, self._state.cost)
                yield event
                yield from self._sum_up(self._turn)
            case events.TurnEnded() if self._turn and not self._turn.is_over:
                self._turn.end(event.result, self._live.clock())
                yield from self._sum_up(self._turn)
                yield event
            case events.Reported():
                yield event
                yield from self._take_report(event)
            case _:
                yield event

    def _place(self, item: Item) -> Events:
        if self._early is not None:
            early, self._early = self._early, None
            for line in early:
                self._add(line)
        self._keep(item, is_new=item.id not in self._calls and not find(self._state.thread, item.id))
        yield events.ItemPlaced(clip(item))

    def _update(self, event: events.ItemUpdated) -> Events:
        before = self._whole(event.id)
        if before and event.fields.keys() <= set(before.__struct_fields__):
            self._keep(item := replace(before, **event.fields), is_new=False)
            shown, was_shown = clip(item), clip(before)
            changed = (
                key for key in shown.__struct_fields__ if getattr(shown, key) != getattr(was_shown, key)
            )
            yield events.ItemUpdated(item.id, {key: getattr(shown, key) for key in changed})

    def _whole(self, id: str) -> Item | None:
        item = self._calls.get(id) or find(self._state.thread, id)
        if item and (id in self._calls or not isinstance(item, Tool)):
            return item
        # The whole item is only in the file: it is a finished call, which the run's state has clipped, or it
        # has left the run's window.
        self._flush()
        with contextlib.suppress(Refusal), StoredThread.open(self._file.path) as stored:
            return item if self._file.has_failed else stored.item(id)
        return item

    def _keep(self, item: Item, *, is_new: bool) -> None:
        self._calls.pop(item.id, None)
        if isinstance(item, Tool) and not lines.is_finished(item):
            self._calls[item.id] = item
        if isinstance(item, Tool):
            for original in self._originals.take(item, self._live.clock()):
                self._add(original)
        if self._turn:
            self._turn.take(item, is_new=is_new)
        if isinstance(item, Prompt | Command):
            self._unsynced_prompts.add(item.id)
            self._ask_for_sync()
        kind = lines.Added if is_new else lines.Replaced
        can_wait = isinstance(item, Text | Thinking) and item.streaming
        try:
            self._add(kind(item, self._live.clock()), can_wait=can_wait)
        except RecursionError:
            self._add(kind(clip(item), self._live.clock()))

    def _take_report(self, report: events.Reported) -> Events:
        given = {key: getattr(report, key) for key in ("tasks", "context", "cost")}
        self._set_facts(**{key: value for key, value in given.items() if value is not UNSET})
        if self._turn and isinstance(report.cost, int | float):
            self._turn.price(report.cost)
            if self._turn.is_over:
                yield from self._sum_up(self._turn)

    def _sum_up(self, turn: TurnTally) -> Events:
        self._add(line := turn.line(self._state.run.model))
        self._ask_for_sync()
        if line.summary:
            yield events.TurnSummarised(line.summary)

    def _set_facts(self, **fields: object) -> None:
        if (facts := replace(self.facts, **fields)) != self.facts:
            self.facts = facts
            if self._early is None:
                self._add(facts)

    def _add(self, line: lines.Line, *, can_wait: bool = False) -> None:
        if self._early is not None:
            self._early.append(line)
            return
        self._take_streamed()
        self._append(line)
        self._is_urgent |= not can_wait
        self._work.wake()

    def _take_streamed(self) -> None:
        streamed, self._streamed = self._streamed, {}
        for id, pieces in streamed.items():
            self._append(lines.Appended(id, "".join(pieces)))

    def _append(self, line: lines.Line) -> None:
        text = lines.encode_line(line)
        if isinstance(line, lines.Facts):
            self._bytes_since_facts = 0
        elif self._bytes_since_facts >= _BYTES_BETWEEN_FACTS:
            self._append(self.facts)
        self._file.add(text)
        self._bytes_since_facts += len(text)

    def _flush(self) -> None:
        had_failed, self._is_urgent = self._file.has_failed, False
        self._take_streamed()
        try:
            self._file.write()
        except OSError as error:
            if not had_failed:
                log.warning("journal not written", error=error.strerror)

    def _write(self) -> Events:
        """A full disk ends no run. It raises an alert, which goes once all is written after all."""
        self._flush()
        if self._file.has_failed:
            yield events.AlertRaised(Alert("not_stored", ""))
            return
        if self._early is None and self._state.run.session != self.facts.session:
            # The run gets its session only once the file exists. Otherwise, after a full disk, it would have
            # a session that it cannot resume.
            yield events.RunUpdated(session=self.facts.session)
        if (alert := self._state.alert) and alert.code == "not_stored" and not self._file.has_lost_lines:
            yield events.AlertCleared("not_stored")
