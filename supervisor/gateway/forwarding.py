"""/machines/NAME/ws: a client's connection to another machine, through this service."""

import contextlib

import msgspec
import trio
from msgspec.structs import replace
from trio_websocket import WebSocketConnection

from etabli.protocol.commands import COMMANDS, HubCommand
from etabli.protocol.events import Error, Welcome
from etabli.protocol.features import FEATURES
from etabli.protocol.handlers import Handlers
from etabli.protocol.limits import LINK_ANSWER_SECONDS, LINK_EVENTS_PER_SECOND
from etabli.protocol.refusals import Refusal
from etabli.supervisor.allowance import Allowance
from etabli.supervisor.commands.client import Client
from etabli.supervisor.gateway.connection import Connection
from etabli.supervisor.gateway.decoding import command_in
from etabli.supervisor.gateway.stream import SharedStream
from etabli.supervisor.machines.table import MachineTable

# How long a client waits for a link that is being made, as it is just after a reload.
_CONNECTING_SECONDS = 5
_FLOOD_PAUSE_SECONDS = 0.005

_ANSWERED_HERE = {row.__struct_config__.tag for row in COMMANDS if row.answered_by_hub}
_REFUSED = {row.__struct_config__.tag for row in COMMANDS if issubclass(row, HubCommand)}
# Any other event is for the hub alone to send.
_PASSED = {"reply", "runs", "listing", "listing_changed", "snapshot", "patches", "shells", "schedules"}


class _Typed(msgspec.Struct):
    type: str


class Forwarding(Connection):
    """Passes a client's commands to a machine, and its events back. It refuses if no welcome comes."""

    def __init__(
        self,
        machines: MachineTable,
        name: str,
        socket: WebSocketConnection,
        stream: SharedStream,
        client: Client,
        handlers: Handlers,
    ) -> None:
        super().__init__(socket, stream, client, handlers)
        self._machines = machines
        self._name = client.machine = name

    async def serve(self, welcome: Welcome) -> None:
        peer = self._machines.get(self._name)
        peer.want()
        with trio.move_on_after(_CONNECTING_SECONDS):
            await peer.settled()
        if peer.row.state != "connected":
            raise Refusal("machine_unreachable", peer.name)
        features = (each for each in FEATURES if each in self._client.identity.features)
        self._remote = peer.socket(self._client.identity.name, features)
        async with self._remote, trio.open_nursery() as nursery:
            # Commands that follow the hello leave at once, without waiting for the welcome.
            nursery.start_soon(self._read, nursery)
            nursery.start_soon(self._ping)
            await self._stream.send_text(msgspec.json.encode(await self._welcome(welcome)))
            nursery.start_soon(self._pass_events, nursery.cancel_scope)
            await self._subscriber.write(self._stream.send_text)
            nursery.cancel_scope.cancel()

    async def _welcome(self, ours: Welcome) -> Welcome:
        """The machine's welcome, with the hub's page and device. Its folder dialog would open over there."""
        with trio.move_on_after(LINK_ANSWER_SECONDS):
            theirs = await self._remote.welcome()
            own = ("protocol", "page", "device", "credential", "notifies")
            kept = {name: getattr(ours, name) for name in own}
            return replace(theirs, **kept, folder_dialog=False, demo=None)
        raise Refusal("machine_unreachable", self._remote.name)

    async def _take(self, message: str | bytes, id: int | None, nursery: trio.Nursery) -> None:
        kind = _type_of(message) if isinstance(message, str) else None
        if kind in _ANSWERED_HERE:
            await super()._take(message, id, nursery)
        elif kind in _REFUSED:
            raise Refusal("hub_only", kind)
        else:
            await self._remote.send(message)

    async def _pass_events(self, connection: trio.CancelScope) -> None:
        """Reads no faster than the client does, so the machine handles a slow client as one of its own."""
        allowance = Allowance(LINK_EVENTS_PER_SECOND, LINK_EVENTS_PER_SECOND)
        with contextlib.suppress(Refusal):
            while True:
                # This keeps a machine from flooding the page. An honest one merges the patches that wait.
                while not allowance.take():
                    await trio.sleep(_FLOOD_PAUSE_SECONDS)
                message = await self._remote.receive()
                if (run := message.head.run) and self._machines.is_foreign(run, self._name):
                    raise self._remote.blame(Refusal("foreign_run", run))
                if message.head.type == "error":
                    error = Error(message.head.id, self._remote.problem_in(message))
                    await self._stream.send_text(msgspec.json.encode(error))
                elif message.head.type in _PASSED:
                    await self._stream.send_text(message.raw)
        connection.cancel()


def _type_of(message: str) -> object:
    try:
        return msgspec.json.decode(message, type=_Typed).type
    except (ValueError, RecursionError):
        # This raises the refusal that says what is wrong.
        return command_in(message).__struct_config__.tag
