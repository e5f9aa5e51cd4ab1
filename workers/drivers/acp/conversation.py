"""Turns what an agent says and does into the items of a thread. No I/O, and time is an input.

Item ids are ours: an agent's are optional, and can repeat from one turn or one start to the next.
"""

import itertools
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from msgspec.structs import asdict, replace

from etabli.protocol.images import MEDIA_TYPES
from etabli.protocol.state import Background, RunState, Task, ToolInFlight
from etabli.protocol.thread import Image, ImageData, Notice, NoticeCode, Text, Thinking, Tool
from etabli.workers.drivers.acp import schema
from etabli.workers.drivers.acp.calls import item_of, merged
from etabli.workers.drivers.acp.profiles.profile import Profile
from etabli.workers.drivers.acp.profiles.shapes import has_ended
from etabli.workers.state import events
from etabli.workers.state.events import Events
from etabli.workers.text.json_fields import Json, dict_in, list_in, string_in

Stop = Literal["denied", "interrupted"]
KeepImages = Callable[[str, Sequence[ImageData]], tuple[Image, ...]]

# A command that outlives its turn can still be reported on, and so can a call that seemed over.
_ENDED_CALLS_KEPT = 20


class _Streaming(NamedTuple):
    item: str
    kind: type[Text] | type[Thinking]
    message: str | None


@dataclass
class Call:
    # As the agent has told it so far, under the id of its item.
    told: Json
    shown: Tool | None = None
    stopped: Stop | None = None
    # None unless the agent has asked.
    is_allowed: bool | None = None
    # A command that has outlived its turn, and is listed as a background command.
    runs_on: bool = False
    # Its turn ended before it did.
    is_left: bool = False

    @property
    def has_ended(self) -> bool:
        return has_ended(self.told)

    @property
    def is_over(self) -> bool:
        return self.is_left or self.has_ended

    @property
    def has_begun(self) -> bool:
        return self.told.get("status") == "in_progress" if self.is_allowed is None else self.is_allowed


class Conversation:
    def __init__(self, state: RunState, profile: Profile, keep_images: KeepImages) -> None:
        self._state = state
        self._profile = profile
        self._keep_images = keep_images
        self._ids = map(f"{secrets.token_hex(4)}-{{}}".format, itertools.count(1))
        self._streaming: _Streaming | None = None
        # By the agent's own id, oldest first.
        self._calls: dict[str, Call] = {}

    def notice(self, text: str, code: NoticeCode, subject: str = "") -> Events:
        yield from self._end_text()
        yield events.ItemPlaced(Notice(next(self._ids), text, code, subject))

    def chunk(self, chunk: schema.ContentChunk, kind: type[Text] | type[Thinking]) -> Events:
        content, streaming = chunk.content, self._streaming
        if isinstance(content, schema.ImageContent) and content.mime_type in MEDIA_TYPES:
            yield from self._end_text()
            id = next(self._ids)
            images = self._keep_images(id, [ImageData(content.mime_type, content.data)])
            yield events.ItemPlaced(Notice(id, "Images", "attachment", images=images))
        elif streaming and (streaming.kind, streaming.message) == (kind, chunk.message_id):
            if text := _as_text(content):
                yield events.TextAppended(streaming.item, text)
        elif (text := _as_text(content)).strip():
            yield from self._end_text()
            self._streaming = _Streaming(next(self._ids), kind, chunk.message_id)
            # Text that comes outside a turn is not marked as streaming, since nothing would end it.
            yield events.ItemPlaced(kind(self._streaming.item, text, streaming=bool(self._state.turn)))
            yield events.TurnProgressed("writing" if kind is Text else "thinking", "")

    def plan(self, plan: schema.Plan) -> Events:
        """Shows each change of the plan as a TodoWrite call, which clients already draw."""
        todos = [{"content": each.content, "status": each.status} for each in plan.entries]
        if (reported := _tasks_of(todos)).tasks != self._state.tasks:
            yield from self._end_text()
            yield events.ItemPlaced(Tool(next(self._ids), "", "TodoWrite", {"todos": todos}, ""))
            yield reported

    def continued(self, update: Json) -> Call | None:
        """The call that an update is about. None if it is long over, and its card would be empty."""
        return self._calls.get(update["toolCallId"]) or (self.begun(update) if update.get("title") else None)

    def begun(self, update: Json) -> Call:
        """The call that an announcement or a request is about.

        If that id's call is over, a new one begins.
        """
        own_id = update["toolCallId"]
        if (call := self._calls.get(own_id)) and (call.runs_on or not call.is_over):
            return call
        self._calls.pop(own_id, None)
        ended = [id for id, each in self._calls.items() if each.is_over and not each.runs_on]
        for id in ended[:-_ENDED_CALLS_KEPT]:
            del self._calls[id]
        call = self._calls[own_id] = Call({"toolCallId": next(self._ids)})
        return call

    def update(self, call: Call, update: Json, now: float) -> Events:
        # A late report of progress must not open a call again.
        kept = {"status": None} if call.has_ended and not has_ended(update) else {}
        call.told = merged(call.told, update | kept | {"toolCallId": None})
        if not call.runs_on:
            yield from self._show(call, now)
        elif call.has_ended:
            # A background command is shown again only at its end, since the journal stores the whole call at
            # each change.
            yield from self.ended(update["toolCallId"], now, was_stopped=False)

    def knows(self, own_id: str) -> bool:
        return own_id in self._calls

    def output_of(self, item: str) -> bytes | None:
        call = next((each for each in self._calls.values() if each.told["toolCallId"] == item), None)
        return (self._item_of(call).result or "").encode() if call else None

    def running_on(self) -> set[str]:
        return {id for id, call in self._calls.items() if call.runs_on}

    def running_as(self, item: str) -> str | None:
        return next((id for id in self.running_on() if self._calls[id].told["toolCallId"] == item), None)

    def observed(self, own_id: str, ports: tuple[int, ...], now: float) -> Events:
        item = self._calls[own_id].told["toolCallId"]
        yield events.CommandObserved(item, len(self.output_of(item) or b""), ports, now)

    def ended(self, own_id: str, now: float, *, was_stopped: bool) -> Events:
        call = self._calls[own_id]
        call.runs_on, call.stopped = False, "interrupted" if was_stopped else None
        code = self._profile.exit_code(call.told)
        yield from self._show(call, now)
        yield from self.observed(own_id, (), now)
        yield events.CommandEnded(
            call.told["toolCallId"], was_stopped, code if isinstance(code, int) else None, now
        )

    def end_turn(self, now: float, *, is_cut: bool) -> Events:
        yield from self._end_text()
        for call in (each for each in self._calls.values() if not each.is_over):
            can_run_on = self._profile.call_variable and call.shown and call.shown.tool == "Bash"
            call.is_left, call.runs_on = True, bool(can_run_on and call.has_begun and not call.stopped)
            if not call.runs_on and (is_cut or not call.has_begun):
                call.stopped = call.stopped or "interrupted"
            yield from self._show(call, now)
            if call.runs_on and (item := call.shown):
                size = len((item.result or "").encode())
                yield events.CommandStarted(
                    Background(id=item.id, command=item.text, started_at=now, wrote_at=now, output_bytes=size)
                )

    def interrupt_calls(self) -> list[str]:
        """Marks the open calls as interrupted, so that they do not show as failures of their own.

        Gives the ids of those that have begun.
        """
        open_calls = {id: call for id, call in self._calls.items() if not call.is_over}
        for call in open_calls.values():
            call.stopped = call.stopped or "interrupted"
        return [id for id, call in open_calls.items() if call.has_begun]

    def _end_text(self) -> Events:
        streaming, self._streaming = self._streaming, None
        if streaming:
            yield events.ItemUpdated(streaming.item, {"streaming": False})

    def _show(self, call: Call, now: float) -> Events:
        before, item = call.shown, self._item_of(call)
        call.shown = item
        if before is None:
            yield from self._end_text()
            yield events.ItemPlaced(item)
        elif changes := {key: value for key, value in asdict(item).items() if value != getattr(before, key)}:
            yield events.ItemUpdated(item.id, changes)
        else:
            return
        yield from self._note_flight(item, now)
        if item.tool == "TodoWrite" and call.is_over and not item.failed:
            yield _tasks_of(list_in(item.input, "todos"))

    def _item_of(self, call: Call) -> Tool:
        told = call.told
        if call.is_left and not call.has_ended:
            told = told | {"status": "failed" if call.stopped else "completed"}
        item = item_of(told, self._profile, self._state.run.cwd)
        images = call.shown.images if call.shown else ()
        if call.is_over and not images:
            images = self._keep_images(item.id, _images_in(told))
        # Some agents call a command completed that an interrupt has killed.
        was_killed = call.stopped == "interrupted" and call.has_ended and item.tool == "Bash"
        failed = item.failed or (was_killed and self._profile.exit_code(told) != 0)
        return replace(item, images=images, failed=failed, stopped=call.stopped if failed else None)

    def _note_flight(self, item: Tool, now: float) -> Events:
        flying = {each.call: each for each in self._state.tools_in_flight}
        if item.result is None:
            flying[item.id] = ToolInFlight(
                item.id, item.tool, flying[item.id].since if item.id in flying else now
            )
        elif not flying.pop(item.id, None):
            return
        yield events.TurnProgressed("tools" if flying else "requesting", "", tuple(flying.values()))


def _tasks_of(todos: list[Any]) -> events.Reported:
    entries = ((string_in(each, "content"), string_in(each, "status")) for each in todos)
    kept = (each for each in entries if each[1] != "cancelled")
    return events.Reported(tasks=[Task(str(number), *each) for number, each in enumerate(kept, 1)])


def _as_text(content: schema.ContentBlock) -> str:
    match content:
        case schema.TextContent():
            return content.text
        case schema.ResourceLink():
            return f"<{content.uri}> "
        case schema.EmbeddedResource():
            return content.resource.text or f"<{content.resource.uri}> "
    return f"[{content.mime_type}] "


def _images_in(call: Json) -> list[ImageData]:
    blocks = (dict_in(each, "content") for each in list_in(call, "content"))
    images = (ImageData(string_in(each, "mimeType"), string_in(each, "data")) for each in blocks)
    return [each for each in images if each.media_type in MEDIA_TYPES and each.base64]
