"""The service's one wall-clock timer, and what a person can do to a schedule."""

import contextlib
import math
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import psutil
import structlog
import trio
from msgspec.structs import replace

from etabli.protocol import limits
from etabli.protocol.commands import AddSchedule, EditSchedule, ResumeSchedule, Schedule
from etabli.protocol.events import Notification
from etabli.protocol.private.queued_images import Images
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.schedules import ScheduleKind
from etabli.supervisor.runs.table import new_run_id
from etabli.supervisor.schedules import entries
from etabli.supervisor.schedules.editing import Editor
from etabli.supervisor.schedules.entries import Entry
from etabli.supervisor.schedules.firing import Dispatcher
from etabli.supervisor.schedules.progress import HELD_UP, UNDER_WAY
from etabli.supervisor.schedules.run_client import RunClient
from etabli.supervisor.schedules.store import Store
from etabli.supervisor.schedules.table import ScheduleTable
from etabli.supervisor.schedules.times import local_zone

log = structlog.get_logger()

# The longest wait between two looks at the wall clock. trio's clock stops while a laptop sleeps, and does not
# follow a clock that is set.
LOOK_SECONDS = 20
_CLOSING_SECONDS = 5


class Scheduler:
    def __init__(
        self,
        state: Path,
        client: RunClient,
        notify: Callable[[Notification], None],
        nursery: trio.Nursery,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._store = Store(state)
        self.table = ScheduleTable(self._store, client, notify, nursery)
        self._client = client
        self._dispatcher = Dispatcher(self.table, client, clock)
        self._editor = Editor(self._store, client, clock)
        self._nursery = nursery
        self._clock = clock
        self._pause = trio.CancelScope()
        self._firing: set[str] = set()
        # The schedules whose occurrence could not be saved, each with the time to try again, on trio's clock.
        self._put_off: dict[str, float] = {}
        self._is_closed = False
        self.table.listeners.add(lambda _: self._pause.cancel())

    def adopt(self) -> None:
        """Begins once the runs are adopted."""
        for id in self._store.find_files():
            try:
                entry = self._store.read(id)
            except Refusal as refusal:
                log.warning("schedule not adopted", schedule=id)
                self.table.tell(self.table.shown(id), refusal.problem)
                continue
            self._store.note(entry.schedule)
            if progress := entry.progress:
                self.table.adopt(id, progress)
                if entry.schedule.firings[-1].result == "sending":
                    self._firing.add(id)
                    self._nursery.start_soon(self._take_up, id)
                elif progress.result in (*UNDER_WAY, *HELD_UP):
                    self.table.look_at(progress.work)
        self._nursery.start_soon(self._keep_time)

    async def close(self) -> None:
        """Lets the firings that have begun reach their runs. The next supervisor takes up a slow one."""
        self._is_closed = True
        with trio.move_on_after(_CLOSING_SECONDS):
            await self.table.until_unheld()

    def all(self, among: set[str] | None = None) -> list[Schedule]:
        ids = self._store.rows.keys() if among is None else among & self._store.rows.keys()
        return sorted((entries.listed(self.table.shown(id)) for id in ids), key=lambda each: each.created_at)

    def waiting_for(self, work: str, kind: ScheduleKind) -> list[Schedule]:
        rows = self._store.rows.items()
        ids = (id for id, row in rows if (row.work, row.kind, row.sent_at) == (work, kind, None))
        return [self.table.shown(id) for id in ids]

    def works_awaiting(self, kind: ScheduleKind) -> set[str]:
        rows = self._store.rows.values()
        return {row.work for row in rows if row.work and (row.kind, row.sent_at) == (kind, None)}

    async def add(
        self, command: AddSchedule, images: Images = (), *, kind: ScheduleKind = "later"
    ) -> Schedule:
        id = new_run_id(command.key)
        async with self.table.holding(id):
            if id not in self._store.rows:
                if len(self._store.rows) >= limits.SCHEDULES:
                    raise Refusal("limit", f"a service keeps {limits.SCHEDULES:,} schedules at most")
                blank = Schedule(id=id, kind=kind, text="", images=len(images), created_at=self._clock())
                zone = local_zone() if command.zone is None else command.zone
                entry = await self._editor.edited(Entry(schedule=blank), replace(command, zone=zone))
                if images:
                    await self._store.keep_images(id, images)
                await self.table.save(entry)
            return self.table.shown(id)

    async def edit(self, command: EditSchedule) -> Schedule:
        async with self.table.holding(command.schedule):
            before = self._read_unsent(command.schedule)
            entry = await self._editor.edited(before, command)
            schedule = entry.schedule
            if schedule.problem and (schedule.cron or command.at is not None):
                with contextlib.suppress(Refusal):
                    entry = await self._editor.resumed(entry, ResumeSchedule(schedule.id))
            await self.table.save(entry)
            latest = entry.progress
            is_unfinished = latest and latest.owns_run and latest.result in (*UNDER_WAY, *HELD_UP)
            if latest and is_unfinished and schedule.budget != before.schedule.budget:
                await self._client.set_cap(latest.work, entries.cap_of_run(schedule, latest.run_spent))
            return self.table.shown(schedule.id)

    async def pause(self, id: str) -> Schedule:
        async with self.table.holding(id):
            await self.table.save(entries.paused(self._read_unsent(id)))
            return self.table.shown(id)

    async def resume(self, command: ResumeSchedule) -> Schedule:
        async with self.table.holding(command.schedule):
            entry = self._read_unsent(command.schedule)
            if entry.schedule.paused or command.trust:
                if (run := entry.schedule.run) and not entries.cap_reached(entry.schedule):
                    await self._client.revive(run, trust=command.trust, agreed=command.agreed)
                await self.table.save(await self._editor.resumed(entry, command))
            return self.table.shown(command.schedule)

    async def fire(self, id: str) -> Schedule:
        # Shielded, or a tab that closes would leave the firing half made.
        with trio.CancelScope(shield=True):
            async with self.table.holding(id):
                entry = self._read_unsent(id)
                if self._is_closed:
                    raise Refusal("shutting_down")
                if cap := entries.cap_reached(entry.schedule):
                    raise cap
                await self._dispatcher.fire_by_hand(entry)
        self._nursery.start_soon(self._forget_oldest_sent)
        return self.table.shown(id)

    async def remove(self, id: str, *, unsent: bool = False) -> None:
        """Removing a schedule that is already gone is no error."""
        async with self.table.holding(id):
            if unsent and entries.has_left(self.table.shown(id)):
                raise Refusal("already_sent", id)
            if id in self._store.rows:
                await self.table.remove(id)

    def _read_unsent(self, id: str) -> Entry:
        if entries.has_left((entry := self.table.read(id)).schedule):
            raise Refusal("bad_schedule", "its message has already been sent")
        return entry

    async def _keep_time(self) -> None:
        while not self._is_closed:
            with trio.move_on_after(self._begin_those_due()) as self._pause:
                await trio.sleep_forever()

    def _begin_those_due(self) -> float:
        """Gives the seconds until it should look again."""
        now, soonest, rows, due = self._clock(), math.inf, self._store.rows, []
        for id, row in rows.items():
            if row.next is None or id in self._firing:
                continue
            if (wait := max(row.next - now, self._put_off.get(id, -math.inf) - trio.current_time())) > 0:
                soonest = min(soonest, wait, LOOK_SECONDS)
            else:
                due.append((row.next, id))
        # After an outage, a run must get its messages in the order of their times.
        being_sent_to = {rows[id].work for id in self._firing if id in rows and not rows[id].cron}
        for _, id in sorted(due):
            if (work := rows[id].work) and not rows[id].cron:
                if work in being_sent_to:
                    continue
                being_sent_to.add(work)
            self._firing.add(id)
            self._nursery.start_soon(self._fire_when_free, id)
        return soonest

    async def _take_up(self, id: str) -> None:
        await self._attempt(id, lambda: self._dispatcher.take_up(id, psutil.boot_time()))

    async def _fire_when_free(self, id: str) -> None:
        await self._attempt(id, lambda: self._dispatcher.fire_if_due(id))

    async def _attempt(self, id: str, step: Callable[[], Awaitable[None]]) -> None:
        """Runs one step of a schedule. If it fails, the person is told once and it is tried again later; no
        other schedule is affected."""
        async with self.table.holding(id):
            try:
                if id in self._store.rows and not self._is_closed:
                    await step()
                self._put_off.pop(id, None)
            except Exception as error:
                if not isinstance(error, Refusal):
                    log.exception("schedule failed")
                refusal = error if isinstance(error, Refusal) else Refusal("internal", repr(error))
                if id not in self._put_off:
                    self.table.tell(self.table.shown(id), refusal.problem)
                self._put_off[id] = trio.current_time() + LOOK_SECONDS
        self._firing.remove(id)
        self._pause.cancel()
        await self._forget_oldest_sent()

    async def _forget_oldest_sent(self) -> None:
        sent = sorted((row.sent_at, id) for id, row in self._store.rows.items() if row.sent_at is not None)
        for _, id in sent[: -limits.SENT_MESSAGES_KEPT]:
            with contextlib.suppress(Refusal):
                await self.remove(id)
