"""Which of the files in Claude Code's folder are transcripts."""

import contextlib
import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from etabli.workers.drivers.claude.files import config_folder, is_plain_id

Entry = os.DirEntry[str]

# The CLI cuts a longer name there, and adds a hash.
_FOLDER_NAME_CHARS = 200


def folder_name(cwd: str) -> str:
    """The name under which the CLI keeps a folder's transcripts, without the hash that ends a long one."""
    # JavaScript counts an emoji as two characters.
    dashed = re.sub(r"[^a-zA-Z0-9]", lambda found: "-" if found[0] <= "\uffff" else "--", cwd)
    return dashed[:_FOLDER_NAME_CHARS]


def is_named_after(name: str, cwd: str) -> bool:
    """Several folders can share a name."""
    return name[:_FOLDER_NAME_CHARS] in (folder_name(cwd), folder_name(unicodedata.normalize("NFC", cwd)))


def entries(folder: str | Path, unreadable: list[OSError] | None = None) -> list[Entry]:
    try:
        return list(os.scandir(folder))
    except OSError as error:
        if unreadable is not None and not isinstance(error, FileNotFoundError | NotADirectoryError):
            unreadable.append(error)
        return []


def project_folders(unreadable: list[OSError] | None = None) -> list[Entry]:
    return entries(config_folder() / "projects", unreadable)


def is_session_file(name: str) -> bool:
    return name.endswith(".jsonl") and not name.startswith("agent-") and is_plain_id(name[:-6])


def is_track_file(name: str) -> bool:
    return name.endswith(".jsonl") and name.startswith("agent-")


def tracks_under(folder: str | Path) -> Iterator[Entry]:
    for entry in entries(folder):
        with contextlib.suppress(OSError):
            if entry.is_dir(follow_symlinks=False):
                yield from tracks_under(entry.path)
            elif is_track_file(entry.name):
                yield entry
