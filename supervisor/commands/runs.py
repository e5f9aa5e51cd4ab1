"""What each command of one signed-in client does."""

import functools
from collections.abc import Awaitable, Callable

import msgspec
import trio

from etabli.protocol import commands
from etabli.protocol.commands import ClientCommand
from etabli.protocol.events import Runs
from etabli.protocol.limits import WATCHED_RUNS
from etabli.protocol.refusals import Refusal
from etabli.supervisor.access.authenticator import Identity
from etabli.supervisor.commands.devices import Away
from etabli.supervisor.commands.folders import Lookups
from etabli.supervisor.commands.machine import Upkeep
from etabli.supervisor.commands.subscriber import Subscriber, Subscription
from etabli.supervisor.commands.uploads import Uploads
from etabli.supervisor.runs.actor import RunActor
from etabli.supervisor.runs.table import RunTable

# A command's value as JSON, or what to wait for to get it.
Outcome = bytes | Callable[[], Awaitable[bytes]]

_NOTHING = b"null"


class _Glance:
    """A viewer that wants one snapshot."""

    def __init__(self) -> None:
        self.state = b""
        self.taken = trio.Event()

    def snapshot(self, seq: int, state: bytes) -> None:
        self.state = state
        self.taken.set()

    def patches(self, batch: bytes) -> None:
        pass


class Dispatcher:
    def __init__(
        self,
        runs: RunTable,
        lookups: Lookups,
        upkeep: Upkeep,
        away: Away,
        reload: Callable[[], Awaitable[None]],
        identity: Identity,
    ) -> None:
        self._away = away
        self._identity = identity
        self.subscriber = Subscriber(lambda: msgspec.json.encode(Runs(runs.live(), runs.lately_ended())))
        self.uploads = Uploads()
        self._runs = runs
        self._lookups = lookups
        self._upkeep = upkeep
        self._reload = reload
        self._watched: dict[str, RunActor] = {}

    def close(self) -> None:
        self._runs.listeners.discard(self.subscriber.runs_changed)
        self._away.delivery.tabs.discard(self.subscriber.reply)
        self._away.notifier.look(self, None)
        for run in list(self._watched):
            self._unwatch(run)

    def dispatch(self, command: ClientCommand) -> Outcome:
        """Never awaits, so that commands take effect in the order they came."""
        if isinstance(command, commands.WorkerCommand):
            return self._relay(command)
        if isinstance(command, commands.ServiceCommand):
            return self._obey(command)
        if isinstance(command, commands.UpkeepCommand):
            return functools.partial(self._upkeep.obey, command)
        if isinstance(command, commands.Look):
            self._away.delivery.tabs.add(self.subscriber.reply)
            self._away.notifier.look(self, command)
            return _NOTHING
        if isinstance(command, commands.DeviceCommand):
            return functools.partial(self._away.obey, command, self._identity)
        return self._look_up(command)

    def _obey(self, command: commands.ServiceCommand) -> Outcome:
        match command:
            case commands.Ping():
                pass
            case commands.ListRuns():
                return msgspec.json.encode(self._runs.live())
            case commands.WatchRuns():
                self._runs.listeners.add(self.subscriber.runs_changed)
                self.subscriber.runs_changed()
            case commands.Watch():
                self._watch(self._runs.get(command.run))
            case commands.Unwatch():
                self._unwatch(command.run)
            case commands.Show():
                return functools.partial(_show, self._runs.get(command.run))
            case commands.Open():
                return _encoding(functools.partial(self._runs.open, command))
            case commands.Stop():
                actor = self._runs.get(command.run)
                self._runs.stop(actor)
                return _encoding(functools.partial(_ended, actor))
            case commands.Move() | commands.Rewind():
                return _encoding(functools.partial(self._runs.succeed, self._runs.get(command.run), command))
            case commands.Reload():
                return _encoding(self._reload)
            case commands.PickFolder():
                return functools.partial(self._lookups.pick_folder, command)
            case commands.CancelPick():
                self._lookups.dialog.close()
        return _NOTHING

    def _look_up(self, command: commands.HistoryCommand | commands.ProjectCommand) -> Outcome:
        match command:
            case commands.DescribeFolder():
                return functools.partial(self._lookups.describe_folder, command)
            case commands.ListFolders():
                return functools.partial(self._lookups.list_folders, command)
            case commands.ListWorktrees():
                return functools.partial(self._lookups.list_worktrees, command)
            case commands.RemoveWorktree():
                return functools.partial(self._lookups.remove_worktree, command, self._runs.using_folders)
            case (
                commands.FindFiles()
                | commands.ListResources()
                | commands.ListChanges()
                | commands.ReadChange()
            ):
                return functools.partial(
                    self._lookups.projects.ask, command, self._runs.get(command.run).run.cwd
                )
            case _:
                return functools.partial(self._lookups.history.ask, command)

    def _relay(self, command: commands.WorkerCommand) -> Outcome:
        images = self.uploads.take(command.images) if isinstance(command, commands.Send) else ()
        actor = self._runs.get(command.run)
        if isinstance(command, commands.Answer) and not actor.holds_a_place:
            return b'{"accepted":false}'  # The run's end has settled its requests.
        return actor.call(msgspec.json.encode(command), images, self._identity.name).value

    def _watch(self, actor: RunActor) -> None:
        self._unwatch(actor.id)
        if len(self._watched) >= WATCHED_RUNS:
            raise Refusal("limit", f"one connection watches {WATCHED_RUNS} runs at most")
        join = functools.partial(actor.join, protects=True)
        subscription = Subscription(actor.id, self.subscriber.wake, join)
        self.subscriber.subscriptions[actor.id] = subscription
        self._watched[actor.id] = actor
        join(subscription)

    def _unwatch(self, run: str) -> None:
        if actor := self._watched.pop(run, None):
            actor.leave(self.subscriber.subscriptions.pop(run))


def _encoding(work: Callable[[], Awaitable[object]]) -> Outcome:
    async def encoded() -> bytes:
        return msgspec.json.encode(await work())

    return encoded


async def _ended(actor: RunActor) -> object:
    await actor.over.wait()
    return actor.run


async def _show(actor: RunActor) -> bytes:
    glance = _Glance()
    # Looking is no gesture: a script that polls must not keep a run from being collected.
    actor.join(glance, protects=False)
    try:
        await glance.taken.wait()
    finally:
        actor.leave(glance)
    return glance.state
