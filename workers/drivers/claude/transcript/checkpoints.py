"""The files that the agent's tools wrote, and the copies that the CLI kept of them beforehand."""

import contextlib
import itertools
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from etabli.workers.drivers.claude.files import config_folder, member, tracks_under
from etabli.workers.drivers.claude.transcript.reader import open_transcript
from etabli.workers.drivers.claude.transcript.rows import Block, Row, text_of
from etabli.workers.git.contents import UNKNOWN, Content, Versions, read_content
from etabli.workers.run.written_file import WRITERS
from etabli.workers.text.json_fields import string_in


class Edit(NamedTuple):
    at: float
    input: Block
    created: bool
    by_subagent: bool


class Checkpoint(NamedTuple):
    at: float | None
    # The prompt at which all tracked files were copied. None for one file, copied at its first edit.
    prompt: str | None
    # Each file's copy, or None if it did not exist.
    copies: dict[str, Path | None]


def checkpoints(folder: Path, session: Path) -> Iterator[Checkpoint]:
    """Yields the session's checkpoints, the latest first."""
    copies_folder = config_folder() / "file-history" / session.stem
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
                    {path: copies_folder / Path(name).name if name else None for path, name in names.items()},
                )


def checkpoint_at(folder: Path, session: Path, prompt: str) -> Checkpoint | None:
    """The checkpoint of a prompt, with the first copy of each file that was only edited later."""
    copies: dict[str, Path | None] = {}
    for checkpoint in checkpoints(folder, session):
        copies |= checkpoint.copies
        if checkpoint.prompt == prompt:
            return checkpoint._replace(copies=copies)
    return None


def edits_by_file(folder: Path, session: Path, since: float) -> dict[str, list[Edit]]:
    """The edits of the agent and of its subagents, by absolute path, the earliest first."""
    files = (session, *map(Path, tracks_under(session.with_suffix(""))))
    found = [edit for file in files for edit in reversed([*_edits_in(file, since)])]
    edits: dict[str, list[Edit]] = {}
    for edit in sorted(found, key=lambda edit: edit.at):
        path = folder / (string_in(edit.input, "file_path") or string_in(edit.input, "notebook_path"))
        edits.setdefault(os.path.normpath(path), []).append(edit)
    return edits


def own_edits(folder: Path, session: Path, since: float) -> Iterator[Versions]:
    edits = edits_by_file(folder, session, since)
    later = itertools.takewhile(lambda each: (each.at or since) >= since, checkpoints(folder, session))
    backups = {path: copy for each in later for path, copy in each.copies.items()}
    for name, some in edits.items():
        if Path(name).is_relative_to(folder):
            after = read_content(Path(name))
            yield Versions(
                str(Path(name).relative_to(folder)), _before(some, backups.get(name), after), after
            )


def _before(edits: list[Edit], backup: Path | None, after: Content | None) -> Content | None:
    """What the file held before the edits: its backup, or else its content with the edits undone."""
    if edits[0].created:
        return None
    # The CLI backs up no file for a subagent.
    if backup and not edits[0].by_subagent and (kept := read_content(backup)):
        return replace(kept, executable=bool(after and after.executable), modified_ns=None)
    if after is None or (data := after.data) is None:
        return UNKNOWN
    for edit in reversed(edits):
        old, new = (string_in(edit.input, key).encode() for key in ("old_string", "new_string"))
        if not new or data.count(new) != 1:
            return UNKNOWN
        data = data.replace(new, old)
    return Content(len(data), data, after.executable)


def _edits_in(file: Path, since: float) -> Iterator[Edit]:
    results: dict[str, str] = {}
    with open_transcript(file) as transcript:
        for row in transcript.rows_holding('"tool_'):
            if (row.at or since) < since:
                return
            for block in row.blocks:
                if block.get("type") == "tool_result" and not block.get("is_error"):
                    results[string_in(block, "tool_use_id")] = text_of(block.get("content"))[:20]
                elif string_in(block, "name") in WRITERS and (result := results.get(string_in(block, "id"))):
                    created = result.startswith("File created")
                    yield Edit(row.at or since, block["input"], created, bool(row.is_sidechain))
