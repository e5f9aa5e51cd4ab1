"""The latest jobs of the service. A run has one at a time; their processes queue for the repository."""

import contextlib
import shutil
import time
import uuid
from collections.abc import Awaitable, Callable
from typing import Any, cast

import msgspec
import structlog
import trio

from etabli.protocol.commands import JobCommand
from etabli.protocol.limits import JOBS_KEPT, STOP_SECONDS
from etabli.protocol.private.job_folder import JobFolder, Order
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import JobKind
from etabli.protocol.run import Run
from etabli.supervisor.jobs import finishing
from etabli.supervisor.jobs.process import POLL_SECONDS, JobProcess
from etabli.supervisor.runs.table import RunTable

log = structlog.get_logger()


class JobTable:
    def __init__(self, runs: RunTable) -> None:
        self._runs = runs
        self._folder = runs.around.folder.with_name("jobs")
        # The oldest first.
        self._jobs: dict[str, JobProcess] = {}

    def adopt(self) -> None:
        found = []
        for path in self._folder.glob("*"):
            if job := JobProcess.found_in(JobFolder(path)):
                found.append(job)
            else:
                shutil.rmtree(path, ignore_errors=True)
        for job in sorted(found, key=lambda job: job.order.started_at):
            self._jobs[job.id] = job
            if not job.is_over:
                self._runs.around.nursery.start_soon(self._see_out, job)

    def find(self, run: Run, id: str | None = None) -> JobProcess | None:
        """The run's job with this id, or else its latest. A run keeps its jobs through a move or a rewind."""
        of_work = (job for job in reversed(self._jobs.values()) if job.order.run.work == run.work)
        return next((job for job in of_work if id in (None, job.id)), None)

    def retried(self, run: Run, command: JobCommand[Any]) -> JobProcess | None:
        """Gives the job that this command has already started, if it is a retry. Otherwise gives None, or
        refuses if no job can start now."""
        if command.job and (job := self._jobs.get(str(command.job))):
            if job.order.run.work != run.work:
                raise Refusal("bad_message", "that id is another run's job")
            return job
        if self._runs.around.is_closed:
            raise Refusal("shutting_down")
        if (latest := self.find(run)) and not latest.is_over:
            raise Refusal("job_running")
        return None

    def start(
        self, run: Run, command: JobCommand[Any], first: Callable[[], Awaitable[None]] | None = None
    ) -> JobProcess:
        """`first` is work that the supervisor does before it starts the job's process."""
        if job := self.retried(run, command):
            return job
        kind = cast(JobKind, command.__struct_config__.tag)
        order = Order(
            kind=kind, command=msgspec.json.encode(command).decode(), run=run, started_at=time.time()
        )
        job = JobProcess.prepare(JobFolder(self._folder / str(command.job or uuid.uuid4())), order)
        self._jobs[job.id] = job
        self._runs.around.nursery.start_soon(self._conduct, job, first)
        for old in [each for each in self._jobs.values() if each.is_over][:-JOBS_KEPT]:
            self._jobs.pop(old.id).discard()
        return job

    async def stop_all(self) -> None:
        """A job that does not stop in time is left running, and the next supervisor finds it."""
        for job in self._jobs.values():
            if not job.is_over:
                with contextlib.suppress(Refusal):
                    job.ask_to_stop()
        with trio.move_on_after(STOP_SECONDS):
            while not all(job.is_over for job in self._jobs.values()):
                await trio.sleep(POLL_SECONDS)

    async def _conduct(self, job: JobProcess, first: Callable[[], Awaitable[None]] | None) -> None:
        try:
            if first:
                await first()
            job.start(self._runs.around.environment)
        except (OSError, Refusal) as error:
            log.warning("job not started", job=job.id, error=str(error))
        await self._see_out(job)

    async def _see_out(self, job: JobProcess) -> None:
        report = await job.wait()
        if job.order.kind == "finish":
            await finishing.conclude(self._runs, job.order.run, has_worked=report.done is not None)
        job.close()
