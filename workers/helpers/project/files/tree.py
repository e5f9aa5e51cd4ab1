"""One folder of the tree. Nothing below it is read."""

import contextlib
import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.files import Directory
from etabli.protocol.text import well_formed
from etabli.workers.helpers.project.files.confinement import Place, find_place, opened
from etabli.workers.helpers.project.files.ignoring import ignored_among
from etabli.workers.helpers.project.secret_files import is_secret

# How many names git is asked about at once. They must fit on a command line.
_BATCH = 600
_NUMBER = re.compile(r"\d+")
# Names are sorted by their numbers, so that 2 comes before 10. Past this many entries, that is too slow.
_MOST_SORTED_BY_NUMBER = 10_000


def list_directory(folder: Path, path: str, limit: int) -> Directory:
    place = find_place(folder, path)
    with opened(folder, place) as descriptor, os.scandir(descriptor) as entries:
        found = [each for entry in entries if (each := _entry(entry))]
    by_name = _with_padded_numbers if len(found) <= _MOST_SORTED_BY_NUMBER else str.casefold
    found.sort(key=lambda each: (not each[1], by_name(each[0])))
    names = list(itertools.islice(_shown(folder, place, found), limit + 1))
    return Directory(place.path, names[:limit], len(names) > limit)


def _entry(entry: os.DirEntry[str]) -> tuple[str, bool, bool] | None:
    """Its name, whether it leads to a folder, and whether it is a link. None for a pipe or a broken link."""
    with contextlib.suppress(OSError):
        if (is_folder := entry.is_dir()) or entry.is_file():
            return entry.name, is_folder, entry.is_symlink()
    return None


def _with_padded_numbers(name: str) -> str:
    return _NUMBER.sub(lambda number: number[0].zfill(20), name.casefold())


def _shown(folder: Path, place: Place, found: list[tuple[str, bool, bool]]) -> Iterator[str]:
    for start in range(0, len(found), _BATCH):
        batch = found[start : start + _BATCH]
        ignored = ignored_among(folder, place.real, [name for name, _, _ in batch])
        for name, is_folder, is_link in batch:
            shown = name + "/" * is_folder
            is_hidden = name in ignored or name.lower() == ".git" or is_secret(shown)
            # A name that is not UTF-8 could not be asked for again.
            is_usable = not is_hidden and well_formed(name) == name
            if is_usable and (not is_link or _leads_to_what_is_shown(folder, place.real / name)):
                yield shown


def _leads_to_what_is_shown(folder: Path, link: Path) -> bool:
    try:
        find_place(folder, str(link))
    except Refusal:
        return False
    return True
