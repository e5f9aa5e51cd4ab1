"""A hub and its machines in one process, with the real link between them. The far service is scripted."""

import contextlib
import functools
import json
from unittest import mock
from urllib.parse import quote

import msgspec
import trio
from trio.testing import memory_stream_pair
from trio_websocket import wrap_client_stream
from wsproto import events
from wsproto.connection import Connection, ConnectionType

from etabli.ops.client.far_end import serve_link
from etabli.protocol.commands import AddMachine
from etabli.protocol.events import Welcome
from etabli.protocol.features import FEATURES
from etabli.protocol.handlers import Handlers
from etabli.protocol.refusals import Refusal
from etabli.supervisor.access.authenticator import Authenticator
from etabli.supervisor.access.devices import Devices
from etabli.supervisor.commands.client import Client
from etabli.supervisor.gateway.connection import serve_socket
from etabli.supervisor.gateway.forwarding import Forwarding
from etabli.supervisor.gateway.http import Gateway
from etabli.supervisor.gateway.origins import OriginCheck
from etabli.supervisor.machines.table import MachineTable
from etabli.supervisor.setup.address import Address

HUB_WELCOME = Welcome(1, "2.0", 1, "the hub's page", 0, "/home/hub", 6, True, None)


class FarSocket:
    """A client's connection, as the far service has it."""

    def __init__(self, path, stream):
        self.path, self.stream, self.received = path, stream, []
        self._frames, self._sending = Connection(ConnectionType.SERVER), trio.Lock()

    async def send(self, message):
        text = message if isinstance(message, str | bytes) else json.dumps(message)
        async with self._sending:
            await self.stream.send_all(self._frames.send(events.Message(text)))

    async def serve(self, far):
        with contextlib.suppress(trio.BrokenResourceError):
            await self.send(far.welcome)
            async for data in self.stream:
                self._frames.receive_data(data)
                for event in self._frames.events():
                    self.received.append(command := json.loads(event.data))
                    if far.refusal:
                        error = msgspec.to_builtins(far.refusal.problem)
                        await self.send({"type": "error", "id": command["id"], "error": error})
                    elif not far.hangs:
                        await self.send({"type": "reply", "id": command["id"], "value": None})


class FarMachine:
    def __init__(self, nursery, name):
        own = {"page": "its page", "home": "/home/far", "features": FEATURES, "instance": name}
        self.welcome = msgspec.to_builtins(HUB_WELCOME) | own
        self.sockets, self.calls = [], []
        # The code with which a call fails.
        self.failure = None
        self.hangs = False
        # What it answers every command with.
        self.refusal = None
        # Seconds, one way.
        self.delay = 0
        self._nursery = nursery

    @contextlib.asynccontextmanager
    async def dial(self, connect_seconds):
        self.calls.append((trio.current_time(), connect_seconds))
        if self.failure:
            raise Refusal(self.failure, "far")
        (near, near_wire), (far, far_wire) = memory_stream_pair(), memory_stream_pair()
        self._wire, self._to_hub = trio.CancelScope(), near_wire
        async with near, trio.open_nursery() as nursery:
            nursery.start_soon(serve_link, far, self._open)
            nursery.start_soon(self._carry, near_wire, far_wire)
            yield near, b""
            nursery.cancel_scope.cancel()

    async def _carry(self, one, other):
        async def deliver(line, target):
            async for due, data in line:
                await trio.sleep_until(due)
                await target.send_all(data)

        async def take(source, line):
            async for data in source:
                await line.send((trio.current_time() + self.delay, data))

        with self._wire:
            async with trio.open_nursery() as nursery:
                for source, target in ((one, other), (other, one)):
                    entry, end = trio.open_memory_channel(1000)
                    nursery.start_soon(take, source, entry)
                    nursery.start_soon(deliver, end, target)

    async def _open(self, path):
        ours, theirs = memory_stream_pair()
        self.sockets.append(FarSocket(path, theirs))
        self._nursery.start_soon(self.sockets[-1].serve, self)
        return ours

    def stall(self):
        self._wire.cancel()

    async def cut(self):
        await self._to_hub.aclose()

    async def put_on_the_wire(self, data):
        await self._to_hub.send_all(data)


class VirtualHub:
    def __init__(self, nursery, state):
        self.far = {}
        self.authenticator = Authenticator("secret", Devices(state))
        self.machines = MachineTable(state, HUB_WELCOME.version, {}, nursery, self._dial)
        self._nursery = nursery
        new_client = functools.partial(Client, mock.Mock())
        sockets = functools.partial(
            serve_socket, self.authenticator, lambda _: HUB_WELCOME, new_client, Handlers()
        )
        self._gateway = Gateway(
            OriginCheck(Address(host="127.0.0.1", port=1, pid=1)),
            mock.Mock(),
            sockets,
            forward_socket=lambda stream, name: sockets(
                stream, functools.partial(Forwarding, self.machines, name)
            ),
        )

    def _dial(self, target, connect_seconds, is_asked):
        return self.machine(target.destination).dial(connect_seconds)

    def machine(self, name):
        if name not in self.far:
            self.far[name] = FarMachine(self._nursery, name)
        return self.far[name]

    async def add(self, name):
        await self.machines.add(AddMachine(name, name))
        return self.machine(name)

    async def row(self, name, **fields):
        """Waits until it has these values."""
        with trio.fail_after(2000):
            while not fields.items() <= msgspec.structs.asdict(self.machines.get(name).row).items():
                changed = trio.Event()
                self.machines.listeners.add(changed.set)
                await changed.wait()
        return self.machines.get(name).row

    async def tab(self, name, token="secret", **hello):
        """It has said hello, and read nothing."""
        ours, theirs = memory_stream_pair()

        async def serve():
            async with theirs:
                await self._gateway.serve(theirs)

        self._nursery.start_soon(serve)
        path = f"/machines/{quote(name)}/ws"
        socket = await wrap_client_stream(
            self._nursery, ours, "127.0.0.1:1", path, message_queue_size=100, max_message_size=2**24
        )
        tab = VirtualTab(socket)
        await tab.send(type="hello", token=token, **hello)
        return tab


class VirtualTab:
    def __init__(self, socket):
        self.socket = socket

    async def send(self, **message):
        await self.socket.send_message(json.dumps(message))

    async def receive(self):
        with trio.fail_after(100):
            return json.loads(await self.socket.get_message())
