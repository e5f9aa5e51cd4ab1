"""Appends rows to a transcript. The file is the user's, so what it already holds is never changed."""

import errno
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path


def end_mark(path: Path, leaf: str | None) -> dict[str, object]:
    """Makes the row that tells the CLI where the conversation ends, until another message follows."""
    return {
        "type": "last-prompt",
        "leafUuid": leaf,
        "explicit": True,
        "rewound": True,
        "sessionId": path.stem,
    }


def append_rows(path: Path, rows: Iterable[Mapping[str, object]]) -> None:
    """Writes all of the rows or none, after ending any line that a killed CLI left unfinished."""
    lines = b"".join(json.dumps(row, separators=(",", ":")).encode() + b"\n" for row in rows)
    with path.open("a+b", buffering=0) as file:
        file.seek(-1, os.SEEK_END)
        if file.read(1) != b"\n":
            lines = b"\n" + lines
        if (written := file.write(lines)) < len(lines):
            # The disk is full. Half a line left here would corrupt the next line that the CLI writes.
            file.truncate(file.tell() - written)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
