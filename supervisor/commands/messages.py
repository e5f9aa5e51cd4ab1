"""Commands that bring a message, with what is attached to it."""

import uuid
from collections.abc import Awaitable

import trio
from msgspec import Raw
from msgspec.structs import replace

from etabli.protocol import commands
from etabli.protocol.handlers import handles
from etabli.protocol.private.queued_images import Images
from etabli.protocol.private.queueing import check_fits
from etabli.protocol.state import Queued, Run
from etabli.supervisor.commands.client import Client
from etabli.supervisor.runs.table import RunTable


class MessageCommands:
    def __init__(self, runs: RunTable) -> None:
        self._runs = runs

    @handles(commands.Send)
    def send(self, command: commands.Send, client: Client) -> Awaitable[Raw]:
        images = client.uploads.take(command.images)
        return self._runs.relay.call(self._runs.get(command.run), command, images, client.identity.name)

    @handles(commands.Start)
    def start(self, command: commands.Start, client: Client) -> Awaitable[Run]:
        images = client.uploads.take(command.images)
        check_fits((), Queued("", command.text, len(images)))
        return self._start(replace(command, prompt=command.prompt or uuid.uuid4()), images, client)

    async def _start(self, command: commands.Start, images: Images, client: Client) -> Run:
        # Shielded, or a tab that closes would leave a run without its message.
        with trio.CancelScope(shield=True):
            run = await self._runs.open(command)
            send = commands.Send(run.id, command.text, command.prompt)
            await self._runs.relay.call(run, send, images, client.identity.name)
        return run.run
