"""All that the removal of a worktree would lose, even ignored files, which git deletes without a word."""

import collections
import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import Literal, NamedTuple

from etabli.protocol.limits import LOSSES_NAMED
from etabli.protocol.text import well_formed
from etabli.workers.git.command import git_entries, git_line

Kind = Literal["commit", "submodule", "changed", "hidden", "untracked", "ignored"]

_LABELS: dict[Kind, str] = {
    "submodule": "submodule, with any work that is only there",
    "hidden": "hidden from git, and perhaps changed",
}
_STATES: dict[str, Kind] = {"??": "untracked", "!!": "ignored"}
_KNOWN_TO_GIT: tuple[Kind, ...] = ("commit", "submodule", "changed", "hidden")
# Settings and secrets: people write these, and git is told to ignore them.
_PERSONAL = re.compile(r"^\.env|\.(env|pem|key)$|(^|[._-])(local|secrets?|credentials|notes?)([._-]|$)", re.I)
# Files of one kind in one folder, past which a program is their likelier author.
_CROWD = 5
_LINE_CHARS = 1000


class Loss(NamedTuple):
    kind: Kind
    # A path, with a slash at its end for a whole folder. For a commit, its id and subject.
    name: str

    @property
    def line(self) -> str:
        return str(well_formed(f"{_LABELS.get(self.kind, self.kind)}: {self.name}"))[:_LINE_CHARS]


def find_losses(worktree: Path) -> list[Loss]:
    """What a person most likely wrote comes first."""
    flags = ("--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching")
    losses = [
        Loss(_STATES.get(line[:2], "changed"), line[3:]) for line in git_entries(worktree, "status", *flags)
    ]
    for line in git_entries(worktree, "ls-files", "-z", "-v", "--stage"):
        facts, _, name = line.partition("\t")
        if facts.split()[1] == "160000" and os.path.lexists(worktree / name / ".git"):
            losses.append(Loss("submodule", name))
        elif (facts[0] == "S" or facts[0].islower()) and os.path.lexists(worktree / name):
            losses.append(Loss("hidden", name))
    if not git_line(worktree, "branch", "--show-current"):
        stray = git_line(
            worktree, "log", "--format=%h %s", "HEAD", "--not", "--branches", "--tags", "--remotes"
        )
        losses += [Loss("commit", line) for line in stray.splitlines()]
    return _by_likely_worth(losses)


def _by_likely_worth(losses: list[Loss]) -> list[Loss]:
    def family(loss: Loss) -> tuple[str, PurePath, str]:
        return loss.kind, PurePath(loss.name).parent, PurePath(loss.name).suffix

    sizes = collections.Counter(map(family, losses))

    def rank(loss: Loss) -> tuple[int, int, bool]:
        if loss.kind in _KNOWN_TO_GIT:
            return 0, _KNOWN_TO_GIT.index(loss.kind), False
        is_folder, size = loss.name.endswith("/"), sizes[family(loss)]
        is_personal = not is_folder and _PERSONAL.search(PurePath(loss.name).name)
        if is_personal or (size <= _CROWD and not is_folder):
            return 1, 0, loss.kind == "ignored"
        return 2, size, loss.kind == "ignored"

    return sorted(losses, key=rank)


def lines_of(losses: Iterable[Loss]) -> tuple[str, ...]:
    lines = [loss.line for loss in losses]
    if rest := lines[LOSSES_NAMED:]:
        # The digest covers the unnamed losses, so that the person's consent is still for exactly these.
        digest = hashlib.sha256("\0".join(rest).encode()).hexdigest()[:8]
        lines[LOSSES_NAMED:] = [f"and {len(rest)} more ({digest})"]
    return tuple(lines)
