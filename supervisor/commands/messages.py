"""Commands that bring a message, with what is attached to it."""

import shutil
import uuid
from collections.abc import Awaitable

import trio
from msgspec import Raw
from msgspec.structs import replace

from etabli.protocol import commands
from etabli.protocol.handlers import handles
from etabli.protocol.private.queued_images import Images
from etabli.protocol.private.queueing import check_fits, check_length
from etabli.protocol.refusals import UNDECIDED, Refusal
from etabli.protocol.replies.controls import FileUploaded
from etabli.protocol.run import Run
from etabli.protocol.state import Queued
from etabli.supervisor.commands import file_uploads
from etabli.supervisor.commands.client import Client
from etabli.supervisor.commands.file_uploads import Upload
from etabli.supervisor.runs.lasting import LastingRun
from etabli.supervisor.runs.table import RunTable, new_run_id


def first_words(text: str, files: list[Upload]) -> str:
    """What a new run is named after."""
    return text.strip() or ", ".join(file_uploads.names_of(files))


class MessageCommands:
    def __init__(self, runs: RunTable) -> None:
        self._runs = runs
        # A retry from a new connection can overlap the first try. Without the lock, both would write the same
        # folder, and check the run's quota before either had used it.
        self._keeping = trio.Lock()

    @handles(commands.UploadFile)
    def upload_file(self, command: commands.UploadFile, client: Client) -> FileUploaded:
        return FileUploaded(client.files.add(command, self._runs.around.folder.parent))

    @handles(commands.Send)
    def send(self, command: commands.Send, client: Client) -> Awaitable[Raw]:
        images, run = client.images.take(command.images), self._runs.get(command.run)
        if command.files:
            return self._send_with(client.files.take(command.files), run, command, images, client)
        return self._runs.relay.call(run, command, images, client.identity.name)

    @handles(commands.Start)
    def start(self, command: commands.Start, client: Client) -> Awaitable[Run]:
        images, files = client.images.take(command.images), client.files.take(command.files)
        check_fits((), Queued("", command.text, len(images) + len(files)))
        return self._start(replace(command, prompt=command.prompt or uuid.uuid4()), images, files, client)

    async def _start(
        self, command: commands.Start, images: Images, files: list[Upload], client: Client
    ) -> Run:
        # Shielded, or a tab that closes would leave a run without its message.
        with trio.CancelScope(shield=True), self._runs.around.places.using(new_run_id(command.prompt)):
            try:
                run = await self._runs.open(replace(command, text=first_words(command.text, files)))
                send = commands.Send(run.id, command.text, command.prompt)
                await self.deliver(run, send, images, files, client)
            finally:
                file_uploads.discard(files)
        return run.run

    async def _send_with(
        self, files: list[Upload], run: LastingRun, send: commands.Send, images: Images, client: Client
    ) -> Raw:
        try:
            return await self.deliver(run, send, images, files, client)
        finally:
            file_uploads.discard(files)

    async def deliver(
        self, run: LastingRun, send: commands.Send, images: Images, files: list[Upload], client: Client
    ) -> Raw:
        """Writes the files to the disk, then sends the message that names them. A retry names
        the same paths."""
        if not files:
            sent: Raw = await self._runs.relay.call(run, send, images, client.identity.name)
            return sent
        prompt = send.prompt or uuid.uuid4()
        folder = file_uploads.folder_for(run, prompt)
        text = file_uploads.named_in(send.text, files, folder)
        check_length(text)
        async with self._keeping:
            is_new = await trio.to_thread.run_sync(file_uploads.keep, files, folder)
        try:
            named = replace(send, text=text, prompt=prompt, files=())
            reply: Raw = await self._runs.relay.call(run, named, images, client.identity.name)
        except Refusal as refusal:
            if is_new and refusal.problem.code not in UNDECIDED:
                shutil.rmtree(folder, ignore_errors=True)
            raise
        return reply
