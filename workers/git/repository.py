"""Finds the repository around a folder from its files, without running git."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

# Where we put worktrees, and where Claude Code does.
_WORKTREE_PLACE = re.compile(r"(.+?)(?:\.worktrees|/\.claude/worktrees)/[^/]")
_WORKTREE_SETTING = re.compile(r'^\s*worktree\s*=\s*"?(.+?)"?\s*$', re.MULTILINE)


def up_to_root(folder: Path) -> Iterator[Path]:
    """The folder and its parents, as far as the root of its repository if it is in one."""
    for place in (folder, *folder.parents):
        yield place
        if _is_root(place):
            return


def checkout_root(folder: Path) -> Path:
    """The root of the checkout that holds the folder, or the folder itself if it is in none."""
    *_, root = up_to_root(folder)
    return root if _is_root(root) else folder


def main_checkout(folder: Path) -> Path | None:
    """The root of the folder's repository or, for a worktree, of the checkout that it was made from."""
    *_, root = up_to_root(folder)
    with contextlib.suppress(OSError, ValueError):
        own = _named_in(root / ".git")
        common = _named_in(own / "commondir")
        # Any folder can claim to be a worktree of a trusted repository. The repository must say so too.
        if own.parent == common / "worktrees" and _named_in(own / "gitdir") == root.resolve() / ".git":
            return common.parent if common.name == ".git" else checkout_named_by(common) or common
    return root if _is_root(root) else None


def checkout_named_by(repository: Path) -> Path | None:
    """The checkout of a `.git` folder that lies elsewhere, as a submodule's does.

    None unless each of the two names the other.
    """
    with contextlib.suppress(OSError, ValueError):
        config = repository / "config"
        if config.is_file() and (found := _WORKTREE_SETTING.search(os.fsdecode(config.read_bytes()))):
            checkout = Path(os.path.realpath(repository / found[1]))
            return checkout if _named_in(checkout / ".git") == repository else None
    return None


def project_of(folder: str) -> str:
    """For a folder in a worktree, the same folder in the main checkout. Any other is its own project."""
    path = Path(folder)
    if not path.is_absolute():
        return folder
    with contextlib.suppress(OSError, ValueError):
        *_, root = up_to_root(path)
        if (main := main_checkout(root)) and main != root and _is_root(main):
            inner = main / path.relative_to(root)
            return str(inner if inner.is_dir() else main)
        # A removed worktree has no `.git` to read, so its project is told from its path.
        if not path.exists() and (found := _WORKTREE_PLACE.match(folder)) and _is_root(Path(found[1])):
            return found[1]
    return folder


def _is_root(place: Path) -> bool:
    return os.path.exists(place / ".git")  # noqa: PTH110 (Path.exists raises on a folder that is closed to us)


def _named_in(file: Path) -> Path:
    if not file.is_file():
        raise FileNotFoundError(file)
    named = os.fsdecode(file.read_bytes()).removeprefix("gitdir: ").rstrip("\r\n")
    return Path(os.path.realpath(file.parent / named))


def count_worktrees(folder: Path) -> int | None:
    """None outside a repository."""
    if (root := main_checkout(folder)) is None and not _is_bare(folder):
        return None
    repository = root / ".git" if root and _is_root(root) else root or folder
    with contextlib.suppress(OSError):
        repository = _named_in(repository)
    return len([*repository.glob("worktrees/*/gitdir")])


def _is_bare(folder: Path) -> bool:
    return all(os.path.lexists(folder / name) for name in ("HEAD", "objects", "refs"))
