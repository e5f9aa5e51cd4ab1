"""The files that an agent's calls change, and what they held before. Changes shows those that git ignores."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from etabli.protocol.limits import MIB
from etabli.protocol.thread import Tool
from etabli.workers.drivers.acp.journal.lines import Original, start_of
from etabli.workers.drivers.acp.journal.thread import StoredThread
from etabli.workers.drivers.acp.profiles.shapes import changed_paths
from etabli.workers.git.contents import UNKNOWN, Content, Versions, is_same, read_content

# Copies are made while the run waits, so one call gets only this much.
_COPIED_BYTES = MIB


def files_of(call: Tool) -> list[str]:
    return [path for path in changed_paths(call.tool, call.input) if path]


def has_succeeded(call: Tool) -> bool:
    return call.result is not None and not call.failed


class Originals:
    """Copies a file as a call on it is announced, and gives the copy to keep once that call has succeeded.

    A call's own diff would not do: it can be a fragment, and a write does not say whether there was a file.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._kept: set[str] = set()
        # By call, then by path.
        self._copies: dict[str, dict[str, Content | None]] = {}

    def take(self, call: Tool, at: float) -> list[Original]:
        named = dict.fromkeys(os.path.normpath(self._folder / path) for path in files_of(call))
        paths = [path for path in named if path not in self._kept and Path(path).is_relative_to(self._folder)]
        if call.result is None:
            self._copy(call.id, paths)
            return []
        copies = self._copies.pop(call.id, {})
        if call.failed:
            return []
        self._kept.update(paths)
        return [Original(path, at, _before(Path(path), copies.get(path, UNKNOWN))) for path in paths]

    def _copy(self, call: str, paths: list[str]) -> None:
        room = _COPIED_BYTES
        for path in paths:
            if path not in (copies := self._copies.setdefault(call, {})):
                copies[path] = copy = read_content(Path(path), room)
                room -= len(copy.data or b"") if copy else 0


def _before(path: Path, copy: Content | None) -> Content | None:
    """What the file held before the call, or `UNKNOWN` if the copy shows no change.

    An agent that does not ask can finish its edit before we read of the call. The copy is then of the new
    file.
    """
    if is_same(copy, read_content(path, _COPIED_BYTES)):
        return UNKNOWN
    return copy and replace(copy, modified_ns=None)


def own_edits(folder: Path, session: Path, since: float) -> Iterator[Versions]:
    first: dict[Path, Content | None] = {}
    with StoredThread.open(session) as stored:
        for line in stored.lines_backward(start_of(Original)):
            if isinstance(line, Original):
                if line.at < since:
                    break
                first[Path(os.path.normpath(line.path))] = line.content
    for path, before in first.items():
        if path.is_relative_to(folder):
            yield Versions(str(path.relative_to(folder)), before, read_content(path))
