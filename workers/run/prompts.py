"""A run's queue: the messages that a person has sent and the agent has not started.

A message waits here, where it can be edited, until the agent is free. It is then marked as `sending`,
and leaves the queue when its turn starts.
"""

import math
import uuid
from typing import NamedTuple

import trio
from msgspec.structs import replace

from etabli.protocol.commands import Edit, Hold, Release, Send, Withdraw
from etabli.protocol.handlers import handles
from etabli.protocol.limits import MIB, QUEUED_BYTES, QUEUED_CHARS, QUEUED_PROMPTS
from etabli.protocol.private.pipe import Attachment, Call
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.runs import Sent
from etabli.protocol.state import Queued
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import PromptDropped, PromptQueued, PromptUpdated
from etabli.workers.state.lookup import find

# An editor that is left open, or whose tab has died, must not stop the queue for good.
_HOLD_SECONDS = 300
# How many can hold one message. Beyond that, the hold that would run out first is dropped.
_EDITORS = 32


class _HoldEnd(NamedTuple):
    # On trio's clock.
    deadline: float
    # On the wall clock, for clients.
    shown: float


class Prompts:
    def __init__(self, live: LiveState) -> None:
        self._live = live
        self._state = live.state
        self._images: dict[str, tuple[Attachment, ...]] = {}
        self._seen = {item.id for item in live.state.thread}
        # By message, then by editor.
        self._holds: dict[str, dict[str, _HoldEnd]] = {}
        self._next_expiry = trio.CancelScope()

    @handles(Send)
    def add(self, send: Send, call: Call) -> Sent:
        id, images = str(send.prompt or uuid.uuid4()), call.images
        if id in self._seen:
            return Sent(id)
        if len(self._state.queue) >= QUEUED_PROMPTS:
            raise Refusal("limit", f"the queue holds {QUEUED_PROMPTS} messages at most")
        if sum(len(image.data) for each in (images, *self._images.values()) for image in each) > QUEUED_BYTES:
            raise Refusal("limit", f"the queue holds {QUEUED_BYTES // MIB} MiB of images at most")
        self._put(Queued(id, send.text, len(images)))
        self._seen.add(id)
        self._images[id] = images
        return Sent(id)

    @handles(Edit)
    def edit(self, edit: Edit) -> None:
        self._put(replace(self._waiting(edit.prompt), text=edit.text))
        self.release(edit)

    @handles(Withdraw)
    def withdraw(self, withdraw: Withdraw) -> None:
        self._live.apply(PromptDropped(self._waiting(withdraw.prompt).id))
        del self._images[withdraw.prompt]
        self._holds.pop(withdraw.prompt, None)

    @handles(Hold)
    def hold(self, hold: Hold) -> None:
        holds = self._holds.setdefault(self._waiting(hold.prompt).id, {})
        holds[hold.editor] = _HoldEnd(trio.current_time() + _HOLD_SECONDS, self._live.clock() + _HOLD_SECONDS)
        if len(holds) > _EDITORS:
            del holds[min(holds, key=holds.__getitem__)]
        self._show_holds(hold.prompt)

    @handles(Release)
    def release(self, command: Release | Edit) -> None:
        if command.prompt in self._holds:
            self._holds[command.prompt].pop(command.editor, None)
            self._show_holds(command.prompt)

    async def expire_holds(self) -> None:
        while True:
            with trio.move_on_at(self._first_deadline()) as self._next_expiry:
                await trio.sleep_forever()
            for id, holds in list(self._holds.items()):
                if max(holds.values()).deadline <= trio.current_time():
                    holds.clear()
                    self._show_holds(id)

    def take_next(self) -> tuple[Queued, tuple[Attachment, ...]] | None:
        if (prompt := self._state.next_prompt) is None:
            return None
        self._live.apply(PromptUpdated(prompt.id, sending=True))
        return prompt, self._images.pop(prompt.id)

    def put_back(self, prompt: Queued, images: tuple[Attachment, ...]) -> None:
        """Returns to the queue a message that was taken, and that the agent never got."""
        self._images[prompt.id] = images
        self._live.apply(PromptUpdated(prompt.id, sending=False))

    def _show_holds(self, id: str) -> None:
        last = max(self._holds[id].values(), default=None)
        if last is None:
            del self._holds[id]
        self._live.apply(PromptUpdated(id, held_until=last.shown if last else None))
        self._next_expiry.deadline = self._first_deadline()

    def _first_deadline(self) -> float:
        """A message is free when the last of its holds runs out."""
        return min((max(holds.values()).deadline for holds in self._holds.values()), default=math.inf)

    def _put(self, prompt: Queued) -> None:
        if not prompt.text.strip() and not prompt.images:
            raise Refusal("empty_message")
        others = sum(len(queued.text) for queued in self._state.queue if queued.id != prompt.id)
        if others + len(prompt.text) > QUEUED_CHARS:
            raise Refusal("limit", f"the queue holds {QUEUED_CHARS:,} characters at most")
        self._live.apply(PromptQueued(prompt))

    def _waiting(self, id: str) -> Queued:
        prompt = find(self._state.queue, id)
        if prompt is None or prompt.sending:
            raise Refusal("already_sent", id)
        return prompt
