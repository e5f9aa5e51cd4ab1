"""A run of either kind: its queue, its requests, and how it comes to an end."""

import abc
import signal
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

import trio

from etabli.protocol import commands
from etabli.protocol.private.pipe import Attachment
from etabli.protocol.private.run_folder import Launch
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Ending, FailureReason, StopReason, StopStep
from etabli.workers.drivers.claude.live import timers
from etabli.workers.drivers.claude.live.following import TranscriptFollower
from etabli.workers.drivers.claude.live.omissions import restore_memory
from etabli.workers.drivers.claude.live.opening import check_may_start
from etabli.workers.drivers.claude.live.outputs import Outputs
from etabli.workers.drivers.claude.live.safekeeping import Safekeeping
from etabli.workers.drivers.claude.live.translator import Translator
from etabli.workers.drivers.claude.live.working_folder import follow_folder
from etabli.workers.drivers.claude.renaming import rename
from etabli.workers.run.live_state import LiveState
from etabli.workers.run.prompts import Prompts
from etabli.workers.run.requests import Requests
from etabli.workers.state.events import AlertRaised, EndBegan, Reported, RunUpdated

_LAST_READING_SECONDS = 0.1
_TIMER_LOOK_SECONDS = 5

Command = commands.Command[Any]
# A command's value, or what to wait for to get it.
Outcome = object | Callable[[], Awaitable[object]]
OwnTranslator = TypeVar("OwnTranslator", bound=Translator, covariant=True)


def how_it_exited(code: int | None) -> str | None:
    if code is None:
        return None
    if code < 0:
        return f"Claude Code was killed by signal {-code} ({signal.strsignal(-code)})"
    return f"Claude Code exited with code {code}"


def step_that_ended(step: StopStep, code: int | None) -> StopStep:
    """Killed from outside during a stop, the CLI has ended no tool and removed no file."""
    return "kill" if code and code < 0 and code != -signal.SIGTERM else step


class LiveRun(abc.ABC, Generic[OwnTranslator]):
    def __init__(
        self,
        translator: OwnTranslator,
        launch: Launch,
        before_cli: Callable[[], None],
        clock: Callable[[], float],
    ) -> None:
        self.translator = translator
        self.live = LiveState(translator.state, clock)
        self.requests = Requests(self.live, launch)
        self._state = translator.state
        self._launch = launch
        self._before_cli = before_cli
        self._prompts = Prompts(self.live)
        self._follower = TranscriptFollower(self.live, translator)
        self._outputs = Outputs(self.live, translator.background)
        self._safekeeping = Safekeeping(self.live, translator, self._follower)

    @abc.abstractmethod
    async def _drive_cli(self) -> None:
        """Starts the CLI when it is needed, and follows it."""

    @abc.abstractmethod
    async def _end_cli(self) -> StopStep | None:
        """Gently if the run is stopping, and at once if it has failed."""

    @abc.abstractmethod
    def _obey(self, command: Command, device: str) -> Outcome:
        """A command that each kind of run carries out in its own way."""

    async def until_ended(self) -> Ending:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._drive_cli)
            nursery.start_soon(self._prompts.expire_holds)
            nursery.start_soon(self._drop_past_timers)
            nursery.start_soon(self._safekeeping.watch)
            nursery.start_soon(follow_folder, self.live)
            await self.live.until(lambda: self.live.end)
            end = self.live.end
            assert end is not None
            step = await self._end_cli()
            nursery.cancel_scope.cancel()
        if self._state.run.cli_pid:
            with trio.move_on_after(_LAST_READING_SECONDS) as reading:
                await self._follower.catch_up()
            if step == "close" and not reading.cancelled_caught:
                await self._safekeeping.close()
        self.live.apply(Reported(timers=[]))
        return Ending(end.reason, self.live.clock(), step, end.cause)

    def stop(self, reason: StopReason) -> None:
        self.live.apply(EndBegan(reason))

    def obey(self, command: Command, images: tuple[Attachment, ...], device: str) -> Outcome:
        if self.live.end and not isinstance(command, commands.Answer):
            raise Refusal("run_ended", self._state.run.run)
        outcome: Outcome = None
        match command:
            case commands.Send():
                outcome = {"prompt": self._prompts.add(command, images)}
            case commands.Edit():
                self._prompts.edit(command)
            case commands.Withdraw():
                self._prompts.withdraw(command)
            case commands.Hold():
                self._prompts.hold(command.prompt, command.editor)
            case commands.Release():
                self._prompts.release(command.prompt, command.editor)
            case commands.Interrupt() if self._is_too_late(command):
                pass
            case commands.ReadOutput():
                return self._outputs.read(command)
            case commands.ListRequests():
                return self._state.requests
            case commands.Rename():
                self.live.apply(RunUpdated(title=rename(command, self._state.run.cli_pid)))
                outcome = {"title": self._state.run.title}
            case _:
                return self._obey(command, device)
        return outcome

    async def _prepare_cli(self) -> None:
        # It goes through the whole project, which can take seconds.
        await trio.to_thread.run_sync(check_may_start, self._launch, Path(self._state.run.cwd))
        if self._launch.resume and (alert := await trio.to_thread.run_sync(restore_memory, self._launch)):
            self.live.apply(AlertRaised(alert))
        self.requests.decisions.inherit()
        self._before_cli()

    def _fail(self, reason: FailureReason, cause: str) -> None:
        self.live.apply(EndBegan(reason, cause))

    async def _drop_past_timers(self) -> None:
        """By the wall clock, as the CLI fires them."""
        while True:
            await self.live.until(lambda: self._state.timers)
            await trio.sleep(_TIMER_LOOK_SECONDS)
            self.live.apply(timers.drop_past(self._state, self.live.clock()))

    def _is_too_late(self, interrupt: commands.Interrupt) -> bool:
        present = self._state.turn or self._state.due_prompt
        return interrupt.turn not in (None, present.id if present else None)

    async def _until_turn_began(self) -> None:
        """A prompt on its way to the CLI is a turn that whoever interrupts already means to stop."""
        await self.live.until(lambda: self.live.end or self._state.turn or not self._state.due_prompt)
