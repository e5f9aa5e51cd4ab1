"""What git ignores, asked for a few names at a time so that the size of the repository does not count."""

import contextlib
import os
from pathlib import Path

from etabli.workers.git.command import GitError, check_ignore, git_entries
from etabli.workers.git.repository import checkout_root
from etabli.workers.helpers.project.ignore_files import are_ignoring, rules_in


def is_ignored(folder: Path, path: Path) -> bool:
    """A repository within the folder has rules of its own, and can itself be ignored by the one around it."""
    while path != folder:
        if ignored_among(folder, path.parent, [path.name]):
            return True
        root = checkout_root(path.parent)
        path = root if folder in root.parents and os.path.lexists(root / ".git") else folder
    return False


def ignored_among(folder: Path, parent: Path, names: list[str]) -> set[str]:
    """Those of the names in `parent` that are ignored. `folder` is the run's."""
    with contextlib.suppress(GitError):
        ignored = _ask_git(parent, names)
        # If the repository ignores the run's whole folder, git's answer would hide every file.
        if not (
            ignored and checkout_root(parent) in folder.parents and _ask_git(folder.parent, [folder.name])
        ):
            return ignored
    return _ask_ignore_files(folder, parent, names)


def _ask_git(parent: Path, names: list[str]) -> set[str]:
    # With the index, git would go through all of it for each name. So tracked files are taken out afterwards.
    ignored = check_ignore(parent, names, "--no-index")
    tracked = git_entries(parent, "ls-files", "-z", "--", *ignored) if ignored else []
    return ignored - {path.partition("/")[0] for path in tracked}


def _ask_ignore_files(folder: Path, parent: Path, names: list[str]) -> set[str]:
    inner = parent.relative_to(folder)
    prefixes = ["".join(f"{part}/" for part in place.parts) for place in (inner, *inner.parents)]
    rules = [each for prefix in prefixes for each in rules_in(folder, prefix)]

    def path_of(name: str) -> str:
        return prefixes[0] + name + "/" * os.path.isdir(parent / name)  # noqa: PTH112 (it cannot raise)

    return {name for name in names if rules and are_ignoring(rules, path_of(name))}
