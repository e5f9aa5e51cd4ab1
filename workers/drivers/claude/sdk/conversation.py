"""The thread of a live run: deltas as they stream, then the CLI's whole rows, then the transcript's.

All three give an item the same id, and each corrects the one before. So the thread ends as a reader
of the transcript would find it, with what only the transcript has: hooks, attachments, notifications.
"""

import itertools
from dataclasses import dataclass

from etabli.protocol.state import RunState
from etabli.protocol.thread import Command, Item, Prompt, Text, Thinking, Tool
from etabli.workers.drivers.claude.sdk.messages import Streamed, WholeRow
from etabli.workers.drivers.claude.transcript.block_ids import block_id, can_be_unique
from etabli.workers.drivers.claude.transcript.items import has_words, read_row, thought
from etabli.workers.drivers.claude.transcript.rows import Row
from etabli.workers.drivers.stored import ToolResult
from etabli.workers.state.events import Events, ItemPlaced, ItemRemoved, ItemUpdated, TextAppended
from etabli.workers.state.lookup import find, index_of
from etabli.workers.state.window import clip, clip_result


@dataclass
class _ApiMessage:
    """The API message that is coming in."""

    id: str
    # Whether the message before it had the same id.
    is_repeat: bool
    streamed: bool
    block_index: int = 0
    # Takes the place of `id` in the ids of drafts, if other messages may share that id.
    draft_prefix: str = ""

    def draft_id(self, index: int) -> str:
        return block_id(self.draft_prefix or self.id, index)


class Conversation:
    def __init__(self, state: RunState) -> None:
        self._state = state
        self._message = _ApiMessage("", is_repeat=False, streamed=False)
        # The id of the last API message that the transcript has, or is about to have.
        self.last_message_id = ""
        # True just after a compaction, when the CLI sends again the messages that it kept.
        self.repeating = False
        # The ids of the drafts: items made from deltas, that no whole row has confirmed yet.
        self._drafts: set[str] = set()
        self._draft_numbers = itertools.count()
        # The items of each row of the present turn, any of which the CLI can still take back.
        self._items_of_row: dict[str, list[str]] = {}
        # The items that it took back, which the transcript can hold for a moment longer.
        self._retracted: set[str] = set()
        self._stored_ids = {item.id for item in state.thread}

    def stream(self, streamed: Streamed) -> Events:
        event = streamed.event
        match event.type:
            case "content_block_delta":
                yield from self.delta(streamed)
            case "content_block_start":
                self._message.block_index = event.index
            case "message_start":
                yield from self._drop_drafts()
                self._begin_message(event.message.id, streamed=True)

    def end_turn(self) -> Events:
        yield from self._drop_drafts()
        self._items_of_row.clear()

    def unstored(self) -> list[Item]:
        return [item for item in self._prose() if item.id not in self._stored_ids]

    def has_gap(self) -> bool:
        return (False, True) in itertools.pairwise(item.id in self._stored_ids for item in self._prose())

    def _prose(self) -> list[Item]:
        """The items that the transcript should come to show."""
        return [
            item
            for item in self._state.thread
            if isinstance(item, Prompt | Text) and item.id not in self._drafts and has_words(item.text)
        ]

    def add_row(self, said: WholeRow) -> Events:
        for uuid in said.supersedes + said.retracted_message_uuids:
            self._retracted.update(retracted := self._items_of_row.pop(uuid, ()))
            yield from map(ItemRemoved, retracted)
        row = self._numbered(said.row)
        if self.repeating and row.api_block_index is not None:
            return
        for entry in read_row(row):
            match entry:
                case ToolResult():
                    yield ItemUpdated(entry.call, clip_result(entry.fields))
                    continue
                case Prompt() | Command():
                    continue  # A person's words enter the thread from the queue.
                case Text() | Thinking() if (draft := self._draft_of(row)) in self._drafts:
                    yield self._confirm(draft, entry)
                case _ if not find(self._state.thread, entry.id):
                    yield ItemPlaced(clip(entry))
            self._items_of_row.setdefault(row.uuid or "", []).append(entry.id)

    def compacted(self, boundary: Row, prompt: str | None) -> Events:
        # The transcript has the boundary before the command that asked for it.
        thread = self._state.thread
        asked = bool(thread) and isinstance(thread[-1], Command) and thread[-1].id == prompt
        for notice in read_row(boundary):
            if not isinstance(notice, ToolResult):
                yield ItemPlaced(notice, before=prompt if asked else None)
        self.repeating = True

    def reconcile(self, stored: list[Item], from_start: bool) -> Events:
        """Merges consecutive stored items into the thread. Items that are not stored yet stay after them."""
        state = self._state
        # The index at which the next stored item belongs. None until one of them is met in the thread.
        place = 0 if from_start and not state.earlier else None
        for item in (each for each in stored if each.id not in self._retracted):
            index = index_of(state.thread, item.id)
            if place is not None and index is not None and index < place and item.id not in self._drafts:
                yield ItemRemoved(item.id)
                place, index = place - 1, None
            if index is not None:
                is_behind = isinstance(item, Tool) and item.result is None
                if state.thread[index] != item and not is_behind and item.id not in self._drafts:
                    # With its own id as `before`, a client that no longer holds the item ignores this.
                    yield ItemPlaced(item, before=item.id)
                place = max(place or 0, index + 1)
            elif place is not None:
                yield ItemPlaced(item, before=state.thread[place].id if state.thread[place:] else None)
                place += 1
        self._stored_ids &= {item.id for item in state.thread}
        self._stored_ids |= {item.id for item in stored}

    def _begin_message(self, id: str, *, streamed: bool) -> None:
        is_repeat = id == self.last_message_id
        self._message = _ApiMessage(id, is_repeat, streamed)
        if is_repeat or not can_be_unique(id):
            self._message.draft_prefix = f"draft-{next(self._draft_numbers)}"

    def _draft_of(self, row: Row) -> str:
        return "" if row.api_block_index is None else self._message.draft_id(row.api_block_index)

    def _drop_drafts(self) -> Events:
        """Removes the drafts that were never confirmed. If the CLI retries, it streams their text again."""
        yield from map(ItemRemoved, sorted(self._drafts))
        self._drafts.clear()
        self.repeating = False

    def delta(self, streamed: Streamed) -> Events:
        id, delta = self._message.draft_id(streamed.event.index), streamed.event.delta
        if not (text := delta.text or delta.thinking):
            return
        if id in self._drafts:
            yield TextAppended(id, text)
        # If we lag behind the CLI's output, the whole block may already have come from the transcript.
        elif not find(self._state.thread, id):
            self._drafts.add(id)
            shown = streamed.thinking_display
            yield ItemPlaced(Text(id, text, True) if delta.text else thought(id, text, shown, streaming=True))

    def _confirm(self, id: str, item: Text | Thinking) -> ItemRemoved | ItemUpdated:
        self._drafts.remove(id)
        if id != item.id and find(self._state.thread, item.id):
            return ItemRemoved(id)  # The transcript has brought it first.
        draft = find(self._state.thread, id)
        corrections = {
            key: value for key in ("id", "text") if (value := getattr(item, key)) != getattr(draft, key, None)
        }
        return ItemUpdated(id, {"streaming": False} | corrections)

    def _numbered(self, row: Row) -> Row:
        """Gives the row its place in its API message, as the transcript will."""
        if row.type == "assistant" and row.message and row.message.model != "<synthetic>":
            if (row.message.id or "") != self._message.id:
                # When a stream fails, the CLI asks again for the whole message at once.
                self._begin_message(row.message.id or "", streamed=False)
            self.last_message_id = self._message.id
            row.api_block_index, row.repeats_message_id = self._message.block_index, self._message.is_repeat
            self._message.block_index += 0 if self._message.streamed else len(row.blocks)
        return row
