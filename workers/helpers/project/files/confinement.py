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
    # From the folder, as the tree shows it. It is empty for the folder itself.
    path: str
    # With no link left in it.
    real: Path


def find_place(folder: Path, given: str) -> Place:
    """Both the name and what it leads to must be allowed."""
    if "\0" in given:
        raise Refusal("file_missing", given)
    named = _named(folder, given)
    real = Path(os.path.realpath(named))
    # Ahead of any other answer, which would tell what exists out there.
    if not real.is_relative_to(folder):
        raise Refusal("file_outside", given)
    # A path from outside can lead in, as /tmp does on macOS.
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
    # In any case, since a file system can ignore it.
    if ".git" in (part.lower() for part in inside.parts):
        return "file_ignored"
    return "file_secret" if is_secret(f"{inside}/" if is_folder else str(inside)) else None


def _up_to_link(folder: Path, path: Path) -> Path:
    """Git answers for a link, but for nothing beyond one."""
    steps = (each for each in (*reversed(path.parents), path) if folder in each.parents)
    return next((each for each in steps if each.is_symlink()), path)


@contextlib.contextmanager
def opened(folder: Path, place: Place) -> Iterator[int]:
    """A descriptor. No link is followed, so one that was put on the way since the checks leads nowhere."""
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
