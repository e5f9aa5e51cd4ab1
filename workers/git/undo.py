"""Keeps the files that a revert or a restore overwrites, so that it can be undone.

The copies are kept outside git, which would convert line ends, and cannot hold a file that is outside a
checkout.
"""

import contextlib
import os
import secrets
import stat
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from etabli.protocol.private.disk import write_private
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.changes import Undoable, UndoableKind
from etabli.protocol.text import well_formed
from etabli.workers.git.command import GitError, git

_LISTED = 50


class Held(msgspec.Struct, frozen=True):
    """What is at a path: a file's bytes, or a link's target."""

    data: bytes
    # None for a link.
    permissions: int | None


class _Copies(msgspec.Struct, frozen=True):
    # By the bytes of the absolute path. None where there was no file.
    files: dict[bytes, Held | None]
    version: int = 1


class _Note(msgspec.Struct, frozen=True):
    undoable: Undoable
    version: int = 1


def read_held(file: Path) -> Held | None:
    try:
        mode = file.lstat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISLNK(mode):
        return Held(os.fsencode(file.readlink()), None)
    return Held(file.read_bytes(), stat.S_IMODE(mode)) if stat.S_ISREG(mode) else None


def _put_held(file: Path, held: Held | None) -> None:
    """Replaces the file in one step. A link is replaced, and never followed."""
    if read_held(file) == held:
        return
    if held is None:
        file.unlink()
        return
    if file.is_dir() and not file.is_symlink():
        file.rmdir()
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".etabli-{secrets.token_hex(4)}")
    try:
        if held.permissions is None:
            draft.symlink_to(os.fsdecode(held.data))
        else:
            draft.touch(0o600, exist_ok=False)
            draft.write_bytes(held.data)
            draft.chmod(held.permissions)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


class UndoLog:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def begin(self, kind: UndoableKind, files: Iterable[Path]) -> str:
        """Copies the files, and returns once the copies are on the disk. Call `end` after the change."""
        id = str(time.time_ns())
        self._folder.mkdir(0o700, exist_ok=True)
        self._write_before(id, kind, {file: read_held(file) for file in files})
        return id

    def end(self, id: str, spared: Iterable[Path] = ()) -> None:
        """Puts the `spared` files back as they were, and notes what the change left in the others.

        By that note, an undo can tell the edits that were made after the change.
        """
        before = self._copies(id, "before")
        if put_back := {file: before.pop(file) for file in spared}:
            _put_all(put_back)
            self._write_before(id, self._undoable(id).kind, before)
        # Without that note, an undo asks before it overwrites anything.
        with contextlib.suppress(OSError):
            self._write(id, "after", _Copies({os.fsencode(file): read_held(file) for file in before}))

    def write(self, kind: UndoableKind, files: dict[Path, Held | None]) -> str:
        id = self.begin(kind, files)
        try:
            _put_all(files)
        finally:
            self.end(id)
        return id

    def listed(self) -> list[Undoable]:
        """The latest first."""
        ids = sorted((file.stem for file in self._folder.glob("*.note")), reverse=True)
        return [self._undoable(id) for id in ids[:_LISTED]]

    def undo(self, id: str, *, force: bool) -> str | None:
        """Takes a change back, and keeps the edits that were made since.

        With `force`, it overwrites the edits that clash, and gives the id with which to undo that in turn.
        """
        undoable = self._undoable(id)
        if undoable.undone:
            return None
        after = self._copies(id, "after") if self._file(id, "after").exists() else {}
        wanted, clashing = self._copies(id, "before"), []
        for file, before in wanted.items():
            now = read_held(file)
            if now == before or (file in after and now == after[file]):
                continue
            if merged := _merged(now, after.get(file), before):
                wanted[file] = merged
            else:
                clashing.append(well_formed(file.name))
        if clashing and not force:
            raise Refusal("undo_clashes", ", ".join(clashing))
        if clashing:
            overwriting = self.write("undo", wanted)
        else:
            _put_all(wanted)
        self._write(id, "note", _Note(replace(undoable, undone=True)))
        return overwriting if clashing else None

    def _undoable(self, id: str) -> Undoable:
        if not (id.isdecimal() and self._file(id, "note").exists()):
            raise Refusal("not_reverted", "there is no such thing to undo")
        return msgspec.msgpack.decode(self._file(id, "note").read_bytes(), type=_Note).undoable

    def _copies(self, id: str, when: str) -> dict[Path, Held | None]:
        copies = msgspec.msgpack.decode(self._file(id, when).read_bytes(), type=_Copies)
        return {Path(os.fsdecode(path)): held for path, held in copies.files.items()}

    def _write_before(self, id: str, kind: UndoableKind, files: dict[Path, Held | None]) -> None:
        self._write(id, "before", _Copies({os.fsencode(file): held for file, held in files.items()}))
        names = tuple(well_formed(str(file)) for file in files)
        self._write(id, "note", _Note(Undoable(id, kind, time.time(), names)))

    def _write(self, id: str, part: str, content: msgspec.Struct) -> None:
        write_private(self._file(id, part), msgspec.msgpack.encode(content))

    def _file(self, id: str, part: str) -> Path:
        return self._folder / f"{id}.{part}"


def _put_all(files: dict[Path, Held | None]) -> None:
    """Deletions first: one can make room for a folder."""
    for file in sorted(files, key=lambda file: files[file] is not None):
        _put_held(file, files[file])


def _merged(now: Held | None, after: Held | None, before: Held | None) -> Held | None:
    """The file as it is now, with the change from `before` to `after` taken out.

    None if later edits touch the same lines.
    """
    sides = [side for side in (now, after, before) if side and side.permissions is not None]
    if len(sides) < 3:
        return None
    with tempfile.TemporaryDirectory(prefix="etabli-undo-") as folder, contextlib.suppress(GitError):
        for name, side in zip("abc", sides, strict=True):
            Path(folder, name).write_bytes(side.data)
        return replace(sides[0], data=git(Path(folder), "merge-file", "--stdout", *"abc"))
    return None
