"""What the two drivers of Claude Code do alike: open its sessions, and follow the files that it writes."""

import abc
from pathlib import Path
from typing import ClassVar

import trio

from etabli.protocol import commands
from etabli.protocol.consent import Power
from etabli.protocol.handlers import handles
from etabli.protocol.private.run_folder import Launch, Rehearsal
from etabli.protocol.replies.history import Renamed
from etabli.protocol.run import Run, StopStep
from etabli.protocol.state import RunState
from etabli.protocol.thread import Slice
from etabli.workers.drivers import exits
from etabli.workers.drivers.claude.live import opening, timers
from etabli.workers.drivers.claude.live.following import TranscriptFollower
from etabli.workers.drivers.claude.live.outputs import CommandOutputs
from etabli.workers.drivers.claude.live.rehearsal import rehearse
from etabli.workers.drivers.claude.live.translator import Translator
from etabli.workers.drivers.claude.live.unstored import UnstoredProse
from etabli.workers.drivers.claude.live.working_folder import follow_folder
from etabli.workers.drivers.claude.renaming import rename
from etabli.workers.drivers.claude.settings.trust import powers_to_agree
from etabli.workers.run.driver import Driver, Host
from etabli.workers.state.events import AlertRaised, RunUpdated

_LAST_READING_SECONDS = 0.1
_TIMER_LOOK_SECONDS = 5


def how_it_exited(code: int | None) -> str | None:
    return (exit := exits.how_it_exited(code)) and f"Claude Code {exit}"


class ClaudeDriver(Driver):
    # Whether the CLI, started this way, can itself cut a fork before a prompt.
    _cuts_forks: ClassVar[bool]

    def __init__(self, host: Host, translator: Translator) -> None:
        super().__init__(host)
        self._follower = TranscriptFollower(self.live, translator)
        self._outputs = CommandOutputs(self.live, translator.background)
        self._unstored = UnstoredProse(self.live, translator, self._follower)

    @classmethod
    def open(cls, launch: Launch, run: Run) -> tuple[Launch, RunState]:
        return opening.open_state(launch, run, cli_cuts_forks=cls._cuts_forks)

    @classmethod
    def powers_to_agree(cls, folder: Path, launch: Launch) -> list[Power]:
        return powers_to_agree(folder)

    @classmethod
    def rehearse(cls, rehearsal: Rehearsal, launch: Launch) -> None:
        rehearse(rehearsal, launch)

    async def drive(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._drop_past_timers)
            nursery.start_soon(self._unstored.watch)
            nursery.start_soon(self._outputs.watch)
            nursery.start_soon(follow_folder, self.live)
            await self._drive_cli(nursery)

    @abc.abstractmethod
    async def _drive_cli(self, nursery: trio.Nursery) -> None:
        """Calls `_prepare_cli`, starts the CLI, and follows it with tasks of that nursery."""

    async def close(self, step: StopStep | None) -> None:
        if self.state.run.cli_pid:
            with trio.move_on_after(_LAST_READING_SECONDS) as reading:
                await self._follower.catch_up()
            if step == "close" and not reading.cancelled_caught:
                await self._unstored.close()

    @handles(commands.ReadOutput)
    def read_output(self, command: commands.ReadOutput) -> Slice:
        return self._outputs.read(command)

    @handles(commands.Rename)
    def rename(self, command: commands.Rename) -> Renamed:
        title = rename(command, self.state.run.cli_pid)
        self.live.apply(RunUpdated(title=title, named=self.state.run.named))
        return Renamed(self.state.run.title)

    async def _prepare_cli(self, *, is_just_checked: bool = False) -> None:
        """`is_just_checked` skips the checks of the opening, for a run that made them an instant ago."""
        launch = self.host.launch
        if not is_just_checked:
            # The check goes through the whole project, which can take seconds.
            await trio.to_thread.run_sync(opening.check_may_start, launch, Path(self.state.run.cwd))
        if launch.resume and (alert := await trio.to_thread.run_sync(opening.restore_memory, launch)):
            self.live.apply(AlertRaised(alert))
        self.host.requests.decisions.inherit()
        self.host.arm_guard()

    async def _until_turn_began(self) -> None:
        """Waits for a prompt on its way to the CLI to start, so that an interrupt stops its turn."""
        await self.live.until(lambda: self.live.end or self.state.turn or not self.state.due_prompt)

    async def _drop_past_timers(self) -> None:
        """Removes the timers whose time has passed. It uses the wall clock, as the CLI does."""
        while True:
            await self.live.until(lambda: self.state.timers)
            await trio.sleep(_TIMER_LOOK_SECONDS)
            self.live.apply(timers.drop_past(self.state, self.live.clock()))
