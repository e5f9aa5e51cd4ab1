"""Commands about the runs that one prompt has started, and about reviews."""

import contextlib
import functools
import uuid
from collections.abc import Awaitable, Callable

import msgspec
import trio
from msgspec.structs import replace

from etabli.protocol import commands
from etabli.protocol.handlers import handles
from etabli.protocol.limits import JOBS_KEPT
from etabli.protocol.private.queued_images import Images
from etabli.protocol.private.queueing import check_fits
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import Job
from etabli.protocol.replies.groups import Findings, Keeping, KeepPlan
from etabli.protocol.run import Run
from etabli.protocol.state import Queued
from etabli.supervisor.commands import file_uploads
from etabli.supervisor.commands.branches import NEWS_SECONDS, BranchCommands
from etabli.supervisor.commands.client import Client
from etabli.supervisor.commands.file_uploads import Upload
from etabli.supervisor.commands.messages import MessageCommands, first_words
from etabli.supervisor.commands.runs import state_of
from etabli.supervisor.groups import reviewing
from etabli.supervisor.groups.keeping import JobCommand, Series, check_keep, jobs_of, plan_keep
from etabli.supervisor.groups.starting import open_group, starts_of
from etabli.supervisor.processes.helper import Helper
from etabli.supervisor.runs.lasting import LastingRun
from etabli.supervisor.runs.table import RunTable, new_run_id


class GroupCommands:
    def __init__(self, runs: RunTable, messages: MessageCommands) -> None:
        self._runs = runs
        self._messages = messages

    @handles(commands.StartGroup)
    def start_group(self, command: commands.StartGroup, client: Client) -> Awaitable[list[Run]]:
        starts = starts_of(command)
        images, files = client.images.take(command.images), client.files.take(command.files)
        check_fits((), Queued("", command.text, len(images) + len(files)))
        return self._start(starts, images, files, client)

    async def _start(
        self, starts: list[commands.Start], images: Images, files: list[Upload], client: Client
    ) -> list[Run]:
        # Shielded, or a tab that closes would leave runs without their message.
        with trio.CancelScope(shield=True), contextlib.ExitStack() as held:
            held.callback(file_uploads.discard, files)
            for start in starts:
                held.enter_context(self._runs.around.places.using(new_run_id(start.prompt)))
            titled = [replace(each, text=first_words(each.text, files)) for each in starts]
            runs, refusals = await open_group(self._runs, titled), []
            for run, start in zip(runs, starts, strict=True):
                try:
                    send = commands.Send(run.id, start.text, start.prompt)
                    await self._messages.deliver(run, send, images, files, client)
                except Refusal as refusal:
                    refusals.append(refusal)
            if refusals:
                raise refusals[0]
        return [each.run for each in runs]


class ReviewCommands:
    def __init__(self, runs: RunTable, projects: Helper) -> None:
        self._runs = runs
        self._projects = projects

    @handles(commands.StartReview)
    async def start_review(self, command: commands.StartReview, client: Client) -> Run:
        command = replace(command, prompt=command.prompt or uuid.uuid4())
        author = self._runs.latest_of(command.run)
        task = reviewing.task_in(await _conversation_of(author), author.run.title)
        start = await reviewing.start_of(command, author, task, self._projects)
        with trio.CancelScope(shield=True), self._runs.around.places.using(new_run_id(start.prompt)):
            run = await reviewing.open_reviewer(self._runs, start, author, command.title)
            send = commands.Send(run.id, start.text, start.prompt)
            await self._runs.relay.call(run, send, device=client.identity.name)
        return run.run

    @handles(commands.ReadFindings)
    async def read_findings(self, command: commands.ReadFindings | commands.SendFindings) -> Findings:
        reviewer = self._runs.latest_of(command.run)
        conversation = await _conversation_of(reviewer)
        return reviewing.findings_of(self._runs, reviewer.run, conversation)

    @handles(commands.SendFindings)
    async def send_findings(self, command: commands.SendFindings, client: Client) -> Run:
        findings = await self.read_findings(command)
        if command.seen not in (None, findings.id):
            raise Refusal("no_findings", "the reviewer has said more since; read that first")
        author = await self._runs.once_settled(findings.reviewed)
        text = reviewing.findings_message(command.text, findings)
        send = commands.Send(author.id, text, uuid.UUID(findings.id))
        await self._runs.relay.call(author, send, device=client.identity.name)
        return author.run


async def _conversation_of(run: LastingRun) -> reviewing.Conversation:
    return msgspec.json.decode(await state_of(run), type=reviewing.Conversation)


class KeepCommands:
    def __init__(self, runs: RunTable, branches: BranchCommands, projects: Helper) -> None:
        self._runs = runs
        self._branches = branches
        self._projects = projects
        # The latest `keep` of each group, the oldest first.
        self._series: dict[str | None, Series] = {}

    @handles(commands.PreviewKeep)
    async def preview_keep(self, command: commands.PreviewKeep | commands.Keep) -> KeepPlan:
        listed = [run for run in self._runs.all() if run.is_listed]
        return await plan_keep(self._runs.latest_of(command.run).run, listed, self._projects)

    @handles(commands.Keep)
    async def keep(self, command: commands.Keep) -> Keeping:
        lasting, id = self._runs.latest_of(command.run), command.keep or uuid.uuid4()
        if retried := self._retried(lasting.run, id):
            return retried
        plan = await self.preview_keep(command)
        if command.seen and command.merge:
            now = await self._projects.call(commands.Compare(lasting.id), lasting.run.cwd)
            if now.after != command.seen:
                raise Refusal("not_kept", "its files have changed since they were shown")
        # Nothing is awaited from here on, so two tabs cannot each keep a run of one group.
        kept = lasting.run
        if retried := self._retried(kept, id):
            return retried
        check_keep(command, kept, plan)
        self._series.pop(kept.group, None)
        series = self._series[kept.group] = Series(id, kept.run, jobs_of(command, kept, plan, id))
        for group in [group for group, each in self._series.items() if each.keeping.is_over][:-JOBS_KEPT]:
            del self._series[group]
        self._runs.around.nursery.start_soon(series.carry_out, functools.partial(self._do_job, command))
        return series.keeping

    def _retried(self, run: Run, id: uuid.UUID) -> Keeping | None:
        if (series := self._series.get(run.group)) is None:
            return None
        if series.keeping.keep == str(id):
            return series.keeping
        if not series.keeping.is_over:
            raise Refusal("not_kept", "a run of its group is being kept; wait for that to end")
        return None

    @handles(commands.ReadKeeping)
    async def read_keeping(self, command: commands.ReadKeeping) -> Keeping | None:
        if (series := self._series.get(self._runs.get(command.run).run.group)) is None:
            return None
        if series.keeping.version == command.version and not series.keeping.is_over:
            with trio.move_on_after(NEWS_SECONDS):
                await series.changed.wait()
        return series.keeping

    async def _do_job(self, keep: commands.Keep, command: JobCommand, on_start: Callable[[Job], None]) -> Job:
        run = self._runs.latest_of(command.run)
        # After a crash and a retry, the job of the previous step can still be running.
        await self._branches.until_idle(run.run)
        if isinstance(command, commands.Finish):
            job = await self._branches.finish(command)
        else:
            if keep.interrupt and run is not self._runs.latest_of(keep.run):
                # Stop the agent before its files are committed, or it could change them afterwards.
                self._runs.ask_to_stop(run, "stopped")
                await self._runs.stop(run, "stopped")
            job = self._branches.start_job(command)
        on_start(job)
        job = await self._branches.outcome_of(run.run, job)
        # Finishing a reviewer notes that the worktree stays. Drop that note, since the next step may remove
        # the worktree.
        return replace(job, done=replace(job.done, notes=())) if job.done and run.run.reviews else job
