"""What the viewer shows of a file."""

import base64
import io
import os
import stat
from pathlib import Path
from typing import BinaryIO

from msgspec.structs import replace

from etabli.protocol.commands import ReadFile
from etabli.protocol.limits import MIB, VIEWED_IMAGE_BYTES
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.files import FileView, TextPage
from etabli.protocol.text import decode_text, well_formed
from etabli.protocol.thread import ImageData
from etabli.workers.git.contents import is_binary
from etabli.workers.helpers.project.files.confinement import find_place, opened
from etabli.workers.helpers.project.files.pages import Pages

# Pages are cut from UTF-8. A file up to this size is converted whole, and a larger one must be UTF-8 already.
_CONVERTED_BYTES = MIB
_IMAGE_TYPES = {
    ".avif": "image/avif",
    ".bmp": "image/bmp",
    ".gif": "image/gif",
    ".ico": "image/x-icon",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}


def read_file(folder: Path, command: ReadFile) -> FileView | None:
    place = find_place(folder, command.path)
    with opened(folder, place) as descriptor:
        status = os.fstat(descriptor)
        stamp = f"{status.st_dev:x}-{status.st_ino:x}-{status.st_size:x}-{status.st_ctime_ns:x}"
        view = FileView(well_formed(place.path), "binary", status.st_size, stamp)
        if stamp == command.unless:
            return None
        if stat.S_ISDIR(status.st_mode):
            return replace(view, kind="folder")
        if not stat.S_ISREG(status.st_mode):
            raise Refusal("file_unreadable", "it is not a regular file")
        with os.fdopen(descriptor, "rb", closefd=False) as file:
            image, page = _image(file, place.real, view.bytes), _page(file, view, command)
    return replace(view, kind="image" if image else "text" if page else "binary", image=image, page=page)


def _image(file: BinaryIO, path: Path, size: int) -> ImageData | None:
    if (media_type := _IMAGE_TYPES.get(path.suffix.lower())) and 0 < size <= VIEWED_IMAGE_BYTES:
        return ImageData(media_type, base64.b64encode(file.read(size)).decode())
    return None


def _page(file: BinaryIO, view: FileView, command: ReadFile) -> TextPage | None:
    file.seek(0)
    head, size = file.read(min(view.bytes, _CONVERTED_BYTES)), view.bytes
    if size <= _CONVERTED_BYTES:
        head = decode_text(head, errors="replace").encode()
        file, size = io.BytesIO(head), len(head)
    if is_binary(head):
        return None
    pages = Pages(file, size, view.stamp)
    if command.line:
        return pages.around(command.line)
    return pages.ending_at(command.offset) if command.backwards else pages.starting_at(command.offset)
