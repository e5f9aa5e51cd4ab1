"""The thread of a live run: deltas as they stream, then the CLI's whole rows, then the transcript's.

All three give an item the same id, and each corrects the one before. So the thread ends as a reader
of the transcript would find it, with what only the transcript has: hooks, attachments, notifications.
"""

import itertools
from dataclasses import dataclass
from typing import Any

import msgspec

from etabli.protocol.thread import Command, Item, Prompt, Text, Thinking, Tool
from etabli.workers.drivers.claude.transcript.block_ids import block_id, can_be_unique
from etabli.workers.drivers.claude.transcript.items import has_words, read_row, thought
from etabli.workers.drivers.claude.transcript.rows import Row
from etabli.workers.drivers.stored import ToolResult
from etabli.workers.state.store import Store
from etabli.workers.state.window import clip, clip_result

Message = dict[str, Any]

_TEXT_OF_DELTA = {"text_delta": "text", "thinking_delta": "thinking"}
_STORED_SPELLINGS = {
    "tool_use_result": "toolUseResult",
    "isSynthetic": "isMeta",
    "is_api_error_message": "isApiErrorMessage",
    "thinking_display": "thinkingDisplay",
    "non_execution_kind": "toolDenialKind",
    "call_ended": "toolCallEnded",
}


@dataclass
class _ApiMessage:
    """The one that is coming in."""

    id: str
    is_repeat: bool
    streamed: bool
    block_index: int = 0
    # Stands in for an id that other messages share.
    draft_prefix: str = ""

    def draft_id(self, index: int) -> str:
        return block_id(self.draft_prefix or self.id, index)


class Conversation:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._message = _ApiMessage("", is_repeat=False, streamed=False)
        # Of the last API message that the transcript has, or is about to have.
        self.last_message_id = ""
        # After a compaction, the CLI sends the messages that it kept once more.
        self.repeating = False
        # Items made from deltas, that no whole row has confirmed yet.
        self._drafts: set[str] = set()
        self._draft_numbers = itertools.count()
        # The items of each row of the present turn, any of which the CLI can still take back.
        self._items_of_row: dict[str, list[str]] = {}
        # The transcript can hold them for a moment.
        self._retracted: set[str] = set()
        self._stored_ids = {item.id for item in store.state.thread}

    def stream(self, message: Message) -> None:
        event = message["event"]
        match event["type"]:
            case "content_block_delta":
                self._delta(event["index"], event["delta"], message.get("thinking_display"))
            case "content_block_start":
                self._message.block_index = event["index"]
            case "message_start":
                self._drop_drafts()
                self._begin_message(str(event["message"]["id"]), streamed=True)

    def end_turn(self) -> None:
        self._drop_drafts()
        self._items_of_row.clear()

    def unstored(self) -> list[Item]:
        return [item for item in self._prose() if item.id not in self._stored_ids]

    def has_gap(self) -> bool:
        return (False, True) in itertools.pairwise(item.id in self._stored_ids for item in self._prose())

    def _prose(self) -> list[Item]:
        """That which the transcript should come to show."""
        return [
            item
            for item in self._store.state.thread
            if isinstance(item, Prompt | Text) and item.id not in self._drafts and has_words(item.text)
        ]

    def add_row(self, message: Message) -> None:
        self._retract(message)
        row = self._as_stored(message)
        if self.repeating and row.api_block_index is not None:
            return
        for entry in read_row(row):
            match entry:
                case ToolResult():
                    self._store.update("thread", entry.call, **clip_result(entry.fields))
                    continue
                case Prompt() | Command():
                    continue  # A person's words enter the thread from the queue.
                case Text() | Thinking() if (draft := self._draft_of(row)) in self._drafts:
                    self._confirm(draft, entry)
                case _ if not self._store.find("thread", entry.id):
                    self._store.upsert("thread", clip(entry))
            self._items_of_row.setdefault(row.uuid or "", []).append(entry.id)
        self._store.trim_thread()

    def _retract(self, message: Message) -> None:
        """An answer that was refused or could not be parsed is asked for again."""
        for uuid in (*(message.get("supersedes") or ()), *(message.get("retracted_message_uuids") or ())):
            for id in self._items_of_row.pop(uuid, ()):
                self._store.remove("thread", id)
                self._retracted.add(id)

    def compacted(self, message: Message, prompt: str | None) -> None:
        # The transcript has the boundary before the command that asked for it.
        asked = isinstance(self._store.find("thread", prompt or ""), Command)
        is_last = asked and self._store.state.thread[-1].id == prompt
        for notice in read_row(msgspec.convert(message, Row)):
            self._store.upsert("thread", notice, before=prompt if is_last else None)
        self.repeating = True

    def reconcile(self, stored: list[Item], from_start: bool) -> None:
        """Gives consecutive items of the transcript their place. What it lacks yet stays after them."""
        state = self._store.state
        # Where the next one belongs. Unknown until one of them is met in the thread.
        place = 0 if from_start and not state.earlier else None
        for item in (each for each in stored if each.id not in self._retracted):
            index = self._store.index("thread", item.id)
            if place is not None and index is not None and index < place and item.id not in self._drafts:
                self._store.remove("thread", item.id)
                place, index = place - 1, None
            if index is not None:
                self._correct(state.thread[index], item)
                place = max(place or 0, index + 1)
            elif place is not None:
                self._store.upsert("thread", item, state.thread[place].id if state.thread[place:] else None)
                place += 1
        self._stored_ids &= {item.id for item in state.thread}
        self._stored_ids |= {item.id for item in stored}
        self._store.trim_thread()

    def _correct(self, live: Item, stored: Item) -> None:
        is_behind = isinstance(stored, Tool) and stored.result is None
        if live != stored and not is_behind and live.id not in self._drafts:
            # Placed before itself, it is ignored by a client that no longer holds it.
            self._store.upsert("thread", stored, before=stored.id)

    def _begin_message(self, id: str, *, streamed: bool) -> None:
        is_repeat = id == self.last_message_id
        self._message = _ApiMessage(id, is_repeat, streamed)
        if is_repeat or not can_be_unique(id):
            self._message.draft_prefix = f"draft-{next(self._draft_numbers)}"

    def _draft_of(self, row: Row) -> str:
        return "" if row.api_block_index is None else self._message.draft_id(row.api_block_index)

    def _drop_drafts(self) -> None:
        """What the CLI never confirmed, it has abandoned: a retry streams it anew."""
        for id in sorted(self._drafts):
            self._store.remove("thread", id)
        self._drafts.clear()
        self.repeating = False

    def _delta(self, index: int, delta: Message, thinking_display: object) -> None:
        if delta["type"] not in _TEXT_OF_DELTA:
            return
        id, text = self._message.draft_id(index), delta[_TEXT_OF_DELTA[delta["type"]]]
        if not isinstance(text, str):
            raise TypeError("a delta's text is not a string")
        if id in self._drafts:
            self._store.append("thread", id, text)
        # With the CLI's output backed up, the transcript can bring the whole block first.
        elif text and not self._store.find("thread", id):
            self._drafts.add(id)
            is_text = delta["type"] == "text_delta"
            draft = Text(id, text, True) if is_text else thought(id, text, thinking_display, streaming=True)
            self._store.upsert("thread", draft)

    def _confirm(self, id: str, item: Text | Thinking) -> None:
        self._drafts.remove(id)
        if id != item.id and self._store.find("thread", item.id):
            self._store.remove("thread", id)  # The transcript has brought it first.
            return
        draft = self._store.find("thread", id)
        corrections = {
            key: value for key in ("id", "text") if (value := getattr(item, key)) != getattr(draft, key, None)
        }
        self._store.update("thread", id, streaming=False, **corrections)

    def _as_stored(self, message: Message) -> Row:
        """The row as the transcript will hold it."""
        if output := message.get("local_command_source"):
            return Row(type="system", subtype="local_command", uuid=str(message["uuid"]), content=output)
        how_it_ended: Message = next(iter(message.get("tool_result_meta") or ()), {})
        respelled = {
            stored: value
            for live, stored in _STORED_SPELLINGS.items()
            if (value := (how_it_ended | message).get(live)) is not None
        }
        row = msgspec.convert(message | respelled, Row)
        if row.type == "assistant" and row.message and row.message.model != "<synthetic>":
            if (row.message.id or "") != self._message.id:
                # When a stream fails, the CLI asks again for the whole message at once.
                self._begin_message(row.message.id or "", streamed=False)
            self.last_message_id = self._message.id
            row.api_block_index, row.repeats_message_id = self._message.block_index, self._message.is_repeat
            self._message.block_index += 0 if self._message.streamed else len(row.blocks)
        return row
