"""Commits chosen files through a private index, so that what the person has staged stays as it is.

A hook that fails, or a kill while it runs, then leaves the real index untouched and unlocked.
"""

import contextlib
import os
import shutil
import time
from collections.abc import Collection, Sequence
from pathlib import Path

from etabli.protocol.commands import Commit
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import Done, UncommittedFile
from etabli.protocol.text import well_formed
from etabli.workers.branches.choosing import choose_files
from etabli.workers.branches.messages import message_file
from etabli.workers.branches.position import Position, short, tree_of
from etabli.workers.branches.staged_versions import keep_staged
from etabli.workers.branches.uncommitted import check_index_is_usable, uncommitted_files
from etabli.workers.git.bases import commit_of
from etabli.workers.git.checkout import git_folder
from etabli.workers.git.command import GitError, git, git_entries
from etabli.workers.git.console import Console
from etabli.workers.git.own_git import own_git
from etabli.workers.git.snapshots import ABSENT, Entry

# The private index is named after the new commit's parent, which `mend_index` needs after a kill.
_INDEX_PREFIX = "etabli-commit-"
_UNBORN = "unborn"
# An editor or the agent can hold the index for a moment.
_INDEX_PATIENCE_SECONDS = 5


def commit(console: Console, at: Position, command: Commit, work: str) -> Done:
    root, branch = at.root, at.settled_branch()
    files = uncommitted_files(root)
    check_index_is_usable(root, files)
    chosen, left_staged = choose_files(files, root, command.paths, with_staged=command.staged)
    notes = [f"Still staged, and not committed: {_names(left_staged)}."] if left_staged else []
    index = _private_index(root, at.head)
    private = {"GIT_INDEX_FILE": str(index)}
    try:
        if replaced := _only_in_index(at, {file.path for file in chosen if file.staged == "partly"}):
            ref = keep_staged(root, work, replaced)
            notes.append(f"What was staged of {_names(replaced)} is kept as {ref}.")
        _keep_only(console, at, private, chosen)
        if commit_of(root, "HEAD") != at.head:
            raise Refusal("job_refused", "the branch has moved meanwhile; try again")
        with message_file(command.message) as message:
            own_git(console, root, "commit", "--cleanup=whitespace", "--file", message, variables=private)
    except Refusal:
        # A job that is stopped during the post-commit hook has made its commit all the same.
        if not (_is_one_commit_past(root, at.head) and tree_of(root, "HEAD") == _tree_in(root, private)):
            raise
    finally:
        _catch_up(root, at.head, {file.path for file in chosen})
        index.unlink(missing_ok=True)
    return Done(f"Committed {short(root, 'HEAD')} on {branch}.", tuple(notes))


def mend_index(root: Path) -> None:
    """Finishes for a job that was killed between its commit and the update of the real index.

    Left as it is, that index would look as if the person had staged the undoing of the commit.
    """
    for index in git_folder(root).glob(f"{_INDEX_PREFIX}*"):
        if not index.suffix:
            parent = index.name.removeprefix(_INDEX_PREFIX)
            _catch_up(root, None if parent == _UNBORN else parent, ())
        index.unlink(missing_ok=True)


def _private_index(root: Path, head: str | None) -> Path:
    folder = git_folder(root)
    index = folder / f"{_INDEX_PREFIX}{head or _UNBORN}"
    with contextlib.suppress(FileNotFoundError):
        # The copy keeps the index's time, which tells git which files it must read again.
        shutil.copy2(folder / "index", index)
    return index


def _only_in_index(at: Position, paths: Collection[str]) -> list[Entry]:
    """The staged versions of these files, which committing their later state would lose.

    A version that the last commit holds under another name, as after `git mv`, is not lost, and is left out.
    """
    staged = _differences(at.root, "diff-index", "--cached", _tree_or_empty(at.root, at.head))
    committed = {old for old, _ in staged.values()}
    entries = (Entry(path, *new.split()) for path, (_, new) in staged.items() if new not in committed)
    return [entry for entry in entries if entry.path in paths and entry.mode != ABSENT]


def _keep_only(
    console: Console, at: Position, private: dict[str, str], chosen: Sequence[UncommittedFile]
) -> None:
    """Makes the private index the last commit, plus the chosen files."""
    paths = {file.path for file in chosen}
    staged = _differences(at.root, "diff-index", "--cached", _tree_or_empty(at.root, at.head))
    _set_entries(at.root, {path: old for path, (old, _) in staged.items() if path not in paths}, private)
    # Removals first, since a folder can have taken a file's name.
    unstaged = sorted((f for f in chosen if f.staged != "wholly"), key=lambda file: file.status != "deleted")
    names = b"".join(os.fsencode(file.path) + b"\0" for file in unstaged)
    flags = ("--add", "--remove", "--replace", "-z", "--stdin")
    own_git(console, at.root, "update-index", *flags, variables=private, stdin=names)


def _catch_up(root: Path, parent: str | None, chosen: Collection[str]) -> None:
    """Brings the real index up to the new commit, except for other files that are staged in it."""
    if not _is_one_commit_past(root, parent):
        return None
    before = _tree_or_empty(root, parent)
    committed = _differences(root, "diff-tree", "-r", before, "HEAD")
    deadline = time.monotonic() + _INDEX_PATIENCE_SECONDS
    while True:
        kept = (
            _differences(root, "diff-index", "--cached", "--ita-invisible-in-index", before).keys() - chosen
        )
        try:
            return _set_entries(root, {path: new for path, (_, new) in committed.items() if path not in kept})
        except GitError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def _is_one_commit_past(root: Path, parent: str | None) -> bool:
    return commit_of(root, "HEAD") != parent and commit_of(root, "HEAD^") == parent


def _differences(root: Path, command: str, *arguments: str) -> dict[str, tuple[str, str]]:
    """For each path, its mode and object before and after. A mode of zeros means that it is absent."""
    entries = git_entries(root, command, "-z", "--raw", "--ignore-submodules=none", *arguments)
    facts = (line.removeprefix(":").split() for line in entries[::2])
    return {
        path: (f"{old_mode} {old}", f"{new_mode} {new}")
        for path, (old_mode, new_mode, old, new, _) in zip(entries[1::2], facts, strict=True)
    }


def _set_entries(root: Path, entries: dict[str, str], private: dict[str, str] | None = None) -> None:
    if entries:
        lines = "".join(f"{entry}\t{path}\0" for path, entry in sorted(entries.items(), key=lambda e: e[1]))
        git(root, "update-index", "-z", "--index-info", stdin=os.fsencode(lines), variables=private)


def _tree_in(root: Path, private: dict[str, str]) -> str:
    return git(root, "write-tree", variables=private).decode().strip()


def _tree_or_empty(root: Path, commit: str | None) -> str:
    return commit or git(root, "mktree").decode().strip()


def _names(files: Sequence[UncommittedFile | Entry]) -> str:
    return str(well_formed(", ".join(file.path for file in files)))
