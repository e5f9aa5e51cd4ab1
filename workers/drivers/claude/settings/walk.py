"""Goes through folders as Claude Code does: into hidden ones and through links, but never round a loop."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

from etabli.workers.drivers.claude.files import Entry, entries
from etabli.workers.drivers.links import differs_by_process

# A link to `/`, or a home folder, must not hold up an opening for minutes.
MOST_FOLDERS = 25_000


class Walk:
    """One search. It notes the places that it could not search whole, where Claude Code may find more."""

    def __init__(self) -> None:
        self.too_large: list[Path] = []
        self.unreadable: list[Path] = []

    def reaches(self, path: Path) -> bool:
        if differs_by_process(path):
            self.unreadable.append(path)
            return False
        return os.path.exists(path)  # noqa: PTH110 (Path.exists raises on a folder that is closed to us)

    def children(self, folder: Path) -> list[Path]:
        return [Path(entry) for entry in self._entries(folder)] if self.reaches(folder) else []

    def files(self, top: Path, suffix: str) -> list[Path]:
        found = (entry for entry in self.tree(top, lambda _: True) if entry.name.endswith(suffix))
        return sorted(Path(entry) for entry in found if not _is_folder(entry))

    def tree(self, top: Path, enters: Callable[[Entry], bool]) -> Iterator[Entry]:
        """Yields the shallowest entries first. A folder that several links lead to is entered once."""
        waiting = deque([str(top)] if self.reaches(top) else [])
        entered: set[tuple[int, int]] = set()
        while waiting:
            folder = waiting.popleft()
            try:
                status = os.stat(folder)  # noqa: PTH116
            except OSError:
                continue
            if (identity := (status.st_dev, status.st_ino)) in entered:
                continue
            if len(entered) == MOST_FOLDERS:
                self.too_large.append(top)
                return
            entered.add(identity)
            for entry in self._entries(folder):
                yield entry
                if _is_folder(entry) and enters(entry):
                    waiting.append(entry.path)

    def _entries(self, folder: Path | str) -> list[Entry]:
        found = sorted(entries(folder), key=lambda entry: entry.name)
        return [entry for entry in found if not entry.is_symlink() or self.reaches(Path(entry))]


def _is_folder(entry: Entry) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False
