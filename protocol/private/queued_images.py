"""The images of queued messages. They lie beside the record, a file for each message."""

import contextlib
from collections.abc import Collection
from pathlib import Path

import msgspec

from etabli.protocol.limits import MIB, QUEUED_BYTES
from etabli.protocol.private.disk import write_private
from etabli.protocol.private.pipe import Attachment
from etabli.protocol.refusals import Refusal

Images = tuple[Attachment, ...]


class _Stored(msgspec.Struct, kw_only=True):
    version: int = 1
    images: Images


def check_images_fit(held_bytes: int, images: Images) -> None:
    if held_bytes + sum(len(image.data) for image in images) > QUEUED_BYTES:
        raise Refusal("limit", f"the queue holds {QUEUED_BYTES // MIB} MiB of images at most")


class QueuedImages:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, prompt: str) -> Images:
        """Empty if they were lost."""
        try:
            return msgspec.msgpack.decode((self._folder / prompt).read_bytes(), type=_Stored).images
        except (OSError, ValueError):
            return ()

    def write(self, prompt: str, images: Images) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        write_private(self._folder / prompt, msgspec.msgpack.encode(_Stored(images=images)))

    def size(self) -> int:
        with contextlib.suppress(OSError):
            return sum(file.stat().st_size for file in self._folder.iterdir())
        return 0

    def keep_only(self, prompts: Collection[str]) -> None:
        with contextlib.suppress(OSError):
            for file in self._folder.iterdir():
                if file.name not in prompts:
                    file.unlink()
