"""Keeps a path inside a run's folder, and away from what `@` leaves out too: secrets and ignored files."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from etabli.protocol.refusals import Refusal, RefusalCode
from etabli.workers.git.repository import checkout_root
from etabli.workers.helpers.project.files.ignoring import is_ignored
from etabli.workers.helpers.project.secret_files import is_secret


class Place(NamedTuple):
    # The path from the run's folder, as the tree shows it. It is empty for that folder itself.
    path: str
    # The absolute path, with every link resolved.
    real: Path


def find_place(folder: Path, given: str) -> Place:
    """Refuses unless both the path as given and the file that it leads to may be shown."""
    if "\0" in given:
        raise Refusal("file_missing", given)
    named = _named(folder, given)
    real = Path(os.path.realpath(named))
    # This check comes first, since any other refusal would tell what exists outside the folder.
    if not real.is_relative_to(folder):
        raise Refusal("file_outside", given)
    # A path that starts outside can lead inside through a link, as those under /tmp do on macOS.
    shown = named if named.is_relative_to(folder) else real
    for each in dict.fromkeys((shown, real)):
        if code := _why_hidden(folder, each, is_folder=os.path.isdir(real)):  # noqa: PTH112 (it cannot raise)
            raise Refusal(code, given)
    if not folder.exists():
        raise Refusal("folder_missing", folder)
    if not os.path.lexists(real):
        raise Refusal("file_missing", given)
    if is_ignored(folder, real) or (shown != real and is_ignored(folder, _up_to_link(folder, shown))):
        raise Refusal("file_ignored", given)
    return Place("/".join(shown.relative_to(folder).parts), real)


def _named(folder: Path, given: str) -> Path:
    """An agent that works in a subfolder also names files from the root of the repository."""
    expanded = os.path.expanduser(given) if given.startswith("~/") else given  # noqa: PTH111
    here, from_root = (Path(os.path.normpath(start / expanded)) for start in (folder, checkout_root(folder)))
    is_from_root = (
        from_root.is_relative_to(folder) and not os.path.lexists(here) and os.path.lexists(from_root)
    )
    return from_root if is_from_root else here


def _why_hidden(folder: Path, path: Path, *, is_folder: bool) -> RefusalCode | None:
    inside = PurePosixPath(path.relative_to(folder))
    # Compared in lower case, since a file system can ignore case.
    if ".git" in (part.lower() for part in inside.parts):
        return "file_ignored"
    return "file_secret" if is_secret(f"{inside}/" if is_folder else str(inside)) else None


def _up_to_link(folder: Path, path: Path) -> Path:
    """The path as far as its first link, since git refuses to say whether a path beyond a link is ignored."""
    steps = (each for each in (*reversed(path.parents), path) if folder in each.parents)
    return next((each for each in steps if each.is_symlink()), path)


@contextlib.contextmanager
def opened(folder: Path, place: Place) -> Iterator[int]:
    """Yields a descriptor. It follows no link, so one that was made since the checks cannot lead outside."""
    descriptor = None
    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        for name in place.real.relative_to(folder).parts:
            # Without O_NONBLOCK, opening a named pipe would wait for a writer.
            inner = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=descriptor)
            os.close(descriptor)
            descriptor = inner
        yield descriptor
    except OSError as error:
        raise Refusal("file_unreadable", error.strerror) from error
    finally:
        if descriptor is not None:
            os.close(descriptor)
