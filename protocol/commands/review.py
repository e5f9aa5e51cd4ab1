"""Changes and rewinds."""

from typing import Annotated

from msgspec import Meta

from etabli.protocol.commands.base import (
    Count,
    LastingCommand,
    Name,
    PathText,
    ProjectCommand,
    ServiceCommand,
    WorkerCommand,
)
from etabli.protocol.replies.changes import (
    Changes,
    Comparison,
    FileDiff,
    Overwritten,
    Restored,
    RewindPreview,
    Scope,
    TextDiff,
    Undoable,
)
from etabli.protocol.run import Run
from etabli.protocol.thread import ImageData

Tree = Annotated[str, Meta(pattern=r"\A[0-9a-f]{40,64}\Z")]


class Compare(ProjectCommand[Comparison], frozen=True):
    """Lists the files that changed in a `scope`, with git's counts. Pass the last reply's `version` as
    `known`: if nothing has changed since, `files` is null."""

    scope: Scope = "run"
    ignore_whitespace: bool = False
    known: Name = ""


class ReadDiff(ProjectCommand[TextDiff], frozen=True):
    """Gives a file's new text, and the lines that it replaced. `before` and `after` are the comparison's."""

    path: PathText
    before: Tree | None = None
    after: Tree | None = None
    ignore_whitespace: bool = False


class ReadChangedImage(ProjectCommand[ImageData], frozen=True):
    """Gives a changed image as it is or, with `old`, as it was."""

    path: PathText
    before: Tree | None = None
    after: Tree | None = None
    old: bool = False


class Revert(ProjectCommand[Overwritten], frozen=True):
    """Puts a file back as it is in `before`, or only the `replacements` of these indexes. It is refused
    if the change no longer has this `version`. Nothing that is staged changes."""

    path: PathText
    version: Name
    before: Tree | None = None
    replacements: tuple[Count, ...] | None = None
    ignore_whitespace: bool = False
    cancellable = False


class ListUndoable(ProjectCommand[list[Undoable]], frozen=True):
    """Lists the latest reverts and restores."""


class Undo(ProjectCommand[Overwritten], frozen=True):
    """Undoes a revert or a restore, and keeps the edits made since. If they touch the same lines, only
    `force` overwrites them."""

    undo: Name
    force: bool = False
    cancellable = False


class SetLineCounts(LastingCommand[None], frozen=True):
    """Corrects the run's `added` and `removed`. `compare` does so by itself."""

    added: Count
    removed: Count


class ListChanges(ProjectCommand[Changes], frozen=True):
    """Lists the scopes `run` and `ignored`, and what changed `earlier`. Paths are from the run's folder."""


class ReadChange(ProjectCommand[FileDiff], frozen=True):
    """Gives the diff of a file of `list_changes`. Each hunk is a list of `{sign, number, text, unended}`.
    `earlier` asks for the change that predates the run."""

    path: PathText
    renamed_from: PathText | None = None
    earlier: bool = False


class PreviewRewind(WorkerCommand[RewindPreview], frozen=True):
    """Lists the files that `restore_files` would change, and which were `edited` by others than the agent's
    own tools. This starts Claude Code."""

    prompt: Name
    wakes = True


class RestoreFiles(WorkerCommand[Restored], frozen=True):
    """Puts files back as they were at the prompt, except those to `keep`. `files` must be the preview's."""

    prompt: Name
    files: tuple[PathText, ...]
    keep: tuple[PathText, ...] = ()
    wakes = True


class Rewind(ServiceCommand[Run], frozen=True):
    """Ends the run, and goes on in a fork from before the prompt. It is refused, or called off, in the same
    cases as a `move`."""

    run: Name
    prompt: Name
    trust: bool = False
    agreed: tuple[Name, ...] | None = None
