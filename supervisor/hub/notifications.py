"""Passes on another machine's notifications, once each. That machine decides what is worth one."""

from collections.abc import Callable, Iterable, Mapping
from typing import cast, get_args

import trio

from etabli.protocol.commands import ReadNotifications
from etabli.protocol.events import Notification
from etabli.protocol.limits import LOGGED_NOTIFICATIONS
from etabli.protocol.private.pipe import first_id
from etabli.protocol.replies.devices import LoggedNotification, Occasion
from etabli.protocol.run import Run
from etabli.supervisor.hub.memory import Memory
from etabli.supervisor.hub.remote_runs import RemoteRuns
from etabli.supervisor.hub.run_rows import is_id
from etabli.supervisor.machines.remote_client import RemoteClient
from etabli.supervisor.notifications.message import BODY_CHARS, address_of

# The pause between two notifications of one machine, so that it cannot crowd out those of the others.
_PAUSE_SECONDS = 0.25
_REQUEST_CHARS = 64


def _as_ours(logged: LoggedNotification, machine: str, runs: Mapping[str, Run]) -> Notification | None:
    """Rebuilds a machine's notification, with an address on the hub. None if its request is settled, or if it
    is not about that machine's own run or a schedule."""
    run, request = runs.get(logged.run or ""), logged.request
    if logged.occasion not in get_args(Occasion):
        return None
    occasion = cast(Occasion, logged.occasion)
    folder, text = f"{machine}:{logged.folder[:BODY_CHARS]}", logged.text[:BODY_CHARS]
    if run:
        if request and (len(request) > _REQUEST_CHARS or first_id(request) not in map(first_id, run.asking)):
            return None
        address = address_of("", run=run.run, session=run.session, request=request, machine=machine)
        return Notification(occasion, run.run, request, address, folder, text, run.agent)
    if logged.schedule and is_id(logged.schedule):
        address = address_of("schedules", schedule=logged.schedule, machine=machine)
        return Notification(occasion, None, None, address, folder, text, schedule=logged.schedule)
    return None


def _latest_of_each(logged: Iterable[LoggedNotification]) -> list[LoggedNotification]:
    """Keeps the latest for each run, schedule or request. After a night out of reach, a request and its three
    reminders then make one notification."""
    latest = {(each.run, each.schedule, each.request): each for each in logged}
    return sorted(latest.values(), key=lambda each: each.number)


async def pass_on_notifications(
    machine: str,
    client: RemoteClient,
    remote: RemoteRuns,
    memory: Memory,
    send: Callable[[Notification], None],
) -> None:
    while True:
        log = await client.insist(ReadNotifications(memory.notified.get(machine)))
        for logged in _latest_of_each(log.notifications[-LOGGED_NOTIFICATIONS:]):
            if notification := _as_ours(logged, machine, remote.of(machine)):
                send(notification)
                memory.notified[machine] = logged.number
                await memory.save(machine)
                await trio.sleep(_PAUSE_SECONDS)
        if memory.notified.get(machine) != log.last:
            memory.notified[machine] = log.last
            await memory.save(machine)
        await trio.sleep(_PAUSE_SECONDS)
