"""Commands about a run's branch. A helper answers those that read, and each write is a job."""

import functools
from typing import Any

import trio
from msgspec import Raw

from etabli.protocol import commands
from etabli.protocol.handlers import handles
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import Job, JobProgress
from etabli.protocol.run import Run
from etabli.supervisor.jobs.finishing import end_processes
from etabli.supervisor.jobs.process import POLL_SECONDS
from etabli.supervisor.jobs.table import JobTable
from etabli.supervisor.previews.table import PreviewTable
from etabli.supervisor.processes.helper import Helper
from etabli.supervisor.runs.table import RunTable

NEWS_SECONDS = 20


class BranchCommands:
    def __init__(self, runs: RunTable, jobs: JobTable, previews: PreviewTable, projects: Helper) -> None:
        self._runs = runs
        self._jobs = jobs
        self._previews = previews
        self._projects = projects

    @handles(commands.BranchQuery)
    async def ask_about_branch(self, command: commands.BranchQuery[Any]) -> Raw:
        run = self._runs.latest_of(command.run).run
        needs_others = isinstance(command, commands.ListConflicts | commands.PreviewFinish)
        runs = self._with_others(run) if needs_others else [run]
        if isinstance(command, commands.ListConflicts) and run.group:
            # Only one run of a group is meant to be merged, so its conflicts with the others do not matter.
            runs = [each for each in runs if each is run or each.group != run.group]
        return await self._projects.ask(command, run.cwd, runs)

    @handles(commands.ListKnownWorktrees)
    async def list_known_worktrees(self, command: commands.ListKnownWorktrees) -> Raw:
        runs = self._runs.all()
        # The helper needs archived runs only to learn their repositories. There can be thousands, so it gets
        # one for each repository.
        witnesses = {run.repository: run for run in runs if not run.is_listed}
        return await self._projects.ask(
            command, runs=[*witnesses.values(), *(r for r in runs if r.is_listed)]
        )

    @handles(commands.Commit)
    @handles(commands.UpdateBranch)
    @handles(commands.MergeBranch)
    @handles(commands.PushBranch)
    @handles(commands.OpenPullRequest)
    def start_job(self, command: commands.JobCommand[Any]) -> Job:
        if isinstance(command, commands.Commit) and not command.message.strip("\ufeff\0 \t\r\n"):
            raise Refusal("empty_message")
        return self._jobs.start(self._runs.latest_of(command.run).run, command).describe()

    @handles(commands.Finish)
    async def finish(self, command: commands.Finish) -> Job:
        lasting = self._runs.latest_of(command.run)
        if retried := self._jobs.retried(lasting.run, command):
            return retried.describe()
        preview = commands.PreviewFinish(command.run)
        plan = await self._projects.call(preview, runs=self._with_others(lasting.run))
        # Make every check before the run is stopped, so that a refusal leaves it as it was.
        run = lasting.run
        plan.check_losses(command.discard)
        if command.teardown:
            plan.check_teardown_is_known()
        if plan.not_agreed and command.teardown:
            raise Refusal.asking_consent("not_agreed", run.run, plan.not_agreed)
        if (run.is_busy or run.asking) and not command.interrupt:
            raise Refusal("job_refused", "the agent is at work; wait for it, or pass --force")
        first = functools.partial(end_processes, self._runs, run, plan.worktree)
        job = self._jobs.start(run, command, first)
        self._previews.close(run.work)
        return job.describe()

    async def until_idle(self, run: Run) -> None:
        while (job := self._jobs.find(run)) and not job.is_over:
            await trio.sleep(POLL_SECONDS)

    async def outcome_of(self, run: Run, job: Job) -> Job:
        """Waits for the job to end, and gives its final state."""
        if (process := self._jobs.find(run, job.job)) is None:
            raise Refusal("unknown_job", job.job)
        while not process.is_over:
            await trio.sleep(POLL_SECONDS)
        return process.describe()

    @handles(commands.ReadJob)
    async def read_job(self, command: commands.ReadJob) -> JobProgress | None:
        job = self._jobs.find(self._runs.get(command.run).run, command.job)
        if job is None:
            if command.job:
                raise Refusal("unknown_job", command.job)
            return None
        with trio.move_on_after(NEWS_SECONDS):
            while True:
                progress = job.progress(command.offset)
                if progress.output or progress.job.is_over or progress.job.state != command.state:
                    break
                await trio.sleep(POLL_SECONDS)
        return progress

    @handles(commands.StopJob)
    def stop_job(self, command: commands.StopJob) -> None:
        if (job := self._jobs.find(self._runs.get(command.run).run)) and not job.is_over:
            job.ask_to_stop()

    def _with_others(self, run: Run) -> list[Run]:
        return [run, *(other for other in self._runs.all() if other.is_listed and other.work != run.work)]
