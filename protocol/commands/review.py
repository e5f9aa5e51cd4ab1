"""Changes and rewinds."""

from etabli.protocol.commands.base import Name, PathText, ProjectCommand, ServiceCommand, WorkerCommand
from etabli.protocol.replies.changes import Changes, FileDiff, Restored, RewindPreview
from etabli.protocol.state import Run


class ListChanges(ProjectCommand[Changes], frozen=True):
    """Lists the files that changed since the run opened, and those that had changed `earlier`."""


class ReadChange(ProjectCommand[FileDiff], frozen=True):
    """Gives one file's diff. Each hunk is a list of `{sign, number, text, unended}`. `earlier` asks for the
    change that predates the run."""

    path: PathText
    renamed_from: PathText | None = None
    earlier: bool = False


class PreviewRewind(WorkerCommand[RewindPreview], frozen=True):
    """Lists the files that `restore_files` would change. This starts Claude Code."""

    prompt: Name
    wakes = True


class RestoreFiles(WorkerCommand[Restored], frozen=True):
    """Puts files back as they were at the prompt. `files` must equal the preview's."""

    prompt: Name
    files: tuple[PathText, ...]
    wakes = True


class Rewind(ServiceCommand[Run], frozen=True):
    """Ends the run, and goes on in a fork from before the prompt. It is refused or called off as a `move`."""

    run: Name
    prompt: Name
    trust: bool = False
    agreed: tuple[Name, ...] | None = None
