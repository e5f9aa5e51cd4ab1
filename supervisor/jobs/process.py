"""One job, known by its folder alone, so that any supervisor can take it up."""

import codecs
import contextlib
import os
import shutil
import subprocess
from typing import Self

import msgspec
import trio

from etabli.protocol.limits import KIB, STOP_SECONDS
from etabli.protocol.private.disk import open_private
from etabli.protocol.private.job_folder import JOB_VARIABLE, JobFolder, Order, Report
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import Job, JobProgress
from etabli.supervisor.processes import scan
from etabli.supervisor.processes.environment import Environment, python_command
from etabli.supervisor.setup.private_files import is_locked, try_lock

POLL_SECONDS = 0.03
_READ_BYTES = 256 * KIB


class JobProcess:
    def __init__(self, folder: JobFolder, order: Order) -> None:
        self.folder, self.order, self.id = folder, order, folder.job
        self.is_over = folder.closed.exists()
        self._child: subprocess.Popen[bytes] | None = None

    @classmethod
    def found_in(cls, folder: JobFolder) -> Self | None:
        try:
            order = msgspec.json.decode(folder.order.read_bytes(), type=Order)
        except (OSError, ValueError):
            return None
        return cls(folder, order) if order.version == 1 else None

    @classmethod
    def prepare(cls, folder: JobFolder, order: Order) -> Self:
        try:
            folder.path.parent.mkdir(mode=0o700, exist_ok=True)
            folder.path.mkdir(mode=0o700)
            with os.fdopen(open_private(folder.order), "wb") as file:
                file.write(msgspec.json.encode(order))
        except OSError as error:
            shutil.rmtree(folder.path, ignore_errors=True)
            raise Refusal.unwritable(folder.path.parent, error) from error
        return cls(folder, order)

    def start(self, environment: Environment) -> None:
        """The lock is taken here and inherited, so a job that is starting never looks dead."""
        with (
            os.fdopen(open_private(self.folder.lock), "wb") as lock,
            os.fdopen(open_private(self.folder.output, os.O_WRONLY | os.O_APPEND), "ab") as output,
        ):
            try_lock(lock.fileno())
            self._child = subprocess.Popen(
                [*python_command("etabli.workers.jobs"), str(self.folder.path)],
                stdin=subprocess.DEVNULL,
                stdout=output,
                cwd="/",
                env=environment.variables | {JOB_VARIABLE: self.id},
                pass_fds=[lock.fileno()],
                # With no terminal, nothing that it starts can wait on a prompt there.
                start_new_session=True,
            )
            lock.write(b"%d" % self._child.pid)

    def ask_to_stop(self) -> None:
        try:
            self.folder.stop.touch()
        except OSError as error:
            raise Refusal.unwritable(self.folder.path, error) from error

    async def wait(self) -> Report:
        """Returns once its process has ended. If that was killed, its git is ended too."""
        with contextlib.suppress(OSError, ValueError), self.folder.lock.open("rb") as lock:
            while is_locked(lock.fileno()):
                await trio.sleep(POLL_SECONDS)
            await trio.to_thread.run_sync(self._clean_up, int(lock.read()))
        return self._report()

    def _clean_up(self, pid: int) -> None:
        if self._child:
            self._child.wait()
        else:
            with contextlib.suppress(ChildProcessError):  # After a reload, it is still our child.
                os.waitpid(pid, os.WNOHANG)
        if not self.folder.report.exists():
            ours = (each for each in scan.scan() if each.variables.get(JOB_VARIABLE) == self.id)
            # Only those in the job's process session: a daemon, such as gpg-agent, has left it and is spared.
            scan.terminate_then_kill([each.process for each in ours if each.session == pid], STOP_SECONDS)

    def close(self) -> None:
        self.is_over = True
        with contextlib.suppress(OSError):
            self.folder.closed.touch()

    def describe(self) -> Job:
        job = Job(job=self.id, kind=self.order.kind, state="running", started_at=self.order.started_at)
        if not self.is_over:
            return msgspec.structs.replace(job, state="waiting") if self.folder.waiting.exists() else job
        report = self._report()
        state = "done" if report.done else "failed"
        return msgspec.structs.replace(job, state=state, done=report.done, problem=report.problem)

    def progress(self, offset: int) -> JobProgress:
        """Gives the output from `offset`, in whole characters. The job is reported as running until all of
        its output has been read."""
        job, data = self.describe(), b""
        with contextlib.suppress(OSError), self.folder.output.open("rb") as output:
            output.seek(offset)
            data = output.read(_READ_BYTES)
        if len(data) == _READ_BYTES:
            job = msgspec.structs.replace(job, state="running", done=None, problem=None)
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        text = decoder.decode(data, final=job.is_over)
        return JobProgress(job, text, offset + len(data) - len(decoder.getstate()[0]))

    def _report(self) -> Report:
        try:
            return msgspec.json.decode(self.folder.report.read_bytes(), type=Report)
        except (OSError, ValueError):
            return Report(problem=Refusal("job_lost").problem)

    def discard(self) -> None:
        shutil.rmtree(self.folder.path, ignore_errors=True)
