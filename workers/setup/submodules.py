"""Fills a new worktree's submodules from the clones that the person already has, with no network."""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from etabli.workers.git.command import GitError, git, git_answer, git_entries, git_line
from etabli.workers.git.snapshots import SUBMODULE

# `--force` finishes a checkout that was interrupted. It can lose nothing, since only empty submodules get it.
_UPDATE = ("submodule", "update", "--init", "--checkout", "--force")
# Git refuses to clone a submodule from a local path, since a repository could name any. Here we name it.
_LOCAL_PATHS = {"protocol.file.allow": "always"}


class Submodule(NamedTuple):
    # The checkout whose submodule it is.
    parent: Path
    name: str
    path: str

    @property
    def folder(self) -> Path:
        return self.parent / self.path

    @property
    def cloning_arguments(self) -> list[str]:
        """The command that fills it from its own remote, to be run in `parent`."""
        return ["git", "--literal-pathspecs", *_UPDATE, "--progress", "--", self.path]


def fill_from_checkout(source: Path, root: Path, must_stop: Callable[[], bool]) -> list[Submodule]:
    """Fills the submodules that `source` has a clone of, at any depth. Gives those that are left empty."""
    empty = []
    for submodule in _submodules(root):
        twin = source / submodule.path
        if not _is_filled(submodule.folder) and not must_stop() and _is_filled(twin):
            with contextlib.suppress(GitError):
                _clone_twin(submodule, twin)
        if _is_filled(submodule.folder):
            empty += fill_from_checkout(twin, submodule.folder, must_stop)
        else:
            empty.append(submodule)
    return empty


def _submodules(root: Path) -> Iterator[Submodule]:
    listed = git_answer(root, "config", "-z", "--file=.gitmodules", "--list") if _declares_any(root) else None
    declared = dict(entry.partition("\n")[::2] for entry in (listed or "").split("\0"))
    staged = git_entries(root, "ls-files", "-z", "--stage") if listed else []
    linked = {entry.partition("\t")[2] for entry in staged if entry.startswith(SUBMODULE)}
    for key, path in declared.items():
        section, _, field = key.rpartition(".")
        if section.startswith("submodule.") and field == "path" and path in linked:
            update = git_answer(root, "config", f"{section}.update") or declared.get(f"{section}.update")
            if update != "none":
                yield Submodule(root, section.removeprefix("submodule."), path)


def _declares_any(root: Path) -> bool:
    return (root / ".gitmodules").is_file()


def _is_filled(folder: Path) -> bool:
    """A clone has no index until its first checkout has ended."""
    index = os.path.lexists(folder / ".git") and git_answer(folder, "rev-parse", "--git-path", "index")
    return bool(index and (folder / index).exists())


def _clone_twin(submodule: Submodule, twin: Path) -> None:
    """Clones the submodule from its local twin, then points it at its real remote.

    Git hard-links the objects, so they take no room.
    """
    parent, key = submodule.parent, f"submodule.{submodule.name}.url"
    git(parent, "submodule", "init", "--", submodule.path)
    remote, clone = git_line(parent, "config", key), git_line(twin, "rev-parse", "--absolute-git-dir")
    try:
        git(parent, *_UPDATE, "--", submodule.path, settings=_LOCAL_PATHS | {key: clone}, may_fetch=True)
    finally:
        if os.path.lexists(submodule.folder / ".git"):
            git(submodule.folder, "remote", "set-url", "--", "origin", remote)
            branches = "+refs/remotes/origin/*:refs/remotes/origin/*"
            flags = ("--quiet", "--prune", "--no-recurse-submodules")
            git(submodule.folder, "fetch", *flags, clone, branches, settings=_LOCAL_PATHS, may_fetch=True)
