"""What a run has changed in its folder, and what a rewind would restore."""

from typing import Literal

from msgspec import Struct


class FileChange(Struct, frozen=True, kw_only=True):
    # Relative to the run's folder.
    path: str
    status: Literal["added", "modified", "deleted", "renamed"]
    renamed_from: str | None = None
    # Why it has no diff. `unkept` is for a file whose earlier text is not known.
    opaque: Literal["binary", "huge", "unkept"] | None = None
    added: int = 0
    removed: int = 0
    bytes_before: int | None = None
    bytes_after: int | None = None


class Changes(Struct, frozen=True):
    # `edits` is the agent's own edits alone, for a folder that git does not know.
    source: Literal["git", "edits"]
    files: list[FileChange]
    # What was already changed when the run opened.
    earlier: list[FileChange]
    # How many files were left out.
    more: int = 0


class DiffLine(Struct, frozen=True):
    sign: Literal["+", "-", " "]
    # The line's number: in the old text if it was removed, and otherwise in the new.
    number: int
    text: str
    # Whether this is the file's last line, and has no line end.
    unended: bool = False


class FileDiff(Struct, frozen=True):
    hunks: list[list[DiffLine]]


class RewindPreview(Struct, frozen=True):
    files: tuple[str, ...] = ()
    # Why no file can be restored.
    obstacle: Literal["no_checkpoint", "terminal"] | None = None


class Restored(Struct, frozen=True):
    unrestored: tuple[str, ...]
