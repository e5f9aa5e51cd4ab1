"""What the two sources of changes have in common: git's trees, and the agent's own edits."""

import abc
from pathlib import Path

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.changes import FileChange, Lines
from etabli.workers.git.undo import Held
from etabli.workers.helpers.review.diffs import Texts


class Difference(abc.ABC):
    """How files differ between two moments. Paths are from `root`."""

    root: Path

    @abc.abstractmethod
    def files(self) -> list[FileChange]: ...

    @abc.abstractmethod
    def texts(self, path: str) -> Texts:
        """Refuses a file that is not text."""

    @abc.abstractmethod
    def content(self, path: str, *, old: bool) -> bytes: ...

    @abc.abstractmethod
    def places(self, path: str) -> tuple[Path, Path]:
        """Where the file was and where it is. `path` is only a key, since a real name may not be UTF-8."""

    @abc.abstractmethod
    def original(self, path: str) -> Held | None:
        """The file as it was, fit to be written back."""

    def change(self, path: str) -> FileChange | None:
        return next((each for each in self.files() if each.path == path), None)

    def lines(self) -> Lines:
        files = self.files()
        return Lines(sum(each.added for each in files), sum(each.removed for each in files))


def not_among_them(path: str) -> Refusal:
    return Refusal("no_changes", f"{path} is not among them")


def no_text(path: str) -> Refusal:
    return Refusal("no_changes", f"{path} is binary, or too large")


def unkept(path: str) -> Refusal:
    return Refusal("not_reverted", f"the earlier content of {path} was not kept")


def permissions_for(file: Path, *, executable: bool) -> int:
    """The file's present permissions, or the usual ones if it is missing, made executable or not."""
    present = file.stat().st_mode & 0o777 if file.is_file() and not file.is_symlink() else 0o644
    if executable == bool(present & 0o100):
        return present
    return present | (present & 0o444) >> 2 if executable else present & ~0o111
