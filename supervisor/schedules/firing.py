"""One occurrence, from its time to its run.

It is on the disk as `sending` before its message leaves, and the message's id comes from the schedule and
the time. So a supervisor that finds one `sending` can send it again: the run takes an id once. Where the
run could have forgotten the id, the occurrence is recorded as missed instead.
"""

import uuid
from collections.abc import Callable

import structlog
import trio
from msgspec.structs import replace

from etabli.protocol.commands import Schedule
from etabli.protocol.private.pipe import Summary
from etabli.protocol.refusals import Problem, Refusal
from etabli.protocol.replies.schedules import Firing, FiringResult
from etabli.supervisor.runs.table import new_run_id
from etabli.supervisor.schedules import entries
from etabli.supervisor.schedules.entries import Entry
from etabli.supervisor.schedules.progress import MessageProgress
from etabli.supervisor.schedules.run_client import RunClient
from etabli.supervisor.schedules.table import ScheduleTable
from etabli.supervisor.schedules.times import Cron

log = structlog.get_logger()

# These refusals can be gone by the next occurrence. Any other pauses the schedule.
_PASSING = (
    "no_answer",
    "worker_hung",
    "worker_not_started",
    "reader_failed",
    "state_unwritable",
    "repository_busy",
    "no_worktree",
    "session_elsewhere",
    "session_in_use",
    "limit",
)
# How many schedules count their missed times at once. After a long sleep all of them do, which must not hold
# up the rest of the service.
_COUNTING = 2


class Dispatcher:
    """Fires schedules. Each caller must be inside `ScheduleTable.holding` for that schedule."""

    def __init__(self, table: ScheduleTable, client: RunClient, clock: Callable[[], float]) -> None:
        self._table = table
        self._client = client
        self._clock = clock
        self._counting = trio.CapacityLimiter(_COUNTING)

    async def fire_if_due(self, id: str) -> None:
        """Raises a refusal if the occurrence could not be written down. Nothing was sent then."""
        async with self._counting:
            entry, now = self._table.read(id), self._clock()
            schedule = entry.schedule
            if (at := schedule.next) is None or at > now:
                return
            is_first_try = schedule.kind == "limit" and not schedule.firings
            if is_first_try and (run := self._client.run(schedule.run or "")) and not run.continues_at:
                await self._table.remove(id)  # It was called off a moment ago, or just before a crash.
                return
            if schedule.cron and entries.cap_reached(schedule):
                await self._table.save(entry)  # It has just reached its cap, and saving it pauses it.
                return
            if schedule.cron is not None:
                missed, at = Cron(schedule.cron, schedule.zone).overdue(at, now)
                entry = entries.timed(replace(entries.with_firings(entry, missed), passed=at), now)
            begun = await self._begin(entry, Firing(at=at, result="sending"))
        await self._go_on(begun, entry.progress)

    async def fire_by_hand(self, entry: Entry) -> None:
        begun = await self._begin(entry, Firing(at=self._clock(), result="sending", by_hand=True))
        await self._go_on(begun, entry.progress)

    async def take_up(self, id: str, booted_at: float) -> None:
        """Ends a firing that the last supervisor left as `sending`."""
        entry = self._table.read(id)
        firing = entry.schedule.firings[-1]
        sent_after = entry.progress.sent_after if entry.progress else None
        trace = await self._client.trace(firing.run or "", firing.prompt or "", sent_after)
        # After a power cut, the run may have forgotten a message that its agent already had. Sending it again
        # could then run it twice.
        has_rebooted = (firing.fired_at or 0) < booted_at
        if trace == "taken" or (trace == "remembered" and has_rebooted):
            await self._arrived(entry, firing.run or "")
        elif trace == "unknown" or has_rebooted:
            await self._failed(entry, "missed", Refusal("not_delivered").problem)
        else:
            await self._go_on(entry)

    async def _begin(self, entry: Entry, firing: Firing) -> Entry:
        schedule, earlier = entry.schedule, entry.progress
        target = schedule.run or (earlier and earlier.work)
        summary = self._client.summary(target) if target else None
        if schedule.cron and summary and (why := _reason_to_skip(entry, summary, self._clock())):
            skipped = replace(firing, result="skipped", problem=why.problem)
            entry = await self._table.save(entries.with_firings(entry, [skipped]))
            self._tell_if_new(entry)
            return entry
        prompt = entries.prompt_of(schedule.id, firing.at if schedule.cron else None)
        run = summary.run if summary and schedule.run else None
        id = run.run if run else schedule.run or new_run_id(prompt)
        progress = MessageProgress(
            prompt=str(prompt),
            work=run.work if run else id,
            sent_after=self._client.last_accepted(run.run) if run else None,
            run_spent=run.spent if run else 0,
            owns_run=schedule.opening is not None,
        )
        if earlier and earlier.result == "queued":
            entry = entries.with_news(entry, replace(earlier, result="interrupted"))
        firing = replace(firing, run=id, prompt=str(prompt), fired_at=self._clock())
        entry = entries.with_firings(replace(entry, progress=progress), [firing])
        if schedule.cron is None:
            entry = entries.changed(entry, next=None, upcoming=(), paused=False, problem=None)
        entry = await self._table.save(entry)
        self._table.follow(schedule.id, progress)
        return entry

    async def _go_on(self, entry: Entry, earlier: MessageProgress | None = None) -> None:
        schedule, firing = entry.schedule, entry.schedule.firings[-1]
        if firing.result != "sending":
            return
        if schedule.run and earlier and (found := self._client.run(schedule.run)) and found.queued:
            # Withdraw the previous firing's message if it is still queued. The new message would resume a
            # paused queue, and the prompt would run twice.
            await self._client.withdraw(found.run, earlier.latest)
        images = self._table.store.images(schedule.id) if schedule.images else ()
        try:
            if len(images) != schedule.images:
                raise Refusal("bad_schedule", "its images were lost")
            run = await self._client.deliver(schedule, uuid.UUID(firing.prompt), images)
        except Refusal as refusal:
            if refusal.problem.code != "shutting_down":
                await self._failed(entry, "refused", refusal.problem)
        except Exception as error:
            log.exception("schedule failed")
            await self._failed(entry, "refused", Refusal("internal", repr(error)).problem)
        else:
            log.info("schedule fired", schedule=schedule.id, run=run.run)
            await self._arrived(entry, run.run)

    async def _arrived(self, entry: Entry, run: str) -> None:
        id, table = entry.schedule.id, self._table
        table.look_at(run)
        entry = table.read(id)
        assert entry.progress is not None
        seen = entry.progress
        progress = replace(seen, result="sent") if seen.result == "sending" else seen
        table.follow(id, progress)
        entry = entries.with_last_firing(entry, run=run, result=progress.result, cost=progress.cost)
        await table.save(replace(entry, progress=progress), or_refuse=False)
        table.store.drop_images(id)

    async def _failed(self, entry: Entry, result: FiringResult, problem: Problem) -> None:
        schedule, firing = entry.schedule, entry.schedule.firings[-1]
        log.warning("schedule not fired", schedule=schedule.id, cause=problem.code)
        run = firing.run if self._client.run(firing.run or "") else None
        entry = entries.with_last_firing(entry, run=run, result=result, problem=entries.brief(problem))
        entry = replace(entry, progress=None)
        self._table.follow(schedule.id, None)
        pauses = schedule.cron is None or (result == "refused" and problem.code not in _PASSING)
        entry = await self._table.save(entries.paused(entry, problem) if pauses else entry, or_refuse=False)
        if pauses:
            self._table.tell(schedule, problem)
        else:
            self._tell_if_new(entry)

    def _tell_if_new(self, entry: Entry) -> None:
        """Notifies a skipped or refused firing, unless the one before it had the same cause."""
        *earlier, last = entry.schedule.firings
        before = next((each for each in reversed(earlier) if each.result != "missed"), None)
        code = before and before.problem and before.problem.code
        if last.problem and last.problem.code != code and not last.by_hand:
            self._table.tell(entry.schedule, last.problem)


def _reason_to_skip(entry: Entry, summary: Summary, now: float) -> Refusal | None:
    run, earlier = summary.run, entry.progress
    result = earlier and earlier.result
    if result in ("working", "waiting") or (result == "queued" and not run.queue_paused):
        is_waiting = result == "waiting" or run.asking
        return Refusal("still_waiting" if is_waiting else "still_working", run.run)
    return Refusal("queue_held", run.run) if _is_held(entry.schedule, summary, earlier, now) else None


def _is_held(schedule: Schedule, summary: Summary, earlier: MessageProgress | None, now: float) -> bool:
    """Whether to skip a firing because the run could not act on it, or because it would resume a paused queue
    that holds other messages."""
    run = summary.run
    # The run is waiting to go on after a usage limit. A message to it would cancel that. A new run would
    # later work beside it, and each could spend what is left of the cap.
    if run.continues_at:
        return True
    if schedule.opening or not run.is_listed or run.is_stopped:
        return False
    others = [each for each in summary.queue if not earlier or each.id != earlier.latest]
    is_limited = run.outcome == "limited" and (run.resets_at or 0) > now
    return is_limited or run.is_at_cap or bool(run.queue_paused and others)
