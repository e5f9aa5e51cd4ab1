"""One step of the page's own folder browser."""

import contextlib
import os
from pathlib import Path

from etabli.protocol.limits import FOLDER_ENTRIES
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.listings import Subfolders
from etabli.protocol.text import well_formed


def subfolders(folder: Path) -> Subfolders:
    names = []
    try:
        for entry in os.scandir(folder):
            with contextlib.suppress(OSError):
                if entry.is_dir() and well_formed(entry.name) == entry.name:
                    names.append(entry.name)
    except OSError as error:
        raise Refusal("folder_unreadable", folder) from error
    names.sort(key=lambda name: (name.startswith("."), name.casefold()))
    parent = None if folder.parent == folder else str(folder.parent)
    return Subfolders(str(folder), parent, names[:FOLDER_ENTRIES], max(0, len(names) - FOLDER_ENTRIES))
