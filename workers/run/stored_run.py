"""A run as its record has it, for a process that is told only its id."""

import contextlib

import msgspec

from etabli.protocol.private.disk import Slate, state_folder
from etabli.protocol.private.run_folder import Record, RunFolder, runs_folder
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run


def stored_run(id: str) -> Run:
    return stored_record(id).summary.run


def stored_record(id: str) -> Record:
    folder, copies = RunFolder(runs_folder(state_folder()) / id), []
    for read in (Slate(folder.slate).read, folder.record.read_bytes):
        with contextlib.suppress(OSError, ValueError):
            copies.append(msgspec.json.decode(read() or b"", type=Record))
    if not copies:
        raise Refusal("record_damaged", folder.record)
    return max(copies, key=lambda copy: copy.revision)
