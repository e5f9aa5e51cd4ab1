"""One other machine: its link, made again whenever it is lost, and its row."""

import contextlib
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

import structlog
import trio
from msgspec.structs import replace

from etabli.protocol.commands import Ping
from etabli.protocol.events import Welcome
from etabli.protocol.features import FEATURES
from etabli.protocol.limits import LINK_ANSWER_SECONDS, PATH_CHARS, PING_SECONDS
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.machines import Machine
from etabli.supervisor.machines.conventions import client_path, port_path
from etabli.supervisor.machines.reaching.ssh import Target
from etabli.supervisor.machines.remote_client import RemoteClient, client_on
from etabli.supervisor.machines.remote_socket import RemoteSocket
from etabli.supervisor.machines.retrying import (
    CALL_SPACING_SECONDS,
    PATIENT_CALL,
    STEADY_SECONDS,
    retry_after,
)

if TYPE_CHECKING:
    from etabli.supervisor.machines.multiplexer import Channel, Multiplexer

log = structlog.get_logger()

_VERSION_CHARS = 60

Dial = Callable[[Target, int, bool], AbstractAsyncContextManager[tuple[trio.abc.Stream, bytes]]]


class Follower(Protocol):
    """Runs for as long as a link, with the hub's own connection. A refusal that it raises drops the link.

    The machine is `connected` once every follower has called `task_status.started()`.
    """

    def __call__(
        self, peer: "Peer", client: RemoteClient, /, *, task_status: trio.TaskStatus[None]
    ) -> Awaitable[None]: ...


@dataclass
class Ties:
    """What the machines of one table share."""

    dial: Dial
    on_change: Callable[["Peer"], None]
    # Refuses a service that the hub already has.
    check_instance: Callable[["Peer", str], None]
    followers: list[Follower] = field(default_factory=list)
    calling: trio.Lock = field(default_factory=trio.Lock)


class Peer:
    def __init__(self, row: Machine, ties: Ties) -> None:
        self.name = row.name
        self.row = row
        self.target = Target(row.destination, row.ssh_config, row.program)
        # The `instance` in the welcome of the service over there, while it is connected.
        self.instance: str | None = None
        self.is_tended = False
        self._ties = ties
        self._link: Multiplexer | None = None
        self._life = trio.CancelScope()
        self._attempt = trio.CancelScope()
        self._pause = trio.CancelScope()
        # Why the last link, or the last attempt at one, has ended.
        self._cause: Refusal | None = None
        self._dropped_for: Refusal | None = None
        self._settled = trio.Event()
        self._is_hurried = False
        self._lost_at = row.since
        self._wanted_at = trio.current_time()
        self._is_calm = False

    def note(self, **fields: Any) -> None:
        if (row := replace(self.row, **fields)) != self.row:
            self.row = row
            self._ties.on_change(self)

    def drop(self, cause: Refusal) -> None:
        """Ends the present link. Another is tried in due course."""
        self._dropped_for = self._dropped_for or cause
        self._attempt.cancel()

    def socket(self, device: str, features: Iterable[str] = FEATURES) -> RemoteSocket:
        """A new client connection, whose welcome is on its way. The caller closes it."""
        channel, link = self._open(client_path(device, features)), self._link
        return RemoteSocket(
            self.name, channel, lambda cause: self.drop(cause) if self._link is link else None
        )

    @contextlib.asynccontextmanager
    async def client(self, device: str) -> AsyncIterator[RemoteClient]:
        async with client_on(self.socket(device)) as client:
            yield client

    async def open_port(self, run: str, port: int) -> trio.abc.Stream:
        """Connects to a server of a run over there. Raises OSError, as a connection on this machine would."""
        try:
            channel = self._open(port_path(run, port))
        except Refusal as refusal:
            raise ConnectionError(refusal) from refusal
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(channel.close)
            if not await channel.is_accepted():
                raise ConnectionRefusedError
            on_failure.pop_all()
        return channel

    def _open(self, path: str) -> "Channel":
        if self._link is None:
            raise Refusal("machine_unreachable", self.name)
        return self._link.open(path)

    def want(self) -> None:
        """Says that somebody waits for this machine. If it is out of reach, it is then tried as often as when
        it was just lost."""
        self._wanted_at = trio.current_time()
        if self._is_calm:
            self._pause.cancel()

    async def settled(self) -> None:
        """Waits while it is `connecting`."""
        while self.row.state == "connecting" and not self._life.cancel_called:
            await self._settled.wait()

    async def reach(self, *, anew: bool = False) -> None:
        """Tries at once, and raises the refusal that says why that failed. `anew` ends a link that works."""
        if self._life.cancel_called:
            raise Refusal("unknown_machine", self.name)
        if self.row.state == "connected" and not anew:
            return
        if anew or self._cause:
            self._is_hurried = True
            self._attempt.cancel()
            self._pause.cancel()
            if self.row.state == "connected":
                self._lost_at = time.time()
            self._enter("connecting", problem=None)
        await self._settled.wait()
        if self._cause:
            raise Refusal.of(self._cause.problem)

    @contextlib.contextmanager
    def tended(self) -> Iterator[None]:
        """Wraps the adding or the upgrade of the machine. Meanwhile only `reach` makes a link, since an
        automatic retry could start the older service."""
        self.is_tended = True
        try:
            yield
        finally:
            self.is_tended = False
            self.note(step=None)
            if self._cause and not self._life.cancel_called:
                self._enter("unreachable", problem=self._cause.problem)
                self._pause.cancel()
                self._settle()

    def close(self) -> None:
        self._life.cancel()
        self._cause = Refusal("unknown_machine", self.name)
        self._settle()

    async def serve(self) -> None:
        with self._life:
            connect_seconds, failures, last_code = PATIENT_CALL, 0, None
            while True:
                called = trio.current_time()
                cause = await self._hold(connect_seconds)
                if self._is_hurried:
                    connect_seconds = PATIENT_CALL
                    continue
                code = cause.problem.code
                if self.row.state == "connected":
                    self._wanted_at = trio.current_time()
                    failures = 0 if self._wanted_at - called > STEADY_SECONDS else failures
                failures, last_code = (failures + 1 if code == last_code else 1), code
                self._lose(cause, is_news=failures == 1 or self.row.state == "connected")
                idle_for = trio.current_time() - self._wanted_at
                pause, connect_seconds, self._is_calm = retry_after(code, failures, idle_for)
                await self._rest(pause)
                if self._is_hurried:
                    connect_seconds, self._wanted_at = PATIENT_CALL, trio.current_time()

    async def _rest(self, seconds: float) -> None:
        while True:
            with trio.CancelScope() as self._pause:
                await trio.sleep(math.inf if self.is_tended else seconds)
                async with self._ties.calling:
                    await trio.sleep(CALL_SPACING_SECONDS)
            if self._is_hurried or not self.is_tended:
                return

    async def _hold(self, connect_seconds: int) -> Refusal:
        """Makes one link, serves it until it ends, and gives the cause. No error here can harm anything but
        this link."""
        is_asked = self._is_hurried or self.is_tended
        self._is_hurried, self._attempt, self._dropped_for = False, trio.CancelScope(), None
        cause = None
        try:
            with self._attempt:
                async with self._ties.dial(self.target, connect_seconds, is_asked) as (stream, early):
                    await self._carry(stream, early)
        except* Exception as errors:
            cause = refusal_among(errors)
        cause = self._dropped_for or cause
        if cause is None or cause.problem.code == "machine_unreachable":
            return Refusal("link_lost", self.name)
        return cause

    async def _carry(self, stream: trio.abc.Stream, early: bytes) -> None:
        # h2 is loaded only once there is a machine.
        from etabli.supervisor.machines.multiplexer import Multiplexer

        link = self._link = Multiplexer(self.name)
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(link.serve, stream, early)
                await self._follow()
        finally:
            self._link = self.instance = None
            if self.row.state == "connected":
                self._lost_at = time.time() - (trio.current_time() - link.heard_at)

    async def _follow(self) -> None:
        """Opens the hub's own connection, starts the followers and keeps pinging. It ends only by raising a
        refusal."""
        with trio.move_on_after(LINK_ANSWER_SECONDS) as patience:
            async with self.client("etabli") as client, trio.open_nursery() as nursery:
                self._greet(client.welcome)
                for follower in self._ties.followers:
                    await nursery.start(follower, self, client)
                # Clear the problem that kept it out of reach. Keep one that a follower has just noted, such
                # as missing credentials.
                is_over = self._cause and self.row.problem == self._cause.problem
                problem, self._cause = None if is_over else self.row.problem, None
                self._enter("connected", since=time.time(), step=None, problem=problem)
                self._settle()
                log.info("machine connected", machine=self.name)
                # The link's own pings do not show a service that hangs behind it.
                while True:
                    patience.relative_deadline = PING_SECONDS + LINK_ANSWER_SECONDS
                    with trio.move_on_after(PING_SECONDS):
                        await client.ended.wait()
                    await client.insist(Ping())
        raise Refusal("link_stalled", self.name)

    def _greet(self, welcome: Welcome) -> None:
        self._ties.check_instance(self, welcome.instance)
        self.instance = welcome.instance
        self.note(
            version=welcome.version[:_VERSION_CHARS],
            lacks=tuple(each for each in FEATURES if each not in welcome.features),
            max_runs=as_count(welcome.max_runs),
            home=welcome.home[:PATH_CHARS],
        )

    def _lose(self, cause: Refusal, *, is_news: bool) -> None:
        self._cause = cause
        if is_news:
            log.warning("machine out of reach", machine=self.name, cause=cause.problem.code)
        if self.is_tended:
            self._enter("connecting", problem=None)
        else:
            self._enter("unreachable", problem=cause.problem)
        self._settle()

    def _enter(self, state: str, **fields: Any) -> None:
        self.note(**{"state": state, "since": self._lost_at, **fields})

    def _settle(self) -> None:
        self._settled.set()
        self._settled = trio.Event()


def as_count(told: int) -> int:
    return min(max(told, 0), 2**31)


def refusal_among(error: BaseException) -> Refusal:
    """Picks the cause among a link's errors. `machine_unreachable` comes last, since it is only what the
    link's users are told once the link has failed."""
    if isinstance(error, BaseExceptionGroup):
        causes = [refusal_among(each) for each in error.exceptions]
        return min(causes, key=lambda each: each.problem.code == "machine_unreachable")
    if isinstance(error, Refusal):
        return error
    log.error("link failed", exc_info=error)
    return Refusal("internal", repr(error))
