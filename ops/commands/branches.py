"""commit, update, merge, push, pr, finish and job."""

import os
import sys
import uuid
from argparse import Namespace
from typing import Any

import msgspec

from etabli.ops.client.connection import Client, connect, rejoining
from etabli.ops.client.message import commit_message
from etabli.ops.errors import CommandError
from etabli.ops.output.terminal import inert, one_line
from etabli.protocol import commands
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import Job


class _Follower:
    """Starts a job and follows it to its end, across a restart of the service."""

    def __init__(self, run: str, command: commands.JobCommand[Any] | None) -> None:
        self._run = run
        self._command = command and msgspec.structs.replace(command, job=uuid.uuid4())
        self._offset = 0
        self._output: list[str] = []
        self.job: Job | None = None

    async def follow(self, client: Client) -> None:
        if self._command and not self.job:
            self.job = await client.call(self._command)
        while True:
            id, state = (self.job.job, self.job.state) if self.job else (None, None)
            progress = await client.call(commands.ReadJob(self._run, id, self._offset, state))
            if progress is None:
                raise CommandError("The run has had no job lately.")
            if progress.job.state == "waiting" and state != "waiting" and sys.stderr.isatty():
                print("Waiting for another job in this repository.", file=sys.stderr)
            self.job, self._offset = progress.job, progress.offset
            self._show(inert(progress.output))
            if self.job.is_over:
                return

    def _show(self, text: str) -> None:
        if sys.stderr.isatty():
            print(text, end="", file=sys.stderr, flush=True)
        else:
            self._output.append(text)

    def conclude(self) -> None:
        """Prints the job's result. If it failed, git's output goes to stdout and the error is raised, so that
        a script finds only one sentence on stderr."""
        assert self.job
        if problem := self.job.problem:
            print(*self._output, sep="", end="", flush=True)
            if problem.code == "hook_failed" and _output_goes_to_stderr():
                # Drop the details: they are the end of the hook's output, which was printed just above.
                raise Refusal(problem.code, problem.subject)
            raise Refusal.of(problem)
        assert self.job.done
        address = self.job.done.address
        for line in (self.job.done.summary, *self.job.done.notes):
            print(one_line(line), file=sys.stderr if address else sys.stdout)
        if address:
            print(one_line(address))


def _output_goes_to_stderr() -> bool:
    return sys.stderr.isatty() or os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())


async def _follow(run: str, command: commands.JobCommand[Any] | None) -> None:
    follower = _Follower(run, command)
    try:
        await rejoining(follower.follow, run=run)
    except KeyboardInterrupt:
        if command and follower.job:
            async with connect(run=run) as client:
                await client.call(commands.StopJob(run))
        raise
    follower.conclude()


async def _start(command: commands.JobCommand[Any]) -> None:
    await _follow(command.run, command)


async def commit(options: Namespace) -> None:
    command = commands.Commit(
        run=options.run, message=commit_message(options), paths=tuple(options.paths), staged=options.staged
    )
    await _start(command)


async def update(options: Namespace) -> None:
    await _start(commands.UpdateBranch(run=options.run))


async def merge(options: Namespace) -> None:
    await _start(
        commands.MergeBranch(run=options.run, squash=options.squash, message=commit_message(options))
    )


async def push(options: Namespace) -> None:
    await _start(commands.PushBranch(run=options.run))


async def pull_request(options: Namespace) -> None:
    await _start(
        commands.OpenPullRequest(run=options.run, message=commit_message(options), draft=options.draft)
    )


async def finish(options: Namespace) -> None:
    run, force = options.run, options.force
    losses: tuple[str, ...] = ()
    if force:
        async with connect(run=run) as client:
            losses = (await client.call(commands.PreviewFinish(run))).losses
    command = commands.Finish(run=run, discard=losses, interrupt=force, teardown=not options.no_teardown)
    try:
        await _start(command)
    except Refusal as refusal:
        if refusal.problem.code == "bad_project_file":
            raise CommandError(f"{refusal} --no-teardown finishes without it.") from refusal
        raise


async def job(options: Namespace) -> None:
    if options.stop:
        async with connect(run=options.run) as client:
            await client.call(commands.StopJob(options.run))
    else:
        await _follow(options.run, None)
