"""Finds the repository around a folder from its files, without running git."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path


def up_to_root(folder: Path) -> Iterator[Path]:
    """The folder and its parents, as far as the root of its repository if it is in one."""
    for place in (folder, *folder.parents):
        yield place
        if _is_root(place):
            return


def main_checkout(folder: Path) -> Path | None:
    """The root of the folder's repository or, for a worktree, of the checkout that it was made from."""
    *_, root = up_to_root(folder)
    with contextlib.suppress(OSError, ValueError):
        own = _named_in(root / ".git")
        common = _named_in(own / "commondir")
        # Any folder can claim to be a worktree of a trusted repository. The repository must say so too.
        if own.parent == common / "worktrees" and _named_in(own / "gitdir") == root.resolve() / ".git":
            return common.parent if common.name == ".git" else common
    return root if _is_root(root) else None


def _is_root(place: Path) -> bool:
    return os.path.exists(place / ".git")  # noqa: PTH110 (Path.exists raises on a folder that is closed to us)


def _named_in(file: Path) -> Path:
    if not file.is_file():
        raise FileNotFoundError(file)
    named = os.fsdecode(file.read_bytes()).removeprefix("gitdir:").strip()
    return Path(os.path.realpath(file.parent / named))


def count_worktrees(folder: Path) -> int | None:
    if (root := main_checkout(folder)) is None:
        return None
    return len([*root.glob(".git/worktrees/*/gitdir"), *root.glob("worktrees/*/gitdir")])
