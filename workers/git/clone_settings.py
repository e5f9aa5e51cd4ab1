"""The programs that a clone's own `.git/config` names. An archive can bring a stranger's."""

import re
from pathlib import Path

from etabli.workers.git.command import git_entries

_PERSONAL_SCOPES = ("system", "global", "command")
_FILTER_SECTIONS = ("filter.", "lfs.extension.")
# Git LFS starts the programs of its extensions and transfers in turn. A conditional include can hold any of
# these for the new worktree alone.
_RUN_BY_FETCH_OR_CHECKOUT = re.compile(
    r"filter\..*\.(clean|smudge|process)|lfs\.(extension|customtransfer)\..*"
    r"|core\.(sshcommand|gitproxy|askpass|alternaterefscommand)|credential\.(.*\.)?helper"
    r"|remote\..*\.(uploadpack|vcs)|protocol\.(ext\.)?allow|includeif\..*"
)

Setting = tuple[str, str]


def _read_settings(folder: Path) -> tuple[list[Setting], list[Setting]]:
    """The person's own, and the clone's."""
    listed = git_entries(folder, "config", "-z", "--list", "--show-scope")
    personal: list[Setting] = []
    of_clone: list[Setting] = []
    for scope, entry in zip(listed[::2], listed[1::2], strict=True):
        key, _, value = entry.partition("\n")
        (personal if scope in _PERSONAL_SCOPES else of_clone).append((key, value))
    return personal, of_clone


def skipped_filters(folder: Path) -> dict[str, str]:
    """For each setting of a filter that the clone makes: the person's own value, or none."""
    personal, of_clone = _read_settings(folder)
    return {key: dict(personal).get(key, "") for key, _ in of_clone if key.startswith(_FILTER_SECTIONS)}


def worktree_programs(folder: Path) -> list[Setting]:
    """Those that making a worktree could start, and that the person's own settings do not name too."""
    personal, of_clone = _read_settings(folder)
    return [
        (key, value)
        for key, value in dict.fromkeys(of_clone)
        if value and _RUN_BY_FETCH_OR_CHECKOUT.fullmatch(key) and (key, value) not in personal
    ]
