"""All that schedules ask of the runs. It opens and sends as any client does."""

import contextlib
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

import trio
from msgspec.structs import asdict, replace

from etabli.protocol import commands
from etabli.protocol.commands import Open, Schedule
from etabli.protocol.consent import Power, is_covered
from etabli.protocol.drivers import CAPABILITIES
from etabli.protocol.private.pipe import Summary
from etabli.protocol.private.queued_images import Images
from etabli.protocol.private.queueing import remembers_all_since
from etabli.protocol.private.run_folder import Rehearsal
from etabli.protocol.private.run_limits import check_limits
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.supervisor.folders.pasted import find_folder
from etabli.supervisor.processes.helper import Helper
from etabli.supervisor.runs.consent import for_helper, remember_consent
from etabli.supervisor.runs.lasting import LastingRun
from etabli.supervisor.runs.rehearsal import rehearsed
from etabli.supervisor.runs.table import RunTable, new_run_id
from etabli.supervisor.runs.waking import check_can_wake
from etabli.supervisor.schedules.entries import cap_of_run

# Whether a run took a message. If it is `remembered` or `absent`, sending it again delivers it once.
Trace = Literal["remembered", "taken", "absent", "unknown"]

# How many runs the schedules open at once. An opening takes a worker even when no place is free, so the cap
# on awake runs does not bound them.
_OPENINGS = 4
_DEVICE = "schedule"


class RunClient:
    def __init__(self, runs: RunTable, projects: Helper) -> None:
        self._runs = runs
        self._around = runs.around
        self._projects = projects
        self._openings = trio.CapacityLimiter(_OPENINGS)

    def listen(self, listener: Callable[[Run], None]) -> None:
        def tell(id: str, _: Run | None) -> None:
            if (found := self._runs.find(id)) and not found.run.successor:
                listener(found.run)

        self._around.listeners.add(tell)

    def all(self) -> list[Run]:
        return self._runs.all()

    def run(self, id: str) -> Run | None:
        """The run with this id or, after a move or a rewind, the run that has replaced it."""
        return self._runs.latest_of(id).run if self._runs.find(id) else None

    def doing(self, work: str) -> Run | None:
        found = self._runs.doing(work)
        return found.run if found else None

    def summary(self, id: str) -> Summary | None:
        return _summary_of(self._runs.latest_of(id)) if self._runs.find(id) else None

    async def checked_run(self, id: str, budget: float | None) -> Run:
        """Refuses a run that could not take a message now."""
        run = (await self._runs.once_settled(id)).run
        check_can_wake(run)
        if run.is_stopped:
            raise Refusal("run_ended", run.run)
        check_limits(run.capabilities, budget=budget)
        await self.real_folder(run.cwd)
        return run

    async def checked_opening(
        self, opening: Open, budget: float | None, lacking: Sequence[Power] = ()
    ) -> Open:
        """Checks that a run could open. The result lists exactly what is agreed to, so the consent covers
        nothing that the folder gains later."""
        if opening.resume and not opening.fork:
            raise Refusal("bad_schedule", "to go on in a session, name its run, or fork it")
        checked, cwd = await self._runs.checked(replace(opening, trust=False), remembers_consent=False)
        check_limits(CAPABILITIES[checked.chosen_driver], budget=budget)
        if opening.worktree or opening.new_worktree:
            listing = commands.ListWorktreePowers(str(cwd), opening.base, checked.agent)
            powers = await self._projects.call(for_helper(self._around, listing), str(cwd))
        else:
            description = for_helper(self._around, commands.DescribeFolder(str(cwd), agent=checked.agent))
            powers = list((await self._around.history.call(description, str(cwd))).powers)
        powers = list({power.id: power for power in (*powers, *lacking)}.values())
        present = tuple(power.id for power in powers)
        agreed = (present if opening.agreed is None else opening.agreed) if opening.trust else ()
        if not is_covered(powers, agreed):
            raise Refusal.untrusted(cwd, powers)
        found = {"folder": str(cwd), "extra_folders": checked.extra_folders, "sandbox": checked.sandbox}
        opening = replace(opening, id=0, agreed=agreed, **found)
        if opening.sandbox:
            await self._check_sandbox(opening)
        return opening

    async def _check_sandbox(self, opening: Open) -> None:
        """Tries the sandbox as the schedule is saved, so that it does not first fail with nobody there. The
        trial is made in the folder itself, since no worktree exists yet."""
        in_place = replace(opening, worktree=None, new_worktree=False)
        trial = self._runs.first_record(new_run_id(), in_place, Path(opening.folder))
        with trio.CancelScope(shield=True):
            async with rehearsed(trial, Rehearsal(None, needs_transcript=False), self._around):
                pass

    async def real_folder(self, typed: str) -> str:
        return str(await find_folder(typed, self._around.environment.home))

    async def remember(self, opening: Open) -> None:
        """Stores the person's consent for the folder, as `open` does."""
        await remember_consent(self._around.folder.parent, Path(opening.folder), opening)

    async def revive(self, id: str, *, trust: bool, agreed: tuple[str, ...] | None) -> None:
        """Wakes a run that a message could not wake."""
        found = await self._runs.once_settled(id)
        if trust or found.run.obstacle or found.run.is_stopped:
            await self._runs.waker.wake(found, commands.Wake(found.id, trust, agreed))

    async def deliver(self, schedule: Schedule, prompt: uuid.UUID, images: Images) -> Run:
        """Returns once the message is on the run's disk."""
        if schedule.opening:
            return await self._start(
                replace(schedule.opening, budget=cap_of_run(schedule)), schedule.text, prompt
            )
        assert schedule.run is not None
        while True:
            run = await self._runs.once_settled(schedule.run)
            await self.real_folder(run.run.cwd)
            send = commands.Send(run.id, schedule.text, prompt, first=schedule.kind == "limit")
            try:
                await self._runs.relay.call(run, send, images, _DEVICE)
            except Refusal:
                # A move can have begun in between.
                if await self._runs.once_settled(run.id) is run:
                    raise
            else:
                return run.run

    async def _start(self, opening: Open, text: str, prompt: uuid.UUID) -> Run:
        start = commands.Start(**asdict(opening), text=text, prompt=prompt)
        async with self._openings:
            with self._around.places.using(new_run_id(prompt)):
                run = await self._runs.open(start, remembers_consent=False)
                await self._runs.relay.call(run, commands.Send(run.id, text, prompt), device=_DEVICE)
        return run.run

    async def withdraw(self, id: str, prompt: str) -> None:
        run = self._runs.latest_of(id)
        with contextlib.suppress(Refusal):
            await self._runs.relay.call(run, commands.Withdraw(run.id, prompt))

    async def set_cap(self, id: str, budget: float | None) -> None:
        """A run that had stopped at its cap goes on. One that is gone, or has been stopped, is left so."""
        await self._set_limits(id, budget=budget)

    async def call_off(self, id: str) -> None:
        """Drops the run's wait to go on after a usage limit."""
        await self._set_limits(id, call_off=True)

    async def _set_limits(self, id: str, **limits: Any) -> None:
        with contextlib.suppress(Refusal):
            run = await self._runs.once_settled(id)
            await self._runs.relay.call(run, commands.SetLimits(run.id, **limits))

    def last_accepted(self, id: str) -> str | None:
        accepted = _accepted_by(self._runs.get(id))
        return accepted[-1] if accepted else None

    async def trace(self, id: str, prompt: str, sent_after: str | None) -> Trace:
        """Finds out what became of a message that an earlier supervisor was sending to that run."""
        for actor in self._around.places.actors():
            if actor.id == id:
                await actor.settled.wait()
        if not self._runs.find(id):
            return "absent"
        first, latest = self._runs.get(id), await self._runs.once_settled(id)
        accepted, summary = _accepted_by(latest), _summary_of(latest)
        # Its turn began and was cut. Sending it again would resume the queue, and so run it a second time.
        if any(each.id == prompt and each.was_cut for each in summary.queue):
            return "taken"
        if prompt in accepted or prompt in summary.held:
            return "remembered"
        if prompt in _accepted_by(first):
            return "taken"
        return "absent" if remembers_all_since(accepted, sent_after) else "unknown"


def _summary_of(run: LastingRun) -> Summary:
    return run.actor.summary if run.actor else run.record().summary


def _accepted_by(run: LastingRun) -> tuple[str, ...]:
    record = run.files.record()
    return record.accepted if record else ()
