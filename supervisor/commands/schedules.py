"""Commands about schedules, and the timers that agents set for themselves."""

import shutil
import time
import uuid
from collections.abc import Awaitable, Callable

import msgspec
import trio
from msgspec.structs import replace

from etabli.protocol import commands
from etabli.protocol.commands import Schedule
from etabli.protocol.events import Schedules
from etabli.protocol.handlers import handles
from etabli.protocol.private.queued_images import Images
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.schedules import RunTimer, Times
from etabli.protocol.state import Timer
from etabli.supervisor.commands import file_uploads
from etabli.supervisor.commands.client import Client
from etabli.supervisor.commands.file_uploads import Upload
from etabli.supervisor.commands.runs import state_of
from etabli.supervisor.runs.table import RunTable, new_run_id
from etabli.supervisor.schedules.entries import prompt_of
from etabli.supervisor.schedules.scheduler import Scheduler
from etabli.supervisor.schedules.times import Cron, local_zone


class _Timers(msgspec.Struct):
    timers: list[Timer] = []


class _Feed:
    """The schedules, as one client follows them: all of them once, then only those that have changed."""

    def __init__(self, scheduler: Scheduler, wake: Callable[[], None]) -> None:
        self._scheduler = scheduler
        self._wake = wake
        self._changed: set[str] | None = None

    def note(self, id: str) -> None:
        if self._changed is not None:
            self._changed.add(id)
        self._wake()

    def take(self) -> list[bytes]:
        changed, self._changed = self._changed, set()
        if changed == set():
            return []
        found = self._scheduler.all(changed)
        slim = [replace(each, firings=each.firings[-1:]) for each in found]
        removed = sorted((changed or set()) - {each.id for each in found})
        return [msgspec.json.encode(Schedules(changed is None, slim, removed))]


class ScheduleCommands:
    def __init__(self, runs: RunTable, scheduler: Scheduler) -> None:
        self._runs = runs
        self._scheduler = scheduler
        # A retry from a new connection can overlap the first try, and both would write the same folder.
        self._keeping = trio.Lock()

    @handles(commands.AddSchedule)
    def add(self, command: commands.AddSchedule, client: Client) -> Awaitable[Schedule]:
        images, files = client.images.take(command.images), client.files.take(command.files)
        return self._add_with(files, command, images) if files else self._scheduler.add(command, images)

    async def _add_with(self, files: list[Upload], command: commands.AddSchedule, images: Images) -> Schedule:
        """Stores the files with the run now, and adds their paths to the message that is sent later."""
        key = command.key or uuid.uuid4()
        try:
            if command.run is None or command.at is None:
                raise Refusal("bad_schedule", "only a message for later to a run takes images or files")
            folder = file_uploads.folder_for(self._runs.get(command.run), prompt_of(new_run_id(key), None))
            text = file_uploads.named_in(command.text, files, folder)
            async with self._keeping:
                is_new = await trio.to_thread.run_sync(file_uploads.keep, files, folder)
        finally:
            file_uploads.discard(files)
        try:
            return await self._scheduler.add(replace(command, text=text, key=key), images)
        except Refusal:
            if is_new:
                shutil.rmtree(folder, ignore_errors=True)
            raise

    @handles(commands.EditSchedule)
    async def edit(self, command: commands.EditSchedule) -> Schedule:
        return await self._scheduler.edit(command)

    @handles(commands.PauseSchedule)
    async def pause(self, command: commands.PauseSchedule) -> Schedule:
        return await self._scheduler.pause(command.schedule)

    @handles(commands.ResumeSchedule)
    async def resume(self, command: commands.ResumeSchedule) -> Schedule:
        return await self._scheduler.resume(command)

    @handles(commands.FireSchedule)
    async def fire(self, command: commands.FireSchedule) -> Schedule:
        return await self._scheduler.fire(command.schedule)

    @handles(commands.RemoveSchedule)
    async def remove(self, command: commands.RemoveSchedule) -> None:
        known = self._scheduler.table.shown(command.schedule)
        await self._scheduler.remove(known.id, unsent=command.unsent)

    @handles(commands.ShowSchedule)
    def show(self, command: commands.ShowSchedule) -> Schedule:
        return self._scheduler.table.shown(command.schedule)

    @handles(commands.ListSchedules)
    def list_schedules(self, _: commands.ListSchedules) -> list[Schedule]:
        return self._scheduler.all()

    @handles(commands.WatchSchedules)
    def watch(self, _: commands.WatchSchedules, client: Client) -> None:
        feed, listeners = _Feed(self._scheduler, client.subscriber.wake), self._scheduler.table.listeners
        client.listen("watch_schedules", listeners, feed.note)
        client.subscriber.take_schedules = feed.take
        client.subscriber.wake()

    @handles(commands.PreviewSchedule)
    def preview(self, command: commands.PreviewSchedule) -> Times:
        zone = local_zone() if command.zone is None else command.zone
        cron = Cron(command.cron, zone)
        return Times(zone, cron.words, cron.upcoming(time.time()))

    @handles(commands.ListTimers)
    async def list_timers(self, _: commands.ListTimers) -> list[RunTimer]:
        found: list[RunTimer] = []
        for run in self._runs.live():
            if run.timers:
                state = msgspec.json.decode(await state_of(self._runs.get(run.run)), type=_Timers)
                found += (RunTimer(run.run, timer) for timer in state.timers)
        return found
