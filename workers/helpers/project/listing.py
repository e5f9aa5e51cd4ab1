"""Lists the files of a folder for `@`, leaving out those that git ignores."""

import contextlib
import itertools
import os
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from etabli.protocol.limits import FILES_INDEXED
from etabli.workers.git.command import GitError, git_entries
from etabli.workers.git.snapshots import SUBMODULE
from etabli.workers.helpers.project.ignore_files import Rules, are_ignoring, rules_in


def list_files(folder: Path) -> list[str]:
    """Lists the files' relative paths, secrets included."""
    return list(itertools.islice(_files(folder), FILES_INDEXED))


def _files(folder: Path) -> Iterator[str]:
    entries = _ask_git(folder)
    # Git lists nothing in a folder that its repository ignores, so such a folder is walked too.
    for entry in entries or _walk(folder):
        if entry.endswith("/"):
            yield from (entry + path for path in _files(folder / entry))
        else:
            yield entry


def _ask_git(folder: Path) -> list[str]:
    """The paths that git does not ignore. Submodules and nested repositories end with a slash."""
    try:
        staged = git_entries(folder, "ls-files", "-z", "--stage")
        untracked = git_entries(folder, "ls-files", "-z", "--others", "--exclude-standard")
    except GitError:
        return []
    tracked = (entry.partition("\t")[2] + "/" * entry.startswith(SUBMODULE) for entry in staged)
    # A submodule that is not checked out lists itself as "./".
    return [path for path in dict.fromkeys([*tracked, *untracked]) if path != "./"]


def _walk(root: Path) -> Iterator[str]:
    """Lists files without git, the shallowest first, still leaving out what .gitignore files name."""
    waiting: deque[tuple[str, list[Rules]]] = deque([("", [])])
    while waiting:
        prefix, rules = waiting.popleft()
        rules = rules_in(root, prefix) + rules
        with contextlib.suppress(OSError):
            for entry in list(os.scandir(root / prefix)):
                is_folder = entry.is_dir(follow_symlinks=False)
                path = prefix + entry.name + ("/" if is_folder else "")
                if entry.name == ".git" or are_ignoring(rules, path):
                    continue
                if is_folder and not os.path.lexists(f"{entry.path}/.git"):
                    waiting.append((path, rules))
                else:
                    yield path
