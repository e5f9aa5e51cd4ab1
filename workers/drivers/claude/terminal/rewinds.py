"""Keeps the transcript in step with a conversation that the keyboard has rewound.

The CLI rewinds in memory, and its transcript shows it only with the next message. So we append the mark that
the CLI itself reads as "the branch ends here". Any later row of the conversation outdates a mark.
"""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import trio

from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Alert
from etabli.protocol.thread import Item
from etabli.workers.drivers.claude.live.following import TranscriptFollower
from etabli.workers.drivers.claude.live.forking import row_of
from etabli.workers.drivers.claude.terminal import rewind_menu
from etabli.workers.drivers.claude.terminal.console import Console
from etabli.workers.drivers.claude.terminal.translator import TerminalTranslator, last_said
from etabli.workers.drivers.claude.terminal.typed.pastes import Pastes, pastes_behind
from etabli.workers.drivers.claude.terminal.view import View
from etabli.workers.drivers.claude.transcript.appending import append_rows, end_mark
from etabli.workers.drivers.claude.transcript.reader import Transcript, open_transcript
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import AlertRaised

# Reading the screen at each piece of a flood of output would slow it.
_GLANCE_SECONDS = 0.02
# A stashed draft can show in the box for a moment, before the prompt that replaces it.
_SETTLING_SECONDS = 0.4
# On a busy machine, that prompt can take this long to come.
_REFILLING_SECONDS = 3


class _Mark(NamedTuple):
    # The last row to keep, if any is.
    leaf: str | None
    # The transcript's size before the rewind.
    size: int


class _SecondStep(NamedTuple):
    confirmation: rewind_menu.Confirmation
    quoted: str
    # The list and the transcript's size, as that step opened.
    listing: rewind_menu.Listing | None
    size: int | None


class Rewinds:
    def __init__(
        self,
        console: Console,
        pastes: Pastes,
        translator: TerminalTranslator,
        follower: TranscriptFollower,
        live: LiveState,
    ) -> None:
        self._console = console
        self._pastes = pastes
        self._translator = translator
        self._live = live
        self._follower = follower
        self._marks: dict[Path, _Mark] = {}
        self._following = trio.Lock()
        self._listing: rewind_menu.Listing | None = None
        self._step: _SecondStep | None = None

    async def watch_menu(self) -> None:
        while True:
            view = self._console.view()
            self._note_menu(view)
            if view.box is not None and (step := self._step):
                self._step = None
                async with self._following:
                    await self._follow_menu(step)
            await self._console.activity.next()
            if self._step is None:
                await trio.sleep(_GLANCE_SECONDS)

    def note_keys(self, view: View, keys: str) -> None:
        """Takes a person's keys, with the screen on which they were pressed."""
        self._note_menu(view)
        if self._step:
            self._step.confirmation.note_keys(view, keys, trio.current_time())

    def _note_menu(self, view: View) -> None:
        menu = rewind_menu.menu_on(view)
        if menu is not None and not rewind_menu.asks_to_confirm(menu):
            self._listing, self._step = rewind_menu.listing_in(menu), None
        elif menu is not None and self._step is None:
            quoted = rewind_menu.quoted_in(menu)
            self._step = _SecondStep(rewind_menu.Confirmation(), quoted, self._listing, self._size())
            self._listing = None

    async def settled(self) -> None:
        """Waits until a rewind that was just confirmed has been followed."""
        with trio.move_on_after(_REFILLING_SECONDS):
            while self._step and self._step.confirmation.restores_conversation:
                await trio.sleep(_GLANCE_SECONDS)
        async with self._following:
            pass

    async def follow_early_escape(self, view: View) -> None:
        """An Esc that comes before the answer takes the prompt back too. Call this while the CLI is idle."""
        prompt = self._translator.unanswered_prompt()
        if prompt and rewind_menu.is_in_box(prompt, view):
            with contextlib.suppress(Refusal, OSError):
                if await self._cut(view, self._size(), lambda transcript: _if_last(transcript, prompt)):
                    self._translator.was_interrupted = True

    def mark_again(self) -> None:
        """Appends our marks again, since the CLI records its old end of the branch as it exits."""
        for path, mark in self._marks.items():
            with contextlib.suppress(Refusal, OSError):
                _append(path, mark)

    async def _follow_menu(self, step: _SecondStep) -> None:
        def chosen(transcript: Transcript) -> Item | None:
            thread = {item.id: item for each in reversed([*transcript.steps()]) for item in each.items}
            prompts = rewind_menu.listed_prompts([*thread.values()])
            return rewind_menu.chosen_prompt(prompts, view, step.quoted, step.listing)

        typed_at, patience = self._console.typed_at, trio.current_time() + _REFILLING_SECONDS
        view, restores = await self._before_next_key(), step.confirmation.restores_conversation
        # A rewind puts its prompt in the box, so with an empty box there was none.
        if restores is False or (restores is None and not view.box):
            return
        with contextlib.suppress(Refusal, OSError):
            path = self._follower.path
            # If a summary or a new message has been stored since, the transcript shows the rewind already.
            if path and step.size is not None and _has_gone_on(path, step.size):
                return
            while restores:
                if await self._cut(view, step.size, chosen):
                    return
                if self._console.typed_at != typed_at or trio.current_time() > patience:
                    break
                view = await self._before_next_key()
        self._live.apply(AlertRaised(Alert("rewind_not_followed", "")))

    async def _before_next_key(self) -> View:
        console = self._console
        view, typed_at = console.view(), console.typed_at
        with trio.move_on_after(_SETTLING_SECONDS):
            while console.typed_at == typed_at:
                view = console.view()
                await console.activity.next()
        return view

    async def _cut(self, view: View, size: int | None, find: Callable[[Transcript], Item | None]) -> bool:
        """Ends the branch before the prompt that `find` gives. False if it gives none."""
        path = self._follower.path
        if path is None or size is None:
            return False
        found = await trio.to_thread.run_sync(_prompt_and_parent, path, find, abandon_on_cancel=True)
        if found is None:
            return False
        prompt, parent = found
        behind = pastes_behind(view.box or "", prompt.text, is_whole=not view.box_is_scrolled) or {}
        for label, text in behind.items():
            if "Image" not in label:
                self._pastes.learn(label, text)
        self._marks[path] = _Mark(parent, size)
        _append(path, self._marks[path])
        self._console.activity.wake()
        return True

    def _size(self) -> int | None:
        with contextlib.suppress(OSError):
            return self._follower.path.stat().st_size if self._follower.path else None
        return None


def _prompt_and_parent(
    path: Path, find: Callable[[Transcript], Item | None]
) -> tuple[Item, str | None] | None:
    with open_transcript(path) as transcript:
        prompt = find(transcript)
        return (prompt, row_of(transcript, prompt.id).parent_uuid) if prompt else None


def _if_last(transcript: Transcript, prompt: Item) -> Item | None:
    """The prompt, unless its answer has been stored since the thread was read."""
    items = transcript.tail(prompt.id).items
    return prompt if last_said(items) == prompt else None


def _has_gone_on(path: Path, size: int) -> bool:
    with open_transcript(path) as transcript:
        return any(row and row.uuid and not row.is_sidechain for row, _ in transcript.rows_from(size))


def _append(path: Path, mark: _Mark) -> None:
    if not _has_gone_on(path, mark.size):
        append_rows(path, [end_mark(path, mark.leaf)])
