"""A snapshot is the tree that `git add --all` would stage. It is written through a private index."""

import contextlib
import functools
import math
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from etabli.protocol.limits import SNAPSHOT_BYTES, SNAPSHOT_FILE_BYTES, SNAPSHOT_NEW_FILES
from etabli.workers.git.checkout import Checkout
from etabli.workers.git.command import GitError

# A file that is too large to copy into the repository is stood in for by a blob that starts with this.
STAND_IN = b"\0etabli: not kept\0"
STAND_IN_BYTES = 80

_UNTRACKED = "??"


class Entry(NamedTuple):
    """A file of a tree. With the mode `ABSENT`, there is no such file."""

    path: str
    mode: str
    blob: str


ABSENT = "000000"
LINK, SUBMODULE, EXECUTABLE, PLAIN = "120000", "160000", "100755", "100644"


def snapshot(checkout: Checkout, *, as_of: float = math.inf) -> str:
    """Gives the tree's id. A file that was written after `as_of` is taken as it is staged.

    It is for comparing, and never for committing: it has stand-ins, and skips the repository's own filters.
    """
    try:
        return _snapshot(checkout, as_of)
    except GitError:
        # Git fails if a file shrinks or is deleted while it reads it, so it gets a second try.
        return _snapshot(checkout, as_of)


def _snapshot(checkout: Checkout, as_of: float) -> str:
    with _private_index() as index:
        # The copy keeps the index's time, which tells git which files it must read again.
        with contextlib.suppress(FileNotFoundError):
            shutil.copy2(checkout.root / checkout.line("rev-parse", "--git-path", "index"), index)
        variables = {"GIT_INDEX_FILE": str(index)}
        lines = checkout.status(variables=variables)
        if not lines:
            return checkout.committed_tree()
        kept, given = _split_by_stageable(checkout, _unstaged(lines), as_of)
        if kept:
            update = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
            checkout.git(
                *update, stdin=b"".join(os.fsencode(f"{path}\0") for path in kept), variables=variables
            )
        return _write_tree(checkout, given, variables)


def _unstaged(lines: list[str]) -> list[str]:
    tracked = [line[3:] for line in lines if line[1] not in " ?"]
    # An untracked path that ends with a slash is a repository of its own.
    new = [line[3:] for line in lines if line[:2] == _UNTRACKED and not line.endswith("/")]
    # The shallowest first, so that a tree of dependencies does not take the room of the sources.
    return tracked + sorted(new, key=lambda path: path.count("/"))[:SNAPSHOT_NEW_FILES]


def _split_by_stageable(checkout: Checkout, paths: list[str], as_of: float) -> tuple[list[str], list[Entry]]:
    """Gives the paths that git can stage itself, and ready-made entries for the others.

    The others are too large to copy, cannot be read, or are of a kind that git does not track.
    """
    kept, given, room = [], [], SNAPSHOT_BYTES
    is_linked = functools.cache(lambda folder: leads_through_link(checkout.root, folder))
    for path in paths:
        file = checkout.root / path
        try:
            status = None if is_linked(Path(path).parent) else file.lstat()
        except (FileNotFoundError, NotADirectoryError):
            kept.append(path)
            continue
        except OSError:
            continue
        if status is None or not _can_be_tracked(file, status.st_mode):
            given.append(Entry(path, ABSENT, ""))
        elif status.st_mtime > as_of:
            continue
        elif stat.S_ISREG(status.st_mode) and not _can_be_copied(file, status.st_size, room):
            given.append(Entry(path, PLAIN, stand_in(checkout, status.st_size, status.st_mtime_ns)))
        else:
            kept.append(path)
            room -= status.st_size
    return kept, given


def leads_through_link(root: Path, folder: Path) -> bool:
    return os.path.realpath(root / folder) != str(os.path.realpath(root) / folder)


def _can_be_tracked(file: Path, mode: int) -> bool:
    return stat.S_ISREG(mode) or stat.S_ISLNK(mode) or os.path.lexists(file / ".git")


def _can_be_copied(file: Path, size: int, room: int) -> bool:
    return size <= min(room, SNAPSHOT_FILE_BYTES) and os.access(file, os.R_OK)


def stand_in(checkout: Checkout, size: int, modified_ns: int) -> str:
    """Writes a blob that changes when the file does, and tells its size."""
    content = (STAND_IN + b"%d %d" % (size, modified_ns)).ljust(STAND_IN_BYTES)
    return checkout.line("hash-object", "-w", "--stdin", stdin=content)


def size_stood_for(content: bytes) -> int | None:
    return int(content.removeprefix(STAND_IN).split()[0]) if content.startswith(STAND_IN) else None


def overlay(checkout: Checkout, tree: str, entries: Iterable[Entry]) -> str:
    """The tree, with these entries in place of its own."""
    with _private_index() as index:
        variables = {"GIT_INDEX_FILE": str(index)}
        checkout.git("read-tree", tree, variables=variables)
        return _write_tree(checkout, list(entries), variables)


def _write_tree(checkout: Checkout, entries: list[Entry], variables: dict[str, str]) -> str:
    if gone := [f"{each.path}\0" for each in entries if each.mode == ABSENT]:
        removal = ("update-index", "--force-remove", "-z", "--stdin")
        checkout.git(*removal, stdin=os.fsencode("".join(gone)), variables=variables)
    if given := [f"{mode} {blob}\t{path}\0" for path, mode, blob in entries if mode != ABSENT]:
        checkout.git(
            "update-index", "-z", "--index-info", stdin=os.fsencode("".join(given)), variables=variables
        )
    # A partial clone lacks the blobs that were never checked out.
    return checkout.git("write-tree", "--missing-ok", variables=variables).decode().strip()


@contextlib.contextmanager
def _private_index() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="etabli-index-") as folder:
        yield Path(folder, "index")
