"""The programs that a clone's own `.git/config` names.

They are not trusted, since a clone that came in an archive has the settings of whoever made the archive.
"""

import re
from pathlib import Path

from etabli.workers.git.command import git_entries

_PERSONAL_SCOPES = ("system", "global", "command")
_FILTER_SECTIONS = ("filter.", "lfs.extension.")
# The settings that name a program. Git LFS has some of its own, for its extensions and transfers. A
# conditional include counts too, since it can bring in any of the others for the new worktree alone.
_RUN_BY_FETCH_OR_CHECKOUT = re.compile(
    r"filter\..*\.(clean|smudge|process)|lfs\.(extension|customtransfer)\..*"
    r"|core\.(sshcommand|gitproxy|askpass|alternaterefscommand)|credential\.(.*\.)?helper"
    r"|remote\..*\.(uploadpack|vcs)|protocol\.(ext\.)?allow|includeif\..*"
)

Setting = tuple[str, str]


def _read_settings(folder: Path) -> tuple[list[Setting], list[Setting]]:
    """Gives the person's own settings, then those of the clone."""
    listed = git_entries(folder, "config", "-z", "--list", "--show-scope")
    personal: list[Setting] = []
    of_clone: list[Setting] = []
    for scope, entry in zip(listed[::2], listed[1::2], strict=True):
        key, _, value = entry.partition("\n")
        (personal if scope in _PERSONAL_SCOPES else of_clone).append((key, value))
    return personal, of_clone


def skipped_filters(folder: Path) -> dict[str, str]:
    """Settings that switch off the clone's own filters.

    Each gets the value that the person's own settings give it, or else an empty one.
    """
    personal, of_clone = _read_settings(folder)
    return {key: dict(personal).get(key, "") for key, _ in of_clone if key.startswith(_FILTER_SECTIONS)}


def worktree_programs(folder: Path) -> list[Setting]:
    """The clone's settings that could start a program as a worktree is made.

    A setting that the person's own files have too, with the same value, is left out.
    """
    personal, of_clone = _read_settings(folder)
    return [
        (key, value)
        for key, value in dict.fromkeys(of_clone)
        if value and _RUN_BY_FETCH_OR_CHECKOUT.fullmatch(key) and (key, value) not in personal
    ]
