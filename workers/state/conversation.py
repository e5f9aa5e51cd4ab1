"""The thread of a live run: deltas as they stream, then the CLI's whole rows, then the transcript's.

All three give an item the same id, and each corrects the one before. So the thread ends as a reader
of the transcript would find it, with what only the transcript has: hooks, attachments, notifications.
"""

from typing import Any

import msgspec

from etabli.protocol.thread import Command, Item, Notice, Prompt, Text, Thinking, Tool
from etabli.workers.state.store import Store
from etabli.workers.thread.items import ToolResult, block_id, read_row
from etabli.workers.thread.rows import Row
from etabli.workers.thread.window import clip, clip_result

Message = dict[str, Any]


class Conversation:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._message_id = ""
        self._block_index = 0
        self._streamed = False
        # After a compaction, the CLI sends the messages that it kept once more.
        self.repeating = False
        # Items made from deltas, that no whole row has confirmed yet.
        self._drafts: set[str] = set()

    def stream(self, event: Message) -> None:
        match event["type"]:
            case "content_block_delta":
                self._delta(block_id(self._message_id, event["index"]), event["delta"])
            case "content_block_start":
                self._block_index = event["index"]
            case "message_start":
                self.drop_drafts()
                self._message_id, self._streamed = event["message"]["id"], True

    def drop_drafts(self) -> None:
        """What the CLI never confirmed, it has abandoned: a retry streams it anew."""
        for id in sorted(self._drafts):
            self._store.remove("thread", id)
        self._drafts.clear()
        self.repeating = False

    def add_row(self, message: Message) -> None:
        row = self._as_stored(message)
        if self.repeating and row.api_block_index is not None:
            return
        for entry in read_row(row):
            match entry:
                case ToolResult():
                    self._store.update("thread", entry.call, **clip_result(entry.fields))
                case Prompt() | Command():
                    pass  # A person's words enter the thread from the queue.
                case Text() | Thinking() if entry.id in self._drafts:
                    self._confirm(entry)
                case Text() | Thinking() | Tool() | Notice() if not self._store.find("thread", entry.id):
                    self._store.upsert("thread", clip(entry))
        self._store.trim_thread()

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
        for item in stored:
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
        self._store.trim_thread()

    def _correct(self, live: Item, stored: Item) -> None:
        is_behind = isinstance(stored, Tool) and stored.result is None
        if live != stored and not is_behind and live.id not in self._drafts:
            # Placed before itself, it is ignored by a client that no longer holds it.
            self._store.upsert("thread", stored, before=stored.id)

    def _delta(self, id: str, delta: Message) -> None:
        kind: type[Text] | type[Thinking]
        match delta["type"]:
            case "text_delta":
                kind, text = Text, delta["text"]
            case "thinking_delta":
                kind, text = Thinking, delta["thinking"]
            case _:
                return
        if not isinstance(text, str):
            raise TypeError("a delta's text is not a string")
        if id in self._drafts:
            self._store.append("thread", id, text)
        # With the CLI's output backed up, the transcript can bring the whole block first.
        elif text and not self._store.find("thread", id):
            self._drafts.add(id)
            self._store.upsert("thread", kind(id, text, streaming=True))

    def _confirm(self, item: Text | Thinking) -> None:
        self._drafts.remove(item.id)
        draft = self._store.find("thread", item.id)
        correction = {} if draft and draft.text == item.text else {"text": item.text}
        self._store.update("thread", item.id, streaming=False, **correction)

    def _as_stored(self, message: Message) -> Row:
        """The row as the transcript will hold it."""
        if output := message.get("local_command_source"):
            return Row(type="system", subtype="local_command", uuid=str(message["uuid"]), content=output)
        row = msgspec.convert(message | {"toolUseResult": message.get("tool_use_result")}, Row)
        row.is_meta = row.is_meta or message.get("isSynthetic")
        if row.type == "assistant" and row.message and row.message.model != "<synthetic>":
            if row.message.id != self._message_id:
                # When a stream fails, the CLI asks again for the whole message at once.
                self._message_id, self._streamed, self._block_index = row.message.id or "", False, 0
            row.api_block_index = self._block_index
            self._block_index += 0 if self._streamed else len(row.blocks)
        return row
