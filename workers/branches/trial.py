"""Tries a merge in git's store alone. It touches no checkout, and runs no program of the repository's."""

import functools
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from etabli.workers.git.checkout import Checkout
from etabli.workers.git.command import git_answer, git_line, split_entries

_DRIVER_VARIABLE = "ETABLI_MERGE_DRIVER"
# What git does for a file that has no merge driver.
_PLAIN_DRIVER = {_DRIVER_VARIABLE: "git merge-file --quiet %A %O %B"}
_TRIALS_KEPT = 512


class Trial(NamedTuple):
    # None if there are conflicts.
    tree: str | None
    conflicts: tuple[str, ...] = ()


@functools.lru_cache(_TRIALS_KEPT)
def try_merge(root: Path, ours: str, theirs: str) -> Trial | None:
    """Takes the ids of two commits. None if they have no history in common."""
    if not (bases := git_answer(root, "merge-base", "--all", ours, theirs)):
        return None
    checkout = Checkout(root)
    if not has_merge_tree():
        return _in_private_index(checkout, bases.split(), ours, theirs)
    command = ("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs)
    output = checkout.git(*_without_drivers(checkout), *command, variables=_PLAIN_DRIVER, statuses=(0, 1))
    tree, *conflicts = split_entries(output)
    return Trial(None, tuple(conflicts)) if conflicts else Trial(tree)


@functools.cache
def has_merge_tree() -> bool:
    major, minor, *_ = map(int, re.findall(r"\d+", git_line(Path("/"), "version")))
    return (major, minor) >= (2, 38)


def _without_drivers(checkout: Checkout) -> list[str]:
    """Flags that replace each merge driver with the plain one. Unlike `-c`, `--config-env` takes any name."""
    keys = checkout.entries("config", "-z", "--list", "--name-only")
    drivers = {key for key in keys if key.startswith("merge.") and key.endswith(".driver")}
    return ["-c", "merge.renormalize=false", *(f"--config-env={key}={_DRIVER_VARIABLE}" for key in drivers)]


def _in_private_index(checkout: Checkout, bases: list[str], ours: str, theirs: str) -> Trial:
    """For a git before 2.38. In an empty working tree, it writes only the files that the merge changes."""
    with tempfile.TemporaryDirectory(prefix="etabli-trial-") as scratch:
        files = Path(scratch, "files")
        files.mkdir()
        variables = _PLAIN_DRIVER | {
            "GIT_DIR": checkout.line("rev-parse", "--absolute-git-dir"),
            "GIT_WORK_TREE": str(files),
            "GIT_INDEX_FILE": f"{scratch}/index",
            "GIT_LFS_SKIP_SMUDGE": "1",
        }
        run = functools.partial(
            checkout.git, "-C", str(files), *_without_drivers(checkout), variables=variables
        )
        run("read-tree", ours)
        run("merge-recursive", *bases, "--", ours, theirs, statuses=(0, 1))
        entries = split_entries(run("ls-files", "-z", "--unmerged"))
        if conflicts := tuple(dict.fromkeys(entry.partition("\t")[2] for entry in entries)):
            return Trial(None, conflicts)
        return Trial(run("write-tree").decode().strip())
