"""How the `etabli` command talks to the service: over the same websocket as the page."""

import contextlib
import itertools
import math
import sys
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Any
from urllib.parse import quote

import msgspec
import trio
from trio_websocket import ConnectionClosed, ConnectionRejected, WebSocketConnection, wrap_client_stream

from etabli.ops.client.decoding import convert
from etabli.ops.errors import CommandError
from etabli.ops.output.refusals import is_unknown_command
from etabli.ops.output.terminal import distrust_all_text
from etabli.protocol.commands import IMAGE_ID_BYTES, Command, Hello, ListMachines, LocateRun, Reply
from etabli.protocol.events import Welcome
from etabli.protocol.limits import FRAME_BYTES, HANDSHAKE_SECONDS, KIB
from etabli.protocol.refusals import Problem, Refusal
from etabli.protocol.replies.machines import Machine
from etabli.protocol.replies.runs import Uploaded
from etabli.supervisor.setup.address import Address
from etabli.supervisor.setup.home import Home

Json = dict[str, Any]

# Longer than the service's own deadlines, so that the service is the one to explain a delay.
_REPLY_SECONDS = 150
_RETRY_SECONDS = 0.05
_REJOIN_SECONDS = 30
# Longer than the hub takes to find that a link has stalled.
_MACHINE_SECONDS = 30
_MACHINE_RETRY_SECONDS = 0.5
_RESERVED = {"any": "open, run and schedule add --dir", "all": "ls, agents, search, usage and schedule ls"}
# What a message of the wrong shape raises. The hub passes on a machine's replies without reading them.
_MISSHAPEN = (AttributeError, LookupError, TypeError, ValueError, msgspec.MsgspecError)


class ServiceGone(CommandError):
    pass


class OutOfReach(CommandError):
    """The service is there, but its link to the machine is not."""

    def __init__(self, machine: str, why: Problem | None = None) -> None:
        cause = why.message.replace(f"The machine {machine} ", "It ") if why else ""
        super().__init__(f"The machine {machine} is out of reach. {cause}".rstrip())
        self.machine = machine


class TooOld(CommandError):
    def __init__(self, machine: str, effect: str) -> None:
        super().__init__(
            f"The Établi on {machine} is older, and {effect}; run `etabli machine upgrade {machine}`."
        )


def served_home() -> Home:
    """The real service's home, or the demo's when only the demo runs."""
    home = Home.find()
    return home.demo if not home.is_served() and home.demo.is_served() else home


class Client:
    welcome: Welcome

    def __init__(
        self, socket: WebSocketConnection, home: Home, address: Address, machine: str | None
    ) -> None:
        self.address = address
        # The other machine that answers this client, through the service. None for the service itself.
        self.machine = machine
        self._home = home
        self.sign_in_url = address.sign_in_url(home.secret())
        self._socket = socket
        self._ids = itertools.count(1)
        self._events: deque[Json] = deque()

    async def call(self, command: Command[Reply]) -> Reply:
        reply: Reply = convert(await self.call_json(command), command.reply_type())
        return reply

    async def call_json(self, command: Command[Any]) -> Any:
        """Gives the reply exactly as the service sent it, for `--json`."""
        return (await self.call_all([command]))[0]

    async def call_all(self, commands: Sequence[Command[Any]]) -> list[Any]:
        """Sends every command before it awaits any reply, and gives the replies as JSON."""
        numbered = [msgspec.structs.replace(command, id=next(self._ids)) for command in commands]
        return await self._exchange({each.id: msgspec.json.encode(each).decode() for each in numbered})

    async def machines(self) -> list[Machine]:
        # A service that names no feature is older than machines.
        return await self.call(ListMachines()) if self.welcome.features else []

    async def machine_of(self, run: str) -> str | None:
        return (await self.call(LocateRun(run))).machine if await self.machines() else None

    @contextlib.asynccontextmanager
    async def through(self, machine: str | None) -> AsyncIterator["Client"]:
        """Gives a client of that machine, or this very client if `machine` is None."""
        if machine is None:
            yield self
            return
        distrust_all_text()
        try:
            async with _connect(self._home, machine) as client:
                yield client
        except Refusal as refusal:
            if refusal.problem.code != "machine_unreachable":
                raise
            why = next((each.problem for each in await self.machines() if each.name == machine), None)
            raise OutOfReach(machine, why) from refusal
        except _MISSHAPEN as error:
            raise CommandError(f"The answer of {machine} cannot be read: {error!r}.") from error

    async def post(self, command: Command[Any]) -> None:
        """Sends a command without awaiting its reply. If it is refused, the next read raises that."""
        await self._send(msgspec.json.encode(msgspec.structs.replace(command, id=next(self._ids))).decode())

    async def upload(self, image: bytes) -> str:
        id = next(self._ids)
        (value,) = await self._exchange({id: id.to_bytes(IMAGE_ID_BYTES) + image})
        return convert(value, Uploaded).image

    async def event(self) -> Json:
        """The next message that is not a reply."""
        return self._events.popleft() if self._events else await self._receive()

    async def sign_in(self, secret: str) -> None:
        await self._send(msgspec.json.encode(Hello(secret, device="etabli")).decode())
        self.welcome = convert(await self._receive(), Welcome)

    async def _exchange(self, messages: dict[int, str | bytes]) -> list[Any]:
        values: dict[int, Any] = {}
        with trio.move_on_after(_REPLY_SECONDS):
            for message in messages.values():
                await self._send(message)
            while len(values) < len(messages):
                event = await self._receive()
                if event["type"] != "reply":
                    self._events.append(event)
                elif event["id"] in messages:
                    values[event["id"]] = event["value"]
            return [values[id] for id in messages]
        raise ServiceGone(f"The service at {self.address.url} does not answer.")

    async def _send(self, message: str | bytes) -> None:
        with contextlib.suppress(ConnectionClosed):  # The next read reports it.
            await self._socket.send_message(message)

    async def _receive(self) -> Json:
        try:
            event: Json = msgspec.json.decode(await self._socket.get_message())
        except ConnectionClosed as error:
            if self.machine:
                raise ServiceGone(f"The connection to {self.machine} was cut.") from error
            raise ServiceGone("The service closed the connection.") from error
        if event["type"] == "error":
            problem = convert(event["error"], Problem)
            if self.machine and is_unknown_command(problem):
                raise TooOld(self.machine, "lacks this command")
            if self.machine and problem.code.startswith("folder_"):
                # Name the machine, since the same path may exist here and the error would then seem wrong.
                problem = msgspec.structs.replace(problem, message=f"{self.machine}: {problem.message}")
            raise Refusal.of(problem)
        return event


async def reach(home: Home) -> tuple[Address, trio.SocketStream]:
    # If no service holds the lock, the stored address is stale: another program may have that port now,
    # and must not be sent the secret.
    while home.is_served():
        if address := home.address():
            with contextlib.suppress(OSError):
                return address, await trio.open_tcp_stream(address.local_host, address.port)
        await trio.sleep(_RETRY_SECONDS)
    raise ServiceGone("The service is not running; start it with `etabli serve`.")


async def _sign_in(
    home: Home, machine: str | None, nursery: trio.Nursery, streams: contextlib.AsyncExitStack
) -> Client:
    with trio.move_on_after(HANDSHAKE_SECONDS if machine is None else _MACHINE_SECONDS):
        address, stream = await reach(home)
        await streams.enter_async_context(stream)
        socket = await wrap_client_stream(
            nursery,
            stream,
            address.authority,
            "/ws" if machine is None else f"/machines/{quote(machine, safe='')}/ws",
            max_message_size=FRAME_BYTES,
            receive_buffer_size=64 * KIB,
        )
        client = Client(socket, home, address, machine)
        await client.sign_in(home.secret())
        return client
    if machine:
        raise OutOfReach(machine)
    raise ServiceGone("The service is running but does not answer; see `etabli doctor`.")


@contextlib.asynccontextmanager
async def _connect(home: Home, machine: str | None) -> AsyncIterator[Client]:
    try:
        async with contextlib.AsyncExitStack() as streams, trio.open_nursery() as nursery:
            yield await _sign_in(home, machine, nursery, streams)
            nursery.cancel_scope.cancel()
    except BaseExceptionGroup as group:
        # trio wraps every error in a group. The only other task is the socket's reader, so the first error is
        # the one that callers want.
        error = group.exceptions[0]
        if isinstance(error, ConnectionRejected):
            raise ServiceGone(f"The service refused the connection (HTTP {error.status_code}).") from None
        raise error from None


@contextlib.asynccontextmanager
async def connect(
    home: Home | None = None, *, run: str | None = None, machine: str | None = None
) -> AsyncIterator[Client]:
    """Connects to `machine`, or else to the machine that has `run`, or else to the service itself."""
    async with _connect(home or served_home(), None) as hub:
        if machine is not None and machine not in (each.name for each in await hub.machines()):
            if machine in _RESERVED:
                raise CommandError(f"`--machine {machine}` goes with {_RESERVED[machine]}; name a machine.")
            raise Refusal("unknown_machine", machine)
        async with hub.through(await hub.machine_of(run) if run and machine is None else machine) as client:
            yield client


async def rejoining(
    work: Callable[[Client], Awaitable[None]], *, run: str | None = None, machine: str | None = None
) -> None:
    """Calls `work` with a client, and again with a new one if the service goes away and soon comes back.

    Once `work` has begun, a machine that is out of reach is awaited for as long as that takes.
    """
    home = served_home()
    # Until the service has been reached once, its absence is an error.
    patience_ends = 0.0
    has_told = False
    while True:
        try:
            async with connect(home, run=run, machine=machine) as client:
                patience_ends = math.inf
                has_told = has_told and client.machine is None
                return await work(client)
        except OutOfReach as error:
            if not patience_ends:
                raise
            patience_ends = math.inf
            # Only on a terminal: a script expects one line on stderr at most, which is the error.
            if sys.stderr.isatty() and not has_told:
                print(f"\r\nWaiting for {error.machine}, which is out of reach.\r", file=sys.stderr)
            has_told = True
            await trio.sleep(_MACHINE_RETRY_SECONDS)
        except ServiceGone:
            patience_ends = min(patience_ends, trio.current_time() + _REJOIN_SECONDS)
            if trio.current_time() > patience_ends:
                raise
            await trio.sleep(0.2)
