"""A live run of any agent: it feeds the queue to the driver, carries out commands, and comes to an end."""

import contextlib
from collections.abc import Awaitable
from typing import Any

import trio
from msgspec import Raw

from etabli.protocol import commands
from etabli.protocol.handlers import Handlers, Result, handles
from etabli.protocol.private.disk import state_folder
from etabli.protocol.private.pipe import Call
from etabli.protocol.private.run_folder import sandbox_mark
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.runs import Answered, ModeSet
from etabli.protocol.requests import Request
from etabli.protocol.run import Ending, StopReason
from etabli.protocol.state import Queued
from etabli.workers.run.driver import Driver
from etabli.workers.run.preparation import Preparation
from etabli.workers.run.prompts import Prompts
from etabli.workers.state.events import AlertCleared, DraftChanged, EndBegan, Reported, RunUpdated, Seen
from etabli.workers.state.lookup import find

_NOT_READY_SECONDS = 0.1
_NOT_TAKEN_SECONDS = 1


class HostedRun:
    def __init__(self, driver: Driver, prompts: Prompts | None = None) -> None:
        self.live = driver.live
        self.prompts = prompts or Prompts(self.live)
        self._preparation = Preparation(driver.host, self.prompts)
        self.handlers = Handlers(self, self.prompts, self._preparation, driver)
        self._driver = driver
        self._state = driver.state

    async def until_ended(self) -> Ending:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._driver.drive)
            nursery.start_soon(self._preparation.serve)
            nursery.start_soon(self._hand_over_prompts)
            nursery.start_soon(self.prompts.expire_holds)
            nursery.start_soon(self._name_new_sessions)
            nursery.start_soon(self._sleep_if_timers_fire_at_cap)
            if self._state.run.sandbox:
                nursery.start_soon(self._mark_sandboxed_sessions)
            while (end := self.live.end) is None:
                await self.live.until(lambda: self.live.end)
            step = await self._driver.stop()
            nursery.cancel_scope.cancel()
        await self._driver.close(step)
        self.live.apply(Reported(timers=[]))
        return Ending(end.reason, self.live.clock(), step, end.cause)

    def stop(self, reason: StopReason) -> None:
        self.live.apply(EndBegan(reason))

    def obey(self, command: commands.Command[Any], call: Call) -> Result[object]:
        if self.live.end and not isinstance(command, commands.Answer):
            raise Refusal("run_ended", self._state.run.run)
        return self.handlers.call(command, call)

    @handles(commands.ListRequests)
    def list_requests(self, _: commands.ListRequests) -> list[Request]:
        return self._state.requests

    @handles(commands.Answer)
    def answer(self, command: commands.Answer, call: Call) -> Result[Answered]:
        answered = self._driver.answer(command, call.device)
        if isinstance(answered, Answered) and answered.accepted:
            self._queue_untold_reason(command, call)
        return self._once_on_disk(answered)

    def _queue_untold_reason(self, answer: commands.Answer, call: Call) -> None:
        """Queues the reason for a denial as a message, for an agent that takes no reason with an answer.

        This happens before the agent hears of the denial, so that no other message can start first.
        """
        if answer.decision == "deny" and "denial_reason" not in self._state.run.capabilities:
            # The denial holds even if it has no words, or if the queue is full.
            with contextlib.suppress(Refusal):
                self.prompts.add(commands.Send(answer.run, answer.message.strip(), first=True), call)

    async def _once_on_disk(self, answered: Result[Answered]) -> Answered | Raw:
        reply = await answered if isinstance(answered, Awaitable) else answered
        await self._driver.host.requests.sync()
        return reply

    @handles(commands.SetDraft)
    def set_draft(self, command: commands.SetDraft) -> None:
        self.live.apply(DraftChanged(command.text))

    @handles(commands.SetLineCounts)
    def set_line_counts(self, command: commands.SetLineCounts) -> None:
        self.live.apply(RunUpdated(added=command.added, removed=command.removed))

    @handles(commands.MarkSeen)
    def mark_seen(self, command: commands.MarkSeen) -> None:
        self.live.apply(Seen(command.item, command.as_of, command.dismiss))

    @handles(commands.SetLimits)
    def set_limits(self, command: commands.SetLimits) -> None:
        self.prompts.set_limits(command)
        self._driver.host.requests.apply_timeout()

    async def _sleep_if_timers_fire_at_cap(self) -> None:
        """At the spending cap, timers would fire in vain and keep the run awake. A waking restores them."""
        while True:
            await self.live.until_a_turn_ends()
            run, last = self._state.run, self._state.last_turn
            # The timers of an earlier waking are unknown until a turn has come to its end.
            wakes_itself = run.timers or (last and last.prompt is None)
            if run.outcome == "over_budget" and run.cut_at_cap and wakes_itself and not run.commands:
                self.stop("idle")

    @handles(commands.SetTitle)
    def set_title(self, command: commands.SetTitle) -> None:
        self.live.apply(RunUpdated(title=command.title, named=True))
        self._name_session()

    def _name_session(self) -> None:
        """The run keeps its title even if its session cannot take it."""
        if session := self._state.run.session:
            with contextlib.suppress(Refusal):
                self.handlers.call(commands.Rename(session, self._state.run.title))

    async def _name_new_sessions(self) -> None:
        """A run can be named before it has a session, or a transcript to hold the name."""
        state, known = self._state, self._state.run.session

        def has_new_session() -> bool:
            return state.run.session != known and not state.turn and not self.live.unstored

        while True:
            await self.live.until(has_new_session)
            known = state.run.session
            if state.run.named:
                self._name_session()

    async def _mark_sandboxed_sessions(self) -> None:
        marked = None
        while True:
            if (session := self._state.run.session) and session != marked:
                marked, mark = session, sandbox_mark(state_folder(), session)
                with contextlib.suppress(OSError):
                    mark.parent.mkdir(mode=0o700, exist_ok=True)
                    mark.touch(0o600)
            await self.live.next()

    @handles(commands.Interrupt)
    def interrupt(self, command: commands.Interrupt) -> Result[None]:
        is_for_a_held_message = command.turn is None or find(self._state.queue, command.turn)
        if (setup := self._state.run.setup) and setup.status == "running" and is_for_a_held_message:
            self._preparation.cut()
            return None
        return None if self._state.is_over(command.turn) else self._driver.interrupt(command.turn)

    @handles(commands.SetMode)
    async def set_mode(self, command: commands.SetMode) -> ModeSet:
        await self._driver.set_mode(command.mode)
        self.live.apply(AlertCleared("mode_refused"))
        return ModeSet(self._state.run.mode)

    def _next_steer(self) -> Queued | None:
        """A second steer waits until a tool is at work. Otherwise the turn could end with both untaken."""
        state = self._state
        is_second = any(each.steer and each.sending for each in state.queue)
        return None if is_second and not state.tools_in_flight else state.next_steer

    async def _hand_over_prompts(self) -> None:
        """Hands over one prompt at a time, since an agent may merge several. In a turn, only steers go."""
        state, driver = self._state, self._driver
        while True:
            await self.live.until(lambda: state.next_prompt or self._next_steer())
            async with driver.input_lock:
                prompt = self._next_steer() or (state.next_prompt if driver.is_ready() else None)
                hand_over = driver.steer if state.turn else driver.send
                if prompt and await hand_over(prompt, self.prompts.take(prompt)):
                    continue
            if prompt:
                self.prompts.put_back(prompt)
            await trio.sleep(_NOT_TAKEN_SECONDS if prompt else _NOT_READY_SECONDS)
