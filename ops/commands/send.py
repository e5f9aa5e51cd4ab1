"""send and run."""

import sys
from argparse import Namespace

from etabli.ops.client import holding, places
from etabli.ops.client.connection import Client, OutOfReach, rejoining
from etabli.ops.client.message import Message, checked_for_later
from etabli.ops.client.opening import opening_fields, refuse_unknown_choices
from etabli.ops.client.turn_follower import TurnFollower
from etabli.ops.client.waiting import tell_if_waiting
from etabli.ops.errors import CommandError
from etabli.ops.output import holdups
from etabli.ops.output.alerts import tell_caveats, warn
from etabli.ops.output.refusals import telling_remedy
from etabli.ops.output.terminal import inert
from etabli.protocol.commands import AddSchedule, HoldMessage, Open, Send, Show, Start
from etabli.protocol.run import Run


async def _send_later(options: Namespace) -> None:
    if options.wait or options.steer:
        raise CommandError("--at goes with neither --wait nor --steer.")
    message = Message(options)
    checked_for_later(message.text)

    async def ask(client: Client) -> None:
        fields = await message.fields(client)
        later = AddSchedule(key=fields.pop("prompt"), at=options.at(), run=options.run, **fields)
        with telling_remedy(options.run):
            print((await client.call(later)).id)

    await rejoining(ask, run=options.run)


async def send(options: Namespace) -> None:
    if options.at is not None:
        await _send_later(options)
        return
    delivery = _Delivery(options)
    try:
        await rejoining(delivery.go_on)
    finally:
        warn(delivery.follower.alert)


class _Delivery:
    """One message, across restarts of the service and cuts of a machine's link."""

    def __init__(self, options: Namespace) -> None:
        self._options = options
        self._run: str = options.run
        self._message = Message(options)
        self.follower = TurnFollower(self._run, self._message.id)
        self._may_have_left = False
        self._is_sent = False
        self._is_held = False

    async def go_on(self, hub: Client) -> None:
        machine = await hub.machine_of(self._run)
        # It must not overtake a message that the hub holds.
        if machine and not self._is_sent and await holding.is_any_waiting(hub, self._run):
            await self._hand_over(hub, machine)
        if not self._is_held:
            try:
                async with hub.through(machine) as client:
                    await self._send_and_follow(client)
                return
            except OutOfReach as lost:
                if self._is_sent and not self._options.wait:
                    return
                # The hub cannot hold images or files. A message with some that may already have arrived is
                # sent again by `rejoining`, under the same id.
                if self._is_sent or (self._may_have_left and not self._message.is_plain):
                    raise
                await self._hand_over(hub, lost.machine)
        if self._options.wait:
            await holding.until_delivered(hub, self._message.id)
            self.follower.expect_it_there()
            async with hub.through(machine) as client:
                await self._send_and_follow(client)

    async def _hand_over(self, hub: Client, machine: str) -> None:
        if not self._message.is_plain:
            raise CommandError(f"Nothing was sent: {machine} is out of reach, and only text can wait for it.")
        await hub.call(
            HoldMessage(machine, self._run, self._message.text, self._message.prompt, self._options.steer)
        )
        self._is_sent = self._is_held = True
        if not self._options.wait:
            holding.tell_held("message", machine)

    async def _send_and_follow(self, client: Client) -> None:
        if self._options.wait:
            await self.follower.watch(client)
        if not self._is_sent:
            with telling_remedy(self._run):
                command = Send(self._run, steer=self._options.steer, **await self._message.fields(client))
                self._may_have_left = True
                reply = await client.call(command)
            self._is_sent = True
            if reply.held:
                await _tell_if_held(client, (await client.call(Show(self._run))).run, self._options)
        if self._options.wait:
            await self.follower.follow(client)


async def _tell_if_held(client: Client, run: Run, options: Namespace) -> None:
    await tell_if_waiting(client, run)
    if run.is_at_cap and run.queued and not options.wait:
        print(inert(f"The message is held. {holdups.at_cap(run)}"), file=sys.stderr)


async def start(options: Namespace) -> None:
    agent, model = options.agents[0] if options.agents else (None, None)
    if model and options.model:
        raise CommandError("The model is given twice, by --agent and by --model.")
    fields = opening_fields(options) | {"agent": agent, "model": model or options.model}
    machine, opening = await places.in_place(fields, options.machine)
    message = Message(options)
    follower: TurnFollower | None = None

    async def deliver(client: Client) -> None:
        nonlocal follower
        if follower is None:
            refuse_unknown_choices(client, Open(**opening))
            run = await client.call(Start(**opening, **await message.fields(client)))
            follower = TurnFollower(run.run, message.id)
            tell_caveats(run)
            await _tell_if_held(client, run, options)
            if not options.wait:
                print(run.run)
        if options.wait:
            await follower.watch(client)
            await follower.follow(client)

    try:
        await rejoining(deliver, machine=machine)
    finally:
        warn(follower.alert if follower else None)
