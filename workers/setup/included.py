"""Copies into a new worktree the ignored files that `.worktreeinclude` names, such as `.env`."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from etabli.workers.git.command import git_answer, git_entries

_LIST = ".worktreeinclude"


def copy_included(source: Path, root: Path, must_stop: Callable[[], bool]) -> bool:
    """False if it had to stop first. It can be called again, since it replaces nothing."""
    for name in _included(source, root):
        if must_stop():
            return False
        copy = root / name
        # The branch may have a link where the checkout has a folder, and a secret must not follow it out.
        if not os.path.lexists(copy) and copy.parent.resolve().is_relative_to(root):
            _copy(source / name, copy, source)
    return True


def _included(source: Path, root: Path) -> list[str]:
    """The files to copy, by the worktree's own list or else by the one in the source checkout.

    A person may keep that list out of git, and the worktree then has none.
    """
    patterns = next((place / _LIST for place in (root, source) if (place / _LIST).is_file()), None)
    if patterns is None or git_answer(source, "rev-parse", "--is-inside-work-tree") != "true":
        return []
    untracked = ("ls-files", "-z", "--others", "--ignored")
    named = git_entries(source, *untracked, f"--exclude-from={patterns}")
    ignored = set(git_entries(source, *untracked, "--exclude-standard")) if named else set()
    # A name that ends with a slash is another repository. The shallowest files are copied first, since
    # settings lie near the top, and must be in place when consent is checked.
    files = (name for name in named if name in ignored and not name.endswith("/"))
    return sorted(files, key=lambda name: name.count("/"))


def _copy(original: Path, copy: Path, source: Path) -> None:
    if not (original.is_symlink() or original.is_file()):
        return
    try:
        copy.parent.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        return  # The branch has a file of that name.
    if original.is_symlink():
        # From the worktree, a relative link that leaves the checkout would lead somewhere else.
        leads_to = Path(os.path.normpath(original.parent / original.readlink()))
        copy.symlink_to(original.readlink() if leads_to.is_relative_to(source) else leads_to)
        return
    # The copy gets its name only once it is whole, so that an interrupted one is made again.
    draft = copy.with_name(".etabli-copying")
    draft.unlink(missing_ok=True)
    try:
        draft.touch(0o600, exist_ok=False)
        shutil.copy2(original, draft)
        draft.replace(copy)
    finally:
        draft.unlink(missing_ok=True)
