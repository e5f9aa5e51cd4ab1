"""What a run has changed, what a rewind would restore, and what can be undone."""

from typing import Literal

from msgspec import Struct

# `ignored` is what the agent's own tools wrote where git does not look.
Scope = Literal["run", "turn", "uncommitted", "branch", "ignored"]


class FileChange(Struct, frozen=True, kw_only=True):
    # From the comparison's `root`. In `Changes`, from the run's folder.
    path: str
    status: Literal["added", "modified", "deleted", "renamed"]
    renamed_from: str | None = None
    # Why it has no diff. `unkept` is for a file whose earlier text is not known.
    opaque: Literal["binary", "huge", "unkept"] | None = None
    added: int = 0
    removed: int = 0
    bytes_before: int | None = None
    bytes_after: int | None = None
    # Stands for the file's old and new content, so it changes when either does.
    version: str = ""


class Lines(Struct, frozen=True):
    added: int
    removed: int


class Comparison(Struct, frozen=True, kw_only=True):
    # The root of the checkout, or the run's folder if git does not know it.
    root: str
    # The trees that git compared. Without them, the files are those that the agent's own tools wrote.
    before: str | None = None
    after: str | None = None
    # The scopes that this run has.
    scopes: list[Scope]
    # What the scope `branch` is compared with. It is None in the other scopes.
    base: str | None = None
    # Changes when the files change, or when another commit is checked out.
    version: str
    # None if `version` is the one that the client knows.
    files: list[FileChange] | None
    # How many files were left out. They count in `lines`.
    more: int = 0
    lines: Lines
    # The line counts of the scope `run`, whichever scope was asked for. They are the run's `added` and
    # `removed`.
    run_lines: Lines


class Replacement(Struct, frozen=True):
    """Neighbouring lines that changed."""

    # Where they are in the new text, from 0, and how many they are.
    at: int
    added: int
    # The lines that were there.
    removed: list[str]


class TextDiff(Struct, frozen=True, kw_only=True):
    # The whole of the new text, which gives all the context that a reader can ask for.
    lines: list[str]
    replacements: list[Replacement]
    # Whether each text's last line has no line end.
    was_unended: bool = False
    is_unended: bool = False


UndoableKind = Literal["revert", "restore", "undo"]


class Undoable(Struct, frozen=True):
    id: str
    kind: UndoableKind
    at: float
    # Absolute paths.
    files: tuple[str, ...]
    undone: bool = False


class Overwritten(Struct, frozen=True):
    # What `undo` takes to bring it back. None if nothing was overwritten.
    undo: str | None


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
    # Those of `files` that hold edits which the agent's own tools did not make.
    edited: tuple[str, ...] = ()


class Restored(Struct, frozen=True):
    unrestored: tuple[str, ...]
    # What `undo` takes to bring the files back.
    undo: str | None = None
