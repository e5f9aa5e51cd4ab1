"""Files for a message: held while a client sends them, then kept where the run's agent can read them."""

import itertools
import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from uuid import UUID

from etabli.protocol.attached import with_files
from etabli.protocol.commands import UploadFile
from etabli.protocol.limits import FILE_BYTES, MESSAGE_FILES, MIB, RUN_FILE_BYTES
from etabli.protocol.private.disk import open_private, sync_path
from etabli.protocol.refusals import Refusal
from etabli.supervisor.runs.lasting import LastingRun

_NAME_BYTES = 200
# Past this many, the oldest upload is dropped. A client that gives up on a message does not say so, and its
# uploads would otherwise pile up.
_PENDING_FILES = 2 * MESSAGE_FILES


@dataclass
class Upload:
    name: str
    # A temporary file with no name, so that a crash cannot leave it behind.
    content: IO[bytes]
    size: int = 0


def plain_name(name: str) -> str:
    """A name that needs no quoting, in a shell or in a prompt, and that is neither hidden nor a path."""
    plain = re.sub(r"[^\w.+-]+", "_", re.split(r"[/\\]", name)[-1])
    return plain.encode()[-_NAME_BYTES:].decode(errors="ignore").lstrip(".-") or "file"


class FileUploads:
    """The files that one connection has uploaded, until a message cites them."""

    def __init__(self) -> None:
        self._pending: dict[str, Upload] = {}
        self._ids = itertools.count(1)

    def add(self, piece: UploadFile, disk: Path) -> str:
        id = piece.file or f"file-{next(self._ids)}"
        (upload,) = self.take((id,)) if piece.file else (None,)
        try:
            # Unbuffered, so that a full disk fails this write and not a later one.
            upload = upload or Upload(plain_name(piece.name), tempfile.TemporaryFile(dir=disk, buffering=0))  # noqa: SIM115
            upload.size += len(piece.data)
            if upload.size <= FILE_BYTES and upload.content.write(piece.data) == len(piece.data):
                self._pending[id] = upload
                if len(self._pending) > _PENDING_FILES:
                    self._pending.pop(next(iter(self._pending))).content.close()
                return id
            reason = f"it is over {FILE_BYTES // MIB} MiB" if upload.size > FILE_BYTES else "the disk is full"
        except OSError as error:
            reason = f"{disk}: {error.strerror}"
        discard([upload] if upload else [])
        raise Refusal("bad_file", reason)

    def take(self, ids: tuple[str, ...]) -> list[Upload]:
        if len(set(ids) & self._pending.keys()) != len(ids):
            raise Refusal("bad_file", "it was not sent on this connection, or is cited twice")
        return [self._pending.pop(id) for id in ids]

    def close(self) -> None:
        discard(self.take(tuple(self._pending)))


def discard(uploads: Sequence[Upload]) -> None:
    for upload in uploads:
        upload.content.close()


def names_of(uploads: Sequence[Upload]) -> list[str]:
    """Gives each upload a name of its own, even on a disk that ignores case."""
    names: dict[str, str] = {}
    for upload in uploads:
        tried = (f"{count}-{upload.name}" if count > 1 else upload.name for count in itertools.count(1))
        name = next(each for each in tried if each.casefold() not in names)
        names[name.casefold()] = name
    return list(names.values())


def folder_for(run: LastingRun, prompt: UUID) -> Path:
    return run.files.folder.sibling(run.run.work).attachments.resolve() / str(prompt)


def named_in(text: str, uploads: Sequence[Upload], folder: Path) -> str:
    """The message's text, followed by the path that each file will have in that folder."""
    return with_files(text, (folder / name for name in names_of(uploads)))


def keep(uploads: Sequence[Upload], folder: Path) -> bool:
    """Writes a message's files into its folder, and syncs. False if an earlier try of it had done so."""
    if folder.exists():
        return False
    draft = folder.with_suffix(".draft")
    try:
        shutil.rmtree(draft, ignore_errors=True)
        held = sum(file.stat().st_size for file in folder.parent.glob("*/*"))
        if held + sum(each.size for each in uploads) > RUN_FILE_BYTES:
            raise Refusal("limit", f"a run keeps {RUN_FILE_BYTES // MIB:,} MiB of files at most")
        for each in (folder.parent.parent, folder.parent, draft):
            each.mkdir(mode=0o700, exist_ok=True)
        for name, upload in zip(names_of(uploads), uploads, strict=True):
            with os.fdopen(open_private(draft / name, os.O_WRONLY), "wb") as file:
                upload.content.seek(0)
                shutil.copyfileobj(upload.content, file)
            sync_path(draft / name)
        sync_path(draft)
        draft.rename(folder)
    except OSError as error:
        shutil.rmtree(draft, ignore_errors=True)
        raise Refusal.unwritable(folder.parent, error) from error
    sync_path(folder.parent)
    sync_path(folder.parent.parent)
    return True
