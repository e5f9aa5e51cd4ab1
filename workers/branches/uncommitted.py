"""The files of a checkout that differ from its last commit, and what of each is staged."""

from collections.abc import Iterable
from pathlib import Path

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import UncommittedFile
from etabli.workers.git.checkout import Checkout, git_folder
from etabli.workers.git.comparing import compare
from etabli.workers.git.own_git import locked_by_another
from etabli.workers.git.snapshots import snapshot


def uncommitted_files(root: Path) -> list[UncommittedFile]:
    """Paths are as the system has them, so they need not be UTF-8."""
    files: dict[str, UncommittedFile] = {}
    for line in Checkout(root).status():
        path = line[3:]
        if path in files:
            # Git lists a file twice if its removal is staged while it is still on the disk.
            files[path] = UncommittedFile(path, "modified", "partly")
        elif not path.endswith("/"):  # With a slash, it is a repository of its own.
            files[path] = _described(path, line[:2])
    return sorted(files.values(), key=lambda file: file.path)


def uncommitted_changes(root: Path) -> list[UncommittedFile]:
    """As `uncommitted_files`, but a renamed file is one entry, as it is in Changes.

    `git status` sees a rename only once it is staged, so a snapshot is compared instead.
    """
    files = {file.path: file for file in uncommitted_files(root)}
    if {"added", "deleted"} <= {file.status for file in files.values()}:
        checkout = Checkout(root)
        for before, after, _ in compare(checkout, checkout.committed_tree(), snapshot(checkout)):
            if before.path != after.path and before.path in files and after.path in files:
                old, new = files.pop(before.path), files[after.path]
                staged = new.staged if new.staged == old.staged else "partly"
                files[new.path] = UncommittedFile(new.path, "renamed", staged, old.path)
    return list(files.values())


def _described(path: str, code: str) -> UncommittedFile:
    if "U" in code or code in ("AA", "DD"):
        return UncommittedFile(path, "unmerged")
    return UncommittedFile(
        path,
        "deleted" if "D" in code else "added" if "A" in code or code == "??" else "modified",
        None if code[0] in " ?" else "wholly" if code[1] == " " else "partly",
    )


def check_index_is_usable(root: Path, files: Iterable[UncommittedFile]) -> None:
    if (lock := git_folder(root) / "index.lock").exists():
        raise locked_by_another(lock)
    if unmerged := [file.path for file in files if file.status == "unmerged"]:
        raise Refusal("in_the_way", f"these files have unresolved conflicts in {root}", unmerged)
