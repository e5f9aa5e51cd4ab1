"""Keeps one run of a group: a series of ordinary jobs, each of which makes its own checks again.

The series lives in memory only. After a crash the job under way ends by itself, and a second `keep` plans
what is left from the state of the branches.
"""

import uuid
from collections.abc import Awaitable, Callable
from typing import cast

import trio
from msgspec.structs import replace

from etabli.protocol import commands
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import FinishPlan, Job
from etabli.protocol.replies.groups import Keeping, KeepPlan, KeepStep, Parting, StepKind
from etabli.protocol.run import Run
from etabli.supervisor.processes.helper import Helper

# A loss whose line starts with one of these is avoided by committing every file.
_SAVED_BY_COMMIT = ("changed: ", "untracked: ")

JobCommand = commands.Commit | commands.MergeBranch | commands.Finish
# Starts a job, calls back with it, and gives it once it is over.
DoJob = Callable[[JobCommand, Callable[[Job], None]], Awaitable[Job]]


async def plan_keep(kept: Run, listed: list[Run], projects: Helper) -> KeepPlan:
    if kept.group is None or kept.reviews is not None or not kept.is_listed:
        raise Refusal("not_kept", "the run is not among the listed runs of a group")
    branch = await projects.call(commands.DescribeBranch(kept.run), kept.cwd, [kept])
    if branch is None:
        raise Refusal("not_kept", "its worktree is gone")
    message = await projects.call(commands.ProposeMessage(kept.run), kept.cwd, [kept])
    members = [run for run in listed if run.group == kept.group and run.work != kept.work]
    # The reviewers go first, since a worktree stays for as long as one of them lives in it.
    members.sort(key=lambda run: (run.reviews is None, run.listed_at))
    staying = [run for run in listed if run not in members]
    others = [await _parting(run, staying, projects) for run in members]
    return KeepPlan(branch=branch, message=message.strip() or kept.title, others=others)


async def _parting(run: Run, staying: list[Run], projects: Helper) -> Parting:
    is_at_work = run.is_busy or bool(run.asking)
    if run.reviews is not None:
        return Parting(run=run.run, is_at_work=is_at_work, plan=FinishPlan())
    plan = await projects.call(commands.PreviewFinish(run.run), runs=[run, *staying])
    unsaveable = tuple(line for line in plan.losses if not line.startswith(_SAVED_BY_COMMIT))
    has_files = unsaveable != plan.losses
    files = await projects.call(commands.ListUncommitted(run.run), run.cwd, [run]) if has_files else []
    return Parting(
        run=run.run, is_at_work=is_at_work, uncommitted=len(files), unsaveable=unsaveable, plan=plan
    )


def check_keep(command: commands.Keep, kept: Run, plan: KeepPlan) -> None:
    """Makes every check before the first job, so that a refusal leaves every run as it was."""
    if command.merge and (kept.is_busy or kept.asking):
        raise Refusal("not_kept", "its agent is at work; wait for it, or interrupt it")
    if command.merge and not plan.branch.base_is_local:
        raise Refusal("not_kept", "its base is not a local branch; keep it unmerged, and open a pull request")
    for other in plan.others:
        if other.is_at_work and not command.interrupt:
            raise Refusal("not_kept", f"the run {other.run} is at work; wait for it, or pass --force")
        at_stake = replace(other.plan, losses=other.unsaveable) if command.save else other.plan
        at_stake.check_losses(command.discard.get(other.run, ()))
        if command.teardown:
            other.plan.check_teardown_is_known()
            if other.plan.not_agreed:
                raise Refusal.asking_consent("not_agreed", other.run, other.plan.not_agreed)


def jobs_of(command: commands.Keep, kept: Run, plan: KeepPlan, keep: uuid.UUID) -> list[JobCommand]:
    message = command.message.strip()
    jobs: list[JobCommand] = []
    if command.merge:
        if plan.branch.uncommitted:
            jobs.append(
                commands.Commit(run=kept.run, message=message or kept.title or plan.message, staged=True)
            )
        squash_message = message if command.squash else ""
        jobs.append(commands.MergeBranch(run=kept.run, squash=command.squash, message=squash_message))
    for other in plan.others:
        if command.save and other.uncommitted:
            jobs.append(commands.Commit(run=other.run, message=f"Not kept: {kept.title}", staged=True))
        discard = command.discard.get(other.run, ())
        jobs.append(
            commands.Finish(
                run=other.run, discard=discard, interrupt=command.interrupt, teardown=command.teardown
            )
        )
    # Each job's id follows from the keep's, so a retry after a crash finds the job that was under way.
    return [replace(job, job=uuid.uuid5(keep, f"{job.run} {_kind_of(job)}")) for job in jobs]


def _kind_of(job: JobCommand) -> StepKind:
    return cast(StepKind, job.__struct_config__.tag)


class Series:
    """The jobs of one `keep`, and how far they have come."""

    def __init__(self, keep: uuid.UUID, kept: str, jobs: list[JobCommand]) -> None:
        self._jobs = jobs
        steps = tuple(KeepStep(run=job.run, kind=_kind_of(job)) for job in jobs)
        self.keeping = Keeping(keep=str(keep), run=kept, steps=steps)
        self.changed = trio.Event()

    async def carry_out(self, do_job: DoJob) -> None:
        """If a step of the kept run fails, all later steps are skipped. If a step of another run fails, only
        that run's later steps are."""
        failed: set[str] = set()
        for index, command in enumerate(self._jobs):
            if failed & {self.keeping.run, command.run}:
                self._note(index, state="skipped")
            elif not await self._take_step(index, command, do_job):
                failed.add(command.run)
        self._announce(replace(self.keeping, is_over=True))

    async def _take_step(self, index: int, command: JobCommand, do_job: DoJob) -> bool:
        self._note(index, state="running")
        try:
            job = await do_job(command, lambda started: self._note(index, job=started.job))
        except Refusal as refusal:
            self._note(index, state="failed", problem=refusal.problem)
            return False
        self._note(index, state=job.state, done=job.done, problem=job.problem)
        return job.done is not None

    def _note(self, index: int, **fields: object) -> None:
        steps = list(self.keeping.steps)
        steps[index] = replace(steps[index], **fields)
        self._announce(replace(self.keeping, steps=tuple(steps)))

    def _announce(self, keeping: Keeping) -> None:
        self.keeping = replace(keeping, version=keeping.version + 1)
        self.changed.set()
        self.changed = trio.Event()
