"""send and run."""

import sys
import uuid
from argparse import Namespace
from pathlib import Path
from typing import Any

from etabli.ops import printing
from etabli.ops.client.connection import Client, rejoining
from etabli.ops.client.turn_follower import TurnFollower
from etabli.ops.commands.lasting import tell_if_waiting
from etabli.ops.commands.runs import opening_fields
from etabli.ops.errors import CommandError
from etabli.protocol.commands import Send, Start
from etabli.protocol.limits import IMAGE_BYTES, PROMPT_CHARS
from etabli.protocol.refusals import Refusal
from etabli.protocol.text import decode_text
from etabli.supervisor.commands.uploads import checked_image


def _read_stdin() -> str:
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


class _Message:
    def __init__(self, options: Namespace) -> None:
        self.text = _read_stdin() if options.text == "-" else options.text
        if len(self.text) > PROMPT_CHARS:
            raise Refusal("limit", f"a message holds {PROMPT_CHARS:,} characters at most")
        self._images = [_read_image(name) for name in options.image]
        # Under the same id, it is delivered once however often it is sent.
        self._prompt = uuid.uuid4()
        self.id = str(self._prompt)

    async def fields(self, client: Client) -> dict[str, Any]:
        """Uploads what is attached, which lasts as long as that connection."""
        images = tuple([await client.upload(image) for image in self._images])
        return {"text": self.text, "prompt": self._prompt, "images": images}


async def send(options: Namespace) -> None:
    message = _Message(options)
    follower = TurnFollower(options.run, message.id)
    sent = False

    async def deliver(client: Client) -> None:
        nonlocal sent
        if options.wait:
            await follower.watch(client)
        if not sent:
            await client.call(Send(options.run, steer=options.steer, **await message.fields(client)))
            sent = True
        if options.wait:
            await follower.follow(client)

    try:
        await rejoining(deliver)
    finally:
        printing.warn(follower.alert)


async def start(options: Namespace) -> None:
    opening, message = opening_fields(options), _Message(options)
    follower: TurnFollower | None = None

    async def deliver(client: Client) -> None:
        nonlocal follower
        if follower is None:
            run = await client.call(Start(**opening, **await message.fields(client)))
            follower = TurnFollower(run.run, message.id)
            tell_if_waiting(run)
            if not options.wait:
                print(run.run)
        if options.wait:
            await follower.watch(client)
            await follower.follow(client)

    try:
        await rejoining(deliver)
    finally:
        printing.warn(follower.alert if follower else None)
