"""The schedules as they stand, with what has been seen of their messages. Each takes one change at a time."""

import contextlib
from collections.abc import AsyncIterator, Callable

import trio
from msgspec.structs import replace

from etabli.protocol.commands import Schedule
from etabli.protocol.events import Notification
from etabli.protocol.refusals import Problem, Refusal
from etabli.protocol.run import Run
from etabli.supervisor.notifications.message import about_schedule
from etabli.supervisor.schedules import entries
from etabli.supervisor.schedules.entries import Entry
from etabli.supervisor.schedules.progress import MessageProgress, progressed
from etabli.supervisor.schedules.run_client import RunClient
from etabli.supervisor.schedules.store import Store

_RETRY_SECONDS = 20
# For this long, a notification's text is not sent again for another schedule. A full disk, or a folder that
# is gone, can stop a thousand schedules at once.
_SAME_NEWS_SECONDS = 30


class ScheduleTable:
    def __init__(
        self, store: Store, client: RunClient, notify: Callable[[Notification], None], nursery: trio.Nursery
    ) -> None:
        self.store = store
        # Each is given the id of a schedule that has changed.
        self.listeners: set[Callable[[str], None]] = set()
        self._client = client
        self._notify = notify
        self._nursery = nursery
        self._locks: dict[str, trio.Lock] = {}
        # The progress of each schedule's latest message, by work and then by schedule. It is updated without
        # the schedule's lock, so it can be newer than the file.
        self._news: dict[str, dict[str, MessageProgress]] = {}
        self._to_note: set[str] = set()
        # When each notification's text was last sent, and for which schedule.
        self._told: dict[str, tuple[float, str]] = {}
        client.listen(self._run_changed)

    @contextlib.asynccontextmanager
    async def holding(self, id: str) -> AsyncIterator[None]:
        lock = self._locks.setdefault(id, trio.Lock())
        try:
            async with lock:
                yield
        finally:
            if not lock.locked() and self._locks.get(id) is lock:
                del self._locks[id]

    async def until_unheld(self) -> None:
        for id in list(self._locks):
            async with self.holding(id):
                pass

    def read(self, id: str) -> Entry:
        entry = self.store.read(id)
        return entries.with_news(entry, entry.progress and self._news.get(entry.progress.work, {}).get(id))

    def shown(self, id: str) -> Schedule:
        try:
            schedule = entries.shown(self.read(id).schedule)
        except Refusal as refusal:
            if id not in self.store.rows:
                raise
            return Schedule(id=id, kind="cron", text="", created_at=0, paused=True, problem=refusal.problem)
        run = schedule.run and self._client.run(schedule.run)
        return replace(schedule, run=run.run) if run else schedule

    async def save(self, entry: Entry, *, or_refuse: bool = True) -> Entry:
        """The caller holds the schedule. One that has reached its cap pauses here."""
        schedule = entry.schedule
        cap = entries.cap_reached(schedule) if schedule.cron and not schedule.paused else None
        if cap:
            entry = entries.paused(entry, cap.problem)
        was_unsaved = schedule.id in self.store.unsaved
        await self.store.save(entry, or_refuse=or_refuse)
        if schedule.id in self.store.unsaved and not was_unsaved:
            self._nursery.start_soon(self._save_once_there_is_room, schedule.id)
        if cap:
            self.tell(schedule, cap.problem)
        self._announce(schedule.id)
        return entry

    async def remove(self, id: str) -> None:
        await self.store.remove(id)
        self.follow(id, None)
        self._announce(id)

    def follow(self, id: str, progress: MessageProgress | None) -> None:
        for work in [work for work, news in self._news.items() if id in news]:
            del self._news[work][id]
            if not self._news[work]:
                del self._news[work]
        if progress:
            self.adopt(id, progress)

    def adopt(self, id: str, progress: MessageProgress) -> None:
        self._news.setdefault(progress.work, {})[id] = progress

    def look_at(self, run: str) -> None:
        if found := self._client.run(run):
            self._run_changed(found)

    def tell(self, schedule: Schedule, problem: Problem) -> None:
        run = self._client.run(schedule.run) if schedule.run else None
        folder = schedule.opening.folder if schedule.opening else run.cwd if run else ""
        text, now = entries.brief(problem).message, trio.current_time()
        self._told = {each: last for each, last in self._told.items() if now - last[0] < _SAME_NEWS_SECONDS}
        if self._told.setdefault(text, (now, schedule.id))[1] == schedule.id:
            self._notify(about_schedule(schedule.id, folder, text))

    def _announce(self, id: str) -> None:
        for listener in self.listeners:
            listener(id)

    def _run_changed(self, run: Run) -> None:
        if not (news := self._news.get(run.work)) or not (summary := self._client.summary(run.run)):
            return
        for id, before in news.items():
            news[id] = now = progressed(before, summary)
            if (now.result, now.cost) != (before.result, before.cost) and id not in self._to_note:
                self._to_note.add(id)
                self._nursery.start_soon(self._note, id)

    async def _note(self, id: str) -> None:
        """Brings the schedule's file up to date."""
        async with self.holding(id):
            self._to_note.discard(id)
            with contextlib.suppress(Refusal):
                if (entry := self.read(id)) != self.store.read(id) or id in self.store.unsaved:
                    await self.save(entry, or_refuse=False)

    async def _save_once_there_is_room(self, id: str) -> None:
        while id in self.store.unsaved:
            await trio.sleep(_RETRY_SECONDS)
            await self._note(id)
