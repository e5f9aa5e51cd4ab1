"""Commands that cover every machine, and those that a hub asks of each."""

from dataclasses import dataclass

import msgspec

from etabli.protocol import commands
from etabli.protocol.events import Held
from etabli.protocol.handlers import Result, handles
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.hub import HeldMessage, Place, RunLocation
from etabli.protocol.run import Run
from etabli.supervisor.commands.client import Client
from etabli.supervisor.hub.held import parcel_of
from etabli.supervisor.hub.hub import Hub
from etabli.supervisor.hub.places import OwnPlaces, best_first
from etabli.supervisor.runs.listing import ListingFeed
from etabli.supervisor.runs.table import RunTable


def _in_order(runs: list[Run]) -> list[Run]:
    return sorted(runs, key=lambda run: run.listed_at)


@dataclass
class ListingCommands:
    runs: RunTable
    hub: Hub

    @handles(commands.ListRuns)
    def list_runs(self, command: commands.ListRuns, client: Client) -> Result[list[Run]]:
        if command.which == "live":
            return self.runs.live()
        archived = command.which == "archived"
        ours = [run for run in self.runs.all() if not run.successor and run.archived == archived]
        if command.here or client.is_through_hub:
            return _in_order(ours)
        return self._with_archived(ours) if archived else _in_order(ours + self.hub.remote.all())

    async def _with_archived(self, ours: list[Run]) -> list[Run]:
        return _in_order(ours + await self.hub.questions.archived_runs())

    @handles(commands.WatchListing)
    def watch_listing(self, command: commands.WatchListing, client: Client) -> None:
        remote = self.hub.remote if command.everywhere and not client.is_through_hub else None

        def every_run() -> list[Run]:
            return self.runs.all() + (remote.all() if remote else [])

        def find(id: str) -> Run | None:
            return ours.run if (ours := self.runs.find(id)) else remote.find(id) if remote else None

        feed = ListingFeed(every_run, find, client.subscriber.wake)
        client.subscriber.take_listing = feed.take
        client.listen("watch_listing", self.runs.around.listeners, feed.note)
        client.listen("watch_listing everywhere", remote.listeners if remote else set(), feed.note)
        client.subscriber.wake()

    @handles(commands.LocateRun)
    async def locate_run(self, command: commands.LocateRun, client: Client) -> RunLocation:
        if self.runs.find(command.run):
            return RunLocation(None)
        if command.here or client.is_through_hub:
            raise Refusal("unknown_run", command.run)
        return RunLocation(await self.hub.questions.machine_of(command.run))


@dataclass
class HeldCommands:
    hub: Hub

    @handles(commands.HoldMessage)
    @handles(commands.HoldAnswer)
    def hold(self, command: commands.HoldMessage | commands.HoldAnswer, client: Client) -> HeldMessage:
        peer = self.hub.machines.get(command.machine)
        if self.hub.remote.is_foreign(command.run, peer.name):
            raise Refusal("unknown_run", command.run)
        peer.want()
        return self.hub.held.add(parcel_of(command, client.identity.name))

    @handles(commands.ListHeld)
    def list_held(self, _: commands.ListHeld) -> list[HeldMessage]:
        return self.hub.held.shown()

    @handles(commands.WatchHeld)
    def watch_held(self, _: commands.WatchHeld, client: Client) -> None:
        def changed() -> None:
            client.subscriber.tell_latest("held", lambda: msgspec.json.encode(Held(self.hub.held.shown())))

        client.listen("watch_held", self.hub.held.listeners, changed)
        changed()

    @handles(commands.DismissHeld)
    def dismiss_held(self, command: commands.DismissHeld) -> None:
        self.hub.held.dismiss(command.held)


@dataclass
class PlaceCommands:
    own: OwnPlaces
    hub: Hub

    @handles(commands.FindPlaces)
    async def find_places(self, command: commands.FindPlaces) -> list[Place]:
        if command.machine is None:
            place, marks = await self.own.identify(command.folder)
            offers = await self.hub.questions.offers(marks, command.agents) if marks else []
            return best_first([place, *offers] if self.own.has_all(command.agents) else offers)
        client = self.hub.questions.client_of(command.machine)
        if (marks := await client.call(commands.IdentifyRepository(command.folder))) is None:
            return []
        ours = await self.own.offer(marks, command.agents)
        return best_first(filter(None, [ours, *await self.hub.questions.offers(marks, command.agents)]))

    @handles(commands.OfferPlace)
    async def offer_place(self, command: commands.OfferPlace) -> Place | None:
        return await self.own.offer(command.marks, command.agents)
