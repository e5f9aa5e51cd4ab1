"""Commands that open, follow and end runs, and the relay of those that a run's worker answers."""

import functools
from collections.abc import Awaitable
from typing import Any

import msgspec
import trio
from msgspec import Raw

from etabli.protocol import commands
from etabli.protocol.handlers import Result, handles
from etabli.protocol.limits import WATCHED_RUNS
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.runs import Answered
from etabli.protocol.state import Run
from etabli.supervisor.commands.client import Client
from etabli.supervisor.commands.subscriber import Subscription
from etabli.supervisor.runs.actor import RunActor
from etabli.supervisor.runs.table import RunTable


class _OneSnapshot:
    """A viewer that wants one snapshot, and no patches."""

    def __init__(self) -> None:
        self.state = b""
        self.taken = trio.Event()

    def snapshot(self, seq: int, state: bytes) -> None:
        self.state = state
        self.taken.set()

    def patches(self, batch: bytes) -> None:
        pass


class RunCommands:
    def __init__(self, runs: RunTable) -> None:
        self._runs = runs

    @handles(commands.ListRuns)
    def list_runs(self, _: commands.ListRuns) -> list[Run]:
        return self._runs.live()

    @handles(commands.WatchRuns)
    def watch_runs(self, _: commands.WatchRuns, client: Client) -> None:
        listener = client.subscriber.runs_changed
        self._runs.listeners.add(listener)
        client.cleanups["watch_runs"] = lambda: self._runs.listeners.discard(listener)
        listener()

    @handles(commands.Watch)
    def watch(self, command: commands.Watch, client: Client) -> None:
        actor, subscriptions = self._runs.get(command.run), client.subscriber.subscriptions
        self.unwatch(command, client)
        if len(subscriptions) >= WATCHED_RUNS:
            raise Refusal("limit", f"one connection watches {WATCHED_RUNS} runs at most")
        join = functools.partial(actor.join, protects=True)
        subscriptions[actor.id] = Subscription(actor.id, client.subscriber.wake, join)
        client.cleanups[f"watch {actor.id}"] = lambda: actor.leave(subscriptions.pop(actor.id))
        join(subscriptions[actor.id])

    @handles(commands.Unwatch)
    def unwatch(self, command: commands.Watch | commands.Unwatch, client: Client) -> None:
        if leave := client.cleanups.pop(f"watch {command.run}", None):
            leave()

    @handles(commands.Show)
    async def show(self, command: commands.Show) -> Raw:
        actor, viewer = self._runs.get(command.run), _OneSnapshot()
        # A script that polls must not keep a run from being collected.
        actor.join(viewer, protects=False)
        try:
            await viewer.taken.wait()
        finally:
            actor.leave(viewer)
        return Raw(viewer.state)

    @handles(commands.Open)
    async def open(self, command: commands.Open) -> Run:
        return await self._runs.open(command)

    @handles(commands.Stop)
    def stop(self, command: commands.Stop) -> Awaitable[Run]:
        actor = self._runs.get(command.run)
        actor.stop("stopped")
        return _ended(actor)

    @handles(commands.Move)
    @handles(commands.Rewind)
    async def replace(self, command: commands.Move | commands.Rewind) -> Run:
        return await self._runs.replace_run(self._runs.get(command.run), command)

    @handles(commands.Answer)
    def answer(self, command: commands.Answer, client: Client) -> Result[Answered]:
        # The end of a run settles its requests, so a late answer is no error.
        is_live = self._runs.get(command.run).is_active
        return self.relay(command, client) if is_live else Answered(False)

    @handles(commands.WorkerCommand)
    def relay(self, command: commands.WorkerCommand[Any], client: Client) -> Awaitable[Raw]:
        images = client.uploads.take(command.images) if isinstance(command, commands.Send) else ()
        actor = self._runs.get(command.run)
        return actor.call(msgspec.json.encode(command), images, client.identity.name).value()


async def _ended(actor: RunActor) -> Run:
    await actor.over.wait()
    return actor.run
