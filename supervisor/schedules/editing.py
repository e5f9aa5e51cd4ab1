"""Checks what a person asks of a schedule, and gives the schedule that results."""

from collections.abc import Callable
from datetime import datetime

from msgspec import UNSET
from msgspec.structs import replace

from etabli.protocol import limits
from etabli.protocol.commands import AddSchedule, EditSchedule, Open, ResumeSchedule
from etabli.protocol.drivers import CAPABILITIES
from etabli.protocol.private.run_limits import check_limits
from etabli.protocol.refusals import Refusal
from etabli.supervisor.schedules import entries
from etabli.supervisor.schedules.entries import Entry
from etabli.supervisor.schedules.run_client import RunClient
from etabli.supervisor.schedules.store import Store
from etabli.supervisor.schedules.times import Cron, zone_named

# A time may be this far in the past, since a client's "now" takes a moment to reach the service.
_GRACE_SECONDS = 2


class Editor:
    def __init__(self, store: Store, client: RunClient, clock: Callable[[], float]) -> None:
        self._store = store
        self._client = client
        self._clock = clock

    async def edited(self, entry: Entry, command: AddSchedule | EditSchedule) -> Entry:
        if command.text is not None:
            entry = entries.changed(entry, text=command.text)
        if not entry.schedule.text.strip() and not entry.schedule.images:
            raise Refusal("empty_message")
        if command.budget is not UNSET:
            entry = entries.changed(entry, budget=command.budget)
        if (command.cron, command.zone, command.at) != (None, None, None):
            entry = self._retimed(entry, command)
        entry = await self._aimed(entry, command)
        schedule = entry.schedule
        if schedule.cron and schedule.opening and schedule.opening.worktree:
            raise Refusal("bad_schedule", "each firing needs a branch of its own, so let Établi name it")
        if schedule.images and (schedule.cron or schedule.opening):
            raise Refusal("bad_schedule", "only a message for later to a run takes images or files")
        return entry

    def _retimed(self, entry: Entry, command: AddSchedule | EditSchedule) -> Entry:
        schedule, now = entry.schedule, self._clock()
        zone = zone_named(schedule.zone if command.zone is None else command.zone).key
        line, at = command.cron, command.at
        if line is None and at is None:
            line, at = schedule.cron, schedule.at
        if (line is None) == (at is None):
            raise Refusal("bad_schedule", "give either a cron line or one time")
        if (line, at, zone) == (schedule.cron, schedule.at, schedule.zone):
            return entry
        if schedule.firings and (line is None) != (schedule.cron is None):
            raise Refusal("bad_schedule", "once it has fired, it cannot change between repeating and not")
        if line is not None:
            cron = Cron(line, zone)
            if cron.is_fast:
                self._check_room_for_fast(schedule.id)
            entry = entries.changed(
                entry, kind="cron", cron=" ".join(line.split()), words=cron.words, at=None
            )
            return entries.timed(entries.changed(entry, zone=zone), now)
        assert at is not None
        if schedule.kind != "limit" and at != schedule.at and at < now - _GRACE_SECONDS:
            when = f"{datetime.fromtimestamp(at, zone_named(zone)):%Y-%m-%d %H:%M:%S} ({zone})"
            raise Refusal("bad_schedule", f"the time {when} is in the past")
        kind = "later" if schedule.kind == "cron" else schedule.kind
        return entries.timed(entries.changed(entry, kind=kind, cron=None, words="", at=at, zone=zone), now)

    def _check_room_for_fast(self, id: str) -> None:
        lines = (row.cron for other, row in self._store.rows.items() if other != id and row.cron)
        if (
            sum(len(line.split()) == 6 and Cron(line, "UTC").is_fast for line in lines)
            >= limits.FAST_SCHEDULES
        ):
            raise Refusal("limit", f"{limits.FAST_SCHEDULES} schedules at most fire several times a minute")

    async def _aimed(self, entry: Entry, command: AddSchedule | EditSchedule) -> Entry:
        schedule, opening = entry.schedule, command.opening
        is_new = schedule.run is None and schedule.opening is None
        if (command.run is not None and opening) or (is_new and command.run is None and not opening):
            raise Refusal("bad_schedule", "give either a run or a folder")
        if command.run is not None:
            run = await self._client.checked_run(command.run, schedule.budget)
            return replace(entries.changed(entry, run=run.run, work=run.work, opening=None), lacking=())
        if not opening:
            if command.budget and schedule.run and (present := self._client.run(schedule.run)):
                check_limits(present.capabilities, budget=schedule.budget)
            elif command.budget and schedule.opening:
                check_limits(CAPABILITIES[schedule.opening.chosen_driver], budget=schedule.budget)
            return entry
        kept = schedule.opening.variables if schedule.opening else {}
        variables = {name: value or kept.get(name, "") for name, value in opening.variables.items()}
        checked = await self._agreed_to(replace(opening, variables=variables), entry)
        return entries.changed(entry, run=None, work=None, opening=checked)

    async def _agreed_to(self, opening: Open, entry: Entry) -> Open:
        """Checks the opening, and gives it with its consent. What the schedule had agreed to still holds,
        unless its folder has changed."""
        opening = replace(opening, folder=await self._client.real_folder(opening.folder))
        before, lacking = entry.schedule.opening, entry.lacking
        if before is None or before.folder != opening.folder:
            before, lacking = Open(opening.folder), ()
        earlier = before.agreed or ()
        given = (opening.agreed or ()) if opening.trust else ()
        agrees_to_all = opening.trust and opening.agreed is None
        agreed = None if agrees_to_all else tuple(dict.fromkeys((*earlier, *given)))
        asked = replace(opening, trust=opening.trust or before.trust, agreed=agreed)
        checked = await self._client.checked_opening(asked, entry.schedule.budget, lacking)
        await self._client.remember(
            replace(opening, agreed=tuple(each for each in given if each not in earlier))
        )
        return replace(checked, agreed=tuple(dict.fromkeys((*earlier, *(checked.agreed or ())))))

    async def resumed(self, entry: Entry, command: ResumeSchedule) -> Entry:
        """Gives the schedule unpaused, or raises the refusal that its next firing would meet."""
        schedule = entry.schedule
        if cap := entries.cap_reached(schedule):
            raise cap
        if opening := schedule.opening:
            asked = replace(opening, trust=command.trust, agreed=command.agreed)
            entry = entries.changed(entry, opening=await self._agreed_to(asked, entry))
        elif obstacle := (await self._client.checked_run(schedule.run or "", schedule.budget)).obstacle:
            raise Refusal.of(obstacle)
        return entries.resumed(entry, self._clock()) if schedule.paused else entry
