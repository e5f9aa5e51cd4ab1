"""Makes a merge commit in a checkout of its own, so that a conflict or a failing hook leaves no trace."""

import contextlib
import os
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from etabli.protocol.refusals import Refusal
from etabli.workers.branches.messages import message_file
from etabli.workers.git.checkout import common_folder
from etabli.workers.git.command import git_answer, git_entries, git_line
from etabli.workers.git.console import Console
from etabli.workers.git.own_git import own_git
from etabli.workers.git.startable import SCRATCH_NAME

# The hooks that judge a commit. Those that react to one, such as post-merge, run in the real checkout.
_JUDGING_HOOKS = ("pre-merge-commit", "pre-commit", "prepare-commit-msg", "commit-msg")
_SETTINGS = ("rerere.enabled=false", "core.fsmonitor=false", "submodule.recurse=false")
# These lines of git's are about the scratch checkout, which is gone when the person reads them.
_MISLEADING = (
    b"Automatic merge failed; fix conflicts and then commit the result.",
    b"Automatic merge went well; stopped before committing as requested",
    b"Squash commit -- not updating HEAD",
    b"Not committing merge; use 'git commit' to complete the merge.",
)


def make_merge(
    console: Console, root: Path, onto: str, commit: str, message: str, *, squash: bool, base: str
) -> str:
    """Gives the id of a new commit whose first parent is `onto`. No branch has it yet."""
    with _scratch_checkout(console, root, onto) as (scratch, settings), message_file(message) as file:
        worded = ("--cleanup=whitespace", "--file", file)
        how = ("--squash", "--ff") if squash else ("--no-ff", "--commit", "--no-edit", *worded)
        try:
            with console.omitting(*_MISLEADING):
                own_git(console, scratch, *settings, "merge", "--quiet", *how, commit)
        except Refusal as refusal:
            if unmerged := git_entries(scratch, "ls-files", "-z", "--unmerged"):
                paths = dict.fromkeys(entry.partition("\t")[2] for entry in unmerged)
                raise Refusal("conflict", base, paths) from refusal
            raise
        if squash:
            own_git(console, scratch, *settings, "commit", "--quiet", *worded)
        return git_line(scratch, "rev-parse", "HEAD")


def remove_scratch(root: Path) -> None:
    """Also removes the one that a killed job left."""
    place = common_folder(root) / SCRATCH_NAME
    if any((place / name).exists() for name in (SCRATCH_NAME, "hooks")):
        # A second `--force` removes a locked worktree, as one is when its checkout was interrupted.
        git_answer(root, "worktree", "remove", "--force", "--force", str(place / SCRATCH_NAME))
        for name in (SCRATCH_NAME, "hooks"):
            shutil.rmtree(place / name, ignore_errors=True)
    # The folder stays if a sandboxed run has left its mark in it. The sandbox protects this very folder, and
    # would not protect a new one of the same name.
    with contextlib.suppress(OSError):
        place.rmdir()


@contextlib.contextmanager
def _scratch_checkout(console: Console, root: Path, commit: str) -> Iterator[tuple[Path, list[str]]]:
    """Yields its folder, and the settings with which git must run there."""
    place = common_folder(root) / SCRATCH_NAME
    scratch, hooks = place / SCRATCH_NAME, place / "hooks"
    settings = [part for each in (*_SETTINGS, f"core.hooksPath={hooks}") for part in ("-c", each)]
    try:
        _write_hook_callers(root, hooks)
        own_git(console, root, *settings, "worktree", "add", "--quiet", "--detach", str(scratch), commit)
        yield scratch, settings
    finally:
        remove_scratch(root)


def _write_hook_callers(root: Path, callers: Path) -> None:
    """Fills `callers` with scripts that run the checkout's own hooks.

    Those hooks can be ignored files, as husky's are, which the scratch checkout would not have.
    """
    real = root / own_git(Console(), root, "rev-parse", "--git-path", "hooks").removesuffix("\n")
    callers.mkdir(parents=True)
    for name in _JUDGING_HOOKS:
        if os.access(real / name, os.X_OK):
            (callers / name).write_bytes(
                os.fsencode(f'#!/bin/sh\nexec {shlex.quote(str(real / name))} "$@"\n')
            )
            (callers / name).chmod(0o700)
