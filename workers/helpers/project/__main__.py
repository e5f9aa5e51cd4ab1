import functools
from pathlib import Path

import msgspec

from etabli.protocol.commands import (
    FindFiles,
    ListChanges,
    ListFolders,
    ListResources,
    ListWorktrees,
    ProjectCommand,
    ReadChange,
    RemoveWorktree,
)
from etabli.protocol.private.pipe import Call
from etabli.workers.drivers.claude.project import resources
from etabli.workers.drivers.claude.registry import check_unused
from etabli.workers.git.worktrees import remove_worktree, repository
from etabli.workers.helpers.project.finder import Finder
from etabli.workers.helpers.project.subfolders import subfolders
from etabli.workers.helpers.review.survey import review
from etabli.workers.helpers.serving import serve

_FOLDERS_KEPT = 6

_finder_of = functools.lru_cache(_FOLDERS_KEPT)(Finder)


def _answer(call: Call) -> object:
    command: ProjectCommand = msgspec.json.decode(call.command, type=ProjectCommand)
    folder = Path(call.folder)
    match command:
        case FindFiles():
            return _finder_of(folder).find(command.query)
        case ListResources():
            return list(resources(folder))
        case ListFolders():
            return subfolders(folder)
        case ListWorktrees():
            return repository(folder)
        case ListChanges() | ReadChange():
            return review(command, folder)
        case RemoveWorktree():
            remove_worktree(folder, command.discard, check_unused)
            return None


serve(_answer)
