"""Brings a run its commands, in order: to its worker, or to its record if it has none.

A command that meets a worker on its way out is carried out on the record once that worker is gone. A
message's id makes that safe, even if the worker had taken it.
"""

import contextlib
import time
import uuid
from collections.abc import Awaitable
from typing import Any

import msgspec
import trio
from msgspec.structs import replace

from etabli.protocol import commands
from etabli.protocol.private.abilities import check_command
from etabli.protocol.private.queued_images import Images, QueuedImages, check_images_fit
from etabli.protocol.private.run_folder import Record
from etabli.protocol.private.run_limits import check_under_cap, is_freed_from_cap, with_limits
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.runs import ModeSet, Sent
from etabli.supervisor.processes.pipes import PendingCall
from etabli.supervisor.runs import edits
from etabli.supervisor.runs.actor import RunActor
from etabli.supervisor.runs.lasting import LastingRun
from etabli.supervisor.runs.waking import Waker, check_can_wake


class _Ticket:
    """A command's place in the line of its run."""

    def __init__(self, command: commands.LastingCommand[Any], images: Images, device: str) -> None:
        self.command, self.images, self.device = command, images, device
        self.served = trio.Event()
        self.relayed: tuple[RunActor, PendingCall] | None = None

    def relay_to(self, actor: RunActor) -> None:
        self.relayed = actor, actor.call(msgspec.json.encode(self.command), self.images, self.device)


class Relay:
    def __init__(self, waker: Waker) -> None:
        self._waker = waker
        self._lines: dict[LastingRun, list[_Ticket]] = {}

    def call(
        self, run: LastingRun, command: commands.WorkerCommand[Any], images: Images = (), device: str = ""
    ) -> Awaitable[Any]:
        check_command(run.run, command, has_images=bool(images))
        if isinstance(command, commands.Send) and command.prompt is None:
            command = replace(command, prompt=uuid.uuid4())
        is_active = bool(run.actor and run.actor.is_active)
        if isinstance(command, commands.LastingCommand):
            ticket = _Ticket(command, images, device)
            if run.actor and is_active and all(each.relayed for each in self._lines.get(run, ())):
                ticket.relay_to(run.actor)
            self._lines.setdefault(run, []).append(ticket)
            return self._carry_out(run, ticket)
        if command.wakes and not is_active:
            return self._wake_for(run, command, device)
        if run.actor is None:
            raise Refusal("run_ended", run.id)
        return _reply_to(run, run.actor.call(msgspec.json.encode(command), device=device))

    async def _wake_for(
        self, run: LastingRun, command: commands.WorkerCommand[Any], device: str
    ) -> msgspec.Raw:
        with run.around.places.using(run.id):
            actor = await self._waker.wake_now(run)
            return await actor.call(msgspec.json.encode(command), device=device).value()

    async def _carry_out(self, run: LastingRun, ticket: _Ticket) -> object:
        # A client that goes away must not leave a message in the record with nobody to wake its run.
        with trio.CancelScope(shield=True), run.around.places.using(run.id):
            try:
                while (reply := await self._ask_worker(ticket)) is None:
                    await self._await_turn(run, ticket)
                    if run.actor is None:
                        acknowledgement = await self._apply(run, ticket)
                        break
                    ticket.relay_to(run.actor)
            finally:
                ticket.served.set()
                self._lines[run].remove(ticket)
                if not self._lines[run]:
                    del self._lines[run]
            # The ticket has left the line, so the next command need not wait for the disk or for a waking.
            return await acknowledgement if reply is None else reply
        raise AssertionError("nothing cancels that scope")

    async def _ask_worker(self, ticket: _Ticket) -> msgspec.Raw | None:
        """None if no worker was asked, or if it left without an answer."""
        if ticket.relayed is None:
            return None
        actor, pending = ticket.relayed
        try:
            return await pending.value()
        except Refusal as refusal:
            if refusal.problem.code != "run_ended":
                raise
            ticket.relayed = None
            await actor.over.wait()
            return None

    async def _await_turn(self, run: LastingRun, ticket: _Ticket) -> None:
        """Returns with the commands ahead served, and the run either without a worker or taking commands."""
        line = self._lines[run]
        while True:
            if line[0] is not ticket:
                await line[0].served.wait()
            elif run.is_in_passage:
                await run.until_passed()
            elif not run.actor and ticket.images:
                await self._keep_images(run, ticket)
                if not run.is_in_passage:
                    return
            else:
                return

    async def _keep_images(self, run: LastingRun, ticket: _Ticket) -> None:
        assert isinstance(ticket.command, commands.Send)
        _check_takes_messages(run)
        images = QueuedImages(run.files.folder.sibling(run.run.work).queued_images)
        images.keep_only(run.record().summary.held)
        check_images_fit(images.size(), ticket.images)
        try:
            await trio.to_thread.run_sync(images.write, str(ticket.command.prompt), ticket.images)
        except OSError as error:
            raise run.files.unwritable(error) from error

    async def _apply(self, run: LastingRun, ticket: _Ticket) -> Awaitable[object]:
        """Changes the record at once, and gives what remains to be waited for."""
        command, record = ticket.command, run.record()
        if isinstance(command, commands.Send):
            id = str(command.prompt)
            if id not in record.accepted:
                _check_takes_messages(run)
                return self._go_on(run, edits.with_message(record, command, len(ticket.images)), Sent(id), id)
            if run.run.asleep and run.run.is_listed and id in record.summary.held:
                return self._go_on(run, record, Sent(id))
            return self._synced(run, Sent(id))
        if isinstance(command, commands.ResumeQueue):
            _check_takes_messages(run)
            check_under_cap(run.run)
            setup = run.run.setup and run.run.setup.once_queue_resumed()
            record = edits.with_run(edits.with_typed_as_draft(record), setup=setup)
            return self._go_on(run, record, None) if record.summary.queue else self._synced(run, None)
        if run.run.successor and not isinstance(command, commands.Withdraw | commands.MarkSeen):
            raise Refusal("run_ended", run.id)
        if isinstance(command, commands.SetLimits):
            return self._set_limits(run, record, command)
        if (changed := edits.edited(record, command)) != record:
            run.change(changed, or_refuse=not isinstance(command, commands.MarkSeen))
        if isinstance(command, commands.SetTitle) and run.run.session:
            run.around.nursery.start_soon(_name_session, run, commands.Rename(run.run.session, command.title))
        if isinstance(command, commands.Withdraw) and not run.run.queued:
            await self._waker.give_up(run)
        return self._synced(run, ModeSet(command.mode) if isinstance(command, commands.SetMode) else None)

    def _set_limits(self, run: LastingRun, record: Record, command: commands.SetLimits) -> Awaitable[object]:
        before, usual = record.summary.run, run.around.settings.continue_after_limit
        record = edits.with_run(record, with_limits(before, command, time.time(), usually_continues=usual))
        if is_freed_from_cap(before, record.summary.run, time.time()):
            record = edits.with_run(record, cut_at_cap=False)
            if before.asleep and before.is_listed and (before.cut_at_cap or before.queued):
                record = edits.with_message_to_continue(record) if before.cut_at_cap else record
                return self._go_on(run, record, None)
        run.change(record, or_refuse=True)
        return self._synced(run, None)

    def _go_on(
        self, run: LastingRun, record: Record, reply: object, new: str | None = None
    ) -> Awaitable[object]:
        """Unpauses the queue and wakes the run. If the waking is refused, the `new` message is removed."""
        fields = {"queue_paused": False, "unread": False, "dismissed": False, "continues_at": None}
        run.change(edits.with_run(record, **fields), or_refuse=True)
        if run.run.is_at_cap:
            return self._synced(run, _noting_hold(reply, run))
        attempt = self._waker.begin(run)

        async def acknowledge() -> object:
            try:
                await self._waker.outcome_of(attempt, run)
            except Refusal:
                if new and run.actor:
                    return reply  # A later attempt has handed it to a worker.
                if new:
                    run.change(edits.without_message(run.record(), new))
                    await run.files.sync()
                raise
            return _noting_hold(reply, run)

        return acknowledge()

    async def _synced(self, run: LastingRun, reply: object) -> object:
        await run.files.sync()
        return reply


async def _reply_to(run: LastingRun, call: PendingCall) -> msgspec.Raw:
    with run.around.places.using(run.id):
        return await call.value()


def _noting_hold(reply: object, run: LastingRun) -> object:
    is_held = run.run.is_at_cap or run.run.waits_since is not None
    return replace(reply, held=is_held) if isinstance(reply, Sent) else reply


def _check_takes_messages(run: LastingRun) -> None:
    if run.run.successor:
        raise Refusal("run_ended", run.id, [f"It goes on as {run.run.successor}."])
    check_can_wake(run.run)
    if not run.run.asleep:
        raise Refusal("run_ended", run.id)


async def _name_session(run: LastingRun, rename: commands.Rename) -> None:
    """The run keeps its title even if its session cannot take it."""
    with contextlib.suppress(Refusal):
        await run.around.renamer.ask(rename)
