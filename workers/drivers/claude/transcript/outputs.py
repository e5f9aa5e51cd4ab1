"""The whole of a long result, which the CLI saves in a file beside the transcript."""

import contextlib
from pathlib import Path
from typing import BinaryIO

from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.claude.files import config_folder, find_transcript
from etabli.workers.drivers.claude.transcript.items import SAVED_OUTPUT

_FOLDER = "tool-results"


def saved_output(result: str) -> BinaryIO | None:
    """Any tool can print such a note, so only the CLI's own folder for them is believed."""
    with contextlib.suppress(OSError, ValueError, RuntimeError, Refusal):
        if note := SAVED_OUTPUT.match(result):
            path = Path(note[1])
            if not path.exists():
                # The session's files have moved since the note was written.
                path = find_transcript(path.parent.parent.name).with_suffix("") / _FOLDER / path.name
            path = path.resolve()
            is_ours = path.is_relative_to((config_folder() / "projects").resolve())
            if is_ours and path.parent.name == _FOLDER and path.is_file():
                return path.open("rb")
    return None
