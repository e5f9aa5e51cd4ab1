"""The hub's own connection to each machine, and all that it does over it."""

import contextlib
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

import msgspec
import trio
from msgspec.structs import replace

from etabli.protocol.commands import (
    ListRuns,
    LocateRun,
    OfferPlace,
    ReadNotifications,
    WatchListing,
    WatchSchedules,
)
from etabli.protocol.events import Notification
from etabli.protocol.limits import MACHINE_LISTING_BYTES, MACHINE_RUNS
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.hub import Place, RepositoryMarks
from etabli.protocol.state import Run
from etabli.supervisor.hub.courier import deliver_held
from etabli.supervisor.hub.held import HeldMessages
from etabli.supervisor.hub.listing import ListingReader
from etabli.supervisor.hub.looks import Looks
from etabli.supervisor.hub.machine_row import StuckSchedules, follow_cap
from etabli.supervisor.hub.memory import Memory
from etabli.supervisor.hub.notifications import pass_on_notifications
from etabli.supervisor.hub.remote_runs import RemoteRuns
from etabli.supervisor.hub.run_rows import rows_from
from etabli.supervisor.machines.peer import Peer
from etabli.supervisor.machines.remote_client import RemoteClient
from etabli.supervisor.machines.table import MachineTable
from etabli.supervisor.runs.table import RunTable

_Value = TypeVar("_Value")

# How long a question to every machine waits for the slowest. Looking for a clone starts two helpers.
_ASKING_SECONDS = 3
_SEARCHING_SECONDS = 5


class Hub:
    def __init__(
        self, state: Path, runs: RunTable, machines: MachineTable, notify: Callable[[Notification], None]
    ) -> None:
        self.machines = machines
        self.remote = RemoteRuns(lambda run: runs.find(run) is not None)
        self.held = HeldMessages(state)
        self.looks = Looks(self.remote)
        self._memory = Memory(state, self.remote)
        self._notify = notify
        self._clients: dict[str, RemoteClient] = {}
        for peer in machines.all():
            self._memory.load(peer.name)
            peer.note(awake=self.remote.count_awake(peer.name))
        machines.is_foreign = self.remote.is_foreign
        machines.followers.append(self._follow)
        machines.on_removed += [self._memory.forget, self.held.give_up]
        runs.around.listeners.add(self._claim)
        runs.around.nursery.start_soon(self._memory.keep)

    def client_of(self, machine: str) -> RemoteClient:
        if client := self._clients.get(self.machines.get(machine).name):
            return client
        raise Refusal("machine_unreachable", machine)

    async def archived_runs(self) -> list[Run]:
        async def ask(machine: str, client: RemoteClient) -> list[Run]:
            reply = await client.ask(ListRuns("archived", here=True))
            if len(reply) > MACHINE_LISTING_BYTES:
                return []
            listed = msgspec.json.decode(reply, type=list[msgspec.Raw])
            runs = await rows_from(listed[-MACHINE_RUNS:], machine)
            # Archiving is how a person gets rid of a run whose id is taken, so that costs no link.
            return [run for run in runs if not self.remote.foreign_in(run, machine)]

        return [run for runs in (await self._ask_all(ask, _ASKING_SECONDS)).values() for run in runs]

    async def machine_of(self, run: str) -> str:
        if (listed := self.remote.find(run)) and listed.machine:
            return listed.machine
        # Each gets its turn to answer, or the quickest could claim another's run and be sent its messages.
        claims = await self._ask_all(
            lambda _, client: client.call(LocateRun(run, here=True)), _ASKING_SECONDS
        )
        if len(claims) != 1:
            raise Refusal("foreign_run" if claims else "unknown_run", run)
        return next(iter(claims))

    async def offers(self, marks: RepositoryMarks) -> list[Place]:
        offers = await self._ask_all(lambda _, client: client.call(OfferPlace(marks)), _SEARCHING_SECONDS)
        return [replace(place, machine=machine) for machine, place in offers.items() if place]

    async def _ask_all(
        self, ask: Callable[[str, RemoteClient], Awaitable[_Value]], seconds: float
    ) -> dict[str, _Value]:
        """Leaves out the machines that are out of reach, refuse, or take too long."""
        answers = {}

        async def ask_one(machine: str, client: RemoteClient) -> None:
            with contextlib.suppress(Refusal, ValueError, RecursionError), trio.move_on_after(seconds):
                answers[machine] = await ask(machine, client)

        async with trio.open_nursery() as nursery:
            for each in self._clients.items():
                nursery.start_soon(ask_one, *each)
        return answers

    async def _follow(self, peer: Peer, client: RemoteClient, *, task_status: trio.TaskStatus[None]) -> None:
        reader, stuck = ListingReader(peer.name, self.remote), StuckSchedules()

        async def read(kind: str, raw: bytes) -> None:
            if kind == "schedules":
                peer.note(stuck_schedules=stuck.count_after(raw))
            elif kind in ("listing", "listing_changed"):
                await reader.read(kind, raw)
                self._memory.note(peer.name)
                peer.note(awake=self.remote.count_awake(peer.name))

        client.on_event = read
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self.looks.carry, peer.name, client)
                await client.post(WatchListing())
                if peer.name not in self._memory.notified:
                    self._memory.notified[peer.name] = (await client.insist(ReadNotifications())).last
                    self._memory.note(peer.name)
                await reader.has_begun.wait()
                self._clients[peer.name] = client
                nursery.start_soon(deliver_held, self.held, peer)
                nursery.start_soon(
                    pass_on_notifications, peer.name, client, self.remote, self._memory, self._notify
                )
                nursery.start_soon(follow_cap, peer, client)
                task_status.started()
                await client.post(WatchSchedules())
        finally:
            if self._clients.get(peer.name) is client:
                del self._clients[peer.name]

    def _claim(self, id: str, _: Run | None) -> None:
        """A run of ours is ours, even if a machine cited its id first."""
        if (theirs := self.remote.find(id)) and theirs.machine and self.remote.is_foreign(id, theirs.machine):
            self.remote.change(theirs.machine, {id: None})
            self.machines.get(theirs.machine).drop(Refusal("foreign_run", id))
