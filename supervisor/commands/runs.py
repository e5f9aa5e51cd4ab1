"""Commands that open, follow and end runs, and the relay of those that a run's worker answers."""

from collections.abc import Awaitable
from pathlib import Path
from typing import Any

import msgspec
import trio
from msgspec import Raw
from msgspec.structs import replace

from etabli.protocol import commands
from etabli.protocol.handlers import Result, handles
from etabli.protocol.limits import WATCHED_RUNS
from etabli.protocol.private.agreements import remember_agreement
from etabli.protocol.private.run_limits import check_under_cap
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.agents import AgentOffer
from etabli.protocol.replies.runs import Answered
from etabli.protocol.run import Run, StopReason
from etabli.supervisor.commands.client import Client
from etabli.supervisor.commands.subscriber import Subscription
from etabli.supervisor.runs import succession
from etabli.supervisor.runs.lasting import LastingRun
from etabli.supervisor.runs.port_blocks import port_for
from etabli.supervisor.runs.table import RunTable
from etabli.supervisor.runs.waking import check_can_wake

_NOTHING_TO_TAKE_UP = (None, "done", "asked")


def _awaits_setup(run: Run) -> bool:
    return bool(run.setup and run.setup.needs_person)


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


async def state_of(run: LastingRun) -> bytes:
    viewer = _OneSnapshot()
    # A script that polls must not keep an idle run from falling asleep.
    run.join(viewer, protects=False)
    try:
        await viewer.taken.wait()
    finally:
        run.leave(viewer)
    return viewer.state


class RunCommands:
    def __init__(self, runs: RunTable) -> None:
        self._runs = runs
        # Two tabs can press Continue at once.
        self._continuing: set[LastingRun] = set()

    @handles(commands.WatchRuns)
    def watch_runs(self, _: commands.WatchRuns, client: Client) -> None:
        client.listen("watch_runs", self._runs.around.listeners, client.subscriber.runs_changed)
        client.subscriber.runs_changed()

    @handles(commands.Watch)
    def watch(self, command: commands.Watch, client: Client) -> None:
        run, subscriptions = self._runs.get(command.run), client.subscriber.subscriptions
        if (following := subscriptions.get(run.id)) and following.is_passive != command.passive:
            following.is_passive = command.passive
            run.protect(following, protects=not command.passive)
            return
        self.unwatch(command, client)
        if len(subscriptions) >= WATCHED_RUNS:
            raise Refusal("limit", f"one connection watches {WATCHED_RUNS} runs at most")

        def join(subscription: Subscription) -> None:
            run.join(subscription, protects=not subscription.is_passive)

        subscriptions[run.id] = Subscription(run.id, client.subscriber.wake, join)
        subscriptions[run.id].is_passive = command.passive
        client.cleanups[f"watch {run.id}"] = lambda: run.leave(subscriptions.pop(run.id))
        join(subscriptions[run.id])
        self._runs.around.nursery.start_soon(run.look_for_changes)

    @handles(commands.Unwatch)
    def unwatch(self, command: commands.Watch | commands.Unwatch, client: Client) -> None:
        if leave := client.cleanups.pop(f"watch {command.run}", None):
            leave()

    @handles(commands.Show)
    async def show(self, command: commands.Show) -> Raw:
        run = self._runs.get(command.run)
        await run.look_for_changes()
        state = await state_of(run)
        if run.actor and run.actor.record.version == 1:
            # A worker of the first release leaves out the newer fields of its run, so use the supervisor's
            # row.
            fields = msgspec.json.decode(state, type=dict[str, Raw])
            return Raw(msgspec.json.encode({**fields, "run": run.run}))
        return Raw(state)

    @handles(commands.ListAgents)
    def list_agents(self, _: commands.ListAgents) -> list[AgentOffer]:
        return self._runs.around.agents().offers()

    @handles(commands.Open)
    async def open(self, command: commands.Open) -> Run:
        return (await self._runs.open(command)).run

    @handles(commands.Stop)
    def stop(self, command: commands.Stop) -> Awaitable[Run]:
        return self._end(self._runs.get(command.run), "stopped", asleep=False)

    @handles(commands.Sleep)
    def sleep(self, command: commands.Sleep) -> Awaitable[Run]:
        return self._end(self._runs.get(command.run), "idle")

    @handles(commands.Archive)
    def archive(self, command: commands.Archive) -> Awaitable[Run]:
        run = self._runs.latest_of(command.run)
        # Mark it asleep, so that a message wakes it once it is unarchived. A stopped run stays stopped.
        asleep = not run.run.is_stopped
        return self._end(run, "stopped", archived=True, asleep=asleep, unread=False)

    def _end(self, run: LastingRun, reason: StopReason, **fields: object) -> Awaitable[Run]:
        self._runs.ask_to_stop(run, reason)

        async def finish() -> Run:
            # Shielded, or a tab that closes would leave a run stopped and not archived.
            with trio.CancelScope(shield=True):
                await self._runs.stop(run, reason)
                await run.edit(or_refuse=True, **fields)
                if run.run.archived:
                    await self._runs.shells.close_all(run.run.work)
            return run.run

        return finish()

    @handles(commands.Unarchive)
    async def unarchive(self, command: commands.Unarchive) -> Run:
        run = self._runs.latest_of(command.run)
        if run.run.archived:
            await run.edit(
                or_refuse=True, archived=False, port=port_for(run.run, self._runs.around.every_run())
            )
        return run.run

    @handles(commands.AgreeToCommands)
    async def agree_to_commands(self, command: commands.AgreeToCommands) -> None:
        state, repository = self._runs.around.folder.parent, Path(self._runs.get(command.run).run.repository)
        await trio.to_thread.run_sync(remember_agreement, state, repository, command.agreed)

    @handles(commands.Wake)
    async def wake(self, command: commands.Wake) -> Run:
        run = self._runs.latest_of(command.run)
        await self._runs.waker.wake(run, command)
        return run.run

    @handles(commands.Continue)
    async def take_up(self, command: commands.Continue) -> None:
        run = self._runs.latest_of(command.run)
        check_under_cap(run.run)
        has_something = (
            _awaits_setup(run.run) or run.run.was_cut or run.run.outcome not in _NOTHING_TO_TAKE_UP
        )
        if not has_something or run.run.is_busy or run in self._continuing:
            return
        self._continuing.add(run)
        try:
            await self._take_up(run, command.text)
        finally:
            self._continuing.remove(run)

    async def _take_up(self, run: LastingRun, text: str) -> None:
        queue = (run.actor.summary if run.actor else run.record().summary).queue
        if not run.actor and not run.run.asleep:
            check_can_wake(run.run)
            await run.edit(or_refuse=True, asleep=True)
        if _awaits_setup(run.run):
            await self._runs.relay.call(run, commands.ResolveSetup(run.id, "retry"))
            return
        is_queued = bool(queue and (queue[0].was_cut or queue[0].text == text))
        was_only_waiting = run.run.outcome in _NOTHING_TO_TAKE_UP
        next_step = (
            commands.ResumeQueue(run.id)
            if is_queued or was_only_waiting
            else commands.Send(run.id, text, first=True)
        )
        await self._runs.relay.call(run, next_step)

    @handles(commands.Move)
    @handles(commands.Rewind)
    async def replace_run(self, command: commands.Move | commands.Rewind) -> Run:
        return await succession.replace_run(self._runs, self._runs.get(command.run), command)

    @handles(commands.Answer)
    def answer(self, command: commands.Answer, client: Client) -> Result[Answered]:
        # The end of a run settles its requests, so a late answer is no error.
        actor = self._runs.get(command.run).actor
        return self.relay(command, client) if actor and actor.is_active else Answered(False)

    @handles(commands.SetTitle)
    def set_title(self, command: commands.SetTitle) -> Result[None]:
        if not (title := " ".join(command.title.split())):
            raise Refusal("not_renamed", "the name is empty")
        return self._runs.relay.call(self._runs.get(command.run), replace(command, title=title))

    @handles(commands.SetDraft)
    def set_draft(self, command: commands.SetDraft) -> Result[None]:
        if command.text and (run := self._runs.get(command.run).run).asleep:
            # Someone is typing, so a message will soon wake the run. Start the fork parent now, and that
            # message will not wait for its imports.
            self._runs.around.nursery.start_soon(self._runs.around.fork_parent_of(run).warm_up)
        return self._runs.relay.call(self._runs.get(command.run), command)

    @handles(commands.WorkerCommand)
    def relay(self, command: commands.WorkerCommand[Any], client: Client) -> Awaitable[Raw]:
        return self._runs.relay.call(self._runs.get(command.run), command, device=client.identity.name)
