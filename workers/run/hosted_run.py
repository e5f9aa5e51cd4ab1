"""A live run of any agent: it feeds the queue to the driver, carries out commands, and comes to an end."""

from typing import Any

import trio

from etabli.protocol import commands
from etabli.protocol.handlers import Handlers, Result, handles
from etabli.protocol.private.pipe import Call
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.runs import Answered, ModeSet
from etabli.protocol.state import Ending, Request, StopReason
from etabli.workers.run.driver import Driver
from etabli.workers.run.prompts import Prompts
from etabli.workers.state.events import AlertCleared, EndBegan, Reported

_NOT_READY_SECONDS = 0.1
_NOT_TAKEN_SECONDS = 1


class HostedRun:
    def __init__(self, driver: Driver) -> None:
        self.live = driver.live
        self.prompts = Prompts(self.live)
        self.handlers = Handlers(self, self.prompts, driver)
        self._driver = driver
        self._state = driver.state

    async def until_ended(self) -> Ending:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._driver.drive)
            nursery.start_soon(self._hand_over_prompts)
            nursery.start_soon(self.prompts.expire_holds)
            while (end := self.live.end) is None:
                await self.live.next()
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
        return self._driver.answer(command, call.device)

    @handles(commands.Interrupt)
    def interrupt(self, command: commands.Interrupt) -> Result[None]:
        return None if self._state.is_over(command.turn) else self._driver.interrupt(command.turn)

    @handles(commands.SetMode)
    async def set_mode(self, command: commands.SetMode) -> ModeSet:
        await self._driver.set_mode(command.mode)
        self.live.apply(AlertCleared("mode_refused"))
        return ModeSet(self._state.run.mode)

    async def _hand_over_prompts(self) -> None:
        """One at a time, and only between turns: given several, an agent may merge them."""
        while True:
            await self.live.until(lambda: self._state.next_prompt)
            async with self._driver.input_lock:
                taken = self.prompts.take_next() if self._driver.is_ready() else None
                if taken and await self._driver.send(*taken):
                    continue
            if taken:
                self.prompts.put_back(*taken)
            await trio.sleep(_NOT_TAKEN_SECONDS if taken else _NOT_READY_SECONDS)
