"""Runs any agent that speaks the Agent Client Protocol. The agent starts only when something needs it."""

import contextlib
import io
from collections.abc import AsyncIterator
from pathlib import Path
from typing import NamedTuple

import trio
from msgspec.structs import replace

from etabli.protocol import commands
from etabli.protocol.agents import AgentKind
from etabli.protocol.consent import Power
from etabli.protocol.handlers import handles
from etabli.protocol.limits import AGENT_ANSWER_SECONDS
from etabli.protocol.modes import Mode
from etabli.protocol.private.abilities import lacking
from etabli.protocol.private.pipe import Attachment
from etabli.protocol.private.run_folder import Launch, Rehearsal
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.controls import Model
from etabli.protocol.replies.history import Renamed
from etabli.protocol.replies.listings import SlashCommand
from etabli.protocol.run import Run, StopStep
from etabli.protocol.state import Queued, RunState
from etabli.protocol.thread import FORGOTTEN, Slice
from etabli.workers.drivers.acp import schema
from etabli.workers.drivers.acp.consent import check_consent, powers_to_agree
from etabli.workers.drivers.acp.controls import Controls
from etabli.workers.drivers.acp.inbox import Inbox
from etabli.workers.drivers.acp.journal.opening import stored_facts, stored_state
from etabli.workers.drivers.acp.journal.writer import Journal
from etabli.workers.drivers.acp.peer import RpcError
from etabli.workers.drivers.acp.process import AgentProcess, environment_of
from etabli.workers.drivers.acp.profiles.catalogue import profile_for
from etabli.workers.drivers.acp.profiles.profile import Profile
from etabli.workers.drivers.acp.session import Session
from etabli.workers.drivers.acp.silence import watch_silence
from etabli.workers.drivers.acp.starting import (
    StartError,
    explaining_opening,
    explaining_spawn,
    open_session,
    prepare,
)
from etabli.workers.drivers.acp.turns import Turns
from etabli.workers.drivers.acp.updates import Translator
from etabli.workers.run.driver import Driver, Host
from etabli.workers.state.events import EndBegan, RunUpdated
from etabli.workers.text.slices import read_slice

# An agent lists its commands a moment after its session has opened, if at all.
_COMMANDS_SECONDS = 1
# The key of the model in the journal's memo. An agent may go back to its default model as it resumes.
_MODEL = "model"


class _Ready(NamedTuple):
    session: Session
    controls: Controls


def _kind(launch: Launch) -> AgentKind:
    assert launch.agent, "the supervisor names the agent of every run of this driver"
    return launch.agent


def _profile(launch: Launch) -> Profile:
    return profile_for(_kind(launch).profile)


class AcpDriver(Driver):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._kind = _kind(host.launch)
        self._profile = _profile(host.launch)
        self._journal = Journal(host.live, host.launch)
        self._translator = Translator(self.state, self._profile, self._journal, self._kind.sign_in)
        self._turns = Turns(host, self._profile, self._journal, self._translator)
        self._inbox = Inbox(host.live, self._journal, self._translator, self._turns)
        self._is_needed = False
        # A stop waits for this lock, so that it does not miss a process that is being started.
        self._spawning = trio.Lock()
        self._process: AgentProcess | None = None
        self._ready: _Ready | None = None
        # The agent's reason for not having the earlier session, until the thread has said so.
        self._forgot: str | None = None
        # The prompt that was interrupted before its turn began.
        self._unwanted: str | None = None

    @classmethod
    def open(cls, launch: Launch, run: Run) -> tuple[Launch, RunState]:
        folder, profile = Path(run.cwd), _profile(launch)
        if launch.trust and launch.agreed is None:
            launch = replace(launch, agreed=tuple(power.id for power in powers_to_agree(profile, folder)))
        state = stored_state(launch.resume, run) if launch.resume else RunState(run=run)
        check_consent(profile, launch, folder)
        caveats = profile.caveats(folder, environment_of(run, launch.variables))
        if launch.resume and not run.model:
            state.run = replace(state.run, model=stored_facts(launch.resume).memo.get(_MODEL))
        state.run = replace(state.run, mode=launch.mode or "default", modes=profile.modes, caveats=caveats)
        state.run.check_mode(state.run.mode)
        return launch, state

    @classmethod
    def powers_to_agree(cls, folder: Path, launch: Launch) -> list[Power]:
        return powers_to_agree(_profile(launch), folder)

    @classmethod
    def rehearse(cls, rehearsal: Rehearsal, launch: Launch) -> None:
        if launch.resume:
            raise lacking("rewind")

    async def drive(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._journal.keep_written)
            await nursery.start(self._turns.serve)
            await self.live.until(lambda: (self._is_needed or self.state.due_prompt) and not self.live.end)
            self._is_needed = True
            try:
                await self._start(nursery)
            except StartError as error:
                self.live.apply(EndBegan("cli_not_started", str(error)))

    async def _start(self, nursery: trio.Nursery) -> None:
        for _ in range(self._profile.start_retries):
            with trio.CancelScope() as attempt:
                return await self._try_start(nursery, attempt)
        return await self._try_start(nursery, None)

    async def _try_start(self, nursery: trio.Nursery, attempt: trio.CancelScope | None) -> None:
        """If the agent exits with an error as it starts, this cancels `attempt` for another try.

        With no `attempt`, the run fails instead.
        """
        with explaining_spawn(self._kind):
            start, caveats = await prepare(self.host, self._kind, self._profile)
            async with self._spawning:
                if self.live.end:
                    return
                self.host.arm_guard()
                process = self._process = await AgentProcess.spawn(start, self.state.run.cwd, self._inbox)
        session = self._inbox.session = Session(process.peer)
        self.live.apply(RunUpdated(cli_pid=process.pid, caveats=caveats))
        nursery.start_soon(self._follow, process, attempt)
        controls = Controls(session, self._profile, self.live, self._kind.capabilities)
        with explaining_opening(self._kind, session, self._inbox):
            earlier = self._journal.facts.agent_session
            self._forgot = await open_session(session, self._kind, self.live, earlier)
            await controls.set_up()
        self._ready = _Ready(session, controls)
        self.live.wake()
        nursery.start_soon(self._hold_mode, controls)
        nursery.start_soon(watch_silence, process.peer, self.live)

    async def _follow(self, process: AgentProcess, attempt: trio.CancelScope | None) -> None:
        cause = f"{self._kind.title} {await process.follow()}"
        if self._ready:
            self.live.apply(EndBegan("cli_died", cause))
        elif attempt and process.has_given_up:
            attempt.cancel()
        else:
            self.live.apply(EndBegan("cli_not_started", self._inbox.with_garbled(cause)))

    async def _hold_mode(self, controls: Controls) -> None:
        try:
            await controls.follow()
        except (RpcError, trio.TooSlowError):
            cause = f"{self._kind.title} left the run's mode and would not go back, so it was ended"
            self.live.apply(EndBegan("cli_died", cause))

    async def send(self, prompt: Queued, images: tuple[Attachment, ...]) -> bool:
        try:
            session, controls = await self._started()
        except Refusal:
            return True  # The run is ending, and keeps the message in its queue.
        if prompt.text.startswith("/"):
            await self._commands()
        await self.live.until(lambda: controls.is_settled)
        if self.live.end:
            return True
        self._say_if_forgotten()
        self._remember_model()
        self._turns.begin(session, prompt, images)
        if prompt.id == self._unwanted and self.state.turn:
            self._turns.interrupt(session)
        return True

    def _say_if_forgotten(self) -> None:
        reason, self._forgot = self._forgot, None
        if reason is not None:
            self._translator.restart_cost()
            title, conversation = self._kind.title, self._translator.conversation
            words = f"{title} could not take up its earlier session, so it remembers nothing above. {reason}"
            self._journal.apply(conversation.notice(words.strip(), "info", FORGOTTEN))

    async def interrupt(self, turn: str | None) -> None:
        if self.state.is_over(turn):
            return
        if not self.state.turn and (due := self.state.due_prompt):
            # The prompt has not reached the agent, which may still be starting. `send` interrupts it then.
            self._unwanted = due.id
        elif self._ready:
            self._turns.interrupt(self._ready.session)

    async def set_mode(self, mode: Mode) -> None:
        self.state.run.check_mode(mode)
        if not self._is_needed:
            self.live.apply(RunUpdated(mode=mode))
            return
        async with self._controls() as controls:
            await controls.set_mode(mode)

    async def stop(self) -> StopStep | None:
        async with self._spawning:
            process = self._process
        if process and self.state.run.stopping:
            return await process.stop(self._end_turn)
        if process:
            await process.kill()
        return None

    async def _end_turn(self) -> None:
        if self._ready and (self.state.turn or self.state.requests):
            self._turns.interrupt(self._ready.session)
            await self.live.until(lambda: not self.state.turn)

    async def close(self, step: StopStep | None) -> None:
        self._translator.conversation.interrupt_calls()
        self._journal.apply(self._translator.conversation.end_turn(self.live.clock(), is_cut=True))
        if self.state.turn and self.state.run.stopping:
            self._journal.apply(
                self._translator.end_turn(schema.PromptResponse("cancelled"), self.live.clock())
            )
        await self._journal.close()

    @handles(commands.ListCommands)
    async def list_commands(self, _: commands.ListCommands) -> list[SlashCommand]:
        await self._started()
        return await self._commands()

    @handles(commands.ListModels)
    async def list_models(self, _: commands.ListModels) -> list[Model]:
        return (await self._started()).session.models

    @handles(commands.SetModel)
    async def set_model(self, command: commands.SetModel) -> None:
        if not self._is_needed:
            self.live.apply(RunUpdated(model=command.model, next_model=command.model, confirmed=False))
            return
        async with self._controls() as controls:
            await controls.set_model(command.model)
        self._remember_model()

    def _remember_model(self) -> None:
        if (memo := self._journal.facts.memo).get(_MODEL) != self.state.run.model:
            self._journal.note(memo=memo | {_MODEL: self.state.run.model})

    @handles(commands.SetEffort)
    async def set_effort(self, command: commands.SetEffort) -> None:
        if not self._is_needed:
            self.live.apply(RunUpdated(effort=command.effort))
            return
        async with self._controls() as controls:
            await controls.set_effort(command.effort)

    @handles(commands.Rename)
    def rename(self, command: commands.Rename) -> Renamed:
        return Renamed(self._journal.rename(command.title))

    @handles(commands.StopCommand)
    async def stop_command(self, command: commands.StopCommand) -> None:
        await self._turns.commands.stop(command.command)

    @handles(commands.ReadOutput)
    def read_output(self, command: commands.ReadOutput) -> Slice:
        if (output := self._translator.conversation.output_of(command.command)) is None:
            raise Refusal("no_output", command.command)
        return read_slice(io.BytesIO(output), command.offset, command.length)

    async def _started(self) -> _Ready:
        # A command that is waited for can get here after the run began to end.
        self._is_needed = self._is_needed or not self.live.end
        self.live.wake()
        await self.live.until(lambda: self.live.end or self._ready)
        if (end := self.live.end) and end.reason == "cli_not_started":
            raise Refusal("agent_missing", end.cause)
        if end or self._ready is None:
            raise Refusal("run_ended", self.state.run.run)
        return self._ready

    async def _commands(self) -> list[SlashCommand]:
        with trio.move_on_after(_COMMANDS_SECONDS):
            await self.live.until(lambda: self._translator.commands is not None)
        return self._translator.commands or []

    @contextlib.asynccontextmanager
    async def _controls(self) -> AsyncIterator[Controls]:
        controls = (await self._started()).controls
        try:
            with trio.fail_after(AGENT_ANSWER_SECONDS):
                yield controls
        except RpcError as error:
            raise Refusal("agent_refused", str(error).rstrip(".")) from error
        except trio.TooSlowError as error:
            raise Refusal(
                "agent_refused", f"it did not answer within {AGENT_ANSWER_SECONDS} seconds"
            ) from error
