"""A run's queue: the messages that a person has sent and the agent has not started.

A message waits here, where it can be edited, until the agent is free. It is then marked as `sending`,
and leaves the queue when its turn starts.
"""

import math
import uuid
from typing import NamedTuple

import trio
from msgspec.structs import replace

from etabli.protocol.commands import (
    CONTINUE_TEXT,
    Edit,
    Hold,
    Release,
    ResumeQueue,
    Send,
    SetLimits,
    Steer,
    Withdraw,
)
from etabli.protocol.handlers import handles
from etabli.protocol.private.abilities import lacking
from etabli.protocol.private.pipe import Call
from etabli.protocol.private.queued_images import Images, check_images_fit
from etabli.protocol.private.queueing import check_fits, still_waiting, with_accepted
from etabli.protocol.private.run_limits import check_under_cap, is_freed_from_cap, with_limits
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.runs import Sent
from etabli.protocol.state import Queued
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import (
    Event,
    LimitsSet,
    PromptDropped,
    PromptQueued,
    PromptUpdated,
    RunUpdated,
    Seen,
    SetupChanged,
)

# An editor that is left open, or whose tab has died, must not stop the queue for good.
_HOLD_SECONDS = 300
# How many editors can hold one message. Beyond that, the hold that would run out first is dropped.
_EDITORS = 32


class _HoldEnd(NamedTuple):
    # On trio's clock.
    deadline: float
    # On the wall clock, for clients.
    shown: float


class Prompts:
    def __init__(
        self, live: LiveState, accepted: tuple[str, ...] = (), images: dict[str, Images] | None = None
    ) -> None:
        self.accepted = accepted
        # By message id. `RecordFile` saves them, and removes them once the agent has stored the message.
        self.images = images or {}
        self._live = live
        self._state = live.state
        self._seen = {*accepted, *(item.id for item in live.state.thread)}
        # By message, then by editor.
        self._holds: dict[str, dict[str, _HoldEnd]] = {}
        self._next_expiry = trio.CancelScope()

    @handles(Send)
    def add(self, send: Send, call: Call) -> Sent:
        id, queue = str(send.prompt or uuid.uuid4()), self._state.queue
        if id in self._seen:
            return Sent(id)
        prompt = Queued(id, send.text, len(call.images), steer=send.steer and self._steers())
        check_fits(queue, prompt)
        held = (image for each in queue for image in self.images.get(each.id, ()))
        check_images_fit(sum(len(image.data) for image in held), call.images)
        self._seen.add(id)
        self.accepted = with_accepted(self.accepted, id)
        if call.images:
            self.images[id] = call.images
        before = self._first_in_line() if send.first or prompt.steer else None
        self._live.apply(
            [PromptQueued(prompt, before), RunUpdated(queue_paused=False, continues_at=None), Seen()]
        )
        return Sent(id, self._state.run.is_at_cap)

    @handles(Steer)
    def steer(self, command: Steer) -> None:
        prompt, first = still_waiting(self._state.queue, command.prompt), self._first_in_line()
        if self._steers() and not prompt.steer and (self._state.turn or prompt != self._state.due_prompt):
            self._live.apply(PromptQueued(replace(prompt, steer=True), None if first == prompt.id else first))

    @handles(ResumeQueue)
    def resume(self, _: ResumeQueue) -> None:
        check_under_cap(self._state.run)
        setup = self._state.run.setup
        released = [SetupChanged(setup.once_queue_resumed())] if setup and setup.needs_person else []
        self._live.apply([*released, RunUpdated(queue_paused=False), Seen()])

    def set_limits(self, command: SetLimits) -> None:
        """A higher cap and the message that continues the work are one change, so no crash parts them."""
        run, now = self._state.run, self._live.clock()
        events: list[Event] = [LimitsSet(command, now)]
        if is_freed_from_cap(run, with_limits(run, command, now, usually_continues=False), now):
            if run.cut_at_cap:
                prompt = Queued(str(uuid.uuid4()), CONTINUE_TEXT)
                self.accepted = with_accepted(self.accepted, prompt.id)
                events.append(PromptQueued(prompt, self._first_in_line()))
            events += [RunUpdated(queue_paused=False, cut_at_cap=False), Seen()]
        self._live.apply(events)

    @handles(Edit)
    def edit(self, edit: Edit) -> None:
        prompt = replace(still_waiting(self._state.queue, edit.prompt), text=edit.text)
        check_fits(self._state.queue, prompt)
        self._live.apply(PromptQueued(prompt))
        self.release(edit)

    @handles(Withdraw)
    def withdraw(self, withdraw: Withdraw) -> None:
        self._live.apply(PromptDropped(still_waiting(self._state.queue, withdraw.prompt).id))
        self._holds.pop(withdraw.prompt, None)

    @handles(Hold)
    def hold(self, hold: Hold) -> None:
        holds = self._holds.setdefault(still_waiting(self._state.queue, hold.prompt).id, {})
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

    def take(self, prompt: Queued) -> Images:
        """Marks a message as on its way to the agent, and gives its images."""
        self._live.apply(PromptUpdated(prompt.id, sending=True))
        return self.images.get(prompt.id, ())

    def put_back(self, prompt: Queued) -> None:
        """Returns to the queue a message that was taken, and that the agent never got."""
        self._live.apply(PromptUpdated(prompt.id, sending=False))

    def _steers(self) -> bool:
        """Whether there is a turn to steer. It refuses if there is one and the agent takes no steers."""
        is_at_work = bool(self._state.turn or self._state.due_prompt)
        if is_at_work and "steer" not in self._state.run.capabilities:
            run = self._state.run
            raise Refusal("only_in_terminal", run.run) if "screen" in run.capabilities else lacking("steer")
        return is_at_work

    def _first_in_line(self) -> str | None:
        """The first message that another can still overtake. One that is due is as good as started."""
        state = self._state
        waiting = state.queue[1:] if state.due_prompt and not state.turn else state.queue
        return next((each.id for each in waiting if not each.sending and not each.steer), None)

    def _show_holds(self, id: str) -> None:
        last = max(self._holds[id].values(), default=None)
        if last is None:
            del self._holds[id]
        self._live.apply(PromptUpdated(id, held_until=last.shown if last else None))
        self._next_expiry.deadline = self._first_deadline()

    def _first_deadline(self) -> float:
        """A message is free when the last of its holds runs out."""
        return min((max(holds.values()).deadline for holds in self._holds.values()), default=math.inf)
