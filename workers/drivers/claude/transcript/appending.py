"""Adds rows to a transcript. It is the user's, so nothing in it is ever changed."""

import errno
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path


def end_mark(path: Path, leaf: str | None) -> dict[str, object]:
    """What the CLI reads as "the branch ends at this row". Any later row of the conversation outdates it."""
    return {
        "type": "last-prompt",
        "leafUuid": leaf,
        "explicit": True,
        "rewound": True,
        "sessionId": path.stem,
    }


def append_rows(path: Path, rows: Iterable[Mapping[str, object]]) -> None:
    """All of them, or none."""
    lines = b"".join(json.dumps(row, separators=(",", ":")).encode() + b"\n" for row in rows)
    with path.open("a+b", buffering=0) as file:
        # A CLI that was killed can have left half a line.
        file.seek(-1, os.SEEK_END)
        if file.read(1) != b"\n":
            lines = b"\n" + lines
        if (written := file.write(lines)) < len(lines):
            # Left there, half a line would spoil the CLI's next one.
            file.truncate(file.tell() - written)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
