"""Runs a worktree's setup ahead of the first message, and carries out what the person decides if it fails."""

import uuid
from pathlib import Path

import trio
from msgspec.structs import replace

from etabli.protocol import commands
from etabli.protocol.handlers import handles
from etabli.protocol.private.pipe import Call
from etabli.protocol.private.run_folder import RUN_VARIABLE, port_variable
from etabli.protocol.refusals import Refusal
from etabli.protocol.setup import Setup
from etabli.workers.git.baseline import take_baseline
from etabli.workers.git.command import GitError
from etabli.workers.run.driver import Host
from etabli.workers.run.prompts import Prompts
from etabli.workers.setup.attempt import Attempt, ExitError, reason_of
from etabli.workers.setup.mending import mending_request
from etabli.workers.setup.output import new_output
from etabli.workers.state.events import RunUpdated, Seen, SetupChanged
from etabli.workers.state.lookup import find
from etabli.workers.text.titles import as_preview


class Preparation:
    def __init__(self, host: Host, prompts: Prompts) -> None:
        self._host = host
        self._prompts = prompts
        self._live = host.live
        self._state = host.live.state
        self._attempt = trio.CancelScope()
        # What the setup becomes once the present attempt has been ended.
        self._once_cut = "cut"

    async def serve(self) -> None:
        if self._state.run.setup is None:
            return
        async with trio.open_nursery() as nursery:
            while True:
                await self._live.until(
                    lambda: self._setup.status in ("due", "mending") and not self._live.end
                )
                await (self._try(nursery) if self._setup.status == "due" else self._await_mending())

    def cut(self) -> None:
        self._attempt.cancel()

    @handles(commands.ResolveSetup)
    def resolve(self, command: commands.ResolveSetup, call: Call) -> None:
        """Two tabs can ask at once, so a choice that no longer applies does nothing."""
        if self._state.run.setup is None:
            raise Refusal("no_setup", command.run)
        setup = self._setup
        if command.choice == "skip" and setup.status == "running":
            self._once_cut = "skipped"
            self.cut()
        elif command.choice == "skip" and setup.holds_messages:
            self._go_on(replace(setup, status="skipped"))
        elif command.choice == "retry" and not (setup.is_under_way or setup.status == "mending"):
            if self._state.run.state != "ready":
                raise Refusal("setup_refused", "the run is at work; interrupt it first")
            self._go_on(replace(setup, status="due"))
        elif command.choice == "mend" and setup.needs_person:
            self._ask_to_mend(setup, call)

    @property
    def _setup(self) -> Setup:
        assert self._state.run.setup
        return self._state.run.setup

    @property
    def _log(self) -> Path:
        return self._host.folder.sibling(self._state.run.work).setup_output

    def _update(self, **fields: object) -> None:
        self._live.apply(SetupChanged(replace(self._setup, **fields)))

    def _go_on(self, setup: Setup) -> None:
        self._live.apply([SetupChanged(setup), RunUpdated(queue_paused=False), Seen()])

    async def _try(self, nursery: trio.Nursery) -> None:
        run, output = self._state.run, new_output(self._log)
        self._attempt, self._once_cut = trio.CancelScope(), "cut"
        self._update(
            status="running", started_at=self._live.clock(), ended_at=None, exit_code=None, reason=""
        )
        self._host.arm_guard()
        variables = self._host.launch.variables | port_variable(run)
        variables |= {RUN_VARIABLE: run.run, "ETABLI_CHECKOUT": self._setup.source}
        try:
            with self._attempt:
                ending = await self._ending_of(Attempt(run, variables, output, nursery))
        finally:
            output.close()
        await self._leave_out_of_changes()
        if self._attempt.cancel_called:
            ending = {"status": self._once_cut}
        self._update(**ending, ended_at=self._live.clock())

    async def _ending_of(self, attempt: Attempt) -> dict[str, object]:
        try:
            await attempt.carry_out(
                self._setup, lambda step, command: self._update(step=step, command=command)
            )
        except ExitError as error:
            return {"status": "failed", "exit_code": error.code}
        except (GitError, OSError, Refusal) as error:
            is_unagreed = isinstance(error, Refusal) and error.problem.code == "not_agreed"
            return (
                {"status": "not_agreed"} if is_unagreed else {"status": "failed", "reason": reason_of(error)}
            )
        return {"status": "done"}

    async def _leave_out_of_changes(self) -> None:
        """Takes the baseline again, so that what the setup wrote is not shown as the agent's work."""
        if not self._state.thread:
            await trio.to_thread.run_sync(take_baseline, Path(self._state.run.cwd), self._state.run.work)

    def _ask_to_mend(self, setup: Setup, call: Call) -> None:
        run, queue, id = self._state.run, self._state.queue, uuid.uuid4()
        self._prompts.add(commands.Send(run.run, mending_request(setup, self._log), id, first=True), call)
        # A session takes its title from its first message, and this one is not what the work is about.
        if not run.session and (title := run.title or as_preview(queue[-1].text if queue[1:] else "")):
            self._live.apply(RunUpdated(title=title, named=True))
        self._go_on(replace(setup, status="mending", mender=str(id)))

    async def _await_mending(self) -> None:
        state, mender = self._state, self._setup.mender
        await self._live.until(
            lambda: self._setup.status != "mending" or not (state.turn or find(state.queue, mender))
        )
        if self._setup.status == "mending":
            last = state.last_turn
            self._update(
                status="due" if last and (last.prompt, last.result) == (mender, "done") else "failed"
            )
