"""The copies that the CLI keeps of the files that it edits, as its transcript lists them."""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from etabli.workers.drivers.claude.files import config_folder, member
from etabli.workers.drivers.claude.transcript.reader import open_transcript
from etabli.workers.drivers.claude.transcript.rows import Row


class Checkpoint(NamedTuple):
    at: float | None
    # The prompt at which all tracked files were copied. None for one file, copied at its first edit.
    prompt: str | None
    # Each file's copy, or None if it did not exist.
    copies: dict[str, Path | None]


def checkpoints(folder: Path, session: Path) -> Iterator[Checkpoint]:
    """The latest first."""
    shelf = config_folder() / "file-history" / session.stem
    with open_transcript(session) as transcript:
        for line in transcript.lines_holding('"type":"file-history-'):
            with contextlib.suppress(ValueError, AttributeError, KeyError, TypeError):
                row = json.loads(line)
                snapshot = row.get("snapshot")
                tracked = snapshot["trackedFileBackups"] if snapshot else {row["trackingPath"]: row["backup"]}
                names = {
                    os.path.normpath(folder / path): member(each, "backupFileName")
                    for path, each in tracked.items()
                }
                yield Checkpoint(
                    Row(timestamp=(snapshot or row).get("timestamp")).at,
                    member(snapshot, "messageId"),
                    {path: shelf / Path(name).name if name else None for path, name in names.items()},
                )
