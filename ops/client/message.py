"""A message as the command line gives it: its text, its images and its files."""

import sys
import uuid
from argparse import Namespace
from pathlib import Path
from typing import Any

from etabli.ops.client.connection import Client
from etabli.ops.errors import CommandError
from etabli.protocol.commands import UploadFile
from etabli.protocol.limits import (
    COMMIT_MESSAGE_CHARS,
    FILE_BYTES,
    FILE_PIECE_BYTES,
    IMAGE_BYTES,
    MESSAGE_FILES,
    MIB,
    SCHEDULED_CHARS,
)
from etabli.protocol.private.queueing import check_length
from etabli.protocol.refusals import Refusal
from etabli.protocol.text import decode_text, well_formed
from etabli.supervisor.commands.image_uploads import checked_image


def text_or_stdin(given: str) -> str:
    if given != "-":
        return given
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
    """The file is read once and kept, since it can be a pipe and a retry must send the same bytes."""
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
        self.text = text_or_stdin(options.text)
        check_length(self.text)
        self._images = [_read_image(name) for name in options.image]
        if len(options.file) > MESSAGE_FILES:
            raise Refusal("limit", f"a message takes {MESSAGE_FILES} files at most")
        self._files = [(well_formed(Path(name).name), _read_file(name)) for name in options.file]
        # A retry reuses this id, so the run takes the message only once.
        self.prompt = uuid.uuid4()
        self.id = str(self.prompt)
        self.is_plain = not (self._images or self._files)

    async def fields(self, client: Client) -> dict[str, Any]:
        """Uploads the images and files, and gives the fields of a `send`. The uploads last only as long as
        this connection."""
        images = tuple([await client.upload(image) for image in self._images])
        files = tuple([await _upload_file(client, *file) for file in self._files])
        return {"text": self.text, "prompt": self.prompt, "images": images, "files": files}


def checked_for_later(text: str) -> str:
    if len(text) > SCHEDULED_CHARS:
        raise Refusal("limit", f"a scheduled message holds {SCHEDULED_CHARS:,} characters at most")
    return text


def commit_message(options: Namespace) -> str:
    message = text_or_stdin(options.message)
    if len(message) > COMMIT_MESSAGE_CHARS:
        raise CommandError(f"The message is over {COMMIT_MESSAGE_CHARS:,} characters.")
    return message
