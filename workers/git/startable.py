"""The files through which a repository can make git start a program."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from etabli.workers.git.command import GitError, git_entries, git_line
from etabli.workers.git.repository import checkout_root

# The folder in `.git` where a job makes its merges. One is enough, since jobs run one at a time.
SCRATCH_NAME = "etabli-merge"

_OF_GIT_FOLDER = ("config", "config.worktree", "hooks", "modules")
_INCLUDE = re.compile(r"include(if\..*)?\.path")


def startable_by_git(folder: Path) -> tuple[list[Path], list[str]]:
    """Gives the paths of git's settings and hooks, then the values of its settings.

    Any of those values can be a command that names a script.
    """
    root = checkout_root(folder)
    paths, values = list(_of_inner_repositories(folder)), []
    listed = git_entries(root, "config", "-z", "--list", "--show-origin")
    for origin, entry in zip(listed[::2], listed[1::2], strict=True):
        key, _, value = entry.partition("\n")
        if not origin.startswith("file:"):
            continue
        file, named = root / origin.removeprefix("file:"), Path(os.path.expanduser(value))  # noqa: PTH111
        paths.append(file)
        values.append(value)
        if _INCLUDE.fullmatch(key):
            paths.append(file.parent / named)
        elif key == "core.hookspath":
            # Husky's hooks, in `.husky/_`, call the files of the folder above.
            paths += _with_links(root / (named.parent if named.name == "_" else named))
    with contextlib.suppress(GitError):
        own, common = (
            root / each for each in git_line(root, "rev-parse", "--git-dir", "--git-common-dir").split("\n")
        )
        paths += (*_of_repository(root / ".git"), own / "modules", common / SCRATCH_NAME)
        paths += (common / "config", common / "modules", *_with_links(common / "hooks"))
        paths += _of_submodules(root)
    return paths, values


def _with_links(hooks: Path) -> list[Path]:
    return [hooks, *(each for each in hooks.glob("*") if each.is_symlink())]


def _of_repository(dot_git: Path) -> list[Path]:
    if dot_git.is_dir():
        return [dot_git / name for name in _OF_GIT_FOLDER if os.path.lexists(dot_git / name)]
    return [dot_git]


def _of_inner_repositories(folder: Path) -> Iterator[Path]:
    for pattern in ("*/.git", "*/*/.git"):
        for dot_git in folder.glob(pattern):
            yield from _of_repository(dot_git)


def _of_submodules(root: Path) -> Iterator[Path]:
    if (root / ".gitmodules").is_file():
        yield root / ".gitmodules"
        for entry in git_entries(root, "config", "-z", "--list", "--file", ".gitmodules"):
            key, _, value = entry.partition("\n")
            if key.endswith(".path") and (inner := root / value).resolve().parent.is_relative_to(root):
                # A submodule that is not checked out has no `.git` yet, so its whole folder is listed.
                yield from _of_repository(inner / ".git") if (inner / ".git").exists() else [inner]
                if not inner.is_symlink():
                    yield from _of_submodules(inner)
