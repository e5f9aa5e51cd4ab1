"""Gives each run that is to go on after a usage limit a schedule for it, which fires once.

The run's `continues_at` is the truth, and is saved with the end of its turn. This only follows it, so a
supervisor that dies at any point leaves nothing that the next one cannot work out.
"""

import contextlib
import uuid
from collections.abc import Callable

import structlog
import trio

from etabli.protocol.commands import AddSchedule
from etabli.protocol.events import Notification
from etabli.protocol.private.run_limits import AFTER_LIMIT_TEXT
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.supervisor.notifications.message import about_run
from etabli.supervisor.runs.table import new_run_id
from etabli.supervisor.schedules.run_client import RunClient
from etabli.supervisor.schedules.scheduler import Scheduler

log = structlog.get_logger()


def _key_of(run: Run) -> uuid.UUID:
    """The key of the schedule for this wait. It includes when the wait began, since two waits for the same
    reset each need their own message."""
    return uuid.uuid5(
        uuid.NAMESPACE_URL, f"etabli:limit/{run.work}/{run.continues_since!r}/{run.continues_at!r}"
    )


class AfterLimit:
    def __init__(
        self, client: RunClient, scheduler: Scheduler, notify: Callable[[Notification], None]
    ) -> None:
        self._client = client
        self._scheduler = scheduler
        self._notify = notify
        # The id of each work's schedule. It is empty for a schedule that an earlier supervisor made, or that
        # is kept only to show its failure.
        self._scheduled = dict.fromkeys(scheduler.works_awaiting("limit"), "")
        self._to_review = {*self._scheduled, *(run.work for run in client.all() if run.continues_at)}
        self._changed = trio.Event()
        client.listen(self._run_changed)
        scheduler.table.listeners.add(self._schedule_changed)

    async def serve(self) -> None:
        while True:
            while self._to_review:
                await self._review(self._to_review.pop())
            self._changed = trio.Event()
            await self._changed.wait()

    def _run_changed(self, run: Run) -> None:
        if run.continues_at or run.work in self._scheduled:
            self._to_review.add(run.work)
            self._changed.set()

    def _schedule_changed(self, id: str) -> None:
        if works := [work for work, schedule in self._scheduled.items() if schedule == id]:
            self._to_review.update(works)
            self._changed.set()

    async def _review(self, work: str) -> None:
        run = self._client.doing(work)
        wanted = new_run_id(_key_of(run)) if run and run.continues_at else None
        for schedule in self._scheduler.waiting_for(work, "limit"):
            # Keep a schedule whose message could not be delivered, as long as the run is at its limit. It
            # shows why, and the person can resume it.
            explains = schedule.firings and run and run.outcome == "limited" and not wanted
            if schedule.id != wanted and not explains:
                with contextlib.suppress(Refusal):
                    await self._scheduler.remove(schedule.id, unsent=True)
        if run and wanted:
            if not await self._is_scheduled(run, wanted) and self._still_waits(run):
                await self._client.call_off(run.run)
        elif self._scheduler.waiting_for(work, "limit"):
            self._scheduled[work] = ""
        else:
            self._scheduled.pop(work, None)

    async def _is_scheduled(self, run: Run, id: str) -> bool:
        """Makes sure that the schedule exists. False if adding it is refused, or if the person has since
        paused or removed it."""
        if self._scheduled.get(run.work) == id:
            return any(not each.paused for each in self._scheduler.all({id}))
        self._scheduled[run.work] = id
        command = AddSchedule(text=AFTER_LIMIT_TEXT, at=run.continues_at, run=run.run, key=_key_of(run))
        try:
            return not (await self._scheduler.add(command, kind="limit")).paused
        except Refusal as refusal:
            if refusal.problem.code == "shutting_down":
                return True  # The next supervisor schedules it.
            if self._still_waits(run):
                log.warning("run not to go on", run=run.run, cause=refusal.problem.code)
                self._notify(about_run("gave_up", run, refusal.problem.message))
            return False

    def _still_waits(self, run: Run) -> bool:
        now = self._client.doing(run.work)
        return now is not None and _key_of(now) == _key_of(run)
