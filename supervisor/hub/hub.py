"""The hub's own connection to each machine, and all that it follows over it."""

from collections.abc import Callable
from pathlib import Path

import trio

from etabli.protocol.commands import ReadNotifications, WatchListing, WatchRuns, WatchSchedules
from etabli.protocol.events import Notification
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.supervisor.hub.courier import deliver_held
from etabli.supervisor.hub.held import HeldMessages
from etabli.supervisor.hub.listing import ListingReader
from etabli.supervisor.hub.looks import Looks
from etabli.supervisor.hub.machine_row import StuckSchedules, follow_cap
from etabli.supervisor.hub.memory import Memory
from etabli.supervisor.hub.notifications import pass_on_notifications
from etabli.supervisor.hub.questions import Questions
from etabli.supervisor.hub.remote_runs import RemoteRuns
from etabli.supervisor.machines.peer import Peer
from etabli.supervisor.machines.remote_client import RemoteClient
from etabli.supervisor.machines.table import MachineTable
from etabli.supervisor.runs.table import RunTable


class Hub:
    def __init__(
        self, state: Path, runs: RunTable, machines: MachineTable, notify: Callable[[Notification], None]
    ) -> None:
        self.machines = machines
        self.remote = RemoteRuns(lambda run: runs.find(run) is not None)
        self.held = HeldMessages(state)
        self.looks = Looks(self.remote)
        self.questions = Questions(machines, self.remote)
        self._memory = Memory(state, self.remote)
        self._notify = notify
        for peer in machines.all():
            self._memory.load(peer.name)
            peer.note(awake=self.remote.count_awake(peer.name))
        machines.is_foreign = self.remote.is_foreign
        machines.followers.append(self._follow)
        machines.on_removed += [self._memory.forget, self.held.give_up]
        runs.around.listeners.add(self._claim)
        runs.around.nursery.start_soon(self._memory.keep)

    async def _follow(self, peer: Peer, client: RemoteClient, *, task_status: trio.TaskStatus[None]) -> None:
        reader, stuck = ListingReader(peer.name, self.remote), StuckSchedules()

        async def read(kind: str, raw: bytes) -> None:
            if kind == "schedules":
                peer.note(stuck_schedules=stuck.count_after(raw))
            elif kind in ("listing", "listing_changed", "runs"):
                await reader.read(kind, raw)
                self._memory.note(peer.name)
                peer.note(awake=self.remote.count_awake(peer.name))

        client.on_event = read
        try:
            async with trio.open_nursery() as nursery:
                # The machine can still run a service of the first release, which has no listing: it tells
                # only of its live and lately ended runs.
                is_first_release = "listing" not in client.welcome.features
                await client.post(WatchRuns() if is_first_release else WatchListing())
                await reader.has_begun.wait()
                if not is_first_release:
                    await nursery.start(self._follow_the_rest, peer, client)
                self.questions.clients[peer.name] = client
                task_status.started()
                await deliver_held(self.held, peer)
        finally:
            if self.questions.clients.get(peer.name) is client:
                del self.questions.clients[peer.name]
            if all(each.name != peer.name for each in self.machines.all()):
                # A reply that came just before the removal was still acted on after it.
                self._memory.forget(peer.name)

    async def _follow_the_rest(
        self, peer: Peer, client: RemoteClient, *, task_status: trio.TaskStatus[None]
    ) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.looks.carry, peer.name, client)
            if peer.name not in self._memory.notified:
                self._memory.notified[peer.name] = (await client.insist(ReadNotifications())).last
                self._memory.note(peer.name)
            task_status.started()
            nursery.start_soon(follow_cap, peer, client)
            await client.post(WatchSchedules())
            await pass_on_notifications(peer.name, client, self.remote, self._memory, self._notify)

    def _claim(self, id: str, _: Run | None) -> None:
        """If a machine lists a run with the id of one of ours, drops that row and the link, even if the
        machine listed it first."""
        if (theirs := self.remote.find(id)) and theirs.machine and self.remote.is_foreign(id, theirs.machine):
            self.remote.change(theirs.machine, {id: None})
            self.machines.get(theirs.machine).drop(Refusal("foreign_run", id))
