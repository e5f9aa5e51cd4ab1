"""All that the removal of a worktree would lose, even ignored files, which git deletes without a word."""

import collections
import filecmp
import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import Literal, NamedTuple

from etabli.protocol.limits import LOSSES_NAMED
from etabli.protocol.text import well_formed
from etabli.workers.git.checkout import Checkout
from etabli.workers.git.command import git
from etabli.workers.git.repository import checkout_named_by, main_checkout
from etabli.workers.git.snapshots import SUBMODULE

Kind = Literal["commit", "autostash", "submodule", "changed", "hidden", "untracked", "ignored", "staged"]

# Folders that a package manager or a tool fills again by itself. Nobody keeps their own work in them.
REBUILDABLE = frozenset(
    {"node_modules", ".venv", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox"}
    | {".next", ".nuxt", ".svelte-kit", ".turbo", ".vite", ".parcel-cache", ".gradle"}
)

_UNPUSHED = ("rev-list", "-1", "--exclude=refs/tags/*", "--all", "--not", "--remotes")
_AUTOSTASHES = ("rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH")
_LABELS: dict[Kind, str] = {
    "autostash": "changes that git has set aside",
    "submodule": "submodule, with any work that is only there",
    "staged": "staged once, and never committed",
    "hidden": "hidden from git, and perhaps changed",
}
_STATES: dict[str, Kind] = {"??": "untracked", "!!": "ignored"}
_KNOWN_TO_GIT: tuple[Kind, ...] = ("commit", "autostash", "submodule", "changed", "hidden")
# Settings and secrets: people write these, and git is told to ignore them.
_PERSONAL = re.compile(r"^\.env|\.(env|pem|key)$|(^|[._-])(local|secrets?|credentials|notes?)([._-]|$)", re.I)
# More files than this, with one suffix in one folder, were most likely written by a program.
_CROWD = 5
_LINE_CHARS = 1000


class Loss(NamedTuple):
    kind: Kind
    # A path, with a slash at its end for a whole folder. For a commit, its id and subject.
    name: str

    @property
    def is_rebuildable(self) -> bool:
        return self.kind == "ignored" and not REBUILDABLE.isdisjoint(PurePath(self.name).parts)

    @property
    def line(self) -> str:
        return str(well_formed(f"{_LABELS.get(self.kind, self.kind)}: {self.name}"))[:_LINE_CHARS]


def find_losses(worktree: Path) -> list[Loss]:
    """Lists the losses, starting with those that a person most likely wrote."""
    checkout = Checkout(worktree)
    lines = checkout.status("--ignored=matching")
    losses = [Loss(_STATES.get(line[:2], "changed"), line[3:]) for line in lines]
    if (main := main_checkout(worktree)) and main != worktree.resolve():
        losses = [
            loss for loss in losses if not (loss.kind == "ignored" and _is_copy(loss.name, worktree, main))
        ]
    for line in checkout.entries("ls-files", "-z", "-v", "--stage"):
        facts, _, name = line.partition("\t")
        if facts.split()[1] == SUBMODULE:
            if _has_work_of_its_own(worktree / name):
                losses.append(Loss("submodule", name))
        # These letters mark a file as skip-worktree or assume-unchanged, so `git status` hides its changes.
        elif (facts[0] == "S" or facts[0].islower()) and os.path.lexists(worktree / name):
            losses.append(Loss("hidden", name))
    if not checkout.line("branch", "--show-current"):
        flags = ("--no-commit-header", "--format=%h %s")
        stray = checkout.line("rev-list", *flags, "HEAD", "--not", "--branches", "--tags", "--remotes")
        losses += [Loss("commit", line) for line in stray.splitlines()]
    # During a rebase or a merge, git can set changes aside. They are then in no file and in no stash.
    own = Path(checkout.line("rev-parse", "--absolute-git-dir"))
    losses += [Loss("autostash", name) for name in _AUTOSTASHES if (own / name).exists()]
    for store in filter(_has_unpushed_commits, _stores_without_checkout(own / "modules")):
        losses.append(Loss("submodule", str(store.relative_to(own / "modules"))))
    return _by_likely_worth(losses)


def _is_copy(name: str, worktree: Path, main: Path) -> bool:
    """Whether the main checkout has the same file, as it does of those that `.worktreeinclude` copied."""
    ours, theirs = worktree / name, main / name
    try:
        if ours.is_symlink() or theirs.resolve().is_relative_to(worktree.resolve()):
            return theirs.is_symlink() and ours.readlink() == theirs.readlink()
        if ours.is_dir():
            # Dependencies are too many to compare.
            return ours.name not in REBUILDABLE and all(
                _is_copy(f"{name.rstrip('/')}/{each.name}", worktree, main) for each in ours.iterdir()
            )
        return filecmp.cmp(ours, theirs, shallow=False)
    except OSError:
        return False


def _has_work_of_its_own(submodule: Path) -> bool:
    """A submodule of a worktree has its own store of commits, which is deleted with the worktree."""
    if not os.path.lexists(submodule / ".git"):
        # The submodule was never checked out, so `git status` does not report the files in its folder.
        return submodule.is_dir() and any(submodule.iterdir())
    if (submodule / ".git").is_dir():
        return True
    return bool(Checkout(submodule).line(*_UNPUSHED) or find_losses(submodule))


def _stores_without_checkout(folder: Path) -> Iterator[Path]:
    """A submodule that was emptied or removed leaves its store, and those of its own submodules."""
    for each in folder.glob("*/"):
        if not (each / "HEAD").is_file():
            yield from _stores_without_checkout(each)  # A submodule's name can hold slashes.
        elif not checkout_named_by(each.resolve()):
            yield each
            yield from _stores_without_checkout(each / "modules")


def _has_unpushed_commits(store: Path) -> bool:
    # The store's settings can still name its deleted checkout, so the variables overrule them.
    return bool(git(store, *_UNPUSHED, variables={"GIT_DIR": ".", "GIT_WORK_TREE": "."}))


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
