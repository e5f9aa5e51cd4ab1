"""The repository around a folder, from which Claude Code also takes settings, agents and trust."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path


def up_to_root(folder: Path) -> Iterator[Path]:
    """The folder and its parents, as far as the root of its repository if it is in one."""
    for place in (folder, *folder.parents):
        yield place
        if os.path.lexists(place / ".git"):
            return


def main_checkout(folder: Path) -> Path | None:
    """The root of the folder's repository. For a worktree, that of the checkout it was made from."""
    *_, root = up_to_root(folder)
    with contextlib.suppress(OSError, ValueError):
        own = root / (root / ".git").read_text().removeprefix("gitdir:").strip()
        common = (own / (own / "commondir").read_text().strip()).resolve()
        return common.parent if common.name == ".git" else common
    return root if os.path.lexists(root / ".git") else None


def count_worktrees(folder: Path) -> int | None:
    root = main_checkout(folder)
    return (
        None
        if root is None
        else len([*root.glob(".git/worktrees/*/gitdir"), *root.glob("worktrees/*/gitdir")])
    )
