"""send and run."""

import sys
import uuid
from argparse import Namespace
from pathlib import Path
from typing import Any

from etabli.ops.client import holding, places
from etabli.ops.client.connection import Client, OutOfReach, rejoining
from etabli.ops.client.turn_follower import TurnFollower
from etabli.ops.commands.lasting import tell_if_waiting
from etabli.ops.commands.runs import opening_fields, refuse_unknown_choices
from etabli.ops.errors import CommandError
from etabli.ops.output import holdups
from etabli.ops.output.alerts import tell_caveats, warn
from etabli.ops.output.refusals import telling_remedy
from etabli.ops.output.terminal import inert
from etabli.protocol.commands import AddSchedule, HoldMessage, Open, Send, Show, Start, UploadFile
from etabli.protocol.limits import (
    FILE_BYTES,
    FILE_PIECE_BYTES,
    IMAGE_BYTES,
    MESSAGE_FILES,
    MIB,
    SCHEDULED_CHARS,
)
from etabli.protocol.private.queueing import check_length
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Run
from etabli.protocol.text import decode_text, well_formed
from etabli.supervisor.commands.image_uploads import checked_image


def read_stdin() -> str:
    try:
        return decode_text(sys.stdin.buffer.read()).replace("\r\n", "\n").removesuffix("\n")
    except UnicodeDecodeError as error:
        raise CommandError(f"The text on stdin is not UTF-8, at byte {error.start}.") from error


def _read_image(name: str) -> bytes:
    try:
        with Path(name).open("rb") as file:
            return checked_image(file.read(IMAGE_BYTES + 1)).data
    except OSError as error:
        raise CommandError(f"The image {name} cannot be read: {error.strerror}.") from error
    except Refusal as refusal:
        raise CommandError(f"The image {name} is refused: {refusal.problem.subject}.") from refusal


def _read_file(name: str) -> bytes:
    """Read once, since it can be a pipe, and a retry must send the same."""
    try:
        with Path(name).open("rb") as file:
            content = file.read(FILE_BYTES + 1)
    except OSError as error:
        raise CommandError(f"The file {name} cannot be read: {error.strerror}.") from error
    if len(content) > FILE_BYTES:
        raise CommandError(f"The file {name} is refused: it is over {FILE_BYTES // MIB} MiB.")
    return content


async def _upload_file(client: Client, name: str, content: bytes) -> str:
    id = (await client.call(UploadFile(name, content[:FILE_PIECE_BYTES]))).file
    for start in range(FILE_PIECE_BYTES, len(content), FILE_PIECE_BYTES):
        await client.call(UploadFile(name, content[start : start + FILE_PIECE_BYTES], id))
    return id


class Message:
    def __init__(self, options: Namespace) -> None:
        self.text = read_stdin() if options.text == "-" else options.text
        check_length(self.text)
        self._images = [_read_image(name) for name in options.image]
        if len(options.file) > MESSAGE_FILES:
            raise Refusal("limit", f"a message takes {MESSAGE_FILES} files at most")
        self._files = [(well_formed(Path(name).name), _read_file(name)) for name in options.file]
        # Under the same id, it is delivered once however often it is sent.
        self.prompt = uuid.uuid4()
        self.id = str(self.prompt)
        self.is_plain = not (self._images or self._files)

    async def fields(self, client: Client) -> dict[str, Any]:
        """Uploads what is attached, which lasts as long as that connection."""
        images = tuple([await client.upload(image) for image in self._images])
        files = tuple([await _upload_file(client, *file) for file in self._files])
        return {"text": self.text, "prompt": self.prompt, "images": images, "files": files}


def checked_for_later(text: str) -> str:
    if len(text) > SCHEDULED_CHARS:
        raise Refusal("limit", f"a scheduled message holds {SCHEDULED_CHARS:,} characters at most")
    return text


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
                # Its attachments go with the connection, so only this command can try again.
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
